//! Alignment for callers who bring their own model's output.

use ::forced_align::{Emissions, Options};
pub use ::forced_align::{Error as ForcedAlignError, Path};
use whisper_dtw::Matrix;
pub use whisper_dtw::{Error as DtwError, Path as DtwPath};

/// The best CTC path through `log_probs`, which are rows of `classes` values, that spells `targets`.
pub fn forced_align(
    log_probs: &[f32],
    classes: usize,
    targets: &[u32],
    blank: u32,
) -> Result<Path, ForcedAlignError> {
    let emissions = Emissions::new(log_probs, classes)?;
    ::forced_align::align(emissions, targets, Options { blank, ..Options::default() })
}

/// The cheapest monotonic path through `cost`, which is rows of `columns` values.
pub fn dtw(cost: &[f32], columns: usize) -> Result<DtwPath, DtwError> {
    whisper_dtw::dtw(Matrix::new(cost, columns)?)
}
