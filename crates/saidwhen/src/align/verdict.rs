//! Which answers to believe. A search always finds something, and in the wrong speech it finds
//! short words by chance, so a word is judged with its neighbours.

use std::ops::Range;

use utr::Span;

use super::engine::{Answer, Found};
use super::script::Script;

/// The confidence of words that are clearly heard.
pub(super) const CLEAR: f64 = 0.75;
/// The least confidence of a word that is called aligned.
const OWN: f64 = 0.4;
/// The least confidence of the words around it.
const AROUND: f64 = 0.65;
/// The same, for a word that only shows that this is the right recording.
const AROUND_PLAUSIBLE: f64 = 0.47;
/// How many words on either side are around it.
const NEIGHBOURS: usize = 5;
/// It stands in an unbroken run of this many letters, or else two words in three around it were found.
const RUN_LETTERS: f64 = 20.0;

/// A word this short, beside text that was not heard, may well be part of that text.
const SHORT_LETTERS: f64 = 3.0;

/// What is known of one word's time.
#[derive(Debug, Clone, Default)]
pub(super) struct Timing {
    pub span: Option<Span>,
    pub confidence: f64,
    pub is_aligned: bool,
    pub is_plausible: bool,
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
    // For each word that could be believed, the confidence of the words around it.
    let mut support = vec![0.0; answers.len()];
    for line in &script.lines {
        let found: Vec<_> =
            line.words.clone().filter_map(|i| Some((i, answers[i].found()?))).collect();
        for run in found.chunk_by(|_, (_, next)| !next.after_break) {
            let is_long =
                run.iter().map(|(_, word)| size(&word.spoken)).sum::<f64>() >= RUN_LETTERS;
            for (at, &(index, word)) in run.iter().enumerate() {
                let near = run[around(at, 0..run.len())].iter().map(|&(_, word)| word);
                if word.confidence >= OWN
                    && (is_long
                        || is_well_found(script, &answers, around(index, line.words.clone())))
                    && !(size(&word.spoken) <= SHORT_LETTERS
                        && borders_missing_text(&answers, index, &line.words))
                {
                    support[index] = mean_confidence(near);
                }
            }
        }
    }
    let timing = |(answer, support): (Answer, f64)| match answer {
        Answer::Found(Found { span, confidence, spoken, .. }) => Timing {
            span: Some(Span { start: span.start.min(duration), end: span.end.min(duration) }),
            confidence,
            is_aligned: support >= AROUND && span.end <= duration,
            is_plausible: support >= AROUND_PLAUSIBLE,
            spoken,
            is_unspellable: false,
        },
        Answer::Missing => Timing::default(),
        Answer::Unspellable => Timing { is_unspellable: true, ..Timing::default() },
    };
    let mut timings: Vec<_> = answers.into_iter().zip(support).map(timing).collect();
    doubt_shared_speech(&mut timings);
    timings
}

/// Overlapping turns are timed apart, and a model hears one voice at a time. So of two words that
/// claim the same sound, only the more confident was heard.
fn doubt_shared_speech(timings: &mut [Timing]) {
    let heard = timings.iter().enumerate().filter(|(_, word)| word.is_aligned);
    let mut heard: Vec<_> = heard.filter_map(|(index, word)| Some((index, word.span?))).collect();
    heard.sort_by_key(|(_, span)| span.start);
    heard.into_iter().reduce(|(a, first), (b, second)| {
        let shared = first.end.min(second.end).saturating_sub(second.start);
        if 2 * shared <= first.length().min(second.length()) {
            return (b, second);
        }
        let first_wins = (timings[a].confidence, b) > (timings[b].confidence, a);
        timings[if first_wins { b } else { a }].is_aligned = false;
        if first_wins { (a, first) } else { (b, second) }
    });
}

fn is_unheard(answer: &Answer) -> bool {
    matches!(answer, Answer::Missing) || answer.found().is_some_and(|word| word.confidence < OWN)
}

/// Whether the words that were heard are too many to have been picked out of other speech.
fn is_well_found(script: &Script, answers: &[Answer], words: Range<usize>) -> bool {
    let sought = words.filter(|&i| !matches!(answers[i], Answer::Unspellable));
    let (unheard, heard): (Vec<_>, Vec<_>) = sought.partition(|&i| is_unheard(&answers[i]));
    let letters = |words: &[usize]| words.iter().map(|&i| size(&script.words[i].text)).sum::<f64>();
    unheard.is_empty()
        || (heard.len() >= 2 * unheard.len()
            && letters(&heard) >= (RUN_LETTERS / 2.0).max(0.75 * letters(&unheard)))
}

/// Whether the next word of the line on one side was not heard, nor most of those beyond it.
fn borders_missing_text(answers: &[Answer], index: usize, line: &Range<usize>) -> bool {
    let near = around(index, line.clone());
    let (before, after) = (&answers[near.start..index], &answers[index + 1..near.end]);
    [(before.last(), before), (after.first(), after)].into_iter().any(|(next, side)| {
        next.is_some_and(is_unheard)
            && 2 * side.iter().filter(|a| is_unheard(a)).count() > NEIGHBOURS
    })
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
