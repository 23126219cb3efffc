//! What is sought, and what is found.

use super::coder::Coder;
use super::coder::Unit;
use serde::Serialize;

/// The most characters or words that a pattern may have.
pub const MAX_PATTERN: usize = 10_000;

/// Why a search could not be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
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

/// What to look for.
#[derive(Debug, Clone)]
pub struct Query {
    pub(super) coder: Coder,
    pub(super) pattern: Vec<u32>,
    pub(super) max_edits: usize,
}

impl Query {
    /// Without `max_edits`, one edit is allowed for every five units of the pattern.
    pub fn new(pattern: &str, unit: Unit, max_edits: Option<usize>) -> Result<Self, Error> {
        let coder = Coder::new(pattern, unit);
        let mut coded = super::coder::Coded::default();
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
#[non_exhaustive]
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
