//! Macro definitions and invocations, `include!` among them. Nothing is expanded.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Expr, Lit, Meta, Token};

use super::collector::{Collector, name_of};
use super::tokens::is_punct;
use crate::check_dp::index::{
    DOLLAR_CRATE, Invocation, METAVARIABLE, MacroRules, Origin, Place, ScopeKind,
};
use crate::check_dp::job::{Job, folder_of};
use crate::check_dp::report::{Code, Violation};

type Arguments = Punctuated<Expr, Token![,]>;

/// Their arguments are not evaluated.
const QUOTING_MACROS: [&str; 3] = ["stringify", "cfg", "offset_of"];

fn macro_name(call: &syn::Macro) -> String {
    call.path.segments.last().map(|segment| name_of(&segment.ident)).unwrap_or_default()
}

/// Whether it is one of the commonest macros that define no item, and so need no scope.
pub fn is_expression_macro(call: &syn::Macro) -> bool {
    ["assert", "assert_eq", "debug_assert", "eprintln", "panic", "println", "write", "writeln"]
        .iter()
        .any(|name| call.path.is_ident(name))
}

impl Collector<'_> {
    pub(super) fn invocation(&mut self, call: &syn::Macro, may_add_items: bool) {
        let Some(last) = call.path.segments.last() else { return };
        let origin = self.origin(last.ident.span(), last.ident.span());
        self.invoke(macro_name(call), origin, call.tokens.clone(), may_add_items);
    }

    pub(super) fn invoke(
        &mut self,
        name: String,
        origin: Origin,
        tokens: TokenStream,
        may_add_items: bool,
    ) {
        if !self.place.is_runtime {
            return;
        }
        let mut arguments = Vec::new();
        identifiers(tokens.clone(), &mut arguments);
        let place = may_add_items.then(|| self.place.clone());
        let call = Invocation { name: name.clone(), origin: origin.clone(), arguments, place };
        self.index.invocations.push(call);
        match name.as_str() {
            "include" => self.include(tokens, &origin),
            _ if let Some(quoter) = QUOTING_MACROS.into_iter().find(|quoter| *quoter == name) => {
                let outer = self.quoted_by.replace(quoter);
                self.in_new_scope(ScopeKind::Block, |this| this.fragment(tokens));
                self.quoted_by = outer;
            }
            "matches" | "assert_matches" | "debug_assert_matches" if self.matches(&tokens) => {}
            _ => self.fragment(tokens),
        }
    }

    /// Reads `value, pattern if guard`, whose pattern binds variables and mentions nothing.
    fn matches(&mut self, tokens: &TokenStream) -> bool {
        let parts = |input: ParseStream| {
            let (value, _) = (input.parse::<Expr>()?, input.parse::<Token![,]>()?);
            let pattern = syn::Pat::parse_multi_with_leading_vert(input)?;
            let _ = (input.parse::<Option<Token![if]>>()?, input.parse::<Option<Token![,]>>()?);
            Ok((value, pattern, Arguments::parse_terminated(input)?))
        };
        let Ok((value, pattern, rest)) = syn::parse::Parser::parse2(parts, tokens.clone()) else {
            return false;
        };
        self.visit_expr(&value);
        self.with_locals(|this| {
            this.visit_pat(&pattern);
            rest.iter().for_each(|expr| this.visit_expr(expr));
        });
        true
    }

    fn include(&mut self, tokens: TokenStream, origin: &Origin) {
        let Some(path) = self.joined_text(tokens) else {
            let message = "cannot tell which file this `include!` reads".to_owned();
            return self.problem(Violation::new(
                Code::UnresolvedInclude,
                origin.location(),
                message,
            ));
        };
        let here = self.loader.workspace.root.join(&*self.file);
        let file = folder_of(&here).join(path);
        let (path_folder, module_folder) = (folder_of(&file), folder_of(&file));
        let place = Place { path_folder, module_folder, ..self.place.clone() };
        self.jobs.push(Job { file, place, included: true, wanted_by: origin.location() });
    }

    /// The arguments end to end, if each is a literal, `concat!` or the package's folder.
    fn joined_text(&self, tokens: TokenStream) -> Option<String> {
        let arguments = syn::parse::Parser::parse2(Arguments::parse_terminated, tokens).ok()?;
        let text = |argument| match argument {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => Some(number.to_string()),
            Expr::Macro(syn::ExprMacro { mac, .. }) => {
                let (name, inner) = (macro_name(&mac), self.joined_text(mac.tokens)?);
                let workspace = self.loader.workspace;
                let package = &workspace.packages[workspace.crates[self.place.krate].package];
                match (name.as_str(), inner.as_str()) {
                    ("concat", _) => Some(inner),
                    ("env", "CARGO_MANIFEST_DIR") => package.folder.to_str().map(str::to_owned),
                    _ => None,
                }
            }
            _ => None,
        };
        arguments.into_iter().map(text).collect()
    }

    pub(super) fn macro_rules(&mut self, name: &Ident, item: &syn::ItemMacro) {
        if !self.place.is_runtime {
            return;
        }
        let name = name_of(name);
        let exported = item.attrs.iter().any(|attribute| attribute.path().is_ident("macro_export"));
        let tokens: Vec<_> = item.mac.tokens.clone().into_iter().collect();
        self.outside_functions(format!("{name}!"), |this| {
            this.in_new_scope(ScopeKind::MacroBody, |this| {
                let (body, file) = (this.place.scope, this.file.clone());
                let outer = this.defining.replace(this.index.macros.len());
                this.index.macros.push(MacroRules { name, body, file, exported, modules: vec![] });
                for pair in tokens.windows(2) {
                    if let (true, TokenTree::Group(rule)) = (is_punct(&pair[0], '>'), &pair[1]) {
                        this.fragment(without_dollars(rule.stream()));
                    }
                }
                this.defining = outer;
            });
        });
    }

    /// Reads each `key = value` in an attribute, which a derive macro may turn into a call.
    pub(super) fn attribute_values(&mut self, meta: &Meta) {
        if let Meta::List(list) = meta
            && !list.path.is_ident("derive")
            && let Ok(arguments) = list.parse_args_with(Arguments::parse_terminated)
        {
            self.assignments(&arguments);
        }
    }

    fn assignments(&mut self, arguments: &Arguments) {
        for argument in arguments {
            match argument {
                Expr::Assign(_) => self.visit_expr(argument),
                Expr::Call(nested) => self.assignments(&nested.args),
                _ => {}
            }
        }
    }
}

