//! Cuts runs of words at their pauses into short phrases, each refined by itself.

use std::ops::{Add, Range};

use forced_align::refine::{self, Boundaries};
use lexicon::Spelling;
use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;

use crate::features::{FRAMES_PER_SECOND, Features, with_differences};
use crate::prior::SOUNDS;
use crate::tuning::Bias;
use crate::tuning::refine::{
    LONGEST_PAUSE_SECONDS, LONGEST_PHRASE_SECONDS, MARGIN_SECONDS, ONSET_FRAMES, OTHER_SPEECH_COST,
    RECORDING_MEAN_FRAMES, TOUCHING_SECONDS,
};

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

pub(super) struct Phrase {
    /// No two phrases of a run share a frame, so their words cannot cross.
    frames: Range<usize>,
    /// The search's spans, less its bias, in seconds.
    pub(super) guesses: Vec<Range<f64>>,
    pub(super) words: Vec<refine::Word>,
}

impl Phrase {
    /// `scores` are log-likelihoods, frames × sounds, and `weight` discounts them.
    pub(super) fn fit(&self, scores: Array2<f32>, weight: f32) -> Option<Boundaries> {
        refine::boundaries((scores * weight).as_standard_layout().as_slice()?, SOUNDS, &self.words)
    }

    /// Where the search put no word, a pause may be speech that the transcript lacks. Without
    /// this, the words beside it would spread over it, since it sounds more like them than silence.
    pub(super) fn allowing_other_speech(&self, mut scores: Array2<f32>) -> Array2<f32> {
        let frame = |seconds| self.frame_at(seconds).round() as usize;
        let starts = self.guesses.iter().map(|word| frame(word.start)).chain([self.frames.len()]);
        let ends = [0].into_iter().chain(self.guesses.iter().map(|word| frame(word.end)));
        for frame in ends.zip(starts).flat_map(|(end, start)| end..start) {
            let mut row = scores.row_mut(frame);
            let best = row.fold(f32::MIN, |best, &score| best.max(score));
            row[refine::PAUSE] = row[refine::PAUSE].max(best - OTHER_SPEECH_COST);
        }
        scores
    }

    /// Each word's span in seconds: as fitted, or else as guessed.
    pub(super) fn spans(&self, fitted: Option<Boundaries>) -> Vec<Range<f64>> {
        let seconds = |frame: f64| (self.frames.start as f64 + frame) / FRAMES_PER_SECOND;
        let limit = self.frames.len() as f64;
        let guessed =
            || self.guesses.iter().map(|s| self.frame_at(s.start)..self.frame_at(s.end)).collect();
        let spans: Vec<Range<f64>> = fitted.map_or_else(guessed, |fitted| fitted.spans);
        let mut end = 0.0;
        let in_seconds = spans.into_iter().map(|span| {
            // A mean over paths leaves a sliver between words wherever a pause was just possible.
            let follows_pause = span.start - end >= 1.0;
            let delay = ONSET_FRAMES.min((span.end - span.start) / 2.0);
            let start = if follows_pause { (span.start + delay).min(limit) } else { end };
            end = span.end.min(limit);
            seconds(start)..seconds(end)
        });
        in_seconds.collect()
    }

    /// Counted from the phrase's first frame.
    pub(super) fn frame_at(&self, seconds: f64) -> f64 {
        (seconds * FRAMES_PER_SECOND - self.frames.start as f64)
            .clamp(0.0, self.frames.len() as f64)
    }
}

/// The phrases of one recording, in the order of its words.
pub(super) struct Phrases<'a> {
    features: &'a Features,
    phrases: Vec<Phrase>,
    /// Over all phrases. Subtracting it removes the room and the microphone.
    mean: Option<Array1<f32>>,
}

impl<'a> Phrases<'a> {
    pub(super) fn new(
        features: &'a Features,
        spelling: Spelling,
        bias: Bias,
        runs: &[Vec<SpokenWord>],
    ) -> Self {
        let cut = |run: &Vec<SpokenWord>| cut(run, spelling, bias, features.seconds());
        let mut all = Self { features, phrases: runs.iter().flat_map(cut).collect(), mean: None };
        let sum = all.sum(|phrase| Some(features.statics(phrase.frames.clone()).sum_axis(Axis(0))));
        all.mean = sum.map(|sum| sum / (all.seconds() * FRAMES_PER_SECOND).max(1.0) as f32);
        all
    }

