//! Which part of a file is its speech, where it holds more.

use std::fmt::{self, Display};

use model::Transcript;

use crate::error::{Malformed, listed, quoted};

/// Which text to read where a row holds both a reference and a recogniser's prediction.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Side {
    /// What was said.
    Reference,
    /// What a recogniser wrote.
    #[default]
    Prediction,
}

/// What to take for the speech. By default, the names in the file tell.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// Decides between a table's columns by their names.
    pub side: Side,
    /// The column of a table, or the key of a manifest's rows.
    pub column: Option<String>,
    /// The tiers of a TextGrid or an EAF file.
    pub tiers: Vec<String>,
}

/// What was taken for the speech.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// The format leaves no choice.
    #[default]
    All,
    /// One column of a table or a manifest.
    Column {
        /// As the file spells it.
        name: String,
        /// The columns that were not used, and could hold words.
        others: Vec<String>,
    },
    /// These tiers.
    Tiers(Vec<String>),
}

impl Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All => f.write_str("all of it"),
            Self::Column { name, .. } => write!(f, "column {}", quoted(name)),
            Self::Tiers(names) if names.len() == 1 => write!(f, "tier {}", listed(names)),
            Self::Tiers(names) => write!(f, "tiers {}", listed(names)),
        }
    }
}

/// What a format's reader gives.
#[derive(Debug, Default)]
pub(crate) struct Parsed {
    pub transcript: Transcript,
    pub part: Part,
    pub warnings: Vec<Malformed>,
}

impl From<Transcript> for Parsed {
    fn from(transcript: Transcript) -> Self {
        Self { transcript, ..Self::default() }
    }
}
