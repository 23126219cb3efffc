//! `saidwhen convert`.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use transcript::{Format, Reader};

use super::console::{Outcome, note};
use super::folders::{self, Tally, output_folder};
use crate::convert::{self, Options};
use crate::files;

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
    #[command(flatten)]
    folders: folders::Args,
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

pub(super) fn run(args: Args, mut reader: Reader) -> anyhow::Result<Outcome> {
    let Args { input, output, to, from, recording, folders } = args;
    reader.format = from;
    let (options, format) = (Options { reader, recording }, output_format(to, &output)?);
    if !input.is_dir() {
        let is_folder =
            output.is_dir() || output.to_string_lossy().ends_with(std::path::is_separator);
        let name = format!("{}.{}", files::stem(&input), format.extension());
        convert::file(
            &input,
            &if is_folder { output.join(name) } else { output },
            format,
            &options,
        )?;
        return Ok(Outcome::Done);
    }
    let results =
        convert::folder(&input, output_folder(Some(&output))?, format, &options, folders.policy())?;
    ensure!(!results.is_empty(), "{} holds no transcript", input.display());
    let (total, mut files) = (results.len(), Tally::default());
    results.into_iter().for_each(|result| drop(files.add(result)));
    note(format_args!("converted {} of {total} files", files.made));
    Ok(files.finish())
}
