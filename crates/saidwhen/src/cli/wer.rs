//! `saidwhen wer`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use normalize::Preset;
use transcript::Reader;

use super::console::{Outcome, emit, error, stdout_has_colour, warn};
use super::reading::refuse_two_streams;
use crate::advice::{Dialect, explain_warning};
use crate::score::{self, Costs, Evaluation, Options, Pair, Resampling, Unit};
use crate::{batch, files, report};

const EXAMPLES: &str = "\
Examples:
  saidwhen wer ref.txt hyp.txt --align
  saidwhen wer ref/ whisper/ --normalize english -o report.html
  saidwhen wer ref.trn old.trn new.trn      is the new system better?
  saidwhen wer meeting.stm diarised.stm --cpwer";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// What was said: a transcript in any format, or a folder of them
    #[arg(value_name = "REF")]
    reference: PathBuf,
    /// What a recogniser wrote; several are also tested against each other
    #[arg(value_name = "HYP", required = true)]
    hypotheses: Vec<PathBuf>,
    /// How two files pair [default: by what they hold]
    #[arg(long, ignore_case = true)]
    pair: Option<Pair>,
    /// The reference's column, in a table or manifest [default: by its name]
    #[arg(long, value_name = "NAME")]
    ref_column: Option<String>,
    /// The hypothesis's column
    #[arg(long, value_name = "NAME")]
    hyp_column: Option<String>,
    /// What to count
    #[arg(long, ignore_case = true, value_enum, default_value_t)]
    unit: Unit,
    /// What the alignment minimises
    #[arg(long, ignore_case = true, value_enum, default_value_t)]
    costs: Costs,
    /// none: split on white space; basic: also fold case and drop punctuation; english: also
    /// contractions, numbers, spelling and fillers
    #[arg(
        long,
        alias = "normalise",
        default_value = "basic",
        ignore_case = true,
        value_parser = PossibleValuesParser::new(Preset::ALL.map(Preset::name))
            .try_map(|name| name.parse::<Preset>())
    )]
    normalize: Preset,
    /// Fold letter case as this language does, such as tr [default: the one that a file declares]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Drop these whole words from both sides
    #[arg(long, value_name = "WORD,…", value_delimiter = ',')]
    ignore: Vec<String>,
    /// Rewrite both sides by a file of `words => replacement` lines
    #[arg(long, value_name = "FILE")]
    substitutions: Option<PathBuf>,
    /// Also score who said what: concatenated minimum-permutation WER
    #[arg(long, help_heading = "Statistics")]
    cpwer: bool,
    /// Also give a 95% bootstrap interval (always, in a page or with several hypotheses)
    #[arg(long, help_heading = "Statistics")]
    interval: bool,
    /// Random rounds for intervals and tests
    #[arg(
        long,
        value_name = "N",
        default_value_t = Resampling::default().rounds as u32,
        value_parser = clap::value_parser!(u32).range(100..=1_000_000),
        help_heading = "Statistics"
    )]
    rounds: u32,
    /// Their seed
    #[arg(long, value_name = "N", default_value_t = Resampling::default().seed, help_heading = "Statistics")]
    seed: u64,
    /// Write to a file: a page if it ends in .html, JSON if in .json, else text
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Give JSON, with every item
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Show the alignment of each item that has an error
    #[arg(long, conflicts_with = "json", help_heading = "Output")]
    align: bool,
    /// Rows in each table of the worst items, speakers and errors [default: 12; 50 in a page]
    #[arg(long, value_name = "N", help_heading = "Output")]
    top: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Layout {
    Text,
    Json,
    Page,
}

