//! Comparing two files.

use std::path::{Path, PathBuf};

use transcript::{Format, Reader, Side};
use wer::compare::Metrics;

use super::marks::annotate;
use super::metrics::metrics_csv;
use crate::convert::{self, read_chat};
use crate::files::{self, Claim, stem};

/// How words are compared.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// Folds letter case and nothing else: no filler is dropped and no word is split or respelled.
    pub exact: bool,
    /// Reads both sides.
    pub reader: Reader,
}

/// A pair of files could not be compared.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input could not be read.
    #[error(transparent)]
    Read(#[from] convert::Error),
    /// A folder could not be listed, or an output written.
    #[error(transparent)]
    Files(#[from] files::Error),
    /// A hypothesis has no gold transcript.
    #[error("{} has no gold transcript: expected {name}.gold.cha or template.gold.cha, or {name}.cha in a folder of gold files", path.display())]
    NoGold {
        /// The hypothesis.
        path: PathBuf,
        /// Its name without the extension.
        name: String,
    },
    /// A gold transcript has no hypothesis.
    #[error("{} has no hypothesis to compare with it", .0.display())]
    NoHypothesis(PathBuf),
}

/// Compares two files. Writes the annotated gold text to `output`, which may be the gold file
/// itself, and the figures beside it, in `NAME.compare.csv`.
pub fn file(
    gold: &Path,
    hypothesis: &Path,
    output: &Path,
    options: &Options,
) -> Result<Metrics, Error> {
    files::refuse_overwrite(
        output,
        (!is_chat(gold)).then_some(gold).into_iter().chain([hypothesis]),
    )?;
    files::refuse_overwrite(&table(output), [gold, hypothesis])?;
    let claim = Claim::new(output)?;
    let (text, metrics) = compared(gold, hypothesis, output, options)?;
    claim.write(text)?;
    // A device, such as /dev/stdout, has nothing beside it.
    if output.is_file() && !output.starts_with("/dev") {
        files::write(&table(output), metrics_csv(&metrics))?;
    }
    Ok(metrics)
}

pub(super) fn compared(
    gold: &Path,
    hypothesis: &Path,
    output: &Path,
    options: &Options,
) -> Result<(String, Metrics), Error> {
    let read = |path, side| read_chat(path, &options.reader.for_side(side), &stem(output));
    Ok(annotate(&read(gold, Side::Reference)?, read(hypothesis, Side::Prediction)?, options.exact))
}

/// Where the figures go that belong with `output`.
pub(super) fn table(output: &Path) -> PathBuf {
    output.with_extension("compare.csv")
}

pub(super) fn is_chat(path: &Path) -> bool {
    Format::from_path(path) == Some(Format::Chat)
}
