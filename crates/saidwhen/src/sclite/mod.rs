//! Scoring trn, STM and CTM files as NIST's sclite does, and writing its reports.
//!
//! ```no_run
//! use saidwhen::sclite::{Input, Options, Report, score};
//!
//! let system = score(&Input::new("ref.trn"), &Input::new("hyp.trn"), Options::default())?;
//! println!("{:.3}", system.total().counts.wer());
//! Report::Sum.write(&system, 1000, &mut std::io::stdout())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod by_id;
mod by_time;
mod report;
mod system;

use std::path::PathBuf;

pub use report::Report;
pub use system::{Speaker, System, Tally};
use transcript::{Encoding, Format, Malformed, Reader};
pub use wer::sclite::{Case, Characters, Rules, TooLong};
use wer::sclite::{Lexicon, Token};

/// A file, and the format to read it in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Input {
    /// Where it is.
    pub path: PathBuf,
    /// trn, STM or CTM.
    pub format: Format,
}

impl Input {
    /// A file in the format that its extension names: STM or CTM, or else trn.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let format = Format::from_path(&path).filter(|f| matches!(f, Format::Stm | Format::Ctm));
        Self { path, format: format.unwrap_or(Format::Trn) }
    }
}

/// How to score.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Options {
    /// What a word is, and when two match.
    pub rules: Rules,
    /// Where a trn id names its speaker.
    pub ids: IdStyle,
    /// The encoding of files that are not UTF-8.
    pub encoding: Option<Encoding>,
}

/// Where a trn id names its speaker.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum IdStyle {
    /// Before its first hyphen, or else its first underscore.
    #[default]
    Separated,
    /// In its first three characters.
    Wsj,
}

/// Why two files could not be scored.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A file is unreadable or malformed, or holds something that the reference lacks.
    #[error(transparent)]
    Input(#[from] transcript::Error),
    /// The two formats cannot be paired.
    #[error(
        "a {reference} reference cannot be paired with a {hypothesis} hypothesis; \
        use trn with trn, stm with ctm, or ctm with ctm"
    )]
    Formats {
        /// The reference's.
        reference: Format,
        /// The hypothesis's.
        hypothesis: Format,
    },
    /// A segment is too long.
    #[error(transparent)]
    TooLong(#[from] TooLong),
    /// No segment was left to score.
    #[error("{} has nothing to score", .0.display())]
    Empty(PathBuf),
}

/// Aligns every segment of `hypothesis` with its part of `reference`.
pub fn score(reference: &Input, hypothesis: &Input, options: Options) -> Result<System, Error> {
    let (pair, decides_segments): (fn(&mut _, &_, &_) -> _, _) =
        match (reference.format, hypothesis.format) {
            (Format::Trn, Format::Trn) => (by_id::pair, hypothesis),
            (Format::Stm, Format::Ctm) => (by_time::pair_with_segments, reference),
            (Format::Ctm, Format::Ctm) => (by_time::pair_with_words, reference),
            (reference, hypothesis) => return Err(Error::Formats { reference, hypothesis }),
        };
    let mut pairs = system::Pairs::new(options);
    let mut reader = Reader::default();
    reader.encoding = options.encoding;
    let read = |Input { path, .. }: &Input| {
        reader.read_text(path).map(|text| Source { path: path.clone(), text })
    };
    pair(&mut pairs, &read(reference)?, &read(hypothesis)?)?;
    if pairs.is_empty() {
        return Err(Error::Empty(decides_segments.path.clone()));
    }
    pairs.check_lengths()?;
    Ok(pairs.align(reference, hypothesis))
}

/// A file's text, and its name for errors.
struct Source {
    path: PathBuf,
    text: String,
}

impl Source {
    fn fault(&self, fault: Malformed) -> Error {
        fault.in_file(&self.path).into()
    }

    /// Reads `words`, which are a slice of this file's line `line`.
    fn tokens(&self, lexicon: &mut Lexicon, line: usize, words: &str) -> Result<Vec<Token>, Error> {
        lexicon.read(words).map_err(|brace| {
            let offset = words.as_ptr().addr() - self.text.as_ptr().addr() + brace.offset;
            let column = 1 + self.text[..offset].chars().rev().take_while(|&c| c != '\n').count();
            self.fault(Malformed::at(line, format_args!("column {column}: {brace}")))
        })
    }
}
