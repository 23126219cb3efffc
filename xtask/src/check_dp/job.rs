//! Files that wait to be read, and what their readers share.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::index::{Place, ScopeId};
use super::report::Location;
use super::workspace::Workspace;

/// A file to read.
pub struct Job {
    pub file: PathBuf,
    pub place: Place,
    /// Whether `include!` brought it in, so that it may hold an expression.
    pub included: bool,
    /// What to blame if the file does not exist.
    pub wanted_by: Location,
}

pub struct Loader<'a> {
    pub workspace: &'a Workspace,
    pub scopes: AtomicUsize,
    pub seeks_recurrences: bool,
}

impl Loader<'_> {
    pub fn new_scope_id(&self) -> ScopeId {
        ScopeId(self.scopes.fetch_add(1, Ordering::Relaxed))
    }
}

pub fn folder_of(file: &Path) -> Arc<PathBuf> {
    Arc::new(file.parent().unwrap_or(file).to_owned())
}
