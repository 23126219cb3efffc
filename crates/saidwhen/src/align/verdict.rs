//! Which answers to believe. A search always finds something, and in the wrong speech it finds
//! short words by chance, so a word is judged with its neighbours.

use utr::Span;

use super::engine::{Answer, Found};
use super::script::Script;

/// Below this confidence, where a word was put says nothing, and must not move its neighbours.
const FAINT: f64 = 0.1;
/// The least confidence of a word that is called aligned.
const OWN: f64 = 0.25;
/// The least mean confidence of the letters around it.
const AROUND: f64 = 0.45;
const NEIGHBOURS: usize = 4;
/// An unbroken run of words needs this many letters heard, or else this share of its line's.
const RUN_LETTERS: f64 = 12.0;
const RUN_SHARE: f64 = 0.35;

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
    let mut is_aligned = vec![false; answers.len()];
    for line in &script.lines {
        let sought = line.words.clone().filter(|&i| !matches!(answers[i], Answer::Unspellable));
        let letters: f64 = sought.map(|i| size(&script.words[i].text)).sum();
        let found: Vec<_> =
            line.words.clone().filter_map(|i| Some((i, answers[i].found()?))).collect();
        for run in found.chunk_by(|_, (_, next)| !next.after_break) {
            if evidence(run).0 < RUN_LETTERS.min(RUN_SHARE * letters) {
                continue;
            }
            for (at, &(index, word)) in run.iter().enumerate() {
                let near = at.saturating_sub(NEIGHBOURS)..run.len().min(at + NEIGHBOURS + 1);
                let (heard, all) = evidence(&run[near]);
                is_aligned[index] = word.confidence >= OWN && heard >= AROUND * all;
            }
        }
    }
    let timing = |(answer, is_aligned): (Answer, bool)| match answer {
        Answer::Found(Found { confidence: confidence @ ..FAINT, .. }) => {
            Timing { confidence, ..Timing::default() }
        }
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

/// How many letters were heard, and how many there are.
fn evidence(words: &[(usize, &Found)]) -> (f64, f64) {
    words.iter().fold((0.0, 0.0), |(heard, all), (_, word)| {
        (heard + word.confidence * size(&word.spoken), all + size(&word.spoken))
    })
}

/// Roughly how much there is to say. Bytes weigh the denser scripts more, as speech does.
pub(super) fn size(text: &str) -> f64 {
    let bytes: usize = text.chars().filter(|c| c.is_alphanumeric()).map(char::len_utf8).sum();
    bytes.max(1) as f64
}
