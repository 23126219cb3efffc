//! What edits cost, and what counts as a match.

use crate::Op;

/// What each edit costs. A match is free.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Costs {
    /// Every edit costs 1: Levenshtein distance.
    #[default]
    Unit,
    /// A gap costs 1 and a substitution 2, so the matches are a longest common subsequence.
    SubstitutionTwo,
    /// A gap costs 3 and a substitution 4, as in NIST's sclite.
    Sclite,
}

impl Costs {
    /// What one insertion or deletion costs.
    #[inline]
    pub fn gap(self) -> usize {
        match self {
            Costs::Unit | Costs::SubstitutionTwo => 1,
            Costs::Sclite => 3,
        }
    }

    /// What one substitution costs.
    #[inline]
    pub fn substitution(self) -> usize {
        match self {
            Costs::Unit => 1,
            Costs::SubstitutionTwo => 2,
            Costs::Sclite => 4,
        }
    }

    /// What one column of an alignment costs.
    #[inline]
    pub fn of(self, op: Op) -> usize {
        match op {
            Op::Match => 0,
            Op::Substitute => self.substitution(),
            Op::Delete | Op::Insert => self.gap(),
        }
    }
}

/// When two items match. Integer ids have no spelling, so they match only when equal.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum MatchMode {
    /// They are equal.
    #[default]
    Exact,
    /// They are equal after [`fold_case`](crate::fold_case).
    CaseInsensitive,
    /// They are equal after folding case, or they are words whose folded forms are alike by
    /// [`jaro_winkler`](crate::jaro_winkler). Characters never match fuzzily.
    Fuzzy {
        /// The least similarity that matches; 1 asks for equality.
        threshold: f64,
    },
}

impl MatchMode {
    /// The usual threshold: `gonna` matches `gona`, and `mhm` does not match `mmhm`.
    pub const DEFAULT_THRESHOLD: f64 = 0.85;
    /// [`MatchMode::Fuzzy`] at the usual threshold.
    pub const FUZZY: Self = Self::Fuzzy { threshold: Self::DEFAULT_THRESHOLD };
}

/// The costs and the match mode. The default is Levenshtein distance on equal items.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Options {
    /// What each edit costs.
    pub costs: Costs,
    /// When two items match.
    pub mode: MatchMode,
}
