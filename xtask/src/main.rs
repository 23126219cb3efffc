//! `cargo xtask`.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use xtask::check_dp::{self, Format};

/// Chores for this workspace.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Check that dynamic programming runs only where the allowlist justifies it
    CheckDp {
        /// The Cargo workspace to check [default: this one]
        #[arg(long, value_name = "DIR")]
        root: Option<PathBuf>,
        /// The policy [default: allowlist.yaml in the root]
        #[arg(long, value_name = "FILE")]
        allowlist: Option<PathBuf>,
        /// How to print the findings
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Write docs/dp-inventory.md from allowlist.yaml
    DpInventory {
        /// The Cargo workspace [default: this one]
        #[arg(long, value_name = "DIR")]
        root: Option<PathBuf>,
    },
}

fn run(chore: Chore) -> anyhow::Result<ExitCode> {
    match chore {
        Chore::CheckDp { root, allowlist, format } => {
            let root = root.unwrap_or_else(xtask::workspace_root);
            let report = check_dp::check(&root, allowlist.as_deref())?;
            for warning in &report.warnings {
                eprintln!("warning: {warning}");
            }
            anstream::stdout().write_all(report.render(format).as_bytes())?;
            Ok(ExitCode::from(u8::from(!report.violations.is_empty())))
        }
        Chore::DpInventory { root } => {
            check_dp::write_inventory(&root.unwrap_or_else(xtask::workspace_root))?;
            Ok(ExitCode::SUCCESS)
        }
    }
}

fn main() -> ExitCode {
    run(Chore::parse()).unwrap_or_else(|cause| {
        eprintln!("error: {cause:#}");
        ExitCode::from(2)
    })
}
