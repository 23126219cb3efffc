//! `saidwhen compare`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::ensure;
use serde::Serialize;
use transcript::Reader;

use super::console::{Outcome, emit};
use super::folders::{self, Tally, output_folder};
use super::reading::refuse_two_streams;
use crate::compare::{self, Compared, Metrics, Options};
use crate::files::stem;

const EXAMPLES: &str = "\
Examples:
  saidwhen compare gold.cha asr.cha -o marked.cha    also writes marked.compare.csv
  saidwhen compare gold/ asr/ -o marked/             pairs files by name
  saidwhen compare sessions/ -o marked/              pairs X.cha with X.gold.cha";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The gold transcript, or a folder of them
    gold: PathBuf,
    /// The transcript to check, or a folder of them [default: the gold folder]
    hypothesis: Option<PathBuf>,
    /// Where to write the gold text with %xsrep and %xsmor added
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Ignore letter case only: keep fillers, and split or respell no word
    #[arg(long)]
    exact: bool,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    folders: folders::Args,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    total: &'a Metrics,
    items: Vec<Item<'a>>,
}

#[derive(Serialize)]
struct Item<'a> {
    id: &'a str,
    #[serde(flatten)]
    metrics: &'a Metrics,
}

pub(super) fn run(args: Args, reader: Reader) -> anyhow::Result<Outcome> {
    let Args { gold, hypothesis, output, exact, json, folders } = args;
    refuse_two_streams(hypothesis.iter().chain([&gold]))?;
    let is_piped = transcript::is_standard_stream(&output);
    ensure!(!(json && is_piped), "--json and `-o -` cannot both have standard output");
    ensure!(
        hypothesis.is_some() || gold.is_dir(),
        "name a second transcript to compare with {}",
        gold.display()
    );
    let (hypothesis, options) = (hypothesis.as_ref().unwrap_or(&gold), Options { exact, reader });
    let Compared { files: compared, kept, failures } = if hypothesis.is_dir() {
        compare::folder(
            &gold,
            hypothesis,
            output_folder(Some(&output))?,
            &options,
            folders.policy(),
        )?
    } else {
        let metrics = compare::file(&gold, hypothesis, &output, &options)?;
        Compared { files: vec![(stem(hypothesis).into_owned(), metrics)], ..Compared::default() }
    };
    ensure!(
        compared.len() + failures.len() > 0,
        "{} holds no transcript with a gold one",
        hypothesis.display()
    );
    let mut files = Tally { kept, ..Tally::default() };
    failures.into_iter().for_each(|failure| files.fail(failure));
    let outcome = files.finish();
    if is_piped {
        compared.iter().try_for_each(|(name, metrics)| line(&mut io::stderr(), name, metrics))?;
        return Ok(outcome);
    }

    let mut total = Metrics::default();
    compared.iter().for_each(|(_, metrics)| total += metrics);
    emit(None, |out| {
        if json {
            let items = compared.iter().map(|(id, metrics)| Item { id, metrics }).collect();
            serde_json::to_writer(&mut *out, &Report { total: &total, items })?;
            return writeln!(out);
        }
        compared.iter().try_for_each(|(name, metrics)| line(out, name, metrics))?;
        if compared.len() > 1 { line(out, "all files", &total) } else { Ok(()) }
    })?;
    Ok(outcome)
}

fn line(out: &mut dyn Write, name: &str, Metrics { counts, .. }: &Metrics) -> io::Result<()> {
    writeln!(
        out,
        "{name}: WER {:.2}% ({} substituted, {} deleted, {} inserted; {} gold words)",
        100.0 * counts.wer(),
        counts.substitutions,
        counts.deletions,
        counts.insertions,
        counts.ref_length(),
    )
}
