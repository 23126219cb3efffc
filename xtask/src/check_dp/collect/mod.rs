//! Reduces one file to its part of the [`Index`]. This file tracks scopes and local variables.

mod cfg;
mod collector;
mod items;
mod macros;
mod tokens;

use std::sync::Arc;

use proc_macro2::Span;
use syn::parse::Parser;
use syn::visit::{self, Visit};
use syn::{Expr, Ident, Stmt};

pub use self::collector::Collector;
use self::collector::name_of;
use super::index::{Holder, Index, Mention, Origin, Path, Place, Scope, ScopeId, ScopeKind};
use super::job::{Job, Loader};
use super::recurrence::{self, Functions};
use super::report::Violation;
use cfg::Builds;

impl<'a> Collector<'a> {
    pub fn new(loader: &'a Loader<'a>, place: Place, file: Arc<str>) -> Self {
        Self {
            loader,
            file,
            place,
            certain: true,
            locals: Vec::new(),
            owner: None,
            defining: None,
            quoted_by: None,
            recurrences: Vec::new(),
            index: Index::default(),
            jobs: Vec::new(),
        }
    }

    pub fn source(&mut self, text: &str, included: bool) -> syn::Result<()> {
        if included {
            self.certain = !self.place.is_optional;
            let statements = syn::Block::parse_within.parse_str(text)?;
            self.seek_recurrences(|functions| {
                statements.iter().for_each(|s| functions.visit_stmt(s))
            });
            statements.iter().for_each(|statement| self.visit_stmt(statement));
        } else {
            self.visit_file(&syn::parse_file(text)?);
        }
        Ok(())
    }

    /// Reads those items of a broken file that parse, so that their modules and re-exports are not
    /// lost. An item is taken to end with an unindented line that ends in `;` or `}`.
    pub fn salvage(&mut self, text: &str) {
        let mut item = String::new();
        for (number, line) in (1..).zip(text.lines()) {
            item.extend([line, "\n"]);
            if !line.starts_with(char::is_whitespace) && line.trim_end().ends_with([';', '}']) {
                if let Ok(file) = syn::parse_file(&item) {
                    self.visit_file(&file);
                }
                item = "\n".repeat(number);
            }
        }
    }

    pub fn problem(&mut self, problem: Violation) {
        let package = self.loader.workspace.crates[self.place.krate].package;
        self.index.problems.push((package, problem));
    }

    /// What was found, and the files that it calls for.
    pub fn finish(self) -> (Index, Vec<Job>) {
        (self.index, self.jobs)
    }

