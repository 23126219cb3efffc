//! What two sequences have in common, in order.

use dp_align::{Alignable, Costs, MatchMode, Options};

/// A longest common subsequence, as pairs of indices.
pub(crate) fn matches<T: Alignable>(
    words: &[T],
    tokens: &[T],
    mode: MatchMode,
) -> Vec<(usize, usize)> {
    let options = Options { costs: Costs::SubstitutionTwo, mode };
    dp_align::align(words, tokens, options).matches().collect()
}
