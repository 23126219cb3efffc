//! Refines word boundaries.
//!
//! A search has put each word near its place. Here each of a word's pronunciations is a chain of
//! phones, a pause may fall between any two words, and [`boundaries`] weighs every way to lay them
//! over the frames. A boundary is the mean of the middle half of its distribution. That is closer
//! to the truth than the one best path's, is finer than a frame, and ignores a far, unlikely rival.
//!
//! Each word is held to its own frames, so time and memory are linear in the recording.
//!
//! ```
//! use forced_align::refine::{Word, boundaries};
//!
//! // Log-likelihoods of a pause and of one phone's three states: the phone fills frames 2 and 3.
//! let (pause, phone) = ([0., -30., -30., -30.], [-30., 0., 0., 0.]);
//! let scores = [pause, pause, phone, phone, pause].concat();
//! let word = Word { pronunciations: vec![vec![0]], frames: 0..5, expected: 0..5 };
//! let span = &boundaries(&scores, 4, &[word], 0.0).unwrap()[0].span;
//! assert_eq!((span.start, span.end), (2.0, 4.0));
//! ```

mod chain;
#[cfg(test)]
mod tests;
mod trellis;

use std::ops::Range;

use chain::Chain;
pub use chain::{PAUSE, STATES, Word};
use trellis::Trellis;

/// Where a word lies, over all paths. Times are in frames.
#[derive(Debug, Clone, PartialEq)]
pub struct Fitted {
    /// Spans are in order and never overlap.
    pub span: Range<f64>,
    /// The pronunciation that takes most of it.
    pub pronunciation: usize,
    /// Where each phone of that ends. They tile the span.
    pub phone_ends: Vec<f64>,
    /// The mean of its frames' scores.
    pub score: f64,
}

/// The forward-backward algorithm over `words`, given `scores`: log-likelihoods, frames × `columns`.
/// A word or a pause pays `straying` nats for each frame that it takes where it is not expected.
///
/// Gives `None` when the words do not fit their frames, a word has no phone or an unknown one, or
/// the scores are not finite. The search's times then stand.
pub fn boundaries(
    scores: &[f32],
    columns: usize,
    words: &[Word],
    straying: f32,
) -> Option<Vec<Fitted>> {
    let known = columns.checked_sub(1)? / STATES;
    let can_be_said = |phones: &Vec<usize>| phones.iter().max().is_some_and(|&it| it < known);
    let is_known = |word: &Word| {
        !word.pronunciations.is_empty() && word.pronunciations.iter().all(can_be_said)
    };
    if !words.iter().all(is_known) || !scores.iter().all(|score| score.is_finite()) {
        return None;
    }
    let chain = Chain::new(words, scores.len() / columns);
    // Of each state: its expected frames. Of each pause and word in turn: its length and its score.
    let mut stays = vec![0.0; chain.states.len()];
    let (mut lengths, mut sums) = (vec![0.0; 2 * words.len() + 1], vec![0.0; 2 * words.len() + 1]);
    Trellis::forward(&chain, scores, columns, straying)?.backward(|frame, states, posterior| {
        let (mut mass, mut given) = (0.0, 0.0);
        for (index, share) in states.zip(posterior) {
            let state = &chain.states[index];
            stays[index] += share;
            sums[state.segment] += share * f64::from(scores[frame * columns + state.column]);
            mass += share;
            let middle = (2.0 * mass - 0.5).clamp(0.0, 1.0);
            lengths[state.segment] += middle - std::mem::replace(&mut given, middle);
        }
    })?;

    let mut end = 0.0;
    let fitted = words.iter().enumerate().map(|(place, word)| {
        let start = end + lengths[2 * place];
        end = start + lengths[2 * place + 1];
        let first = chain.states.partition_point(|state| state.segment <= 2 * place);
        Fitted::new(word, start..end, &stays[first..], sums[2 * place + 1])
    });
    Some(fitted.collect())
}

impl Fitted {
    /// `stays` begins with the word's own states.
    fn new(word: &Word, span: Range<f64>, stays: &[f64], score: f64) -> Self {
        let mut phones = stays.chunks(STATES).map(|states| states.iter().sum::<f64>());
        let said: Vec<Vec<f64>> =
            word.pronunciations.iter().map(|it| phones.by_ref().take(it.len()).collect()).collect();
        let totals: Vec<f64> = said.iter().map(|phones| phones.iter().sum()).collect();
        // Of equals, the first.
        let order = |&a: &usize, &b: &usize| totals[b].total_cmp(&totals[a]);
        let pronunciation = (0..said.len()).min_by(order).unwrap_or_default();
        let (mut end, scale) = (span.start, (span.end - span.start) / totals[pronunciation]);
        let (_, inner) = said[pronunciation].split_last().unwrap_or((&0.0, &[]));
        let inner = inner.iter().map(|length| {
            end += length * scale;
            end
        });
        let phone_ends = inner.chain([span.end]).collect();
        Self { span, pronunciation, phone_ends, score: score / totals.iter().sum::<f64>() }
    }
}
