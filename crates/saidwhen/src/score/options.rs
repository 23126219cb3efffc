//! How to score.

use clap::ValueEnum;
use normalize::{Normalizer, Preset};
use serde::Serialize;
use wer::Resampling;

/// How to pair, normalise and align, and what to work out beyond the counts.
#[derive(Debug, Clone)]
pub struct Options {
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
    pub(super) fn normalizer(&self) -> Normalizer {
        let rules = self.substitutions.iter().map(|(from, to)| (from, to));
        Normalizer::new(self.normalize).substituting(rules).ignoring(&self.ignore)
    }
}

/// A way to pair two files.
#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Pair {
    /// By utterance id; in plain text, each line's first field
    Ids,
    /// Line by line; an empty line is an empty utterance
    Lines,
    /// Each file as one text
    Whole,
}

/// What is counted.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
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
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum, Serialize)]
#[serde(rename_all = "lowercase")]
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
