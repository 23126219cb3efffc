//! One Gaussian for each sound, all with the same covariance; and the prior that we ship.

use std::ops::Add;
use std::sync::LazyLock;

use ndarray::{Array1, Array2, ArrayView2, Axis};

use crate::tuning::refine::PRIOR_FRAMES;

/// The pause, and two halves of each phone.
pub(crate) const SOUNDS: usize = 1 + 2 * lexicon::PHONES.len();
pub(crate) const BINS: usize = 24;
/// Bins, and their first and second differences.
pub(crate) const SPECTRAL_DIMENSIONS: usize = 3 * BINS;
/// The width of the input layer that the prior was trained on.
pub const LAYER_WIDTH: usize = 768;
/// How many of its principal components are kept.
pub const LAYER_AXES: usize = 64;

#[derive(Debug, Clone)]
pub(crate) struct Model {
    /// Sounds × dimensions.
    means: Array2<f32>,
    /// The inverse of the covariance.
    precision: Array2<f32>,
    /// With a shared covariance, a log-likelihood is linear in the frame, up to a constant.
    weights: Array2<f32>,
    offsets: Array1<f32>,
}

impl Model {
    pub(crate) fn new(means: Array2<f32>, precision: Array2<f32>) -> Self {
        let weights = means.dot(&precision);
        let offsets = (&weights * &means).sum_axis(Axis(1)) * -0.5;
        Self { means, precision, weights, offsets }
    }

    pub(crate) fn dimensions(&self) -> usize {
        self.means.ncols()
    }

    /// Frames × sounds.
    pub(crate) fn log_likelihoods(&self, frames: &Array2<f32>) -> Array2<f32> {
        frames.dot(&self.weights.t()) + &self.offsets
    }

    /// Each mean moves toward what was seen, as far as the amount seen warrants.
    pub(crate) fn adapted(&self, seen: &Statistics) -> Self {
        let counts = (&seen.counts + PRIOR_FRAMES).insert_axis(Axis(1));
        Self::new((&seen.sums + &self.means * PRIOR_FRAMES) / counts, self.precision.clone())
    }
}

/// For each sound, how many frames it took and their sum.
#[derive(Debug)]
pub(crate) struct Statistics {
    pub(crate) counts: Array1<f32>,
    pub(crate) sums: Array2<f32>,
}

impl Statistics {
    pub(crate) fn new(frames: &Array2<f32>, occupancy: &[f32]) -> Self {
        let occupancy = rows(occupancy, SOUNDS);
        Self { counts: occupancy.sum_axis(Axis(0)), sums: occupancy.t().dot(frames) }
    }
}

impl Add for Statistics {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { counts: self.counts + other.counts, sums: self.sums + other.sums }
    }
}

/// Stored as its arrays one after another, row by row, in little-endian `f32`.
#[derive(Debug)]
pub(crate) struct Prior {
    /// The principal axes of wav2vec2's input layer, as columns.
    pub(crate) axes: Array2<f32>,
    pub(crate) layer_mean: Array1<f32>,
    /// Over spectra and the input layer.
    pub(crate) full: Model,
    /// Over spectra alone.
    pub(crate) spectral: Model,
}

impl Prior {
    pub(crate) fn shipped() -> &'static Self {
        static PRIOR: LazyLock<Prior> =
            LazyLock::new(|| Prior::from_bytes(include_bytes!("../data/prior.bin")));
        &PRIOR
    }

    fn from_bytes(bytes: &[u8]) -> Self {
        let mut values = bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes));
        let mut array = |rows, columns| {
            let values = values.by_ref().take(rows * columns).collect();
            Array2::from_shape_vec((rows, columns), values).expect("the prior has these shapes")
        };
        let axes = array(LAYER_WIDTH, LAYER_AXES);
        let layer_mean = array(1, LAYER_WIDTH).remove_axis(Axis(0));
        let [full, spectral] = [SPECTRAL_DIMENSIONS + LAYER_AXES, SPECTRAL_DIMENSIONS]
            .map(|dimensions| Model::new(array(SOUNDS, dimensions), array(dimensions, dimensions)));
        Self { axes, layer_mean, full, spectral }
    }

    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let models = [&self.full, &self.spectral].map(|model| [&model.means, &model.precision]);
        let values = self.axes.iter().chain(&self.layer_mean);
        values.chain(models.into_iter().flatten().flatten()).flat_map(|v| v.to_le_bytes()).collect()
    }
}

/// The whole rows of `values`.
pub(crate) fn rows(values: &[f32], width: usize) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((values.len() / width, width), values).expect("the rows fit")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shipped_prior_is_read_whole() {
        assert!(Prior::shipped().to_bytes() == include_bytes!("../data/prior.bin"));
    }
}
