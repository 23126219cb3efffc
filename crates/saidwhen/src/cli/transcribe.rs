//! `saidwhen transcribe`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use model::{Language, clock};
use transcript::{Format, is_standard_stream};

use super::console::{Outcome, bar, count, note, warn};
use super::convert::{formats, output_format};
use super::folders::{self, Tally, output_folder};
use crate::files::{self, Claim};
use crate::transcribe::{Audio, Folder, Options, Transcriber, Transcription};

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
    /// The channel to listen to, from 1, or mix [default: each that has a talker of its own]
    #[arg(long, value_name = "N|mix")]
    channel: Option<crate::align::Channel>,
    #[command(flatten)]
    folders: folders::Args,
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let mut options = Options::default();
    (options.model, options.language) =
        (args.model.clone(), args.language.clone().map(Language::new));
    options.channel = args.channel;
    if args.audio.is_dir() {
        return folder(&args, options);
    }
    let output = args.output.as_deref().unwrap_or(Path::new("-"));
    let format = match is_standard_stream(output) {
        true => args.to.unwrap_or(Format::Text),
        false => output_format(args.to, output)?,
    };
    files::refuse_overwrite(output, [&args.audio])?;
    // Opened first, so that a mistyped path does not start a download.
    let (audio, claim) = (Audio::open(&args.audio)?, Claim::new(output)?.writable()?);
    let transcriber = Transcriber::new(&options)?;
    let bar = bar(
        model::millis(audio.declared_seconds().unwrap_or(0.0)),
        "{wide_bar} {percent}%, {elapsed}",
    )?;
    bar.tick();
    let heard = transcriber.transcribe(audio, &|seconds| {
        bar.inc(model::millis(seconds));
        ControlFlow::Continue(())
    })?;
    bar.finish_and_clear();
    claim.write(transcript::render(&heard.transcript, format, &files::stem(&args.audio))?)?;
    tell(&args.audio, &heard);
    Ok(Outcome::Done)
}

fn tell(path: &Path, heard: &Transcription) {
    let (name, length) = (path.display(), clock(heard.duration));
    for stretch in &heard.stopped {
        let (start, end) = (clock(stretch.start), clock(stretch.end));
        warn(format_args!("{name}: the model looped at {start}-{end}, so words may be missing"));
    }
    let words = heard.transcript.utterances.iter().map(|line| line.words().len()).sum();
    match &heard.transcript.language {
        Some(code) => {
            note(format_args!("{name}: {} in {length}, language {code}", count(words, "word")))
        }
        None => warn(format_args!("{name}: no speech in {length} of audio")),
    }
}

fn folder(args: &Args, options: Options) -> anyhow::Result<Outcome> {
    let (output, format) =
        (output_folder(args.output.as_deref())?, args.to.unwrap_or(Format::Json));
    let mut folder = Folder::new(&args.audio, output, format, options, args.folders.policy())?;
    ensure!(
        folder.recordings() + folder.ambiguous.len() > 0,
        "{} holds no recording",
        args.audio.display()
    );
    let mut files = Tally::default();
    folder.ambiguous.drain(..).for_each(|doubt| files.fail(doubt));
    let bar = bar(folder.recordings() as u64, "{wide_bar} {pos}/{len} files, {eta} left")?;
    bar.tick();
    folder.run(|path, result| {
        bar.suspend(|| files.add(result).iter().for_each(|heard| tell(path, heard)));
        bar.inc(1);
    })?;
    bar.finish_and_clear();
    Ok(files.finish())
}
