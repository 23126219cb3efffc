//! The functions of one file, so that a call can be followed into its helper.

use foldhash::HashMap;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Block, Expr, Ident, Signature, Token};

#[derive(Clone, Copy)]
pub struct Function<'a> {
    pub attributes: &'a [Attribute],
    pub signature: &'a Signature,
    pub body: &'a Block,
}

pub struct Functions<'a> {
    /// `self`, as the name of a variable.
    pub receiver: Ident,
    pub all: Vec<Function<'a>>,
    /// Places in `all`, by name and number of arguments.
    named: HashMap<(String, usize), Vec<usize>>,
    /// The arguments of each `min!`, `max!` and `vec!`, by its address.
    contests: HashMap<*const syn::Macro, Vec<Expr>>,
}

/// Whether `name` is like `min`, `max3`, `_mm_max_epi16` or `best_of`.
pub fn names_the_best(name: &str) -> bool {
    let mut words = name.split('_').map(|word| word.trim_end_matches(char::is_numeric));
    words.any(|word| ["min", "max", "minimum", "maximum", "best"].contains(&word))
}

impl<'a> Functions<'a> {
    /// Those that `read` visits.
    pub fn new(read: impl FnOnce(&mut Self)) -> Self {
        let receiver = Ident::new("self", proc_macro2::Span::call_site());
        let (named, contests) = Default::default();
        let mut functions = Self { receiver, all: Vec::new(), named, contests };
        read(&mut functions);
        functions
    }

    /// Types are unknown, so of several with one name the nearest to the `caller` is taken.
    pub fn called(&self, name: &str, arguments: usize, caller: usize) -> Option<usize> {
        let namesakes = self.named.get(&(name.to_owned(), arguments))?;
        namesakes.iter().copied().min_by_key(|at| at.abs_diff(caller))
    }

    pub fn candidates(&self, call: &syn::Macro) -> &[Expr] {
        self.contests.get(&std::ptr::from_ref(call)).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, attributes: &'a [Attribute], signature: &'a Signature, body: &'a Block) {
        let key = (signature.ident.to_string(), signature.inputs.len());
        self.named.entry(key).or_default().push(self.all.len());
        self.all.push(Function { attributes, signature, body });
    }
}

impl<'a> Visit<'a> for Functions<'a> {
    fn visit_item_fn(&mut self, function: &'a syn::ItemFn) {
        self.add(&function.attrs, &function.sig, &function.block);
        self.visit_block(&function.block);
    }

    fn visit_impl_item_fn(&mut self, method: &'a syn::ImplItemFn) {
        self.add(&method.attrs, &method.sig, &method.block);
        self.visit_block(&method.block);
    }

    fn visit_trait_item_fn(&mut self, method: &'a syn::TraitItemFn) {
        method.default.iter().for_each(|body| self.add(&method.attrs, &method.sig, body));
        visit::visit_trait_item_fn(self, method);
    }

    fn visit_macro(&mut self, call: &'a syn::Macro) {
        if (call.path.is_ident("vec")
            || call
                .path
                .segments
                .last()
                .is_some_and(|last| names_the_best(&last.ident.to_string())))
            && let Ok(arguments) =
                call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
        {
            self.contests.insert(call, Vec::from_iter(arguments));
        }
    }
}
