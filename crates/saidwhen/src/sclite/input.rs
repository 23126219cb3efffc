//! The files to score, and how.

use std::path::PathBuf;
use transcript::{Encoding, Format, Malformed};
use wer::sclite::{Lexicon, Token};
use wer::sclite::{Rules, TooLong};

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
#[non_exhaustive]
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
#[non_exhaustive]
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

/// A file's text, and its name for errors.
pub(super) struct Source {
    pub(super) path: PathBuf,
    pub(super) text: String,
}

impl Source {
    pub(super) fn fault(&self, fault: Malformed) -> Error {
        fault.in_file(&self.path).into()
    }

    /// Reads `words`, which are a slice of this file's line `line`.
    pub(super) fn tokens(
        &self,
        lexicon: &mut Lexicon,
        line: usize,
        words: &str,
    ) -> Result<Vec<Token>, Error> {
        lexicon.read(words).map_err(|brace| {
            let offset = words.as_ptr().addr() - self.text.as_ptr().addr() + brace.offset;
            let column = 1 + self.text[..offset].chars().rev().take_while(|&c| c != '\n').count();
            self.fault(Malformed::at(line, format_args!("column {column}: {brace}")))
        })
    }
}
