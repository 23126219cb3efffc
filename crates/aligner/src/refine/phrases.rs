//! Cuts runs of words at their pauses into short phrases, each refined by itself.

use std::ops::Range;

use acoustic::phones::{COLUMNS, FRAMES_PER_SECOND, Scores, Spectra};
use forced_align::refine::{self, PAUSE};
use lexicon::Spelling;
use model::Span;

use crate::judge::Sound;
use crate::spans::Spans;
use crate::tuning::Bias;
use crate::tuning::refine::{
    CONTRASTS, CROWDED_SLACK, HELD_SECONDS, LONGEST_PAUSE_SECONDS, LONGEST_PHRASE_SECONDS,
    ONSET_SECONDS, OTHER_SPEECH_COST, SLIVER_SECONDS, STRAYING, TOUCHING_SECONDS,
    UNTOLD_SPEECH_COST, WHEN_CLEAN, WHEN_NOISY,
};

pub(super) const LAUGHTER: usize = COLUMNS - 1;
const _: () = assert!(LAUGHTER == 1 + refine::STATES * lexicon::PHONES.len());

/// A word and its span, in seconds.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct SpokenWord {
    /// As it is said: `forty two`, not `42`.
    pub text: String,
    pub start: f64,
    pub end: f64,
    /// Whether it may be far from there.
    pub is_doubtful: bool,
}

pub(crate) struct Refined {
    /// In seconds.
    pub span: Range<f64>,
    pub sound: Option<Sound>,
}

#[derive(Clone, Copy)]
pub(super) struct Heard<'a> {
    pub spectra: &'a Spectra,
    pub crowded: &'a Spans,
    pub untold: &'a Spans,
}

impl Heard<'_> {
    fn is_crowded(self, start: f64, end: f64) -> bool {
        self.crowded.touches(Span { start, end }.millis())
    }
}

pub(super) struct Phrase {
    /// No two phrases of a run share a frame, so their words cannot cross.
    frames: Range<usize>,
    /// The search's spans, less its bias, in seconds.
    guesses: Vec<Range<f64>>,
    words: Vec<refine::Word>,
}

impl Phrase {
    /// Each word's span in seconds: as fitted, or else as guessed.
    pub(super) fn fit(&self, heard: Heard) -> Vec<Refined> {
        let seconds = |frame: f64| (self.frames.start as f64 + frame) / FRAMES_PER_SECOND;
        let (first, last) = (seconds(0.0), seconds(self.frames.len() as f64));
        let Some(fitted) = refine::boundaries(&self.scores(heard), COLUMNS, &self.words, STRAYING)
        else {
            let kept = |it: &Range<f64>| it.start.clamp(first, last)..it.end.clamp(first, last);
            return self.guesses.iter().map(|it| Refined { span: kept(it), sound: None }).collect();
        };
        let (mut end, mut touches) = (first, false);
        let refined = fitted.iter().zip(&self.guesses).enumerate().map(|(at, (word, guess))| {
            let own = seconds(word.span.start)..seconds(word.span.end);
            let start = if touches { end } else { (own.start + ONSET_SECONDS).clamp(end, last) };
            // A mean over paths leaves a sliver between words wherever a pause was just possible.
            let next = fitted.get(at + 1).map(|next| seconds(next.span.start));
            let shared =
                next.filter(|next| next - own.end < SLIVER_SECONDS).map(|it| it.midpoint(own.end));
            (end, touches) = (shared.unwrap_or(own.end).clamp(start, last), shared.is_some());
            let sound = Sound {
                shortfall: -word.score,
                moved: (start - guess.start).abs().max((end - guess.end).abs()),
                is_crowded: heard.is_crowded(start, end),
            };
            Refined { span: start..end, sound: Some(sound) }
        });
        refined.collect()
    }

    /// Log-likelihoods, from the best of each frame.
    ///
    /// A pause may also be laughter, or speech that is in no word here: without
    /// that, the words beside it would spread over it, since it is more like them than silence.
    fn scores(&self, heard: Heard) -> Vec<f32> {
        let Scores { log_probs: mut scores, near, contrast, .. } =
            heard.spectra.phones(self.frames.clone());
        let cleanness = ((contrast - CONTRASTS[0]) / (CONTRASTS[1] - CONTRASTS[0])).clamp(0.0, 1.0);
        let usual = [0, 1].map(|it| WHEN_NOISY[it] + cleanness * (WHEN_CLEAN[it] - WHEN_NOISY[it]));
        let rows = scores.chunks_exact_mut(COLUMNS).zip(near.chunks_exact(COLUMNS));
        for (frame, (row, near)) in self.frames.clone().zip(rows) {
            let [start, end] = [frame, frame + 1].map(|it| it as f64 / FRAMES_PER_SECOND);
            let weights = if heard.is_crowded(start, end) { WHEN_NOISY } else { usual };
            let is_untold =
                heard.untold.touches(Span { start, end }.millis()) && !heard.is_crowded(start, end);
            let cost = if is_untold { UNTOLD_SPEECH_COST } else { OTHER_SPEECH_COST };
            for (score, near) in row.iter_mut().zip(near) {
                *score = weights[0] * *score + weights[1] * near;
            }
            let speech = row[PAUSE + 1..LAUGHTER].iter().copied().fold(f32::MIN, f32::max);
            row[PAUSE] = row[PAUSE].max(row[LAUGHTER]).max(speech - cost);
            let best = speech.max(row[PAUSE]);
            row.iter_mut().for_each(|score| *score -= best);
        }
        scores
    }
}

pub(super) fn cut(run: &[SpokenWord], spelling: Spelling, bias: Bias, heard: Heard) -> Vec<Phrase> {
    let duration = heard.spectra.seconds();
    let guesses = without_bias(run, bias, duration);
    // The times that a word must keep within.
    let reach = |at: usize| {
        let Range { start, end } = guesses[at];
        let held = bias.slack.max(HELD_SECONDS);
        match () {
            () if heard.is_crowded(start, end) => start - CROWDED_SLACK..end + CROWDED_SLACK,
            () if run[at].is_doubtful => start - held..end + held,
            () => start - bias.slack..end + held,
        }
    };
    let frame = |seconds: f64| (seconds * FRAMES_PER_SECOND).round() as usize;
    let mut phrases: Vec<Phrase> = Vec::new();
    let mut first = 0;
    while first < run.len() {
        let end = first + phrase_length(&run[first..]);
        let from = frame(reach(first).start).max(phrases.last().map_or(0, |p| p.frames.end));
        let shared =
            |next: &Range<f64>| guesses[end - 1].end.midpoint(next.start).max(reach(end).start);
        let limit = guesses.get(end).map_or(duration, shared).min(reach(end - 1).end);
        let to = frame(limit).min((duration * FRAMES_PER_SECOND) as usize);
        let words = (first..end).map(|at| {
            let (word, guess) = (&run[at], &guesses[at]);
            let within = |seconds| frame(seconds).saturating_sub(from);
            refine::Word {
                pronunciations: spelling.pronounce(&word.text),
                frames: within(reach(at).start)..within(reach(at).end),
                expected: within(guess.start)..within(guess.end),
            }
        });
        let (words, guesses) = (words.collect(), guesses[first..end].to_vec());
        phrases.push(Phrase { frames: from.min(to)..to, words, guesses });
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
