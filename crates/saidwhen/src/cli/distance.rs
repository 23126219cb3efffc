//! `saidwhen distance`.

use std::path::{Path, PathBuf};
use transcript::{Reader, Side};

use super::console::{Outcome, emit, note};
use super::reading::refuse_two_streams;
use crate::distance::{self, Confusions, Options, Prices, Transposition};

const EXAMPLES: &str = "\
Examples:
  saidwhen distance intention execution
  saidwhen distance intention execution --sub-cost 2 --table
  saidwhen distance teh the --transpose osa --json
  saidwhen distance --files draft.txt final.txt --unit word";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub(super) struct Args {
    /// The text to start from
    a: String,
    /// The text to turn it into
    b: String,
    /// Take A and B from the transcripts that they name
    #[arg(long)]
    files: bool,
    /// What counts as one symbol
    #[arg(long, value_enum, default_value = "char")]
    unit: Unit,
    /// The cost of a substitution; every other edit costs 1
    #[arg(long, value_name = "N", default_value = "1", value_parser = cost)]
    sub_cost: f64,
    /// Halve the cost of a substitution between QWERTY neighbours
    #[arg(long)]
    keyboard: bool,
    /// Take costs of -ln p from rows of `from to count`
    #[arg(long, value_name = "FILE", conflicts_with_all = ["sub_cost", "keyboard"])]
    confusions: Option<PathBuf>,
    /// Let two symbols change places in one edit
    #[arg(long, value_enum, value_name = "RULE")]
    transpose: Option<Transpose>,
    /// Show the whole table, with backpointers
    #[arg(long)]
    table: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Unit {
    Char,
    Word,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Transpose {
    /// Optimal string alignment: neighbours only, which are not edited again
    Osa,
    /// Lowrance-Wagner: symbols between them may be deleted or inserted
    Damerau,
}

fn cost(text: &str) -> Result<f64, &'static str> {
    let usable = |cost: &f64| (0.0..=1e9).contains(cost);
    text.parse().ok().filter(usable).ok_or("expected a number from 0 to 1000000000")
}

/// Utterances are joined by `\n`, so that how a file ends its lines makes no difference.
fn contents(document: transcript::Document) -> String {
    Vec::from_iter(document.transcript().utterances.iter().map(|utterance| utterance.text()))
        .join("\n")
}

pub(super) fn run(args: Args, reader: Reader) -> anyhow::Result<Outcome> {
    let by_words = args.unit == Unit::Word;
    let prices = match &args.confusions {
        Some(path) => Prices::Confusions(Confusions::read(path, by_words, &reader)?),
        None if args.keyboard => Prices::Keyboard(args.sub_cost),
        None => Prices::Fixed(args.sub_cost),
    };
    let transposition = match args.transpose {
        None => Transposition::None,
        Some(Transpose::Osa) => Transposition::Adjacent,
        Some(Transpose::Damerau) => Transposition::Damerau,
    };
    let (a, b) = if args.files {
        refuse_two_streams(&[&args.a, &args.b].map(PathBuf::from))?;
        (contents(reader.for_side(Side::Reference).read(&args.a)?), contents(reader.read(&args.b)?))
    } else {
        if [&args.a, &args.b].iter().all(|text| Path::new(text).is_file()) {
            note("these are two file names; --files compares what the files say");
        }
        (args.a, args.b)
    };
    let options = Options { prices, transposition, by_words, table: args.table };
    let measurement = distance::measure(&a, &b, &options)?;
    emit(None, |out| match args.json {
        true => writeln!(out, "{}", serde_json::to_string(&measurement)?),
        false => write!(out, "{measurement}"),
    })?;
    Ok(Outcome::Done)
}