    pub(super) fn all(&self) -> &[Phrase] {
        &self.phrases
    }

    pub(super) fn seconds(&self) -> f64 {
        self.phrases.iter().map(|phrase| phrase.frames.len() as f64).sum::<f64>()
            / FRAMES_PER_SECOND
    }

    /// What a model of `dimensions` sees of `phrase`, a row for each frame.
    pub(super) fn frames(&self, phrase: &Phrase, dimensions: usize) -> Array2<f32> {
        let mut statics = self.features.statics(phrase.frames.clone());
        if let Some(mean) = &self.mean {
            let sum = statics.sum_axis(Axis(0)) + mean * RECORDING_MEAN_FRAMES;
            statics -= &(sum / (statics.nrows() as f32 + RECORDING_MEAN_FRAMES));
        }
        with_differences(&statics, dimensions)
    }

    /// Sums in a fixed order, so that the number of threads changes nothing.
    pub(super) fn sum<T: Add<Output = T> + Send>(
        &self,
        term: impl Fn(&Phrase) -> Option<T> + Sync,
    ) -> Option<T> {
        let group = |phrases: &[Phrase]| phrases.iter().filter_map(&term).reduce(T::add);
        let groups: Vec<T> = self.phrases.par_chunks(8).filter_map(group).collect();
        groups.into_iter().reduce(T::add)
    }
}

fn cut(run: &[SpokenWord], spelling: Spelling, bias: Bias, duration: f64) -> Vec<Phrase> {
    let guesses = without_bias(run, bias, duration);
    let frame = |seconds: f64| (seconds * FRAMES_PER_SECOND).round() as usize;
    let mut phrases: Vec<Phrase> = Vec::new();
    let mut first = 0;
    while first < run.len() {
        let end = first + phrase_length(&run[first..]);
        let (start_at, end_at) = (guesses[first].start, guesses[end - 1].end);
        let from = frame(start_at - MARGIN_SECONDS).max(phrases.last().map_or(0, |p| p.frames.end));
        let limit = guesses.get(end).map_or(duration, |next| end_at.midpoint(next.start));
        let to =
            frame(limit.min(end_at + MARGIN_SECONDS)).min((duration * FRAMES_PER_SECOND) as usize);
        let words = run[first..end].iter().zip(&guesses[first..end]).map(|(word, guess)| {
            let phones = spelling.pronounce(&word.text);
            let sounds = phones.iter().flat_map(|phone| [2 * phone + 1, 2 * phone + 2]).collect();
            let opens_silently = lexicon::is_stop(phones[0]);
            let within = |seconds| frame(seconds).saturating_sub(from);
            let frames = within(guess.start - bias.slack)..within(guess.end + bias.slack);
            refine::Word { sounds, opens_silently, frames }
        });
        let from = from.min(to);
        phrases.push(Phrase {
            frames: from..to,
            words: words.collect(),
            guesses: guesses[first..end].to_vec(),
        });
        first = end;
    }
    phrases
}

/// How many words the first phrase takes: up to a long pause, or else the longest in reach.
fn phrase_length(words: &[SpokenWord]) -> usize {
    let mut best = (f64::MIN, 1);
    for (count, pair) in (1..).zip(words.windows(2)) {
        let (pause, elapsed) = (pair[1].start - pair[0].end, pair[0].end - words[0].start);
        if pause > LONGEST_PAUSE_SECONDS {
            return count;
        }
        if elapsed > LONGEST_PHRASE_SECONDS / 4.0 && pause > best.0 {
            best = (pause, count);
        }
        if elapsed > LONGEST_PHRASE_SECONDS {
            return best.1;
        }
    }
    words.len()
}

/// Spans that are in order and inside the recording, whatever the search gave.
fn without_bias(run: &[SpokenWord], bias: Bias, duration: f64) -> Vec<Range<f64>> {
    let mut spans: Vec<Range<f64>> = Vec::with_capacity(run.len());
    for word in run {
        let mut start = (word.start - bias.late_start).max(0.0).min(duration);
        if let Some(last) = spans.last_mut().filter(|last| start - last.end < TOUCHING_SECONDS) {
            start = start.midpoint(last.end).max(last.start);
            last.end = start;
        }
        spans.push(start..(word.end + bias.early_end).min(duration).max(start));
    }
    spans
}
