//! `saidwhen retokenize`.

use std::path::PathBuf;
use transcript::Reader;

use super::console::{Outcome, emit, note, warn};
use super::reading::refuse_two_streams;
use crate::retokenize::{self, Options};

const EXAMPLES: &str = "\
Examples:
  saidwhen retokenize visit.cha tokens.txt -o split.cha
  saidwhen retokenize visit.cha tagged.conllu -o tagged.cha --mor";

/// More than this would scroll the summary away; `--json` has them all.
const WARNINGS_SHOWN: usize = 20;

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The CHAT file
    file: PathBuf,
    /// One line of tokens for each utterance, or CoNLL-U
    tokens: PathBuf,
    /// Where to write the result
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Write %mor and %gra from CoNLL-U for every utterance
    #[arg(long)]
    mor: bool,
    /// Print the counts and every diagnostic as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, reader: Reader) -> anyhow::Result<Outcome> {
    refuse_two_streams([&args.file, &args.tokens])?;
    let report = retokenize::file(
        &args.file,
        &args.tokens,
        &args.output,
        Options { analysis: args.mor },
        &reader,
    )?;
    let mut diagnostics: Vec<_> = report.diagnostics.iter().collect();
    diagnostics.sort_by_key(|diagnostic| !diagnostic.tainted);
    for diagnostic in diagnostics.iter().take(WARNINGS_SHOWN) {
        warn(format_args!(
            "{}, line {}: {}",
            args.file.display(),
            diagnostic.line,
            diagnostic.message
        ));
    }
    if diagnostics.len() > WARNINGS_SHOWN {
        warn(format_args!("and {} more, which --json lists", diagnostics.len() - WARNINGS_SHOWN));
    }
    let kept = diagnostics.iter().filter(|diagnostic| diagnostic.tainted).count();
    let kept =
        if kept > 0 { format!("; {kept} could not take their tokens") } else { String::new() };
    note(format_args!("changed {} of {} utterances{kept}", report.changed, report.utterances));
    if args.json {
        emit(None, |out| writeln!(out, "{}", serde_json::to_string(&report)?))?;
    }
    Ok(Outcome::Done)
}
