//! What edits cost, and what counts as a match.

/// What each edit costs. A match is free, and an insertion or deletion costs 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Costs {
    /// A substitution costs 1: Levenshtein distance.
    #[default]
    Unit,
    /// A substitution costs 2, so the matches are a longest common subsequence.
    SubstitutionTwo,
}

impl Costs {
    /// What one substitution costs.
    #[inline]
    pub fn substitution(self) -> usize {
        match self {
            Costs::Unit => 1,
            Costs::SubstitutionTwo => 2,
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
