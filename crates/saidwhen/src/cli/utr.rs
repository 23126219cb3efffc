//! `saidwhen utr`.

use std::path::PathBuf;

use clap::ValueEnum;
use transcript::Reader;

use super::console::{Outcome, emit, error, note, skipped_lines, warn};
use super::reading::refuse_two_streams;
use crate::utr::{Error, Report, Strategy, TwoPass, time_file};

const EXAMPLES: &str = "\
Examples:
  saidwhen utr tea.cha tea.ctm -o timed/tea.cha
  saidwhen utr tea.cha whisper.json -o tea.cha --json > report.json
  saidwhen utr tea.cha tea.ctm -o timed/tea.cha --utr-strategy two-pass --utr-fuzzy 0.9";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The transcript. Bullets that it already has are kept
    #[arg(value_name = "FILE.cha")]
    transcript: PathBuf,
    /// Recognised words with times: CTM, a recogniser's JSON, subtitles, TextGrid, …
    #[arg(value_name = "ASR")]
    recognised: PathBuf,
    /// Where to write the timed transcript, which may be FILE.cha [default: standard output]
    #[arg(short, long, value_name = "OUT.cha")]
    output: Option<PathBuf>,
    /// Print, as JSON, each utterance's time and how it was found
    #[arg(long)]
    json: bool,
    /// How to match the transcript with the recognised words
    #[arg(long, value_enum, default_value_t = Method::Auto, value_name = "STRATEGY")]
    utr_strategy: Method,
    #[command(flatten, next_help_heading = "Tuning of two-pass")]
    tuning: Tuning,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Method {
    /// A global alignment, then placement in time; handles crossing speech
    Auto,
    /// One monotonic alignment, exact but for case
    Global,
    /// A fuzzy alignment without marked overlaps, which are then sought near their hosts
    TwoPass,
}

#[derive(Debug, Default, PartialEq, clap::Args)]
struct Tuning {
    /// Use the overlap marks ⌈ and ⌊ [default: enabled]
    #[arg(long, value_enum, value_name = "SWITCH")]
    utr_ca_markers: Option<Switch>,
    /// The largest share of overlaps that the first pass leaves out [default: 0.3]
    #[arg(long, value_name = "SHARE", value_parser = fraction)]
    utr_density_threshold: Option<f64>,
    /// The first margin tried around an overlap's onset [default: 500]
    #[arg(long, value_name = "MS")]
    utr_tight_buffer: Option<u64>,
    /// The Jaro-Winkler similarity at which words match; 1 is exact [default: 0.85]
    #[arg(long, value_name = "SIMILARITY", value_parser = fraction)]
    utr_fuzzy: Option<f64>,
}

#[derive(Debug, Clone, Copy, PartialEq, ValueEnum)]
enum Switch {
    Enabled,
    Disabled,
}

fn fraction(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("give a number from 0 to 1")
}

fn strategy(method: Method, tuning: &Tuning) -> anyhow::Result<Strategy> {
    let usual = TwoPass::default();
    Ok(match method {
        Method::TwoPass => Strategy::TwoPass(TwoPass {
            ca_markers: tuning.utr_ca_markers != Some(Switch::Disabled),
            density_threshold: tuning.utr_density_threshold.unwrap_or(usual.density_threshold),
            tight_buffer: tuning.utr_tight_buffer.unwrap_or(usual.tight_buffer),
            fuzzy: tuning.utr_fuzzy.unwrap_or(usual.fuzzy),
        }),
        _ if *tuning != Tuning::default() => anyhow::bail!(
            "--utr-ca-markers, --utr-density-threshold, --utr-tight-buffer and --utr-fuzzy \
             apply only to --utr-strategy two-pass"
        ),
        Method::Auto => Strategy::Auto,
        Method::Global => Strategy::Global,
    })
}

pub(super) fn run(args: Args, reader: Reader) -> anyhow::Result<Outcome> {
    let strategy = strategy(args.utr_strategy, &args.tuning)?;
    refuse_two_streams([&args.transcript, &args.recognised])?;
    let output = args.output.as_deref().filter(|path| !transcript::is_standard_stream(path));
    let timed = match time_file(&args.transcript, &args.recognised, output, &strategy, &reader) {
        Err(cause @ Error::WrongRecording { .. }) => {
            error(cause);
            return Ok(Outcome::Failed);
        }
        other => other?,
    };
    if args.json {
        emit(None, |out| {
            serde_json::to_writer_pretty(&mut *out, &timed.report)?;
            writeln!(out)
        })?;
    } else if output.is_none() {
        emit(None, |out| out.write_all(timed.chat.as_bytes()))?;
    }
    summarise(&args, &timed.report);
    Ok(skipped_lines(&args.transcript, &timed.skipped))
}

fn summarise(args: &Args, report: &Report) {
    /// The rest are in the JSON.
    const WARNINGS: usize = 10;
    let file = args.transcript.display();
    if report.declined {
        return note(format_args!("{file}: left as it is, as its @Options ask"));
    }
    let problems = report.utterances.iter().filter_map(|utterance| {
        let problem = match (utterance.was, utterance.heard.filter(|_| utterance.start.is_none())) {
            (Some(was), _) => {
                format!("its bullet, {} s to {} s, was invalid and has changed", was.start, was.end)
            }
            (_, Some(heard)) => {
                format!("heard at {} s, out of order, so it has no bullet", heard.start)
            }
            (None, None) => return None,
        };
        Some(format!("{file}, line {}: {problem}", utterance.line))
    });
    let problems: Vec<String> = problems.collect();
    problems.iter().take(WARNINGS).for_each(warn);
    if problems.len() > WARNINGS {
        warn(format_args!("and {} more; --json lists them", problems.len() - WARNINGS));
    }
    let Report { matched, estimated, untimed, kept, .. } = report;
    note(format_args!(
        "{file}: {matched} matched, {estimated} estimated, {untimed} untimed, {kept} already timed"
    ));
}