    /// Judges the functions that `read` visits. Each is reported once its name and `cfg` are known.
    fn seek_recurrences<'ast>(&mut self, read: impl FnOnce(&mut Functions<'ast>)) {
        if self.loader.seeks_recurrences && self.place.is_runtime {
            self.recurrences.extend(recurrence::find(&Functions::new(read)));
        }
    }

    /// Reads a node that can have attributes. syn visits those first, and they last until its end.
    fn attributed(&mut self, read: impl FnOnce(&mut Self)) {
        let before = (self.place.is_runtime, self.place.is_optional, self.certain);
        read(self);
        (self.place.is_runtime, self.place.is_optional, self.certain) = before;
    }

    fn visit_attributes(&mut self, attributes: &[syn::Attribute]) {
        attributes.iter().for_each(|attribute| self.visit_attribute(attribute));
    }

    /// Reads code whose variables end with it.
    fn with_locals(&mut self, read: impl FnOnce(&mut Self)) {
        let before = (self.locals.len(), std::mem::replace(&mut self.certain, true));
        read(self);
        self.locals.truncate(before.0);
        self.certain = before.1;
    }

    fn new_scope(&mut self, kind: ScopeKind) -> ScopeId {
        let (id, Place { scope, krate, .. }) = (self.loader.new_scope_id(), &self.place);
        self.index.scopes.push(Scope { id, parent: Some(*scope), krate: *krate, kind });
        id
    }

    fn in_new_scope(&mut self, kind: ScopeKind, read: impl FnOnce(&mut Self)) {
        let inner = self.new_scope(kind);
        let outer = std::mem::replace(&mut self.place.scope, inner);
        self.with_locals(read);
        self.place.scope = outer;
    }

    fn held_by(&mut self, holder: Holder, read: impl FnOnce(&mut Self)) {
        let outer = self.place.holder.replace(Arc::new(holder));
        self.with_locals(read);
        self.place.holder = outer;
    }

    /// Points from `first` to `last`, or at `last` alone if a line ends between them.
    fn origin(&self, first: Span, last: Span) -> Origin {
        let (start, end) = (first.start(), last.end());
        let start = if start.line == end.line { start } else { last.start() };
        Origin {
            scope: self.place.scope,
            holder: self.place.holder.clone(),
            file: self.file.clone(),
            line: start.line,
            column: start.column + 1,
            width: end.column.saturating_sub(start.column),
        }
    }

    fn mention(&mut self, global: bool, segments: &[&Ident]) {
        let (Some(first), Some(last), true) =
            (segments.first(), segments.last(), self.place.is_runtime)
        else {
            return;
        };
        let path = Path { global, segments: segments.iter().map(|ident| name_of(ident)).collect() };
        let local = match &path.segments[..] {
            [name] if !global => self.locals.iter().rfind(|(local, _)| local == name),
            _ => None,
        };
        let local_in = local.map(|&(_, scope)| scope);
        if local_in != Some(self.place.scope) {
            let origin = self.origin(first.span(), last.span());
            self.index.mentions.push(Mention { origin, path, local_in, quoted_by: self.quoted_by });
        }
    }
}

