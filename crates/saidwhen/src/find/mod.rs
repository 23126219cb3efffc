//! Where a phrase occurs in a file, give or take a few edits, and when it was said.
//!
//! Plain text is streamed, in constant memory. Time is linear in the file.

mod coder;
mod spoken;
mod window;

use std::path::Path;

use serde::Serialize;
use transcript::{Opened, Pieces};

use coder::Coder;
pub use spoken::in_transcript;
use window::Window;

/// The most characters or words that a pattern may have.
pub const MAX_PATTERN: usize = 10_000;

/// Why a search could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// There is nothing to look for.
    #[error("the pattern has no {0}")]
    EmptyPattern(&'static str),
    /// The pattern is longer than [`MAX_PATTERN`].
    #[error("the pattern has {0} {1}, and the limit is {MAX_PATTERN}")]
    LongPattern(usize, &'static str),
    /// The edits allowed could replace the whole pattern.
    #[error("any text would match: the edits allowed must be fewer than the pattern's {1} ({0})")]
    TooManyEdits(usize, &'static str),
    /// The file could not be read.
    #[error(transparent)]
    Read(#[from] transcript::Error),
}

/// What one edit inserts, deletes or replaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// A Unicode code point. Any run of white space, line breaks too, is one space.
    Char {
        /// Whether capitals match small letters.
        ignore_case: bool,
    },
    /// A word, under the `basic` normaliser.
    Word,
}

/// What to look for.
#[derive(Debug, Clone)]
pub struct Query {
    coder: Coder,
    pattern: Vec<u32>,
    max_edits: usize,
}

impl Query {
    /// Without `max_edits`, one edit is allowed for every five units of the pattern.
    pub fn new(pattern: &str, unit: Unit, max_edits: Option<usize>) -> Result<Self, Error> {
        let coder = Coder::new(pattern, unit);
        let mut coded = coder::Coded::default();
        coder.encode(pattern, &mut coded);
        let (length, pattern) = (coded.symbols.len(), coded.symbols);
        let units = if unit == Unit::Word { "words" } else { "characters" };
        match max_edits.unwrap_or(length / 5) {
            _ if length == 0 => Err(Error::EmptyPattern(units)),
            _ if length > MAX_PATTERN => Err(Error::LongPattern(length, units)),
            max_edits if max_edits >= length => Err(Error::TooManyEdits(length, units)),
            max_edits => Ok(Self { coder, pattern, max_edits }),
        }
    }

    /// The most edits that a hit may take.
    pub fn max_edits(&self) -> usize {
        self.max_edits
    }
}

/// One occurrence. Hits never overlap, and come in the file's order.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Hit {
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// Its distance from the pattern.
    pub edits: usize,
    /// What the file has there, with each run of white space as one space.
    pub text: String,
    /// A little of the line before it.
    pub before: String,
    /// A little of the line after it.
    pub after: String,
}

/// Where a hit starts. Counts are from 1.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Place {
    /// In plain text.
    Written {
        /// Its line.
        line: usize,
        /// Its first character on that line.
        column: usize,
    },
    /// In any other format.
    Spoken {
        /// Its utterance.
        utterance: usize,
        /// The utterance's key, in files that have them.
        id: Option<String>,
        /// Which recording, in files that hold several.
        recording: Option<String>,
        /// Who began it.
        speaker: Option<String>,
        /// Seconds to the start of its first word, or else of that word's utterance.
        start: Option<f64>,
        /// Seconds to the end of its last word, or else of that word's utterance.
        end: Option<f64>,
    },
}

/// The hits in a file of any format. Plain text is read as they are asked for.
pub fn in_file<'a>(
    path: &Path,
    query: &'a Query,
    reader: &transcript::Reader,
) -> Result<Hits<'a>, Error> {
    let (pieces, ready) = match reader.open(path)? {
        Opened::Text(pieces) => (Some(pieces), Vec::new()),
        Opened::Document(document) => (None, in_transcript(document.transcript(), query)),
    };
    Ok(Hits { pieces, window: Window::new(query), ready: ready.into_iter() })
}

/// What [`in_file`] returns. It ends after an error.
pub struct Hits<'a> {
    pieces: Option<Pieces>,
    window: Window<'a>,
    ready: std::vec::IntoIter<Hit>,
}

impl Iterator for Hits<'_> {
    type Item = Result<Hit, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.len() == 0 {
            let mut pieces = self.pieces.take()?;
            let mut hits = Vec::new();
            match pieces.next() {
                Some(Err(error)) => return Some(Err(error.into())),
                Some(Ok(piece)) => {
                    self.window.push(&piece, |hit, _| hits.push(hit));
                    self.pieces = Some(pieces);
                }
                None => self.window.finish("", |hit, _| hits.push(hit)),
            }
            self.ready = hits.into_iter();
        }
        self.ready.next().map(Ok)
    }
}
