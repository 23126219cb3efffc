//! Reads a macro's tokens: as Rust where they parse, and path by path where they do not.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use syn::parse::{Parse, Parser};
use syn::punctuated::Punctuated;
use syn::visit::Visit;
use syn::{Expr, Stmt, Token};

use super::cfg::{self, Builds};
use super::collector::{Collector, name_of};
use crate::check_dp::index::ScopeKind;

const STATEMENT_KEYWORDS: [&str; 13] = [
    "async",
    "const",
    "extern",
    "fn",
    "impl",
    "let",
    "macro_rules",
    "mod",
    "pub",
    "static",
    "trait",
    "unsafe",
    "use",
];

/// What follows one of these is being defined, not mentioned.
const DEFINING_KEYWORDS: [&str; 8] =
    ["const", "enum", "fn", "let", "mod", "ref", "static", "struct"];

pub fn is_punct(token: &TokenTree, wanted: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted)
}

fn is_braces(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace)
}

fn is_one_of(token: &TokenTree, words: &[&str]) -> bool {
    matches!(token, TokenTree::Ident(ident) if words.iter().any(|word| ident == word))
}

/// Whether `tokens` open with the two-character operator `pair`.
fn starts_with(tokens: &[TokenTree], pair: [char; 2]) -> bool {
    matches!(tokens, [TokenTree::Punct(first), second, ..]
        if first.as_char() == pair[0] && first.spacing() == Spacing::Joint && is_punct(second, pair[1]))
}

fn parse<T: Parse>(tokens: &[TokenTree]) -> Option<T> {
    syn::parse2(tokens.iter().cloned().collect()).ok()
}

/// How many tokens there are up to and including the first that is `last`.
fn length_through(tokens: &[TokenTree], last: impl Fn(&TokenTree) -> bool) -> usize {
    tokens.iter().position(last).map_or(tokens.len(), |at| at + 1)
}

