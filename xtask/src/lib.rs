//! The DP policy check, and other chores.
//!
//! The check parses each source file once and builds nothing, so its time is linear in the size
//! of the workspace.
//!
//! ```
//! let report = xtask::check_dp::check(&xtask::workspace_root(), None)?;
//! assert!(report.sites.iter().all(|site| site.file.ends_with(".rs")));
//! # anyhow::Ok(())
//! ```

pub mod check_dp;

use std::env;
use std::path::PathBuf;

/// The folder of the workspace that this program belongs to.
pub fn workspace_root() -> PathBuf {
    // Asked of Cargo at run time, since a built workspace may have been copied elsewhere.
    let run_by_cargo = env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == "xtask");
    let folder = env::var_os("CARGO_MANIFEST_DIR").filter(|_| run_by_cargo);
    let mut folder = PathBuf::from(folder.unwrap_or(env!("CARGO_MANIFEST_DIR").into()));
    folder.pop();
    folder
}
