//! Which answers to believe. A search always finds something, and in the wrong speech it finds
//! short words by chance, so a word is judged with its neighbours.

use std::ops::Range;

use utr::Span;

use super::engine::{Answer, Found};
use super::script::Script;

/// The least confidence of a word that is called aligned.
const OWN: f64 = 0.4;
/// The least confidence of the words around it, and the least share of the recording's usual.
const AROUND: f64 = 0.47;
const OF_USUAL: f64 = 0.7;
/// How many words on either side are around it.
const NEIGHBOURS: usize = 5;
/// It stands in an unbroken run of this many letters, or else this share around it was found.
const RUN_LETTERS: f64 = 20.0;
const FOUND_SHARE: f64 = 0.7;

/// What is known of one word's time.
#[derive(Debug, Clone, Default)]
pub(super) struct Timing {
    pub span: Option<Span>,
    pub confidence: f64,
    pub is_aligned: bool,
    /// How it was read, if it was found.
    pub spoken: String,
    pub is_unspellable: bool,
}

/// Passages are timed apart, so two may claim the same speech. The less confident word gives way.
pub(super) fn put_in_order(answers: &mut [Answer], indices: impl Iterator<Item = usize>) {
    let mut kept = Vec::<(usize, Found)>::new();
    'words: for index in indices {
        let Some(mut found) = answers[index].found().cloned() else { continue };
        answers[index] = Answer::Missing;
        while let Some((_, last)) =
            kept.last_mut().filter(|last| last.1.span.end > found.span.start)
        {
            let middle = (found.span.start + last.span.end) / 2;
            if last.span.start < middle && middle < found.span.end {
                (last.span.end, found.span.start) = (middle, middle);
            } else if last.confidence < found.confidence {
                kept.pop();
            } else {
                continue 'words;
            }
        }
        kept.push((index, found));
    }
    for (index, found) in kept {
        answers[index] = Answer::Found(found);
    }
}

pub(super) fn judge(script: &Script, answers: Vec<Answer>, duration: u64) -> Vec<Timing> {
    let usual = mean_confidence(answers.iter().filter_map(Answer::found));
    let least_around = AROUND.max(OF_USUAL * usual);
    let mut is_aligned = vec![false; answers.len()];
    for line in &script.lines {
        let is_well_found = |index: usize| {
            let near = around(index, line.words.clone());
            let letters = |counts: fn(&Answer) -> bool| -> f64 {
                let counted = near.clone().filter(|&i| counts(&answers[i]));
                counted.map(|i| size(&script.words[i].text)).sum()
            };
            let found = letters(|answer| matches!(answer, Answer::Found(_)));
            found >= FOUND_SHARE * (found + letters(|answer| matches!(answer, Answer::Missing)))
        };
        let found: Vec<_> =
            line.words.clone().filter_map(|i| Some((i, answers[i].found()?))).collect();
        for run in found.chunk_by(|_, (_, next)| !next.after_break) {
            let is_long =
                run.iter().map(|(_, word)| size(&word.spoken)).sum::<f64>() >= RUN_LETTERS;
            for (at, &(index, word)) in run.iter().enumerate() {
                let near = run[around(at, 0..run.len())].iter().map(|&(_, word)| word);
                is_aligned[index] = word.confidence >= OWN
                    && mean_confidence(near) >= least_around
                    && (is_long || is_well_found(index));
            }
        }
    }
    let timing = |(answer, is_aligned): (Answer, bool)| match answer {
        Answer::Found(Found { span, confidence, spoken, .. }) => Timing {
            span: Some(Span { start: span.start.min(duration), end: span.end.min(duration) }),
            confidence,
            is_aligned: is_aligned && span.end <= duration,
            spoken,
            is_unspellable: false,
        },
        Answer::Missing => Timing::default(),
        Answer::Unspellable => Timing { is_unspellable: true, ..Timing::default() },
    };
    answers.into_iter().zip(is_aligned).map(timing).collect()
}

fn around(at: usize, within: Range<usize>) -> Range<usize> {
    at.saturating_sub(NEIGHBOURS).max(within.start)..within.end.min(at + NEIGHBOURS + 1)
}

/// The geometric mean over letters, with a floor so that one word cannot decide it.
pub(super) fn mean_confidence<'a>(words: impl Iterator<Item = &'a Found>) -> f64 {
    let (sum, letters) = words.fold((0.0, 0.0), |(sum, letters), word| {
        let size = size(&word.spoken);
        (sum + size * word.confidence.max(0.1).ln(), letters + size)
    });
    if letters > 0.0 { (sum / letters).exp() } else { 0.0 }
}

/// Roughly how much there is to say. Bytes weigh the denser scripts more, as speech does.
pub(super) fn size(text: &str) -> f64 {
    let bytes: usize = text.chars().filter(|c| c.is_alphanumeric()).map(char::len_utf8).sum();
    bytes.max(1) as f64
}
