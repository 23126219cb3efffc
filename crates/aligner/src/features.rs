//! What is kept of a recording as it streams by, to refine its boundaries with.

use std::ops::Range;
use std::sync::LazyLock;

use acoustic::{Mel, MelOptions, SAMPLE_RATE};
use ndarray::{Array1, Array2, ArrayView2, Axis, concatenate, s};

use crate::prior::{BINS, LAYER_AXES, LAYER_WIDTH, Prior, SPECTRAL_DIMENSIONS, rows};
use crate::tuning::refine::{DYNAMIC_RANGE, LEAST_LIKENESS, TILT};

pub(crate) const FRAMES_PER_SECOND: f64 = (SAMPLE_RATE / HOP) as f64;
const HOP: usize = 160;
const WINDOW: usize = 320;
static MEL: LazyLock<Mel> = LazyLock::new(|| {
    let (low_hz, high_hz) = (50.0, 7600.0);
    Mel::new(MelOptions { window: WINDOW, hop: HOP, fft: WINDOW, bins: BINS, low_hz, high_hz })
});

/// Mel spectra every 10 ms and, from wav2vec2, a summary of the transformer's input layer every
/// 20 ms. An hour takes 80 MB.
#[derive(Debug, Clone)]
pub(crate) struct Features {
    samples: usize,
    /// From the start of the next frame's window.
    pending: Vec<f32>,
    spectra: Vec<f32>,
    components: Vec<f32>,
    layer_sum: Array1<f32>,
}

impl Default for Features {
    fn default() -> Self {
        Self {
            samples: 0,
            // Centres each window on its frame.
            pending: vec![0.0; (WINDOW - HOP) / 2],
            spectra: Vec::new(),
            components: Vec::new(),
            layer_sum: Array1::zeros(LAYER_WIDTH),
        }
    }
}

impl Features {
    /// Takes the next samples, at 16 kHz.
    pub fn push_samples(&mut self, samples: &[f32]) {
        self.samples += samples.len();
        self.pending.extend_from_slice(samples);
        let spectra = MEL.log_power(&self.pending);
        self.pending.drain(..spectra.len() / BINS * HOP);
        self.spectra.extend(spectra);
    }

    /// Takes the next frames of the input layer. It is used only if it comes from the network that
    /// the prior was trained on, or a close relative.
    pub fn push_input_layer(&mut self, frames: &[f32], width: usize) {
        if width == LAYER_WIDTH {
            self.push_projected(frames, &Prior::shipped().axes);
        }
    }

    pub(crate) fn push_projected(&mut self, frames: &[f32], axes: &Array2<f32>) {
        let frames = rows(frames, LAYER_WIDTH);
        self.layer_sum += &frames.sum_axis(Axis(0));
        self.components.extend(&frames.dot(axes));
    }

    pub(crate) fn suits_prior(&self) -> bool {
        let (own, prior) = (&self.layer_sum, &Prior::shipped().layer_mean);
        own.dot(prior) > LEAST_LIKENESS * (own.dot(own) * prior.dot(prior)).sqrt()
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.samples as f64 / SAMPLE_RATE as f64
    }

    /// One row for each of `frames`: the spectrum, and then the input layer if there is one.
    pub(crate) fn statics(&self, frames: Range<usize>) -> Array2<f32> {
        let (spectra, components) = (rows(&self.spectra, BINS), rows(&self.components, LAYER_AXES));
        let mut statics = Array2::zeros((frames.len(), BINS + LAYER_AXES));
        for (frame, mut row) in frames.zip(statics.rows_mut()) {
            if let Some(last) = spectra.nrows().checked_sub(1) {
                row.slice_mut(s![..BINS]).assign(&spectra.row(frame.min(last)));
            }
            if let Some(last) = components.nrows().checked_sub(1) {
                // wav2vec2's frame `i` is centred on sample `320 i + 200`.
                let place = ((frame as f64 - 0.75) / 2.0).max(0.0);
                let (index, part) = (place as usize, place.fract() as f32);
                let mut layer = row.slice_mut(s![BINS..]);
                layer.scaled_add(1.0 - part, &components.row(index.min(last)));
                layer.scaled_add(part, &components.row((index + 1).min(last)));
            }
        }
        let mut spectra = statics.slice_mut(s![.., ..BINS]);
        let floor = spectra.fold(f32::MIN, |peak, &power| peak.max(power)) - DYNAMIC_RANGE;
        let floors = Array1::linspace(floor, floor - TILT, BINS);
        spectra.zip_mut_with(&floors, |power, &floor| *power = power.max(floor));
        statics
    }
}

/// The first `dimensions` columns of: spectra, their two differences, and the input layer.
pub(crate) fn with_differences(statics: &Array2<f32>, dimensions: usize) -> Array2<f32> {
    let (spectra, layer) = statics.view().split_at(Axis(1), BINS);
    let slopes = slope(spectra);
    let layer = layer.slice_move(s![.., ..dimensions - SPECTRAL_DIMENSIONS]);
    concatenate![Axis(1), spectra, slopes, slope(slopes.view()), layer]
}

/// Each column's regression slope over five frames.
fn slope(values: ArrayView2<'_, f32>) -> Array2<f32> {
    let mut slopes = Array2::zeros(values.dim());
    for (frame, mut row) in slopes.rows_mut().into_iter().enumerate() {
        for (step, weight) in [(1, 0.1), (2, 0.2)] {
            row.scaled_add(weight, &values.row((frame + step).min(values.nrows() - 1)));
            row.scaled_add(-weight, &values.row(frame.saturating_sub(step)));
        }
    }
    slopes
}
