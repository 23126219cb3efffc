//! What commands print, and how they end.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstyle::{AnsiColor, Style};
use transcript::Malformed;

use crate::advice::{Dialect, explain};

/// How a command that could run ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    Done,
    /// A file failed, and [`error`] has said why.
    Failed,
}

/// Sends a result to `output`, atomically, or else to standard output.
pub(super) fn emit(
    output: Option<&Path>,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    if let Some(path) = output {
        return Ok(crate::files::write_with(path, fill)?);
    }
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    fill(&mut stdout)?;
    Ok(stdout.flush()?)
}

/// Whether standard output wants colour: a terminal, without `NO_COLOR`.
pub(super) fn stdout_has_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Says on standard error what was done.
pub(super) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub(super) fn warn(message: impl Display) {
    labelled("warning", AnsiColor::Yellow, message);
}

/// Reports a failure with all its causes.
pub(super) fn error(cause: impl Into<anyhow::Error>) {
    labelled("error", AnsiColor::Red, explain(cause.into().as_ref(), Dialect::CommandLine));
}

fn labelled(label: &str, colour: AnsiColor, message: impl Display) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {message}");
}

/// Reports the lines of `path` that could not be read.
pub(super) fn skipped_lines(path: &Path, skipped: &[Malformed]) -> Outcome {
    skipped.iter().for_each(|fault| error(fault.clone().in_file(path)));
    if skipped.is_empty() { Outcome::Done } else { Outcome::Failed }
}

pub(super) fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(feature = "audio")]
pub(super) fn bar(length: u64, template: &str) -> anyhow::Result<indicatif::ProgressBar> {
    let style = indicatif::ProgressStyle::with_template(template)?;
    Ok(indicatif::ProgressBar::new(length)
        .with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear))
}
