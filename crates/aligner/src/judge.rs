//! Which answers to believe. A search always finds something, and in the wrong speech it finds
//! short words by chance, so a word is judged with its neighbours.

use std::ops::Range;

use model::{Doubt, Millis, Status, Timing};

use crate::engine::seam::{Answer, Found};
use crate::script::{Script, size};
use crate::tuning::judge::{
    AROUND, AROUND_PLAUSIBLE, CLEAR, LEAST_COUNTED, MATCHED, NEIGHBOURS, OWN, RECOGNISED,
    RUN_LETTERS, SHORT_LETTERS, WELL_FOUND,
};

/// What is believed of one word. The later stages pass it on.
#[derive(Debug, Clone, Default)]
pub(crate) struct Verdict {
    pub timing: Timing<u64>,
    pub confidence: f64,
    /// The confidence of the words around it, if it could be believed at all.
    pub support: f64,
    /// How it was read. That is empty if it was not found, and `None` if it could not be sought.
    pub spoken: Option<String>,
}

impl Verdict {
    pub fn is_clear(&self) -> bool {
        self.timing.status() == Status::Aligned && self.confidence >= CLEAR
    }
}

/// What an engine's evidence for a word comes to, from 0 to 1.
pub(crate) fn confidence(word: &Found) -> f64 {
    if word.is_recognised { word.fit.max(RECOGNISED) } else { word.fit }
}

/// How many words were heard, if they are too few for this to be the transcript's recording.
/// `speech` is about how many words the recording has, or 0 if that is not known.
pub(crate) fn too_few(verdicts: &[Verdict], speech: usize) -> Option<usize> {
    let sought = verdicts.iter().filter(|word| word.spoken.is_some()).count();
    let heard = verdicts.iter().filter(|word| word.support >= AROUND_PLAUSIBLE).count();
    let could_match = if speech == 0 { sought } else { sought.min(speech) };
    ((heard as f64) < MATCHED * could_match as f64).then_some(heard)
}

pub(crate) fn judge(script: &Script, answers: Vec<Answer>, duration: u64) -> Vec<Verdict> {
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
                if confidence(word) >= OWN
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
    let verdict = |(answer, support): (Answer, f64)| match answer {
        Answer::Found(word) => {
            let span =
                Millis { start: word.span.start.min(duration), end: word.span.end.min(duration) };
            let timing = match () {
                () if support < AROUND => Timing::Estimated(span, Doubt::Ambiguous),
                () if word.span.end > duration => Timing::Estimated(span, Doubt::CutOff),
                () => Timing::Measured(span),
            };
            Verdict { timing, confidence: confidence(&word), support, spoken: Some(word.spoken) }
        }
        Answer::Missing => Verdict { spoken: Some(String::new()), ..Verdict::default() },
        Answer::Unspellable => Verdict::default(),
    };
    let mut verdicts: Vec<_> = answers.into_iter().zip(support).map(verdict).collect();
    doubt_shared_speech(&mut verdicts);
    verdicts
}

/// Overlapping turns are timed apart, and a model hears one voice at a time. So of two words that
/// claim the same sound, only the more confident was heard.
fn doubt_shared_speech(verdicts: &mut [Verdict]) {
    let heard =
        verdicts.iter().enumerate().filter(|(_, word)| word.timing.status() == Status::Aligned);
    let mut heard: Vec<_> =
        heard.filter_map(|(index, word)| Some((index, word.timing.span()?))).collect();
    heard.sort_by_key(|(_, span)| span.start);
    heard.into_iter().reduce(|(a, first), (b, second)| {
        let shared = first.end.min(second.end).saturating_sub(second.start);
        if 2 * shared <= first.length().min(second.length()) {
            return (b, second);
        }
        let first_wins = (verdicts[a].confidence, b) > (verdicts[b].confidence, a);
        let loser = &mut verdicts[if first_wins { b } else { a }].timing;
        *loser = loser.doubted(Doubt::Ambiguous);
        if first_wins { (a, first) } else { (b, second) }
    });
}

fn is_unheard(answer: &Answer) -> bool {
    matches!(answer, Answer::Missing) || answer.found().is_some_and(|word| confidence(word) < OWN)
}

/// Whether the words that were heard are too many to have been picked out of other speech.
fn is_well_found(script: &Script, answers: &[Answer], words: Range<usize>) -> bool {
    let sought = words.filter(|&i| !matches!(answers[i], Answer::Unspellable));
    let (unheard, heard): (Vec<_>, Vec<_>) = sought.partition(|&i| is_unheard(&answers[i]));
    let letters = |words: &[usize]| words.iter().map(|&i| size(&script.words[i].text)).sum::<f64>();
    unheard.is_empty()
        || (heard.len() >= WELL_FOUND.0 * unheard.len()
            && letters(&heard) >= (RUN_LETTERS / 2.0).max(WELL_FOUND.1 * letters(&unheard)))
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

/// The geometric mean over letters.
pub(crate) fn mean_confidence<'a>(words: impl Iterator<Item = &'a Found>) -> f64 {
    let (sum, letters) = words.fold((0.0, 0.0), |(sum, letters), word| {
        let size = size(&word.spoken);
        (sum + size * confidence(word).max(LEAST_COUNTED).ln(), letters + size)
    });
    if letters > 0.0 { (sum / letters).exp() } else { 0.0 }
}
