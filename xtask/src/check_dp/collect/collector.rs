//! What is known while one file is read.

use super::super::index::{Index, Place, ScopeId};
use super::super::job::{Job, Loader};
use super::super::recurrence::Found;
use std::sync::Arc;
use syn::Ident;
use syn::ext::IdentExt;

pub struct Collector<'a> {
    pub(super) loader: &'a Loader<'a>,
    pub(super) file: Arc<str>,
    pub(super) place: Place,
    /// Whether what is being read is sure to exist whenever its scope does.
    pub(super) certain: bool,
    /// The variables in reach, innermost last, each with the scope that it was bound in.
    pub(super) locals: Vec<(String, ScopeId)>,
    /// The type or trait whose methods are being read.
    pub(super) owner: Option<String>,
    /// The place in `index.macros` of the `macro_rules!` being read.
    pub(super) defining: Option<usize>,
    pub(super) quoted_by: Option<&'static str>,
    /// The functions in this file that look like DP.
    pub(super) recurrences: Vec<Found>,
    pub(super) index: Index,
    pub(super) jobs: Vec<Job>,
}

pub(super) fn name_of(ident: &Ident) -> String {
    let name = ident.to_string();
    if name.starts_with("r#") { ident.unraw().to_string() } else { name }
}
