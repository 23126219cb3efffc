//! Moves the word boundaries of either engine to where the sound changes.
//!
//! Words become phones, the phone network scores every 10 ms, and [`forced_align::refine`] lays the
//! phones over the audio.

mod phrases;

use acoustic::phones::{COLUMNS, FRAMES_PER_SECOND, Spectra};
use forced_align::refine::PAUSE;
use lexicon::Spelling;
use model::{Language, Millis, Span, Status, millis, seconds};
use rayon::prelude::*;

use crate::judge::Verdict;
use crate::script::{Line, Script};
use crate::spans::Spans;
use crate::tuning::Bias;
use crate::tuning::refine::LEAST_SPEECH_SECONDS;
use phrases::{Heard, LAUGHTER};
pub(crate) use phrases::{Refined, SpokenWord};

/// What refining knows of one recording.
pub(crate) struct Refiner<'a> {
    pub spectra: &'a Spectra,
    pub language: Option<&'a Language>,
    pub bias: Bias,
    /// Where turns cross.
    pub crowded: Spans,
    /// Where the engine heard words that the transcript lacks.
    pub untold: Spans,
}

/// Refines the words of a script that have a time.
pub(crate) fn script(script: &Script, verdicts: &mut [Verdict], refiner: &Refiner) {
    let duration = (refiner.spectra.seconds() * 1000.0) as u64;
    for indices in without_overlap(script, verdicts) {
        let spoken = |&index: &usize| {
            let Verdict { timing, spoken, .. } = &verdicts[index];
            let heard = spoken.clone().filter(|text| !text.is_empty());
            let text = heard.unwrap_or_else(|| refiner.reading(script.words[index].as_read()));
            let Span { start, end } = timing.span().unwrap_or_default().seconds();
            SpokenWord { text, start, end, is_doubtful: timing.status() != Status::Aligned }
        };
        let spans = refiner.run(&Vec::from_iter(indices.iter().map(spoken)));
        for (index, Refined { span, sound }) in indices.into_iter().zip(spans) {
            verdicts[index].sound = sound;
            let [start, end] = [span.start, span.end].map(|it| millis(it).min(duration));
            verdicts[index].timing = verdicts[index].timing.at(Some(Millis { start, end }));
        }
    }
}

/// The words that have a time, dealt by whole lines into runs of one speaker that have no overlap.
fn without_overlap(script: &Script, verdicts: &[Verdict]) -> Vec<Vec<usize>> {
    let span = |index: usize| verdicts[index].timing.span();
    let lines = script.lines.iter();
    let mut lines: Vec<_> = lines
        .filter_map(|line| Some((Millis::around(line.words.clone().filter_map(span))?, line)))
        .collect();
    lines.sort_by_key(|(extent, line)| (line.speaker, extent.start));
    let of_speaker = |lines: &[(Millis, &Line)]| {
        let mut runs = Vec::<(u64, Vec<usize>)>::new();
        for (extent, line) in lines {
            let free = runs.iter().position(|(end, _)| *end <= extent.start).unwrap_or(runs.len());
            runs.resize_with(runs.len().max(free + 1), Default::default);
            runs[free].0 = extent.end;
            runs[free].1.extend(line.words.clone().filter(|&index| span(index).is_some()));
        }
        runs.into_iter().map(|(_, words)| words)
    };
    lines.chunk_by(|a, b| a.1.speaker == b.1.speaker).flat_map(of_speaker).collect()
}

/// Whether the phone network hears enough for a word in `span`.
pub(crate) fn is_speech(spectra: &Spectra, span: Millis) -> bool {
    let frame = |time| (seconds(time) * FRAMES_PER_SECOND) as usize;
    let heard = spectra.phones(frame(span.start)..frame(span.end)).log_probs;
    let frames: f32 =
        heard.chunks_exact(COLUMNS).map(|row| 1.0 - row[PAUSE].exp() - row[LAUGHTER].exp()).sum();
    f64::from(frames) >= LEAST_SPEECH_SECONDS * FRAMES_PER_SECOND
}

impl Refiner<'_> {
    /// The spans of words that are in order and do not overlap. They stay so.
    pub fn run(&self, words: &[SpokenWord]) -> Vec<Refined> {
        let heard = Heard { spectra: self.spectra, crowded: &self.crowded, untold: &self.untold };
        let phrases = phrases::cut(words, Spelling::of(self.language), self.bias, heard);
        phrases.par_iter().flat_map_iter(|phrase| phrase.fit(heard)).collect()
    }

    /// The likeliest way to read a word that the search did not read.
    pub fn reading(&self, text: &str) -> String {
        let is_english = self.language.is_none_or(Language::is_english);
        let read = is_english.then(|| normalize::spoken_forms(text).into_iter().next());
        read.flatten().unwrap_or_else(|| normalize::basic_word(text).into_owned())
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use std::ops::Range;

    use super::*;

    fn spectra(samples: &[f32], chunk: usize) -> Spectra {
        let mut spectra = Spectra::default();
        samples.chunks(chunk).for_each(|chunk| spectra.push(chunk));
        spectra
    }

    fn word(text: &str, start: f64, end: f64) -> SpokenWord {
        SpokenWord { text: text.to_owned(), start, end, is_doubtful: false }
    }

    fn refined(spectra: &Spectra, words: &[SpokenWord]) -> Vec<Range<f64>> {
        let bias = crate::tuning::ctc::LETTERS.bias;
        let refiner = Refiner {
            spectra,
            language: None,
            bias,
            crowded: Spans::default(),
            untold: Spans::default(),
        };
        refiner.run(words).into_iter().map(|it| it.span).collect()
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
            let span = &refined(&spectra(&vowel(), chunk), &[word("ah", 0.62, 0.80)])[0];
            (span.start, span.end)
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
            let spans = refined(&spectra(&vowel()[..length], 4000), &Vec::from_iter(words));
            let inner = spans.iter().flat_map(|span| [span.start, span.end]);
            let times: Vec<f64> = [0.0].into_iter().chain(inner).chain([length as f64 / 16e3]).collect();
            prop_assert!(times.is_sorted(), "{times:?}");
        }
    }
}
