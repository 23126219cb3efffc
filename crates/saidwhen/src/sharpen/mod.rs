//! The second pass: moves the word boundaries of either engine to where the sound changes.
//!
//! Words become phones, each phone two Gaussians over 10 ms frames, and
//! [`forced_align::refine`] lays them over the audio. The Gaussians start from a shipped prior and
//! adapt to a recording that is long enough. No human time label went into either.

mod features;
mod model;
mod phones;
mod phrases;
pub mod training;

use rayon::prelude::*;

pub use features::Features;
use model::{Prior, Statistics};
use phrases::Phrases;

/// Frames that are close in time say much the same, so their evidence is discounted.
const EVIDENCE_WEIGHT: f32 = 0.2;
/// Less speech than this teaches the model its own mistakes.
const LEAST_SECONDS_TO_ADAPT: f64 = 20.0;

/// A word and its span, in seconds.
#[derive(Debug, Clone, PartialEq)]
pub struct SpokenWord {
    /// As it is said: `forty two`, not `42`.
    pub text: String,
    /// When it starts.
    pub start: f64,
    /// When it ends.
    pub end: f64,
}

/// How an engine's word spans are known to be off, in seconds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct FirstPass {
    /// How late its starts usually are.
    pub late_start: f64,
    /// How early its ends usually are.
    pub early_end: f64,
    /// How far a boundary may move, once that is allowed for.
    pub slack: f64,
}

impl FirstPass {
    /// From the first token's frame to the end of the last token's.
    pub const CTC: Self = Self { late_start: 0.045, early_end: 0.025, slack: 0.13 };
}

/// Sharpens every word of one recording. Within a run, words are in order and do not overlap, and
/// they stay so. `language` is an ISO 639 code; with none, it is English.
pub fn sharpen(
    features: &Features,
    language: Option<&str>,
    first_pass: FirstPass,
    runs: &mut [Vec<SpokenWord>],
) {
    let spelling = phones::Spelling::of(language);
    let phrases = Phrases::new(features, spelling, first_pass, runs);
    let prior = Prior::shipped();
    let prior = if features.suits_prior() { &prior.full } else { &prior.spectral };
    let rounds = match spelling {
        _ if phrases.seconds() < LEAST_SECONDS_TO_ADAPT => 0,
        phones::Spelling::English => 1,
        // The prior knows English sounds only.
        phones::Spelling::Other => 3,
    };
    let mut model = prior.clone();
    for _ in 0..rounds {
        let seen = phrases.sum(|phrase| {
            let frames = phrases.frames(phrase, model.dimensions());
            let found = phrase.fit(&frames, &model, EVIDENCE_WEIGHT)?;
            Some(Statistics::new(&frames, &found.occupancy))
        });
        model = seen.map_or(model, |seen| prior.adapted(&seen));
    }
    let spans: Vec<_> = (phrases.all().par_iter())
        .map(|phrase| {
            let frames = phrases.frames(phrase, model.dimensions());
            phrase.spans(phrase.fit(&frames, &model, EVIDENCE_WEIGHT))
        })
        .collect();
    for (word, span) in runs.iter_mut().flatten().zip(spans.into_iter().flatten()) {
        (word.start, word.end) = (span.start, span.end);
    }
}