pub(super) fn run(args: Args, reader: Reader) -> anyhow::Result<Outcome> {
    let layout = args.layout()?;
    refuse_two_streams(args.hypotheses.iter().chain([&args.reference]).chain(&args.substitutions))?;
    args.protect_inputs()?;
    let top = args.top.unwrap_or(if layout == Layout::Page { 50 } else { 12 });
    let options = Options {
        ref_column: args.ref_column.clone(),
        hyp_column: args.hyp_column.clone(),
        language: args.language.clone().map(Into::into),
        pair: args.pair,
        unit: args.unit,
        costs: args.costs,
        normalize: args.normalize,
        substitutions: args.rules(&reader)?,
        ignore: args
            .ignore
            .iter()
            .map(|word| word.trim().to_owned())
            .filter(|word| !word.is_empty())
            .collect(),
        confusions: top,
        alignments: args.align || layout == Layout::Page,
        cpwer: args.cpwer,
        interval: args.interval || layout == Layout::Page,
        resampling: Resampling { rounds: args.rounds as usize, seed: args.seed },
        reader,
    };
    let evaluation = score::score_files(&args.reference, &args.hypotheses, &options)?;
    for system in &evaluation.systems {
        let source = if args.hypotheses.len() > 1 {
            format!("{}: ", system.hypothesis)
        } else {
            String::new()
        };
        system.warnings.iter().for_each(|warning| {
            warn(format_args!("{source}{}", explain_warning(warning, Dialect::CommandLine)))
        });
        if args.interval && system.interval.is_none() {
            warn(format_args!("{source}{}", score::Warning::TooFewItems));
        }
    }
    let written = if evaluation.is_void() {
        Ok(())
    } else {
        emit(args.output.as_deref(), |out| match layout {
            Layout::Text => write_text(out, &evaluation, &args, top),
            Layout::Json => write_json(out, &evaluation),
            Layout::Page => report::write_wer_page(out, &evaluation),
        })
    };
    let outcome = if evaluation.failures.is_empty() { Outcome::Done } else { Outcome::Failed };
    evaluation.failures.into_iter().for_each(error);
    written.map(|()| outcome)
}

impl Args {
    fn layout(&self) -> anyhow::Result<Layout> {
        let extension = self.output.as_deref().and_then(Path::extension).unwrap_or_default();
        Ok(match extension.to_ascii_lowercase().to_str() {
            Some("html" | "htm") if self.json => bail!("--json cannot be written as a page"),
            Some("html" | "htm") => Layout::Page,
            Some("json") => Layout::Json,
            _ if self.json => Layout::Json,
            _ => Layout::Text,
        })
    }

    fn protect_inputs(&self) -> Result<(), files::Error> {
        let Some(output) = self.output.as_deref().filter(|output| output.exists()) else {
            return Ok(());
        };
        for input in self.hypotheses.iter().chain([&self.reference]).chain(&self.substitutions) {
            if input.is_dir() {
                files::refuse_overwrite(output, batch::by_stem(input)?.values().flatten())?;
            }
            files::refuse_overwrite(output, [input])?;
        }
        Ok(())
    }

    fn rules(&self, reader: &Reader) -> anyhow::Result<Vec<(String, String)>> {
        let Some(path) = &self.substitutions else { return Ok(Vec::new()) };
        let rules = normalize::parse_substitutions(&reader.read_text(path)?);
        rules.with_context(|| path.display().to_string())
    }
}

fn write_text(
    out: &mut dyn Write,
    evaluation: &Evaluation,
    args: &Args,
    top: usize,
) -> io::Result<()> {
    for system in evaluation.systems.iter().filter(|_| args.align) {
        if evaluation.systems.len() > 1 {
            writeln!(out, "== {} ==", system.hypothesis)?;
        }
        report::write_alignments(out, system, args.output.is_none() && stdout_has_colour())?;
    }
    report::write_summary(out, evaluation, top)
}

fn write_json(out: &mut dyn Write, evaluation: &Evaluation) -> io::Result<()> {
    // Buffered here, where the many small writes can be inlined.
    let mut out = io::BufWriter::new(out);
    match &evaluation.systems[..] {
        [only] => serde_json::to_writer(&mut out, only)?,
        _ => serde_json::to_writer(&mut out, evaluation)?,
    }
    writeln!(out)?;
    out.flush()
}
