//! The DP policy: dynamic programming runs only where the allowlist justifies it.
//!
//! `workspace` reads the manifests, `load` follows each crate's module tree, `collect` reduces a
//! file to the names it binds and mentions, `resolve` follows those names as the compiler would,
//! `sites` keeps the mentions that lead to a guarded function, `recurrence` finds DP that is
//! written by hand, and `rules` judges both.

mod allowlist;
mod collect;
mod guards;
mod index;
mod inventory;
mod job;
mod load;
mod recurrence;
mod render;
mod report;
mod resolve;
mod rules;
mod sites;
mod workspace;

use allowlist::ALLOWLIST;
use std::path::Path;

use anyhow::{Context, Result};

use allowlist::Allowlist;
pub use guards::PublicFunction;
pub use render::Format;
pub use report::{Code, Location, Recurrence, Report, Site, Violation};
use workspace::Workspace;

/// Parsing recurses as deep as the source nests, and resolving as far as re-exports chain.
const STACK_BYTES: usize = 256 << 20;

/// Checks the workspace in `root` against `allowlist`, by default the `allowlist.yaml` in it.
///
/// A breach of the policy is part of the report. An error means that the check could not run.
pub fn check(root: &Path, allowlist: Option<&Path>) -> Result<Report> {
    let root = &root.canonicalize().with_context(|| format!("cannot open {}", root.display()))?;
    let allowlist = Allowlist::read(root, allowlist.unwrap_or(&root.join(ALLOWLIST)))?;
    let workspace = Workspace::read(root)?;
    let findings = with_deep_stack(|| {
        let index = load::load(&workspace, allowlist.recurrences.is_some());
        sites::find(&workspace, &index, &allowlist.guarded)
    })?;
    let mut report = rules::judge(&workspace, &allowlist, findings);
    report.violations.extend(inventory::staleness(root, &allowlist));
    Ok(report)
}

/// Every free function that other crates can name in the library `library`, and every public
/// method there that mentions a guarded function.
pub fn public_functions(root: &Path, library: &str) -> Result<Vec<PublicFunction>> {
    let root = &root.canonicalize()?;
    let allowlist = Allowlist::read(root, &root.join(ALLOWLIST))?;
    let workspace = Workspace::read(root)?;
    let krate = workspace.crates.iter().position(|c| c.is_library && c.name == library);
    let krate = krate.with_context(|| format!("no library is named `{library}`"))?;
    with_deep_stack(|| {
        let index = load::load(&workspace, false);
        guards::public_functions(&workspace, &index, &allowlist.guarded, krate)
    })
}

/// Writes the inventory page of the workspace in `root`.
pub fn write_inventory(root: &Path) -> Result<()> {
    inventory::write(root, &Allowlist::read(root, &root.join(ALLOWLIST))?)
}

fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    Ok(rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?.install(work))
}
