//! Refines word boundaries.
//!
//! A search has put each word near its place. Here each word is a chain of sounds, a pause may
//! fall between any two words, and [`boundaries`] weighs every way to lay that chain over the
//! frames. A boundary is its mean over all of them, which is closer to the truth than the one best
//! path's, and finer than a frame.
//!
//! Each word is held to its own frames, so time and memory are linear in the recording.
//!
//! ```
//! use forced_align::refine::{Word, boundaries};
//!
//! // Six frames of log-likelihoods for (pause, sound): the sound fills frames 2 and 3.
//! let scores = [0., -30., 0., -30., -30., 0., -30., 0., 0., -30., 0., -30.];
//! let word = Word { sounds: vec![1], opens_silently: false, frames: 0..6 };
//! let span = &boundaries(&scores, 2, &[word]).unwrap().spans[0];
//! assert_eq!((span.start.round(), span.end.round()), (2.0, 4.0));
//! ```

mod chain;
#[cfg(test)]
mod tests;

use std::ops::Range;

use chain::Chain;
pub use chain::{PAUSE, Word};

/// No frame may favour one sound over another by more than this, so that a click cannot decide.
const WIDEST_MARGIN: f32 = 30.0;
/// Far more than real words need, and small enough to hold.
const MOST_CELLS: usize = 1 << 24;

/// Where the words lie, over all paths.
#[derive(Debug, Clone, PartialEq)]
pub struct Boundaries {
    /// Each word's start and end, in frames. They are in order and never overlap.
    pub spans: Vec<Range<f64>>,
    /// The probability of each sound at each frame, shaped like the scores.
    pub occupancy: Vec<f32>,
}

/// The forward-backward algorithm over `words`, given `scores`: log-likelihoods, frames × `sounds`.
///
/// Gives `None` when the words do not fit their frames, a word has no sound or an unknown one, or
/// the scores are not finite. The search's times then stand.
pub fn boundaries(scores: &[f32], sounds: usize, words: &[Word]) -> Option<Boundaries> {
    let frames = scores.len().checked_div(sounds)?;
    let is_known = |word: &Word| word.sounds.iter().all(|&sound| sound < sounds);
    if !words.iter().all(is_known) || !scores.iter().all(|score| score.is_finite()) {
        return None;
    }
    let chain = Chain::new(words, frames)?;
    let trellis = Trellis::forward(&chain, scores, sounds)?;
    trellis.backward(&chain, sounds, words.len())
}

/// One cell for each state that a frame allows.
struct Trellis {
    rows: Vec<Row>,
    likelihood: Vec<f32>,
    /// The weight of all paths from the start to the cell, scaled to sum to 1 in each row.
    reach: Vec<f64>,
}

struct Row {
    states: Range<usize>,
    first_cell: usize,
}

impl Row {
    fn cell(&self, state: usize) -> Option<usize> {
        self.states.contains(&state).then(|| self.first_cell + state - self.states.start)
    }
}

impl Trellis {
    fn forward(chain: &Chain, scores: &[f32], sounds: usize) -> Option<Self> {
        let mut rows = Vec::new();
        let mut cells = 0;
        for states in chain.states_by_frame() {
            let first_cell = cells;
            cells += states.len();
            rows.push(Row { states, first_cell });
        }
        if cells > MOST_CELLS {
            return None;
        }
        let (mut likelihood, mut reach) = (Vec::with_capacity(cells), Vec::with_capacity(cells));
        for (frame, (row, scores)) in rows.iter().zip(scores.chunks_exact(sounds)).enumerate() {
            let states = &chain.states[row.states.clone()];
            let best = states.iter().map(|state| scores[state.sound]).fold(f32::MIN, f32::max);
            let before = frame.checked_sub(1).map(|frame| &rows[frame]);
            for (index, state) in row.states.clone().zip(states) {
                let arriving: f64 = match before {
                    _ if !state.frames.contains(&frame) => 0.0,
                    None => f64::from(u8::from(chain.can_start_at(index))),
                    Some(before) => state
                        .arcs(index)
                        .filter_map(|(from, weight)| Some(reach[before.cell(from)?] * weight))
                        .sum(),
                };
                let fit = (scores[state.sound] - best).max(-WIDEST_MARGIN).exp();
                likelihood.push(fit);
                reach.push(arriving * f64::from(fit));
            }
            scale_to_one(&mut reach[row.first_cell..])?;
        }
        Some(Self { rows, likelihood, reach })
    }

    fn backward(&self, chain: &Chain, sounds: usize, words: usize) -> Option<Boundaries> {
        let mut occupancy = vec![0.0; self.rows.len() * sounds];
        // Pauses and words alternate: the expected length of each.
        let mut lengths = vec![0.0; 2 * words + 1];
        // The weight of all paths from each state of the row to the end.
        let last = self.rows.last()?.states.clone();
        let mut onward: Vec<f64> =
            last.map(|state| u8::from(chain.can_end_at(state)).into()).collect();
        let (mut earlier, mut posterior) = (Vec::new(), Vec::new());
        for (frame, row) in self.rows.iter().enumerate().rev() {
            let before = frame.checked_sub(1).map_or(0..0, |frame| self.rows[frame].states.clone());
            earlier.clear();
            earlier.resize(before.len(), 0.0);
            let reach = &self.reach[row.first_cell..];
            posterior.clear();
            posterior.extend(onward.iter().zip(reach).map(|(onward, reach)| onward * reach));
            scale_to_one(&mut posterior)?;
            for (column, index) in row.states.clone().enumerate().filter(|&(i, _)| reach[i] > 0.0) {
                let state = &chain.states[index];
                occupancy[frame * sounds + state.sound] += posterior[column] as f32;
                lengths[state.segment] += posterior[column];
                let leaving = onward[column] * f64::from(self.likelihood[row.first_cell + column]);
                for (from, weight) in state.arcs(index).filter(|(from, _)| before.contains(from)) {
                    earlier[from - before.start] += leaving * weight;
                }
            }
            if frame > 0 {
                scale_to_one(&mut earlier)?;
            }
            std::mem::swap(&mut onward, &mut earlier);
        }
        let mut end = 0.0;
        let spans = lengths.chunks_exact(2).map(|pause_and_word| {
            let start = end + pause_and_word[0];
            end = start + pause_and_word[1];
            start..end
        });
        Some(Boundaries { spans: spans.collect(), occupancy })
    }
}

/// `None` when no path is left.
fn scale_to_one(weights: &mut [f64]) -> Option<()> {
    let total: f64 = weights.iter().sum();
    total.is_normal().then(|| {
        let scale = total.recip();
        weights.iter_mut().for_each(|weight| *weight *= scale);
    })
}
