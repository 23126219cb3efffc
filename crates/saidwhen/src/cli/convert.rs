//! `saidwhen convert`.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use transcript::{Format, Unwritable};

use super::{Outcome, emit, error, note};
use crate::convert::{self, Error, Options};

const EXAMPLES: &str = "\
Examples:
  saidwhen convert whisper.json talk.srt
  saidwhen convert words.ctm call7.TextGrid --recording call7
  saidwhen convert captions.vtt - --to txt
  saidwhen convert sessions/ elan/ --to eaf";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A transcript in any format, or a folder of them
    input: PathBuf,
    /// A file, whose extension gives the format; a folder; or - for standard output
    output: PathBuf,
    /// Write this format, whatever the output is called
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = formats(Format::is_writable))]
    to: Option<Format>,
    /// Read this format, whatever the input is called; of a folder, take only such files
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = formats(|_| true))]
    from: Option<Format>,
    /// Keep only this recording, of a file that holds several
    #[arg(long, value_name = "NAME")]
    recording: Option<String>,
}

fn extensions(allowed: fn(Format) -> bool) -> Vec<&'static str> {
    Format::ALL.into_iter().filter(|&format| allowed(format)).map(Format::extension).collect()
}

pub(super) fn formats(allowed: fn(Format) -> bool) -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(extensions(allowed))
        .try_map(|name| Format::from_extension(&name).ok_or("not a format"))
}

pub(super) fn output_format(to: Option<Format>, output: &Path) -> anyhow::Result<Format> {
    let format = to.or(Format::from_path(output)).filter(|format| format.is_writable());
    format.with_context(|| {
        let choices = extensions(Format::is_writable).join(", ");
        format!(
            "{} names no format that can be written; end it in, or pass --to, one of {choices}",
            output.display()
        )
    })
}

pub(super) fn run(args: Args) -> anyhow::Result<Outcome> {
    let Args { input, output, to, from, recording } = args;
    let options = Options { from, recording };
    let format = output_format(to, &output)?;
    if input.is_dir() {
        return folder(&input, &output, format, &options);
    }
    if output == Path::new("-") {
        let text =
            convert::to_text(&input, format, &convert::stem(&input), &options).map_err(advised)?;
        emit(None, |out| out.write_all(text.as_bytes()))?;
    } else {
        let is_folder =
            output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator);
        let name = format!("{}.{}", convert::stem(&input), format.extension());
        let output = if is_folder { output.join(name) } else { output };
        convert::file(&input, &output, format, &options).map_err(advised)?;
    }
    Ok(Outcome::Done)
}

fn folder(
    input: &Path,
    output: &Path,
    format: Format,
    options: &Options,
) -> anyhow::Result<Outcome> {
    ensure!(output != Path::new("-"), "a folder converts to a folder, not to standard output");
    let results = convert::folder(input, output, format, options)?;
    ensure!(!results.is_empty(), "{} holds no transcript", input.display());
    let total = results.len();
    let failures: Vec<Error> = results.into_iter().filter_map(Result::err).collect();
    let outcome = if failures.is_empty() { Outcome::Done } else { Outcome::Failed };
    let converted = total - failures.len();
    failures.into_iter().map(advised).for_each(error);
    note(format_args!("converted {converted} of {total} files"));
    Ok(outcome)
}

fn advised(error: Error) -> anyhow::Error {
    match &error {
        Error::Unwritable { source: source @ Unwritable::SeveralRecordings(..), .. } => {
            anyhow!("{error}: {source}; choose one with --recording")
        }
        _ => error.into(),
    }
}
