//! Moves the word boundaries of either engine to where the sound changes.
//!
//! Words become phones, each phone two Gaussians over 10 ms frames, and
//! [`forced_align::refine`] lays them over the audio. The Gaussians start from a shipped prior and
//! adapt to a recording that is long enough. No human time label went into either.

mod phrases;
pub mod training;

use lexicon::Spelling;
use model::{Language, Millis, millis, seconds};
use rayon::prelude::*;

use crate::features::Features;
use crate::judge::Verdict;
use crate::prior::{Prior, Statistics};
use crate::script::Script;
use crate::tuning::Bias;
use crate::tuning::refine::{EVIDENCE_WEIGHT, LEAST_SECONDS_TO_ADAPT, ROUNDS};
use phrases::Phrases;
pub(crate) use phrases::SpokenWord;

/// Refines the words of a script that were found.
pub(crate) fn script(
    script: &Script,
    verdicts: &mut [Verdict],
    features: &Features,
    language: Option<&Language>,
    bias: Bias,
    duration: u64,
) {
    let indices = without_overlap(script, verdicts);
    let spoken = |&index: &usize| {
        let Verdict { timing, spoken, .. } = &verdicts[index];
        let span = timing.span().unwrap_or_default();
        SpokenWord {
            text: spoken.clone().unwrap_or_default(),
            start: seconds(span.start),
            end: seconds(span.end),
        }
    };
    let mut found: Vec<Vec<_>> =
        indices.iter().map(|run| run.iter().map(spoken).collect()).collect();
    runs(features, language, bias, &mut found);
    let time = |seconds| millis(seconds).min(duration);
    for (&index, word) in indices.iter().flatten().zip(found.iter().flatten()) {
        let timing = &mut verdicts[index].timing;
        *timing = timing.at(Some(Millis { start: time(word.start), end: time(word.end) }));
    }
}

/// The words that were found, dealt by whole lines into a few runs that have no overlap.
fn without_overlap(script: &Script, verdicts: &[Verdict]) -> Vec<Vec<usize>> {
    let span = |index: usize| verdicts[index].timing.span();
    let lines = script.lines.iter();
    let mut lines: Vec<_> = lines
        .filter_map(|line| Some((Millis::around(line.words.clone().filter_map(span))?, line)))
        .collect();
    lines.sort_by_key(|(extent, _)| extent.start);
    let mut runs = Vec::<(u64, Vec<usize>)>::new();
    for (extent, line) in lines {
        let free = runs.iter().position(|(end, _)| *end <= extent.start).unwrap_or(runs.len());
        runs.resize_with(runs.len().max(free + 1), Default::default);
        runs[free].0 = extent.end;
        runs[free].1.extend(line.words.clone().filter(|&index| span(index).is_some()));
    }
    runs.into_iter().map(|(_, words)| words).collect()
}

/// Refines every word of one recording. Within a run, words are in order and do not overlap, and
/// they stay so.
pub(crate) fn runs(
    features: &Features,
    language: Option<&Language>,
    bias: Bias,
    runs: &mut [Vec<SpokenWord>],
) {
    let spelling = Spelling::of(language);
    let phrases = Phrases::new(features, spelling, bias, runs);
    let prior = Prior::shipped();
    let prior = if features.suits_prior() { &prior.full } else { &prior.spectral };
    let rounds = match spelling {
        _ if phrases.seconds() < LEAST_SECONDS_TO_ADAPT => 0,
        Spelling::English => ROUNDS.0,
        Spelling::Other => ROUNDS.1,
    };
    let mut model = prior.clone();
    for _ in 0..rounds {
        let seen = phrases.sum(|phrase| {
            let frames = phrases.frames(phrase, model.dimensions());
            let found = phrase.fit(model.log_likelihoods(&frames), EVIDENCE_WEIGHT)?;
            Some(Statistics::new(&frames, &found.occupancy))
        });
        model = seen.map_or(model, |seen| prior.adapted(&seen));
    }
    let spans: Vec<_> = (phrases.all().par_iter())
        .map(|phrase| {
            let frames = phrases.frames(phrase, model.dimensions());
            let scores = phrase.allowing_other_speech(model.log_likelihoods(&frames));
            phrase.spans(phrase.fit(scores, EVIDENCE_WEIGHT))
        })
        .collect();
    for (word, span) in runs.iter_mut().flatten().zip(spans.into_iter().flatten()) {
        (word.start, word.end) = (span.start, span.end);
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn features(samples: &[f32], chunk: usize) -> Features {
        let mut features = Features::default();
        samples.chunks(chunk).for_each(|chunk| features.push_samples(chunk));
        features
    }

    fn word(text: &str, start: f64, end: f64) -> SpokenWord {
        SpokenWord { text: text.to_owned(), start, end }
    }

    /// A vowel from 0.5 s to 0.9 s, in faint noise.
    fn vowel() -> Vec<f32> {
        let sample = |index: u32| {
            let time = index as f32 / 16_000.0;
            let partial = |harmonic: u8| {
                let hertz = 120.0 * f32::from(harmonic);
                let formant = |centre: f32| 1.0 / (1.0 + ((hertz - centre) / 120.0).powi(2));
                (formant(720.0) + formant(1150.0)) * (std::f32::consts::TAU * hertz * time).sin()
            };
            let voice: f32 =
                if (0.5..0.9).contains(&time) { (1..30).map(partial).sum() } else { 0.0 };
            0.1 * voice + 1e-4 * (time * time * 7e5).sin()
        };
        (0..24_000).map(sample).collect()
    }

    #[test]
    fn a_rough_span_moves_to_the_sound_however_the_audio_arrives() {
        let [whole, streamed] = [24_000, 77].map(|chunk| {
            let mut runs = [vec![word("ah", 0.62, 0.80)]];
            super::runs(&features(&vowel(), chunk), None, crate::tuning::ctc::BIAS, &mut runs);
            (runs[0][0].start, runs[0][0].end)
        });
        assert!((whole.0 - 0.5).abs() < 0.025 && (whole.1 - 0.9).abs() < 0.025, "{whole:?}");
        assert!((whole.0 - streamed.0).abs() + (whole.1 - streamed.1).abs() < 1e-3);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(48)
        })]

        #[test]
        fn words_stay_in_order_and_inside_the_recording(
            length in prop_oneof![0..400_usize, 400..24_000_usize],
            steps in vec(("[a-z☃ ]{0,12}", prop_oneof![Just(0.0), 0.0..1.0], 0.0..0.3), 0..6),
        ) {
            let mut time = 0.0;
            let words = steps.iter().map(|(text, pause, length)| {
                time += pause + length;
                word(text, time - length, time)
            });
            let mut runs = [words.collect::<Vec<_>>()];
            super::runs(&features(&vowel()[..length], 4000), None, crate::tuning::ctc::BIAS, &mut runs);
            let inner = runs[0].iter().flat_map(|word| [word.start, word.end]);
            let times: Vec<f64> = [0.0].into_iter().chain(inner).chain([length as f64 / 16e3]).collect();
            prop_assert!(times.is_sorted(), "{times:?}");
        }
    }
}
