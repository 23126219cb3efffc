//! Word times from Whisper's cross-attention.
//!
//! [`Focus`] filters the attention of the alignment heads, [`dtw`] finds the cheapest monotonic
//! path through it, [`spans`] trims each token's stretch of that path to where the token really
//! attends, and [`words`] gathers tokens into words by byte span. [`time_words`] does all four.
//!
//! Time is O(heads × tokens × frames), and memory O(tokens × frames). The vector width is chosen at
//! run time, and never changes the answer.
//!
//! ```
//! use whisper_dtw::{Attention, time_words};
//!
//! // One head, in which three tokens attend to frames 0..20, 20..50 and 50..60.
//! let row = |at: std::ops::Range<usize>| (0..60).map(move |f| if at.contains(&f) { 9.0 } else { 0.0 });
//! let scores: Vec<f32> = [0..20, 20..50, 50..60].into_iter().flat_map(row).collect();
//! let words = time_words(&[" Yes", ".", " Go"], Attention::new(&scores, 3, 60)?)?;
//! assert_eq!((&*words[0].0.text, words[0].1.clone()), ("Yes.", 0..20));
//! assert_eq!((&*words[1].0.text, words[1].1.clone()), ("Go", 50..60));
//! # Ok::<(), whisper_dtw::Error>(())
//! ```

mod filter;
#[cfg(test)]
mod tests;
mod timing;
mod warp;
mod words;

pub use filter::Focus;
pub use timing::{attention_share, spans, time_words};
pub use warp::{Path, dtw};
pub use words::{Word, words};

/// Why there is no answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The values are none, or do not fill the shape.
    #[error("{values} values do not make one or more whole groups of {group}")]
    Shape {
        /// How many were given.
        values: usize,
        /// How many make a row of a matrix, or a head of attention.
        group: usize,
    },
    /// A value is NaN or infinite.
    #[error("a value is not finite")]
    NotFinite,
    /// The rows or frames asked for are none, or are not all there.
    #[error("the attention does not have those rows and frames")]
    OutOfRange,
}

fn check_shape(values: usize, group: usize) -> Result<(), Error> {
    let fits = values > 0 && values.is_multiple_of(group);
    fits.then_some(()).ok_or(Error::Shape { values, group })
}

/// Rows of equal length, one after another. It is never empty.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Matrix<'a> {
    values: &'a [f32],
    columns: usize,
}

impl<'a> Matrix<'a> {
    /// Fails unless `values` is one or more whole rows.
    pub fn new(values: &'a [f32], columns: usize) -> Result<Self, Error> {
        check_shape(values.len(), columns).map(|()| Self { values, columns })
    }

    /// Every value, row by row.
    pub fn values(&self) -> &'a [f32] {
        self.values
    }

    /// How many rows it has.
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    fn row(&self, row: usize) -> &'a [f32] {
        &self.values[row * self.columns..][..self.columns]
    }
}

/// Heads × rows × frames of cross-attention, before its softmax. Row `i` is the step that predicts
/// token `i`. Only the frames that hold audio belong in it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Attention<'a> {
    scores: &'a [f32],
    rows: usize,
    frames: usize,
}

impl<'a> Attention<'a> {
    /// Fails unless `scores` is one or more whole heads.
    pub fn new(scores: &'a [f32], rows: usize, frames: usize) -> Result<Self, Error> {
        check_shape(scores.len(), rows.saturating_mul(frames)).map(|()| Self {
            scores,
            rows,
            frames,
        })
    }

    fn heads(&self) -> usize {
        self.scores.len() / (self.rows * self.frames)
    }
}
