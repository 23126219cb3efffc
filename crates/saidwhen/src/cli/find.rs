//! `saidwhen find`.

use std::io::{self, Write};
use std::path::PathBuf;

use anstyle::{AnsiColor, Style};
use transcript::Reader;

use super::console::{Outcome, emit, note, stdout_has_colour};
use crate::find::{self, Hit, Place, Query, Unit};

const EXAMPLES: &str = "\
Examples:
  saidwhen find 'quarterly dividend' call.txt -k 2
  saidwhen find 'more juice please' session.cha -k 1 --unit word
  saidwhen find -i kubernetes talk.srt --json

Each hit is one line: its place or time, its number of edits, and its text in brackets.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The text to look for
    pattern: String,
    /// Plain text of any size, or a transcript in any format
    file: PathBuf,
    /// Allow this many insertions, deletions and substitutions [default: one in five]
    #[arg(short = 'k', long, value_name = "K")]
    max_edits: Option<usize>,
    /// What an edit changes. Words are compared without case or surrounding punctuation
    #[arg(long, value_enum, ignore_case = true, default_value_t = UnitName::Char)]
    unit: UnitName,
    /// Let capitals match small letters
    #[arg(short, long)]
    ignore_case: bool,
    /// Print the hits as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum UnitName {
    Char,
    Word,
}

pub(super) fn run(args: Args, reader: Reader) -> anyhow::Result<Outcome> {
    let unit = match args.unit {
        UnitName::Char => Unit::Char { ignore_case: args.ignore_case },
        UnitName::Word => Unit::Word,
    };
    let query = Query::new(&args.pattern, unit, args.max_edits)?;
    let (mut count, mut failure) = (0, None);
    let hits = find::in_file(&args.file, &query, &reader)?;
    let hits = hits.map_while(|hit| hit.map_err(|error| failure = Some(error)).ok());
    let hits = hits.inspect(|_| count += 1);
    emit(None, |out| if args.json { write_json(out, hits) } else { write_lines(out, hits) })?;
    if let Some(error) = failure {
        return Err(error.into());
    }
    if count == 0 {
        note(format_args!("no match with -k {}", query.max_edits()));
    }
    Ok(Outcome::Done)
}

/// One hit a line, so that none need be held.
fn write_json(out: &mut dyn Write, hits: impl Iterator<Item = Hit>) -> io::Result<()> {
    write!(out, "{{\"hits\": [")?;
    for (index, hit) in hits.enumerate() {
        write!(out, "{}\n  {}", if index == 0 { "" } else { "," }, serde_json::to_string(&hit)?)?;
    }
    writeln!(out, "\n]}}")
}

fn write_lines(out: &mut dyn Write, hits: impl Iterator<Item = Hit>) -> io::Result<()> {
    let style = match stdout_has_colour() {
        true => AnsiColor::Red.on_default().bold(),
        false => Style::new(),
    };
    for Hit { place, edits, text, before, after } in hits {
        let [place, before, text, after] = [describe(place), before, text, after].map(printable);
        writeln!(out, "{place}\t{edits}\t{before}[{style}{text}{style:#}]{after}")?;
    }
    Ok(())
}

fn describe(place: Place) -> String {
    match place {
        Place::Written { line, column } => format!("{line}:{column}"),
        Place::Spoken { utterance, id, recording, speaker, start, end } => {
            let when = match (start, id) {
                (Some(_), _) => {
                    [start, end].map(|time| time.map(clock).unwrap_or_default()).join("-")
                }
                (None, Some(id)) => id,
                (None, None) => format!("utterance {utterance}"),
            };
            [recording, Some(when), speaker].into_iter().flatten().collect::<Vec<_>>().join(" ")
        }
    }
}

/// As players take it: `1:02:03.450`.
fn clock(seconds: f64) -> String {
    let millis = (seconds * 1e3).round() as u64;
    let (minutes, millis) = (millis / 60_000, millis % 60_000);
    format!("{}:{:02}:{:02}.{:03}", minutes / 60, minutes % 60, millis / 1000, millis % 1000)
}

/// A file's control characters must not reach the terminal.
fn printable(text: String) -> String {
    if text.contains(char::is_control) { text.replace(char::is_control, "\u{fffd}") } else { text }
}