impl<'ast> Visit<'ast> for Collector<'_> {
    fn visit_attribute(&mut self, attribute: &'ast syn::Attribute) {
        match cfg::kept_by(&attribute.meta) {
            Builds::Never => self.place.is_runtime = false,
            Builds::Sometimes => (self.place.is_optional, self.certain) = (true, false),
            Builds::Always => {}
        }
        cfg::for_each_applied(&attribute.meta, &mut |meta, _| self.attribute_values(meta));
    }

    fn visit_file(&mut self, file: &'ast syn::File) {
        self.visit_attributes(&file.attrs);
        self.certain = true;
        self.seek_recurrences(|functions| functions.visit_file(file));
        file.items.iter().for_each(|item| self.visit_item(item));
    }

    fn visit_item(&mut self, item: &'ast syn::Item) {
        self.attributed(|this| this.item(item));
    }

    fn visit_impl_item(&mut self, item: &'ast syn::ImplItem) {
        self.attributed(|this| this.impl_item(item));
    }

    fn visit_trait_item(&mut self, item: &'ast syn::TraitItem) {
        self.attributed(|this| this.trait_item(item));
    }

    fn visit_foreign_item(&mut self, item: &'ast syn::ForeignItem) {
        self.attributed(|this| this.foreign_item(item));
    }

    fn visit_stmt(&mut self, statement: &'ast Stmt) {
        self.attributed(|this| match statement {
            Stmt::Macro(statement) => {
                this.visit_attributes(&statement.attrs);
                this.invocation(&statement.mac, true);
            }
            _ => visit::visit_stmt(this, statement),
        });
    }

    fn visit_expr(&mut self, expr: &'ast Expr) {
        self.attributed(|this| visit::visit_expr(this, expr));
    }

    fn visit_pat(&mut self, pattern: &'ast syn::Pat) {
        self.attributed(|this| match pattern {
            // A function is never a pattern.
            syn::Pat::Macro(_) | syn::Pat::Path(_) => {}
            _ => visit::visit_pat(this, pattern),
        });
    }

    fn visit_arm(&mut self, arm: &'ast syn::Arm) {
        self.attributed(|this| {
            this.visit_attributes(&arm.attrs);
            this.with_locals(|this| {
                this.visit_pat(&arm.pat);
                this.visit_expr(&arm.body);
            });
        });
    }

    fn visit_field(&mut self, field: &'ast syn::Field) {
        self.attributed(|this| visit::visit_field(this, field));
    }

    fn visit_field_pat(&mut self, field: &'ast syn::FieldPat) {
        self.attributed(|this| visit::visit_field_pat(this, field));
    }

    fn visit_field_value(&mut self, field: &'ast syn::FieldValue) {
        self.attributed(|this| visit::visit_field_value(this, field));
    }

    fn visit_variant(&mut self, variant: &'ast syn::Variant) {
        self.attributed(|this| visit::visit_variant(this, variant));
    }

    fn visit_fn_arg(&mut self, argument: &'ast syn::FnArg) {
        self.attributed(|this| visit::visit_fn_arg(this, argument));
    }

    fn visit_generic_param(&mut self, parameter: &'ast syn::GenericParam) {
        self.attributed(|this| visit::visit_generic_param(this, parameter));
    }

    fn visit_type(&mut self, ty: &'ast syn::Type) {
        self.attributed(|this| visit::visit_type(this, ty));
    }

    fn visit_block(&mut self, block: &'ast syn::Block) {
        let read = |this: &mut Self| visit::visit_block(this, block);
        let may_bind = |statement: &Stmt| match statement {
            Stmt::Macro(statement) => !macros::is_expression_macro(&statement.mac),
            other => matches!(other, Stmt::Item(_)),
        };
        if block.stmts.iter().any(may_bind) {
            self.in_new_scope(ScopeKind::Block, read);
        } else {
            self.with_locals(read);
        }
    }

    fn visit_pat_ident(&mut self, pattern: &'ast syn::PatIdent) {
        visit::visit_pat_ident(self, pattern);
        if self.certain && self.place.is_runtime {
            self.locals.push((name_of(&pattern.ident), self.place.scope));
        }
    }

    // In the next three, the value is read before the pattern's variables exist.

    fn visit_local(&mut self, local: &'ast syn::Local) {
        self.visit_attributes(&local.attrs);
        local.init.iter().for_each(|init| self.visit_local_init(init));
        self.visit_pat(&local.pat);
    }

    fn visit_expr_let(&mut self, test: &'ast syn::ExprLet) {
        self.visit_expr(&test.expr);
        self.visit_pat(&test.pat);
    }

    fn visit_expr_for_loop(&mut self, each: &'ast syn::ExprForLoop) {
        self.visit_attributes(&each.attrs);
        self.visit_expr(&each.expr);
        self.with_locals(|this| {
            this.visit_pat(&each.pat);
            this.visit_block(&each.body);
        });
    }

    fn visit_expr_if(&mut self, branch: &'ast syn::ExprIf) {
        self.visit_attributes(&branch.attrs);
        self.with_locals(|this| {
            this.visit_expr(&branch.cond);
            this.visit_block(&branch.then_branch);
        });
        branch.else_branch.iter().for_each(|(_, otherwise)| self.visit_expr(otherwise));
    }

    fn visit_expr_while(&mut self, repeat: &'ast syn::ExprWhile) {
        self.with_locals(|this| visit::visit_expr_while(this, repeat));
    }

    fn visit_expr_closure(&mut self, closure: &'ast syn::ExprClosure) {
        self.with_locals(|this| visit::visit_expr_closure(this, closure));
    }

    fn visit_expr_assign(&mut self, assignment: &'ast syn::ExprAssign) {
        self.visit_attributes(&assignment.attrs);
        // A function cannot be assigned to, so in `format!("{align}", align = 1)` this is a label.
        if !matches!(*assignment.left, Expr::Path(_)) {
            self.visit_expr(&assignment.left);
        }
        self.visit_expr(&assignment.right);
    }

    fn visit_expr_path(&mut self, expr: &'ast syn::ExprPath) {
        visit::visit_expr_path(self, expr);
        if expr.qself.is_none() {
            let segments: Vec<_> = expr.path.segments.iter().map(|part| &part.ident).collect();
            self.mention(expr.path.leading_colon.is_some(), &segments);
        }
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        self.invocation(call, false);
    }
}
