//! `saidwhen transcribe`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use transcript::Format;

use super::align::{bar, count};
use super::convert::{formats, output_format};
use super::{Outcome, emit, error, note, warn};
use crate::align::clock;
use crate::transcribe::{Audio, Options, Transcriber, recordings};
use crate::{convert, files};

const EXAMPLES: &str = "\
Examples:
  saidwhen transcribe talk.mp3                        plain text on standard output
  saidwhen transcribe talk.mp3 -o talk.srt
  saidwhen transcribe visita.m4a -o visita.cha --language es
  saidwhen transcribe calls/ -o heard/ --to ctm --model openai/whisper-base";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A recording, or a folder of them
    audio: PathBuf,
    /// The file or folder to write [default: standard output]
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The format [default: by extension; txt on standard output; json in a folder]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = formats(Format::is_writable))]
    to: Option<Format>,
    /// A Hugging Face name or a folder [default: openai/whisper-small]
    #[arg(long, value_name = "NAME|DIR")]
    model: Option<String>,
    /// The language spoken, such as en or spa [default: detected in each recording]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// In a folder, replace outputs that already exist
    #[arg(long)]
    redo: bool,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let options = Options { model: args.model.clone(), language: args.language.clone() };
    if args.audio.is_dir() {
        return folder(&args, &options);
    }
    let output = args.output.as_deref().filter(|&path| path != Path::new("-"));
    let format = match output {
        Some(path) => {
            files::refuse_overwrite(path, [&args.audio])?;
            output_format(args.to, path)?
        }
        None => args.to.unwrap_or(Format::Text),
    };
    // Opened first, so that a mistyped path does not start a download.
    let audio = Audio::open(&args.audio)?;
    one(&Transcriber::new(&options)?, audio, &args.audio, output, format)?;
    Ok(Outcome::Done)
}

fn one(
    transcriber: &Transcriber,
    audio: Audio,
    path: &Path,
    output: Option<&Path>,
    format: Format,
) -> anyhow::Result<()> {
    let milliseconds = |seconds: f64| (seconds * 1000.0) as u64;
    let length = milliseconds(audio.declared_seconds().unwrap_or(0.0));
    let bar = bar(length, "{wide_bar} {percent}%, {elapsed}")?;
    bar.tick();
    let heard = transcriber.transcribe(audio, &|seconds| {
        bar.inc(milliseconds(seconds));
        ControlFlow::Continue(())
    })?;
    bar.finish_and_clear();
    let text = transcript::render(&heard.transcript, format, &convert::stem(path))?;
    emit(output, |out| out.write_all(text.as_bytes()))?;

    let (name, length) = (path.display(), clock(heard.duration));
    for (start, end) in heard.stopped {
        let (start, end) = (clock(start), clock(end));
        warn(format_args!("{name}: the model looped at {start}-{end}, so words may be missing"));
    }
    let words = heard.transcript.utterances.iter().map(|line| line.words().len()).sum();
    match heard.transcript.language {
        Some(code) => {
            note(format_args!("{name}: {} in {length}, language {code}", count(words, "word")))
        }
        None => warn(format_args!("{name}: no speech in {length} of audio")),
    }
    Ok(())
}

fn folder(args: &Args, options: &Options) -> anyhow::Result<Outcome> {
    let target = args.output.as_ref().context("a folder needs -o, the folder to write to")?;
    let format = args.to.unwrap_or(Format::Json);
    let output = |stem: &str| target.join(format!("{stem}.{}", format.extension()));
    let found = recordings(&args.audio)?;
    ensure!(!found.is_empty(), "{} holds no recording", args.audio.display());
    let (done, jobs): (Vec<_>, Vec<_>) = found
        .into_iter()
        .partition(|job| !args.redo && job.as_ref().is_ok_and(|(stem, _)| output(stem).exists()));
    if !done.is_empty() {
        note(format_args!("{} already there; --redo replaces them", count(done.len(), "output")));
    }

    let transcriber = Transcriber::new(options)?;
    let mut outcome = Outcome::Done;
    for job in jobs {
        let finished = job.map_err(anyhow::Error::from).and_then(|(stem, path)| {
            one(&transcriber, Audio::open(&path)?, &path, Some(&output(&stem)), format)
        });
        if let Err(cause) = finished {
            error(cause);
            outcome = Outcome::Failed;
        }
    }
    Ok(outcome)
}
