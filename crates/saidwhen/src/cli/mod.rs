//! The command line: one file for each command, which parses, calls the library and prints.

#[cfg(feature = "audio")]
mod align;
mod compare;
mod console;
mod convert;
mod distance;
mod find;
mod folders;
mod reading;
mod retokenize;
mod sclite;
mod spell;
#[cfg(feature = "audio")]
mod transcribe;
mod utr;
mod wer;

use std::ffi::OsString;
use std::io;
use std::num::NonZeroUsize;
use std::path::Path;

use clap::{CommandFactory, Parser, Subcommand};

use console::{Outcome, emit, error};

const EXAMPLES: &str = "\
Examples:
  saidwhen align talk.mp3 talk.txt -o talk.srt
  saidwhen wer ref.txt hyp.txt --align
  saidwhen help align

Exit status: 0 done, 1 a file failed, 2 could not run";

/// Scores transcripts and times them to audio.
#[derive(Debug, Parser)]
#[command(name = "saidwhen", bin_name = "saidwhen", version, after_help = EXAMPLES)]
struct Cli {
    /// Use at most this many threads [default: every core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    reading: reading::Args,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Time each word of a transcript in its recording
    #[cfg(feature = "audio")]
    Align(align::Args),
    /// Turn speech into timed words with Whisper
    #[cfg(feature = "audio")]
    Transcribe(transcribe::Args),
    /// Score a recogniser's output against a reference
    Wer(wer::Args),
    /// Score with the arguments and reports of NIST's sclite
    Sclite(sclite::Args),
    /// Mark where a CHAT transcript differs from a gold one
    Compare(compare::Args),
    /// Give a CHAT file utterance times from timed recognised words
    Utr(utr::Args),
    /// Split and join a CHAT file's words as a tagger does
    Retokenize(retokenize::Args),
    /// Write a transcript in another format
    Convert(convert::Args),
    /// Show the edit distance between two strings
    Distance(distance::Args),
    /// Search a file for a phrase, allowing errors
    Find(find::Args),
    /// Suggest corrections for misspelled words
    Spell(spell::Args),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(saidwhen completions bash)")]
    Completions { shell: clap_complete::Shell },
}

/// Runs a command line, program name first. Returns the exit status: 0 done, 1 a file failed,
/// 2 could not run.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let mut args: Vec<OsString> = args.into_iter().collect();
    if args.first().and_then(|program| Path::new(program).file_stem()) == Some("sclite".as_ref()) {
        args.insert(1, "sclite".into());
    }
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        Err(usage) => {
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    match dispatch(cli) {
        Ok(Outcome::Done) => 0,
        Ok(Outcome::Failed) => 1,
        Err(cause) if is_broken_pipe(&cause) => 0,
        Err(cause) => {
            error(cause);
            2
        }
    }
}

fn dispatch(cli: Cli) -> anyhow::Result<Outcome> {
    #[cfg(unix)]
    tidy_up_when_stopped()?;
    if let Some(threads) = cli.threads {
        use_threads(threads)?;
    }
    let reader = cli.reading.reader();
    match cli.command {
        #[cfg(feature = "audio")]
        Command::Align(args) => align::run(args, reader),
        #[cfg(feature = "audio")]
        Command::Transcribe(args) => transcribe::run(args),
        Command::Wer(args) => wer::run(args, reader),
        Command::Sclite(args) => sclite::run(args, reader),
        Command::Compare(args) => compare::run(args, reader),
        Command::Utr(args) => utr::run(args, reader),
        Command::Retokenize(args) => retokenize::run(args, reader),
        Command::Convert(args) => convert::run(args, reader),
        Command::Distance(args) => distance::run(args, reader),
        Command::Find(args) => find::run(args, reader),
        Command::Spell(args) => spell::run(args, reader),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "saidwhen", &mut script);
            emit(None, |out| out.write_all(&script))?;
            Ok(Outcome::Done)
        }
    }
}

/// Ctrl-C leaves each output whole or as it was, and no temporary file.
#[cfg(unix)]
fn tidy_up_when_stopped() -> io::Result<()> {
    use signal_hook::consts::{SIGINT, SIGTERM};

    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            // Dying of the signal, rather than exiting, also stops the shell loop that ran us.
            crate::files::abandon_drafts(|| {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            });
        }
    })?;
    Ok(())
}

/// This thread joins the pool, so `--threads 1` starts no other.
fn use_threads(threads: NonZeroUsize) -> Result<(), rayon::ThreadPoolBuildError> {
    rayon::ThreadPoolBuilder::new().num_threads(threads.get()).use_current_thread().build_global()
}

fn is_broken_pipe(cause: &anyhow::Error) -> bool {
    let mut causes = cause.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
