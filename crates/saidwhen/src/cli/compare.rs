//! `saidwhen compare`.

use super::Outcome;

#[derive(Debug, clap::Args)]
pub(super) struct Args {}

pub(super) fn run(_args: Args) -> anyhow::Result<Outcome> {
    anyhow::bail!("this command is not built yet")
}
