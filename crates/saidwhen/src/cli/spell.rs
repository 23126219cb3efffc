//! `saidwhen spell`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use transcript::Reader;

use super::console::{Outcome, emit};
use crate::distance::spelling::{Misspelling, Speller, corrected};

const EXAMPLES: &str = "\
Examples:
  saidwhen spell acress --vocabulary counts.txt
  saidwhen spell 'a stellar acress' --vocabulary counts.txt --typos typos.txt --json";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A word or a sentence
    text: String,
    /// The known words: a list, running text, or rows of `word count`
    #[arg(long, value_name = "FILE")]
    vocabulary: PathBuf,
    /// Learn which slips are likely from rows of `typo correction` [default: keyboard neighbours]
    #[arg(long, value_name = "FILE")]
    typos: Option<PathBuf>,
    /// Show at most this many candidates for a word
    #[arg(long, value_name = "N", default_value = "10")]
    top: NonZeroUsize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args, reader: Reader) -> anyhow::Result<Outcome> {
    let mut speller = Speller::read(&args.vocabulary, &reader)?;
    if let Some(typos) = &args.typos {
        speller.learn(typos, &reader)?;
    }
    let mut misspellings = speller.check(&args.text);
    misspellings.iter_mut().for_each(|found| found.candidates.truncate(args.top.get()));
    let corrected = corrected(&args.text, &misspellings);
    emit(None, |out| {
        if args.json {
            let result = serde_json::json!({"corrected": corrected, "misspellings": misspellings});
            return writeln!(out, "{result}");
        }
        writeln!(out, "{corrected}")?;
        misspellings.iter().try_for_each(|found| write_candidates(out, found))
    })?;
    Ok(Outcome::Done)
}

fn write_candidates(out: &mut dyn Write, found: &Misspelling) -> io::Result<()> {
    let none = if found.candidates.is_empty() { " no known word is one edit away" } else { "" };
    writeln!(out, "\n{}:{none}", found.word)?;
    let mut candidates = found.candidates.iter();
    candidates.try_for_each(|c| writeln!(out, "  {:5.1}%  {}", 100.0 * c.probability, c.word))
}