impl Collector<'_> {
    /// Reads tokens that a macro may use as code. It may also drop them, so they shadow nothing.
    pub(super) fn fragment(&mut self, tokens: TokenStream) {
        let was_optional = std::mem::replace(&mut self.place.is_optional, true);
        self.with_locals(|this| {
            if let Ok(list) = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(tokens.clone())
                && !list.iter().any(|expr| matches!(expr, Expr::Macro(_)))
            {
                list.iter().for_each(|expr| this.visit_expr(expr));
            } else if let Ok(statements) = syn::Block::parse_within.parse2(tokens.clone()) {
                this.seek_recurrences(|functions| {
                    statements.iter().for_each(|s| functions.visit_stmt(s))
                });
                statements.iter().for_each(|statement| this.loose_statement(statement));
            } else {
                this.scan(tokens, true);
            }
        });
        self.place.is_optional = was_optional;
    }

    fn loose_statement(&mut self, statement: &Stmt) {
        self.certain = matches!(statement, Stmt::Local(_) | Stmt::Expr(..));
        match statement {
            Stmt::Expr(Expr::Macro(call), _) if call.attrs.is_empty() => {
                self.invocation(&call.mac, true);
            }
            _ => self.visit_stmt(statement),
        }
        self.certain = true;
    }

    /// `parse_parts` is false for an item that syn kept as tokens, and would only keep again.
    pub(super) fn scan(&mut self, tokens: TokenStream, parse_parts: bool) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        let (mut at, mut function) = (0, None);
        while at < tokens.len() {
            let (before, rest) = tokens.split_at(at);
            if parse_parts && let Some(length) = self.parsed_part(before, rest) {
                at += length;
                continue;
            }
            at += match rest {
                [hash, TokenTree::Group(attribute), ..] if is_punct(hash, '#') => {
                    let meta = syn::parse2(attribute.stream());
                    if meta.is_ok_and(|meta| cfg::kept_by(&meta) == Builds::Never) {
                        length_through(rest, |t| {
                            is_braces(t) || is_punct(t, ';') || is_punct(t, ',')
                        })
                    } else {
                        2
                    }
                }
                [keyword, TokenTree::Ident(name), ..]
                    if is_one_of(keyword, &DEFINING_KEYWORDS)
                        && !starts_with(&rest[2..], [':', ':']) =>
                {
                    if is_one_of(keyword, &["fn"]) {
                        function = Some(self.member(name));
                    }
                    if is_one_of(&rest[1], &DEFINING_KEYWORDS) { 1 } else { 2 }
                }
                [token @ TokenTree::Group(group), ..] => {
                    match function.take_if(|_| is_braces(token)) {
                        Some(name) => self.held_by_function(name, false, |this| {
                            this.in_new_scope(ScopeKind::Block, |this| {
                                this.fragment(group.stream())
                            });
                        }),
                        None => self.fragment(group.stream()),
                    }
                    1
                }
                _ if starts_with(rest, ['.', '.']) => 2,
                // A field, a method or a lifetime.
                [mark, TokenTree::Ident(_), ..] if is_punct(mark, '.') || is_punct(mark, '\'') => 2,
                _ => self.path(before, rest),
            };
        }
    }

    /// Reads the statement or list element that opens `rest`, if it parses. Returns its length.
    fn parsed_part(&mut self, before: &[TokenTree], rest: &[TokenTree]) -> Option<usize> {
        if is_one_of(&rest[0], &STATEMENT_KEYWORDS) || is_punct(&rest[0], '#') {
            let short = length_through(rest, |token| is_braces(token) || is_punct(token, ';'));
            let long = || length_through(rest, |token| is_punct(token, ';'));
            let attempt = |length| Some((parse::<Stmt>(&rest[..length])?, length));
            let (statement, length) = attempt(short).or_else(|| attempt(long()))?;
            self.loose_statement(&statement);
            return Some(length);
        }
        let is_separator = |token: &TokenTree| is_punct(token, ',') || is_punct(token, ';');
        let after_arrow = starts_with(&before[before.len().saturating_sub(2)..], ['=', '>']);
        if !(before.last().is_none_or(is_separator) || after_arrow) {
            return None;
        }
        let ends = |at: &usize| is_separator(&rest[*at]) || starts_with(&rest[*at..], ['=', '>']);
        let length = (0..rest.len()).find(ends).unwrap_or(rest.len());
        // Braces alone may be a branch of items, as in `cfg_select!`, which belong to this scope.
        if length == 1 && is_braces(&rest[0]) {
            return None;
        }
        self.visit_expr(&parse(&rest[..length])?);
        Some(length)
    }

    /// Reads the path that opens `rest`, if one does. Returns how many tokens to pass.
    fn path(&mut self, before: &[TokenTree], rest: &[TokenTree]) -> usize {
        let global = starts_with(rest, [':', ':']);
        let (mut segments, mut length) = (Vec::new(), if global { 2 } else { 0 });
        while let Some(TokenTree::Ident(segment)) = rest.get(length) {
            if is_one_of(&rest[length], &["else", "if", "in", "match", "mut", "return", "while"]) {
                break;
            }
            segments.push(segment);
            length += 1;
            if !starts_with(&rest[length..], [':', ':']) {
                break;
            }
            length += 2;
        }
        let (Some(last), after) = (segments.last(), &rest[length..]) else { return length.max(1) };
        match after {
            [bang, TokenTree::Group(arguments), ..] if is_punct(bang, '!') => {
                let origin = self.origin(last.span(), last.span());
                self.invoke(name_of(last), origin, arguments.stream(), true);
                return length + 2;
            }
            // A key, as in `align: 1` or `align = 1`.
            [TokenTree::Punct(mark), ..]
                if segments.len() == 1
                    && mark.spacing() == Spacing::Alone
                    && ":=".contains(mark.as_char()) => {}
            // An associated function, as in `Grid::<T>::align`.
            _ if global && segments.len() == 1 && !before.is_empty() => {}
            _ => self.mention(global, &segments),
        }
        length
    }
}
