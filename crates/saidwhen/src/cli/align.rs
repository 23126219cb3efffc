//! `saidwhen align`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::bail;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use model::{Language, clock};
use transcript::{Format, Reader};

use super::console::{Outcome, bar, count, error, note, skipped_lines, warn};
use super::folders::{self, Tally, output_folder};
use super::reading::refuse_two_streams;
use crate::align::{
    Aligner, AlignerError, Audio, AudioError, Channel, Engine, Error, Job, Options, Output, Report,
    Summary, pair_folder,
};
use crate::batch::is_recording;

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
    /// ctc: Parakeet or wav2vec2, the faster and more exact; whisper: one model for 99 languages [default: by model, or language]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(Engine::ALL.map(Engine::name)).try_map(|name| name.parse::<Engine>()))]
    engine: Option<Engine>,
    /// A Hugging Face name or a folder [default: nvidia/parakeet-ctc-0.6b, or openai/whisper-small]
    #[arg(long, value_name = "NAME|DIR")]
    model: Option<String>,
    /// The language spoken, such as en or spa [default: the transcript's]
    #[arg(long, value_name = "CODE")]
    language: Option<String>,
    /// The channel to listen to, from 1, or mix [default: each speaker's own, if they have one]
    #[arg(long, value_name = "N|mix")]
    channel: Option<Channel>,
    /// Write a result even if hardly any of the transcript is heard
    #[arg(long)]
    allow_mismatch: bool,
    #[command(flatten)]
    folders: folders::Args,
}

pub(super) fn run(args: Args, reader: Reader) -> anyhow::Result<Outcome> {
    refuse_two_streams(args.transcript.iter().chain([&args.audio]))?;
    let mut options = Options::default();
    (options.engine, options.model) = (args.engine, args.model.clone());
    (options.language, options.allow_mismatch) =
        (args.language.clone().map(Language::new), args.allow_mismatch);
    options.channel = args.channel;
    let aligner = Aligner::new(options).reading_with(reader);
    match (&args.transcript, args.audio.is_dir()) {
        (Some(transcript), false) if is_recording(transcript) && !is_recording(&args.audio) => {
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
    let output = args.output.clone().unwrap_or("-".into());
    let format = args.to.map_or_else(|| Output::from_path(&output), Ok)?;
    let job = Job { audio: args.audio.clone(), transcript: transcript.into(), output, format };
    let audio = Audio::open(&job.audio)?;
    let bar = bar(
        (audio.declared_seconds().unwrap_or(0.0) * 1000.0) as u64,
        "{wide_bar} {percent}%, {eta} left",
    )?;
    let done = aligner.run_on(audio, &job, &|seconds| {
        bar.inc((seconds * 1000.0) as u64);
        ControlFlow::Continue(())
    });
    bar.finish_and_clear();
    match done {
        Ok(report) => {
            let outcome = tell(transcript, &report);
            report.summary.into_iter().for_each(|summary| note(tally(&[summary])));
            Ok(outcome)
        }
        Err(
            cause @ (Error::Aligner(AlignerError::WrongRecording { .. })
            | Error::WouldLoseBullets
            | Error::File(crate::files::Error::Changed(_))),
        ) => {
            error(about(transcript, cause));
            Ok(Outcome::Failed)
        }
        Err(cause) => Err(about(transcript, cause)),
    }
}

fn folder(aligner: &Aligner, args: &Args) -> anyhow::Result<Outcome> {
    let output = output_folder(args.output.as_deref())?;
    let pairing =
        pair_folder(&args.audio, output, args.to.unwrap_or(Output::Transcript(Format::Json)))?;
    for path in &pairing.unpaired {
        let lacking = if is_recording(path) { "transcript" } else { "recording" };
        warn(format_args!("{} has no {lacking} of the same name", path.display()));
    }
    let mut files = Tally::default();
    pairing.ambiguous.into_iter().for_each(|doubt| files.fail(doubt));

    let bar = bar(pairing.jobs.len() as u64, "{wide_bar} {pos}/{len} files, {eta} left")?;
    let (batch, shared) =
        (aligner.batch(output, args.folders.policy())?, Mutex::new((files, Vec::new())));
    aligner.run_all(&batch, &pairing.jobs, &|_| ControlFlow::Continue(()), |job, result| {
        let (files, summaries) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
        bar.suspend(|| {
            if let Some(report) = files.add(result.map_err(|cause| about(&job.transcript, cause))) {
                files.failed += usize::from(tell(&job.transcript, &report) == Outcome::Failed);
                summaries.extend(report.summary);
            }
        });
        bar.inc(1);
    })?;
    bar.finish_and_clear();
    let (files, summaries) = shared.into_inner().unwrap_or_else(PoisonError::into_inner);
    if !summaries.is_empty() {
        note(format_args!("{}: {}", count(summaries.len(), "file"), tally(&summaries)));
    }
    Ok(files.finish())
}

/// Names the transcript, unless the error names a file itself.
fn about(transcript: &Path, cause: Error) -> anyhow::Error {
    match cause {
        Error::Aligner(AlignerError::Acoustic(AudioError::Silent)) => {
            anyhow::Error::from(cause).context(transcript.display().to_string())
        }
        Error::Transcript(_) | Error::Aligner(AlignerError::Acoustic(_)) | Error::File(_) => {
            cause.into()
        }
        _ => anyhow::Error::from(cause).context(transcript.display().to_string()),
    }
}

fn tell(transcript: &Path, report: &Report) -> Outcome {
    let name = transcript.display();
    match &report.summary {
        Some(summary) => {
            summary.warnings().iter().for_each(|warning| warn(format_args!("{name}: {warning}")))
        }
        None => warn(format_args!("{name} is unchanged, since its @Options decline alignment")),
    }
    skipped_lines(transcript, &report.skipped)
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
    if let [only] = summaries {
        line.extend(only.channels.iter().map(|(speaker, channel)| match speaker.as_str() {
            "" => format!(", on channel {channel}"),
            _ => format!(", {speaker} on channel {channel}"),
        }));
    }
    if estimated + unaligned > 0 {
        line += &format!("; {estimated} estimated, {unaligned} unaligned");
    }
    line
}
