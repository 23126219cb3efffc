//! Scoring one pair of token sequences.

use dp_align::{Alignable, Alignment, Costs, Options};

use crate::Counts;

/// Aligns a hypothesis with its reference. [`Counts::from`] sums up the result.
pub fn score_pair<T: Alignable>(reference: &[T], hypothesis: &[T], costs: Costs) -> Alignment {
    dp_align::align(reference, hypothesis, Options { costs, ..Options::default() })
}

/// The errors of [`score_pair`] at unit costs, without the work of telling their kinds apart.
pub fn count_errors<T: Alignable>(reference: &[T], hypothesis: &[T]) -> usize {
    dp_align::distance(reference, hypothesis, Options::default())
}

impl From<&Alignment> for Counts {
    fn from(alignment: &Alignment) -> Self {
        let dp_align::Counts { matches, substitutions, deletions, insertions } = alignment.counts();
        Self { hits: matches, substitutions, deletions, insertions }
    }
}