fn identifiers(tokens: TokenStream, found: &mut Vec<String>) {
    for token in tokens {
        match token {
            TokenTree::Ident(ident) => found.push(name_of(&ident)),
            TokenTree::Group(group) => identifiers(group.stream(), found),
            _ => {}
        }
    }
}

/// A macro body that can be parsed: each `$name` becomes an identifier, each `$(…)*` one copy.
fn without_dollars(body: TokenStream) -> TokenStream {
    let is_repeat = |token: &TokenTree| "*+?".chars().any(|mark| is_punct(token, mark));
    let tokens: Vec<_> = body.into_iter().collect();
    let (mut rest, mut plain) = (&tokens[..], TokenStream::new());
    while let [first, after @ ..] = rest {
        rest = after;
        match (first, after) {
            (_, [TokenTree::Ident(name), after @ ..]) if is_punct(first, '$') => {
                let stand_in = if name == "crate" { DOLLAR_CRATE } else { METAVARIABLE };
                plain.extend([TokenTree::from(Ident::new(stand_in, name.span()))]);
                rest = after;
            }
            (_, [TokenTree::Group(repeated), after @ ..]) if is_punct(first, '$') => {
                plain.extend(without_dollars(repeated.stream()));
                // A separator of up to two characters may come before the mark.
                rest = &after[after.iter().take(3).position(is_repeat).map_or(0, |at| at + 1)..];
            }
            (TokenTree::Group(group), _) => {
                let inner = Group::new(group.delimiter(), without_dollars(group.stream()));
                plain.extend([TokenTree::from(inner)]);
            }
            _ => plain.extend([first.clone()]),
        }
    }
    plain
}
