//! `saidwhen align`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use transcript::Format;

use super::{Outcome, emit, error, note, warn};
use crate::align::{
    Aligner, Audio, Engine, Error, Job, Options, Output, Summary, clock, is_audio, pair_folder,
};

const EXAMPLES: &str = "\
Examples:
  saidwhen align talk.mp3 talk.txt -o talk.json
  saidwhen align talk.mp3 talk.txt -o talk.srt
  saidwhen align talk.mp3 talk.txt -o talk.html       a page to check the times by ear
  saidwhen align visit.wav visit.cha -o visit.cha     add bullets and %wor in place
  saidwhen align corpus/ -o timed/ --to TextGrid      pair by name; a rerun resumes";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The recording, or a folder of recordings and transcripts
    audio: PathBuf,
    /// What is said: plain text, CHAT, subtitles, or any other format
    transcript: Option<PathBuf>,
    /// The file or folder to write [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The format: json, cha, TextGrid, eaf, srt, vtt, ctm, stm or html [default: by extension, or json]
    #[arg(long, value_name = "FORMAT")]
    to: Option<Output>,
    /// The kind of model [default: by language]
    #[arg(long)]
    engine: Option<Engine>,
    /// A Hugging Face name or a folder [default: facebook/wav2vec2-base-960h, or openai/whisper-small]
    #[arg(long, value_name = "NAME|DIR")]
    model: Option<String>,
    /// The language spoken, such as en or spa [default: the transcript's]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// Write a result even if hardly any of the transcript is heard
    #[arg(long)]
    allow_mismatch: bool,
    /// In a folder, align again what an earlier run finished
    #[arg(long)]
    redo: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let aligner = Aligner::new(Options {
        engine: args.engine,
        model: args.model.clone(),
        language: args.language.clone(),
        allow_mismatch: args.allow_mismatch,
    });
    match (&args.transcript, args.audio.is_dir()) {
        (Some(transcript), false) if is_audio(transcript) && !is_audio(&args.audio) => {
            bail!("give the recording first, then the transcript")
        }
        (Some(transcript), false) => one(&aligner, &args, transcript),
        (None, true) => folder(&aligner, &args),
        (Some(_), true) => bail!("a folder holds its own transcripts; give it alone"),
        (None, false) => {
            bail!("{} is not a folder, so give its transcript too", args.audio.display())
        }
    }
}

fn one(aligner: &Aligner, args: &Args, transcript: &Path) -> anyhow::Result<Outcome> {
    let format = match (args.to, &args.output) {
        (Some(format), _) => format,
        (None, Some(path)) => Output::from_path(path)?,
        (None, None) => Output::Transcript(Format::Json),
    };
    let length = Audio::open(&args.audio)?.declared_seconds().unwrap_or(0.0);
    let bar = bar((length * 1000.0) as u64, "{wide_bar} {percent}%, {eta} left")?;
    let progress = |seconds: f64| {
        bar.inc((seconds * 1000.0) as u64);
        ControlFlow::Continue(())
    };
    let done = match args.output.clone() {
        Some(output) => {
            let job =
                Job { audio: args.audio.clone(), transcript: transcript.into(), output, format };
            aligner.run(&job, &progress).map(|summary| (String::new(), summary))
        }
        None => aligner.align_files(&args.audio, transcript, format, &progress),
    };
    bar.finish_and_clear();
    let (text, summary) = match done {
        Ok(done) => done,
        Err(cause @ (Error::WrongRecording { .. } | Error::WouldLoseBullets)) => {
            error(about(transcript, cause));
            return Ok(Outcome::Failed);
        }
        Err(cause) => return Err(about(transcript, cause)),
    };
    emit(None, |out| out.write_all(text.as_bytes()))?;
    warn_of(transcript, summary.as_ref());
    if let Some(summary) = summary {
        note(tally(&[summary]));
    }
    Ok(Outcome::Done)
}

fn folder(aligner: &Aligner, args: &Args) -> anyhow::Result<Outcome> {
    let output = args.output.as_ref().context("a folder needs -o, the folder to write to")?;
    let format = args.to.unwrap_or(Output::Transcript(Format::Json));
    let pairing = pair_folder(&args.audio, output, format)?;
    for path in &pairing.unpaired {
        let lacking = if is_audio(path) { "transcript" } else { "recording" };
        warn(format_args!("{} has no {lacking} of the same name", path.display()));
    }
    let failed = AtomicUsize::new(pairing.ambiguous.len());
    pairing.ambiguous.into_iter().for_each(error);
    let (done, jobs): (Vec<_>, Vec<_>) =
        pairing.jobs.into_iter().partition(|job| !args.redo && job.is_done());
    if !done.is_empty() {
        note(format_args!("{} already done; --redo aligns them again", count(done.len(), "file")));
    }

    let bar = bar(jobs.len() as u64, "{wide_bar} {pos}/{len} files, {eta} left")?;
    let (sender, summaries) = std::sync::mpsc::channel();
    aligner.run_all(&jobs, &|_| ControlFlow::Continue(()), |job, outcome| {
        bar.suspend(|| match outcome {
            Ok(summary) => {
                warn_of(&job.transcript, summary.as_ref());
                let _ = sender.send(summary);
            }
            Err(cause) => {
                failed.fetch_add(1, Ordering::Relaxed);
                error(anyhow::Error::from(cause).context(job.transcript.display().to_string()));
            }
        });
        bar.inc(1);
    })?;
    bar.finish_and_clear();
    let summaries: Vec<_> = summaries.try_iter().flatten().collect();
    if !summaries.is_empty() {
        note(format_args!("{}: {}", count(summaries.len(), "file"), tally(&summaries)));
    }
    match failed.into_inner() {
        0 => Ok(Outcome::Done),
        failed => {
            note(format_args!("{} failed", count(failed, "file")));
            Ok(Outcome::Failed)
        }
    }
}

pub(super) fn bar(length: u64, template: &str) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template(template)?;
    Ok(ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear))
}

/// Names the transcript, unless the error names a file itself.
fn about(transcript: &Path, cause: Error) -> anyhow::Error {
    match cause {
        Error::Transcript(_) | Error::Acoustic(_) | Error::File(_) => cause.into(),
        _ => anyhow::Error::from(cause).context(transcript.display().to_string()),
    }
}

fn warn_of(transcript: &Path, summary: Option<&Summary>) {
    let name = transcript.display();
    let Some(summary) = summary else {
        return warn(format_args!("{name} is unchanged, since its @Options decline alignment"));
    };
    for warning in summary.warnings() {
        warn(format_args!("{name}: {warning}"));
    }
}

fn tally(summaries: &[Summary]) -> String {
    let sum = |field: fn(&Summary) -> usize| summaries.iter().map(field).sum::<usize>();
    let (aligned, estimated) = (sum(|s| s.aligned), sum(|s| s.estimated));
    let (unaligned, duration) = (sum(|s| s.unaligned), summaries.iter().map(|s| s.duration).sum());
    let words = count(aligned + estimated + unaligned, "word");
    let mut line = format!("aligned {aligned} of {words} in {} of audio", clock(duration));
    if summaries.iter().any(|summary| summary.engine == Engine::Whisper) {
        line += ", with Whisper";
    }
    if estimated + unaligned > 0 {
        line += &format!("; {estimated} estimated, {unaligned} unaligned");
    }
    line
}

pub(super) fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
