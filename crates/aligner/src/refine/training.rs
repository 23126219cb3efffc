//! Makes the prior that boundaries are refined with. `cargo train-prior` calls this.

use lexicon::Spelling;
use ndarray::{Array1, Array2, Axis, s};
use rayon::prelude::*;

pub use super::phrases::SpokenWord;
use super::phrases::{Phrase, Phrases};
use crate::features::Features;
pub use crate::prior::{LAYER_AXES, LAYER_WIDTH};
use crate::prior::{Model, Prior, SOUNDS, SPECTRAL_DIMENSIONS, Statistics};
use crate::tuning::ctc::BIAS;

const ROUNDS: usize = 8;
const EVIDENCE_WEIGHT: f32 = 0.5;
/// Added to each variance, as a share of it, so that the covariance inverts well.
const SHRINKAGE: f32 = 0.01;

/// A recording of English, after CTC alignment.
#[derive(Debug)]
pub struct Recording {
    /// At 16 kHz.
    pub samples: Vec<f32>,
    /// Frames × [`LAYER_WIDTH`].
    pub input_layer: Vec<f32>,
    /// With their CTC spans.
    pub words: Vec<SpokenWord>,
}

/// The bytes of `prior.bin`, by Baum-Welch training from the CTC spans. `axes` are the input
/// layer's first [`LAYER_AXES`] principal axes, as columns.
pub fn prior(
    recordings: &[Recording],
    axes: Array2<f32>,
    layer_mean: Array1<f32>,
    invert: impl Fn(Array2<f32>) -> Array2<f32>,
) -> Vec<u8> {
    let features: Vec<Features> = (recordings.par_iter())
        .map(|recording| {
            let mut features = Features::default();
            features.push_samples(&recording.samples);
            features.push_projected(&recording.input_layer, &axes);
            features
        })
        .collect();
    let cut: Vec<Phrases<'_>> = (features.iter().zip(recordings))
        .map(|(features, recording)| {
            let runs = std::slice::from_ref(&recording.words);
            Phrases::new(features, Spelling::English, BIAS, runs)
        })
        .collect();
    let dimensions = SPECTRAL_DIMENSIONS + LAYER_AXES;
    let examples: Vec<(&Phrase, Array2<f32>)> = (cut.iter())
        .flat_map(|all| all.all().iter().map(|phrase| (phrase, all.frames(phrase, dimensions))))
        .collect();
    let zero = Array2::<f32>::zeros((dimensions, dimensions));
    let products = examples.iter().fold(zero, |sum, (_, frames)| sum + frames.t().dot(frames));

    let estimate = |model: Option<&Model>| {
        let statistics = examples.par_iter().map(|(phrase, frames)| {
            let fitted =
                model.and_then(|model| phrase.fit(model.log_likelihoods(frames), EVIDENCE_WEIGHT));
            let occupancy =
                fitted.map_or_else(|| even_shares(phrase, frames.nrows()), |f| f.occupancy);
            Statistics::new(frames, &occupancy)
        });
        let seen = statistics.collect::<Vec<_>>().into_iter().reduce(std::ops::Add::add);
        let seen = seen.unwrap_or_else(|| Statistics::new(&Array2::zeros((0, dimensions)), &[]));
        let means = &seen.sums / (&seen.counts + 1.0).insert_axis(Axis(1));
        let mut covariance = (&products - seen.sums.t().dot(&means)) / seen.counts.sum();
        covariance.diag_mut().mapv_inplace(|variance| variance * (1.0 + SHRINKAGE));
        // A Gaussian over the first dimensions alone is the corner of the whole one.
        [dimensions, SPECTRAL_DIMENSIONS].map(|kept| {
            let precision = invert(covariance.slice(s![..kept, ..kept]).to_owned());
            Model::new(means.slice(s![.., ..kept]).to_owned(), precision)
        })
    };
    let [full, spectral] = (0..ROUNDS).fold(estimate(None), |[full, _], _| estimate(Some(&full)));
    Prior { axes, layer_mean, full, spectral }.to_bytes()
}

/// The starting point: each word's sounds share its span evenly, and the rest is pause.
fn even_shares(phrase: &Phrase, frames: usize) -> Vec<f32> {
    let mut sounds = vec![forced_align::refine::PAUSE; frames];
    for (word, guess) in phrase.words.iter().zip(&phrase.guesses) {
        let [start, end] = [guess.start, guess.end].map(|at| phrase.frame_at(at).round() as usize);
        for (step, sound) in sounds[start..end].iter_mut().enumerate() {
            *sound = word.sounds[step * word.sounds.len() / (end - start)];
        }
    }
    sounds
        .into_iter()
        .flat_map(|own| (0..SOUNDS).map(move |sound| f32::from(sound == own)))
        .collect()
}
