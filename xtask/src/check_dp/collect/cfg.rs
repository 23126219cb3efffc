//! Whether attributes keep code in the builds that are not tests.

use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprLit, Ident, Lit, Meta, Token};

/// In how many such builds something holds. "All of" is the minimum, "any of" the maximum.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Builds {
    Never,
    Sometimes,
    Always,
}
use Builds::{Always, Never, Sometimes};

impl Builds {
    fn not(self) -> Self {
        match self {
            Never => Always,
            Sometimes => Sometimes,
            Always => Never,
        }
    }
}

fn predicate(input: ParseStream) -> syn::Result<Builds> {
    let name = Ident::parse_any(input)?.unraw().to_string();
    if input.parse::<Option<Token![=]>>()?.is_some() {
        input.parse::<proc_macro2::TokenTree>()?;
        return Ok(Sometimes);
    }
    if !input.peek(syn::token::Paren) {
        return Ok(match name.as_str() {
            "test" | "doctest" | "false" => Never,
            "true" => Always,
            _ => Sometimes,
        });
    }
    let inner;
    syn::parenthesized!(inner in input);
    let parts = inner.parse_terminated(predicate, Token![,])?.into_iter();
    Ok(match name.as_str() {
        "all" => parts.min().unwrap_or(Always),
        "any" => parts.max().unwrap_or(Never),
        "not" => parts.min().map_or(Sometimes, Builds::not),
        _ => Sometimes,
    })
}

/// The predicate that opens a `cfg` or `cfg_attr`, and the attributes after it.
fn condition(input: ParseStream) -> syn::Result<(Builds, Punctuated<Meta, Token![,]>)> {
    let holds = predicate(input)?;
    input.parse::<Option<Token![,]>>()?;
    Ok((holds, Punctuated::parse_terminated(input)?))
}

/// Calls `apply` with each attribute that `meta` stands for once `cfg_attr` is unwrapped, and
/// the builds in which it applies.
pub fn for_each_applied(meta: &Meta, apply: &mut dyn FnMut(&Meta, Builds)) {
    match meta {
        Meta::List(list) if list.path.is_ident("cfg_attr") => {
            let Ok((holds @ (Sometimes | Always), inner)) = list.parse_args_with(condition) else {
                return;
            };
            for meta in &inner {
                for_each_applied(meta, &mut |meta, builds| apply(meta, builds.min(holds)));
            }
        }
        _ => apply(meta, Always),
    }
}

/// The builds that keep the code which `meta` is attached to.
pub fn kept_by(meta: &Meta) -> Builds {
    let mut kept = Always;
    for_each_applied(meta, &mut |meta, applies| {
        let name = meta.path().segments.last().map(|segment| &segment.ident);
        let keeps = match meta {
            Meta::List(list) if list.path.is_ident("cfg") => {
                list.parse_args_with(condition).map_or(Sometimes, |(holds, _)| holds)
            }
            _ if name.is_some_and(|name| name == "test" || name == "bench") => Never,
            _ => Always,
        };
        kept = kept.min(keeps.max(applies.not()));
    });
    kept
}

/// Each `#[path]` that some build gives a module, and `None` if some build gives it none.
pub fn module_paths(attributes: &[syn::Attribute]) -> Vec<Option<String>> {
    let (mut paths, mut settled) = (Vec::new(), false);
    for attribute in attributes {
        for_each_applied(&attribute.meta, &mut |meta, applies| {
            if let Meta::NameValue(pair) = meta
                && let Expr::Lit(ExprLit { lit: Lit::Str(path), .. }) = &pair.value
                && pair.path.is_ident("path")
                && !settled
            {
                paths.push(Some(path.value()));
                settled = applies == Always;
            }
        });
    }
    if !settled {
        paths.push(None);
    }
    paths
}
