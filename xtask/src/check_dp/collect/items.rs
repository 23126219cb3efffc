//! Items: the names that they bind, and the files that modules call for.

use std::path::PathBuf;
use std::sync::Arc;

use proc_macro2::Span;
use syn::visit::{self, Visit};
use syn::{ForeignItem, Ident, ImplItem, Item, TraitItem, Type, UseTree, Visibility};

use super::cfg;
use super::collector::{Collector, name_of};
use crate::check_dp::index::{
    Binding, GLOB, Holder, METAVARIABLE, Mention, Namespace, Path, Place, ScopeId, ScopeKind,
    Target,
};
use crate::check_dp::job::{Job, folder_of};
use crate::check_dp::recurrence::Found;
use crate::check_dp::report::{Code, Location, Violation};

impl Collector<'_> {
    pub(super) fn item(&mut self, item: &Item) {
        match item {
            Item::Fn(f) => {
                self.define(&f.attrs, &f.vis, &f.sig.ident, Target::Function);
                self.function(name_of(&f.sig.ident), false, &f.sig, Some(&f.block));
            }
            Item::Const(syn::ItemConst { attrs, vis, ident, expr, .. })
            | Item::Static(syn::ItemStatic { attrs, vis, ident, expr, .. }) => {
                self.define(attrs, vis, ident, Target::Item(Namespace::Value));
                self.outside_functions(name_of(ident), |this| this.visit_expr(expr));
            }
            Item::Struct(syn::ItemStruct { attrs, vis, ident, .. })
            | Item::Enum(syn::ItemEnum { attrs, vis, ident, .. })
            | Item::Union(syn::ItemUnion { attrs, vis, ident, .. })
            | Item::Type(syn::ItemType { attrs, vis, ident, .. })
            | Item::Trait(syn::ItemTrait { attrs, vis, ident, .. }) => {
                self.outside_functions(name_of(ident), |this| {
                    this.define(attrs, vis, ident, Target::Item(Namespace::Type));
                    if matches!(item, Item::Struct(s) if !matches!(s.fields, syn::Fields::Named(_)))
                    {
                        this.bind(name_of(ident), vis, Target::Item(Namespace::Value));
                    }
                    this.owned_by(name_of(ident), |this| visit::visit_item(this, item));
                });
            }
            Item::Impl(block) => {
                self.owned_by(type_name(&block.self_ty), |this| visit::visit_item(this, item));
            }
            Item::Use(import) => {
                self.visit_attributes(&import.attrs);
                let path = Path { global: import.leading_colon.is_some(), segments: Vec::new() };
                self.import(&import.tree, &import.vis, path);
            }
            Item::ExternCrate(import) => {
                let name = import.rename.as_ref().map_or(&import.ident, |(_, name)| name);
                let target = Target::ExternCrate(name_of(&import.ident));
                self.define(&import.attrs, &import.vis, name, target);
            }
            Item::Mod(module) => self.module(module),
            Item::Macro(item) => {
                self.visit_attributes(&item.attrs);
                match &item.ident {
                    Some(name) => self.macro_rules(name, item),
                    None => self.invocation(&item.mac, true),
                }
            }
            Item::Verbatim(tokens) => self.scan(tokens.clone(), false),
            _ => visit::visit_item(self, item),
        }
    }

    pub(super) fn impl_item(&mut self, item: &ImplItem) {
        match item {
            ImplItem::Fn(f) => {
                self.visit_attributes(&f.attrs);
                let is_public = matches!(f.vis, Visibility::Public(_));
                self.function(self.member(&f.sig.ident), is_public, &f.sig, Some(&f.block));
            }
            ImplItem::Const(constant) => {
                let name = self.member(&constant.ident);
                self.outside_functions(name, |this| visit::visit_impl_item(this, item));
            }
            ImplItem::Verbatim(tokens) => self.scan(tokens.clone(), false),
            _ => visit::visit_impl_item(self, item),
        }
    }

    pub(super) fn trait_item(&mut self, item: &TraitItem) {
        match item {
            TraitItem::Fn(f) => {
                self.visit_attributes(&f.attrs);
                self.function(self.member(&f.sig.ident), true, &f.sig, f.default.as_ref());
            }
            TraitItem::Const(constant) => {
                let holder = Holder { name: self.member(&constant.ident), is_public_method: false };
                self.held_by(holder, |this| visit::visit_trait_item(this, item));
            }
            _ => visit::visit_trait_item(self, item),
        }
    }

    pub(super) fn foreign_item(&mut self, item: &ForeignItem) {
        if let ForeignItem::Fn(f) = item {
            self.define(&f.attrs, &f.vis, &f.sig.ident, Target::Function);
        }
    }

    pub(super) fn member(&self, ident: &Ident) -> String {
        let name = name_of(ident);
        self.owner.as_ref().map_or_else(|| name.clone(), |owner| format!("{owner}::{name}"))
    }

    fn owned_by(&mut self, owner: String, read: impl FnOnce(&mut Self)) {
        let outer = self.owner.replace(owner);
        read(self);
        self.owner = outer;
    }

    /// Reads an item that holds its own sites only where no function does.
    pub(super) fn outside_functions(&mut self, name: String, read: impl FnOnce(&mut Self)) {
        let outer = self.place.holder.clone();
        self.place.holder.get_or_insert_with(|| Arc::new(Holder { name, is_public_method: false }));
        read(self);
        self.place.holder = outer;
    }

    fn function(
        &mut self,
        name: String,
        is_public_method: bool,
        signature: &syn::Signature,
        body: Option<&syn::Block>,
    ) {
        let (locals, owner) = (std::mem::take(&mut self.locals), self.owner.take());
        self.held_by_function(name, is_public_method, |this| {
            this.attributed(|this| this.visit_signature(signature));
            body.into_iter().for_each(|body| this.visit_block(body));
            let is_this = |found: &&Found| found.name.start() == signature.ident.span().start();
            if let Some(&Found { update: [first, last], .. }) =
                this.recurrences.iter().find(is_this)
                && this.place.is_runtime
            {
                this.index.recurrences.push(this.origin(first, last));
            }
        });
        (self.locals, self.owner) = (locals, owner);
    }

    /// A function that a macro's argument names is known by the macro's name.
    pub(super) fn held_by_function(
        &mut self,
        name: String,
        is_public_method: bool,
        read: impl FnOnce(&mut Self),
    ) {
        if name.contains(METAVARIABLE) {
            self.with_locals(read);
        } else {
            self.held_by(Holder { name, is_public_method }, read);
        }
    }

    fn define(&mut self, attrs: &[syn::Attribute], vis: &Visibility, name: &Ident, to: Target) {
        self.visit_attributes(attrs);
        self.bind(name_of(name), vis, to);
    }

    fn bind(&mut self, name: String, visibility: &Visibility, target: Target) {
        if !self.place.is_runtime {
            return;
        }
        let Place { scope, depth, .. } = self.place;
        let visible_within = match visibility {
            Visibility::Public(_) => None,
            Visibility::Inherited => Some(depth),
            Visibility::Restricted(limit) => {
                let segments = limit.path.segments.iter().map(|segment| name_of(&segment.ident));
                Some(segments.fold(depth, |depth, segment| match segment.as_str() {
                    "crate" => 0,
                    "self" => depth,
                    "super" => depth.saturating_sub(1),
                    _ => depth + 1,
                }))
            }
        };
        let certain = self.certain;
        self.index.bindings.push(Binding { scope, name, visible_within, certain, target });
    }

    fn import(&mut self, tree: &UseTree, visibility: &Visibility, mut path: Path) {
        let (ident, rename) = match tree {
            UseTree::Path(prefix) => {
                path.segments.push(name_of(&prefix.ident));
                return self.import(&prefix.tree, visibility, path);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|t| self.import(t, visibility, path.clone()));
            }
            UseTree::Glob(glob) => {
                let segments = [&path.segments[..], &[GLOB.to_owned()]].concat();
                self.assembled_import(&Path { segments, ..path }, GLOB, glob.star_token.span);
                return self.bind(GLOB.to_owned(), visibility, Target::ModuleImport(path));
            }
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(name_of(&leaf.rename))),
        };
        if ident == "include" && rename.is_some() && self.place.is_runtime {
            let at = self.origin(ident.span(), ident.span()).location();
            let message = "`include!` cannot be followed under another name".to_owned();
            self.problem(Violation::new(Code::UnresolvedInclude, at, message));
        }
        let is_self = ident == "self" && !path.segments.is_empty();
        if !is_self {
            path.segments.push(name_of(ident));
        }
        let name = rename.or_else(|| path.segments.last().cloned()).unwrap_or_default();
        self.assembled_import(&path, &name, ident.span());
        let target = if is_self { Target::ModuleImport(path) } else { Target::Import(path) };
        self.bind(name, visibility, target);
    }

    /// What a macro imports under or from its arguments cannot be followed, so the import counts.
    fn assembled_import(&mut self, path: &Path, name: &str, at: Span) {
        let is_open = name == METAVARIABLE || path.segments.iter().any(|s| s == METAVARIABLE);
        if is_open && self.place.is_runtime {
            let (origin, path) = (self.origin(at, at), path.clone());
            self.index.mentions.push(Mention { origin, path, local_in: None, quoted_by: None });
        }
    }

    fn module(&mut self, module: &syn::ItemMod) {
        self.visit_attributes(&module.attrs);
        let name = name_of(&module.ident);
        if let (Some(rules), None, true) = (self.defining, &module.content, self.place.is_runtime)
            && cfg::module_paths(&module.attrs) == [None]
        {
            // Its file lies beside whichever file invokes the macro.
            return self.index.macros[rules].modules.push(name);
        }
        let paths = cfg::module_paths(&module.attrs);
        self.place.is_optional |= paths.len() > 1;
        for path in paths {
            let scope = self.new_scope(ScopeKind::Module(name.clone()));
            self.bind(name.clone(), &module.vis, Target::Module(scope));
            let path = path.map(|path| self.place.path_folder.join(path));
            let Some((_, items)) = &module.content else {
                let at = self.origin(module.ident.span(), module.ident.span()).location();
                self.module_file(scope, &name, path, at);
                continue;
            };
            let folder = Arc::new(path.unwrap_or_else(|| self.place.module_folder.join(&name)));
            let inner = self.module_place(scope, folder.clone(), folder);
            let outer = std::mem::replace(&mut self.place, inner);
            self.with_locals(|this| items.iter().for_each(|item| this.visit_item(item)));
            self.place = outer;
        }
    }

    /// Declares the module `name` if it has a file.
    pub fn guessed_module(&mut self, name: &str, wanted_by: &Location) {
        if self.usual_file(name).is_file() {
            let scope = self.new_scope(ScopeKind::Module(name.to_owned()));
            self.certain = false;
            self.bind(
                name.to_owned(),
                &Visibility::Public(Default::default()),
                Target::Module(scope),
            );
            self.module_file(scope, name, None, wanted_by.clone());
        }
    }

    fn usual_file(&self, name: &str) -> PathBuf {
        let nested = self.place.module_folder.join(name).join("mod.rs");
        let flat = self.place.module_folder.join(format!("{name}.rs"));
        if nested.is_file() && !flat.is_file() { nested } else { flat }
    }

    fn module_file(&mut self, scope: ScopeId, name: &str, path: Option<PathBuf>, at: Location) {
        // A file reached by `#[path]` keeps its children beside it, as mod.rs does.
        let children = match &path {
            Some(file) => folder_of(file),
            None => Arc::new(self.place.module_folder.join(name)),
        };
        let file = path.unwrap_or_else(|| self.usual_file(name));
        let place = self.module_place(scope, folder_of(&file), children);
        self.jobs.push(Job { file, place, included: false, wanted_by: at });
    }

    fn module_place(
        &self,
        scope: ScopeId,
        path_folder: Arc<PathBuf>,
        module_folder: Arc<PathBuf>,
    ) -> Place {
        let holder = self.defining.and(self.place.holder.clone());
        let depth = self.place.depth + 1;
        Place { scope, depth, path_folder, module_folder, holder, ..self.place.clone() }
    }
}

/// `Grid` for `&mut crate::Grid<T>`.
fn type_name(ty: &Type) -> String {
    let last = |path: &syn::Path| path.segments.last().map(|segment| name_of(&segment.ident));
    let name = match ty {
        Type::Path(ty) => last(&ty.path),
        Type::Reference(syn::TypeReference { elem, .. })
        | Type::Ptr(syn::TypePtr { elem, .. })
        | Type::Paren(syn::TypeParen { elem, .. }) => Some(type_name(elem)),
        Type::Slice(syn::TypeSlice { elem, .. }) | Type::Array(syn::TypeArray { elem, .. }) => {
            Some(format!("[{}]", type_name(elem)))
        }
        Type::Tuple(tuple) => {
            Some(format!("({})", tuple.elems.iter().map(type_name).collect::<Vec<_>>().join(", ")))
        }
        Type::TraitObject(object) => object.bounds.iter().find_map(|bound| match bound {
            syn::TypeParamBound::Trait(bound) => last(&bound.path),
            _ => None,
        }),
        _ => None,
    };
    name.unwrap_or_else(|| "_".to_owned())
}
