//! How to score.

use model::Language;
use normalize::{Normalizer, Preset};
use serde::Serialize;
use transcript::{Reader, Side};
use wer::Resampling;

/// How to pair, normalise and align, and what to work out beyond the counts.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// Reads both sides.
    pub reader: Reader,
    /// The reference's column, if it is a table or a manifest.
    pub ref_column: Option<String>,
    /// The hypothesis's.
    pub hyp_column: Option<String>,
    /// Whose rules fold letter case. By default, the language that a file declares.
    pub language: Option<Language>,
    /// How two files pair. `None` goes by what they hold.
    pub pair: Option<Pair>,
    /// What is counted.
    pub unit: Unit,
    /// What the alignment minimises.
    pub costs: Costs,
    /// Applied to both sides.
    pub normalize: Preset,
    /// Whole words or phrases to replace on both sides, after normalising.
    pub substitutions: Vec<(String, String)>,
    /// Whole words or phrases to drop from both sides, after that.
    pub ignore: Vec<String>,
    /// How many of the commonest errors of each kind to list.
    pub confusions: usize,
    /// Whether items keep their tokens and alignments, which showing them needs.
    pub alignments: bool,
    /// Whether to work out cpWER. Recordings then pair by name alone, with channels joined.
    pub cpwer: bool,
    /// Whether to work out a bootstrap interval. With several hypotheses, it always is.
    pub interval: bool,
    /// For intervals and tests.
    pub resampling: Resampling,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            reader: Reader::default(),
            ref_column: None,
            hyp_column: None,
            language: None,
            pair: None,
            unit: Unit::default(),
            costs: Costs::default(),
            normalize: Preset::Basic,
            substitutions: Vec::new(),
            ignore: Vec::new(),
            confusions: 12,
            alignments: true,
            cpwer: false,
            interval: false,
            resampling: Resampling::default(),
        }
    }
}

impl Options {
    pub(super) fn reader_for(&self, side: Side) -> Reader {
        let mut reader = self.reader.for_side(side);
        let own = if side == Side::Reference { &self.ref_column } else { &self.hyp_column };
        reader.selection.column = own.clone().or(reader.selection.column);
        reader
    }

    pub(super) fn normalizer(&self, declared: Option<&Language>) -> Normalizer {
        let rules = self.substitutions.iter().map(|(from, to)| (from, to));
        Normalizer::new(self.normalize)
            .in_language(self.language.as_ref().or(declared))
            .substituting(rules)
            .ignoring(&self.ignore)
    }
}

/// A way to pair two files.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Pair {
    /// By utterance id; in plain text, each line's first field
    Ids,
    /// Line by line; an empty line is an empty utterance
    Lines,
    /// Each file as one text
    Whole,
}

/// What is counted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Unit {
    /// Words
    #[default]
    Word,
    /// Characters, with one space between words
    Char,
    /// Characters in scripts without spaces, and words in the others
    Mixed,
}

impl Unit {
    /// What the error rate is called.
    pub fn rate_name(self) -> &'static str {
        match self {
            Self::Word => "WER",
            Self::Char => "CER",
            Self::Mixed => "Mixed ER",
        }
    }

    /// What the tokens are called.
    pub fn plural(self) -> &'static str {
        match self {
            Self::Word => "words",
            Self::Char => "characters",
            Self::Mixed => "tokens",
        }
    }
}

/// What the alignment minimises.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Costs {
    /// Every error costs 1, so the errors are as few as can be
    #[default]
    Unit,
    /// An insertion or a deletion costs 3 and a substitution 4, as in sclite
    Sclite,
}

impl From<Costs> for wer::Costs {
    fn from(costs: Costs) -> Self {
        match costs {
            Costs::Unit => Self::Unit,
            Costs::Sclite => Self::Sclite,
        }
    }
}
