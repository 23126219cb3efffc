//! What every folder run takes, and tells.

use std::path::Path;

use super::console::{Outcome, count, error, note};
use crate::batch::{self, Policy};

#[derive(Debug, Clone, Copy, clap::Args)]
#[group(skip)]
pub(super) struct Args {
    /// In a folder, do again what an earlier run finished
    #[arg(long)]
    redo: bool,
    /// In a folder, replace files that saidwhen did not write, or that were changed since
    #[arg(long)]
    overwrite: bool,
}

/// How the files of a run went.
#[derive(Default)]
pub(super) struct Tally {
    pub made: usize,
    pub done: usize,
    pub kept: usize,
    pub failed: usize,
}

impl Args {
    pub fn policy(self) -> Policy {
        Policy { redo: self.redo, overwrite: self.overwrite }
    }
}

pub(super) fn output_folder(output: Option<&Path>) -> anyhow::Result<&Path> {
    let folder = output.filter(|path| !transcript::is_standard_stream(path));
    folder.ok_or_else(|| {
        anyhow::anyhow!("a folder needs -o, the folder to write to, and not standard output")
    })
}

impl Tally {
    /// Counts one file, and reports it if it failed.
    pub fn add<T>(
        &mut self,
        result: Result<batch::Outcome<T>, impl Into<anyhow::Error>>,
    ) -> Option<T> {
        match result {
            Ok(batch::Outcome::Made(made)) => {
                self.made += 1;
                return Some(made);
            }
            Ok(batch::Outcome::Done) => self.done += 1,
            Ok(batch::Outcome::Kept) => self.kept += 1,
            Err(cause) => self.fail(cause),
        }
        None
    }

    pub fn fail(&mut self, cause: impl Into<anyhow::Error>) {
        self.failed += 1;
        error(cause);
    }

    pub fn finish(&self) -> Outcome {
        if self.done > 0 {
            note(format_args!("{} already done; --redo does them again", count(self.done, "file")));
        }
        if self.kept > 0 {
            let kept = count(self.kept, "file");
            note(format_args!(
                "{kept} already there and kept, which saidwhen has no record of writing as they are; --overwrite replaces them"
            ));
        }
        if self.failed == 0 {
            return Outcome::Done;
        }
        note(format_args!("{} failed", count(self.failed, "file")));
        Outcome::Failed
    }
}
