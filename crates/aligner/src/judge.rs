//! Which answers to believe. A search always finds something, and in the wrong speech it finds
//! short words by chance, so a word is judged with its neighbours.

use std::ops::Range;

use model::{Doubt, Millis, Status, Timing};

use crate::engine::seam::{Answer, Found};
use crate::script::{Script, size};
use crate::tuning::fill::USUAL;
use crate::tuning::judge::{
    AROUND, AROUND_PLAUSIBLE, ATTENDED, CLEAR, CUT_OFF, ENOUGH_WORDS, LEAST_COUNTED, MATCHED,
    NEIGHBOURS, OWN, RECOGNISED, RUN_LETTERS, SHORTEST, WELL_FOUND,
};

/// What is believed of one word. The later stages pass it on.
#[derive(Debug, Clone, Default)]
pub(crate) struct Verdict {
    pub timing: Timing<u64>,
    /// How well the engine heard it.
    pub confidence: f64,
    /// The confidence of the words around it, if it could be believed at all.
    pub support: f64,
    /// How it was read. That is empty if it was not found, and `None` if it could not be sought.
    pub spoken: Option<String>,
    /// How well its phones fit, once it is refined.
    pub sound: Option<Sound>,
    /// That it was said where it is, once that is weighed too.
    pub probability: Option<f64>,
}

/// What the phone network says of a word.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Sound {
    /// Nats a frame by which its phones fall short of the likeliest.
    pub shortfall: f64,
    /// Seconds by which its edges left those that the search gave, at most.
    pub moved: f64,
    /// Whether another speaker's turn is at hand.
    pub is_crowded: bool,
}

impl Verdict {
    pub fn is_clear(&self) -> bool {
        self.timing.status() == Status::Aligned && self.confidence >= CLEAR
    }
}

/// What an engine's evidence for a word comes to, from 0 to 1.
pub(crate) fn confidence(word: &Found) -> f64 {
    let was_said = if word.is_recognised { word.fit.max(RECOGNISED) } else { word.fit };
    was_said * word.attention.map_or(1.0, |share| (share / ATTENDED).min(1.0))
}

/// How much of a transcript was heard in its recording.
#[derive(Default)]
pub(crate) struct Match {
    heard: usize,
    possible: usize,
    is_hard: bool,
}

impl Match {
    /// `speech` is about how many words the recording has, or 0 if that is not known.
    pub fn add(&mut self, verdicts: &[Verdict], speech: usize, is_clear: bool) {
        self.is_hard |= !is_clear;
        let sought = verdicts.iter().filter(|word| word.spoken.is_some()).count();
        self.heard += verdicts.iter().filter(|word| word.support >= AROUND_PLAUSIBLE).count();
        self.possible += if speech == 0 { sought } else { sought.min(speech) };
    }

    /// How many words were heard, if they are too few for this to be the transcript's recording.
    pub fn too_few(&self) -> Option<usize> {
        let is_evident = !self.is_hard || self.possible >= ENOUGH_WORDS;
        (is_evident && (self.heard as f64) < MATCHED * self.possible as f64).then_some(self.heard)
    }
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
            Verdict {
                timing,
                confidence: confidence(&word),
                support,
                spoken: Some(word.spoken),
                ..Verdict::default()
            }
        }
        Answer::Missing => Verdict { spoken: Some(String::new()), ..Verdict::default() },
        Answer::Unspellable => Verdict::default(),
    };
    let mut verdicts: Vec<_> = answers.into_iter().zip(support).map(verdict).collect();
    doubt_shared_speech(&mut verdicts);
    verdicts
}

/// Doubts the words that, once refined, have too little sound to have been heard. A model guesses
/// the rest of a word that the recording cuts off.
pub(crate) fn doubt_fragments(verdicts: &mut [Verdict], duration: u64) {
    let span = |word: &Verdict| word.timing.span().unwrap_or_default();
    let letters = |word: &Verdict| size(word.spoken.as_deref().unwrap_or_default());
    let heard = verdicts.iter_mut().filter(|word| word.timing.status() == Status::Aligned);
    let (last, others): (Vec<_>, Vec<_>) =
        heard.partition(|word| span(word).end + CUT_OFF.0 >= duration);
    let sum = |sum: (f64, f64), word: &&mut Verdict| {
        (sum.0 + span(word).length() as f64, sum.1 + letters(word))
    };
    let (time, count) = others.iter().fold((USUAL, 1.0), sum);
    for word in last {
        if (span(word).length() as f64) < CUT_OFF.1 * time / count * letters(word) {
            word.timing = word.timing.doubted(Doubt::CutOff);
        }
    }
    for word in others.into_iter().filter(|word| span(word).length() < SHORTEST) {
        word.timing = word.timing.doubted(Doubt::Ambiguous);
    }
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

#[cfg(test)]
pub(crate) mod tests {
    use super::*;
    use crate::script::tests::transcript;

    /// A start of 0 and an end of 0 is a word that was not found.
    pub(crate) fn verdicts(spans: &[(u64, u64)], confidence: f64) -> Vec<Verdict> {
        let verdict = |&(start, end): &(u64, u64)| Verdict {
            timing: if end == 0 {
                Timing::Untimed
            } else {
                Timing::Measured(Millis { start, end })
            },
            confidence,
            spoken: Some("carry".into()),
            ..Verdict::default()
        };
        spans.iter().map(verdict).collect()
    }

    /// Words of 300 ms in a row, each with its fit and its share of attention.
    fn statuses(text: &str, evidence: &[(f64, f64)]) -> String {
        let transcript = transcript(text);
        let script = Script::of(&transcript).unwrap();
        let answers = (0..).zip(&script.words).zip(evidence).map(|((at, word), &(fit, share))| {
            let span = Millis { start: 300 * at, end: 300 * at + 300 };
            Answer::Found(Found { attention: Some(share), fit, ..Found::clear(&word.text, span) })
        });
        shown(&judge(&script, answers.collect(), 10_000))
    }

    fn shown(verdicts: &[Verdict]) -> String {
        verdicts
            .iter()
            .map(|word| if word.timing.status() == Status::Aligned { 'a' } else { '~' })
            .collect()
    }

    #[test]
    fn a_word_is_judged_with_its_neighbours() {
        let (text, good, bad) = ("carry yellow candles under bridges", (1.0, 0.8), (0.1, 0.8));
        assert_eq!(statuses(text, &[good, good, (0.3, 0.8), good, good]), "aa~aa");
        assert_eq!(statuses(text, &[bad, bad, good, bad, bad]), "~~~~~");
    }

    #[test]
    fn a_word_that_was_said_elsewhere_is_not_aligned() {
        assert_eq!(statuses("carry yellow candles", &[(1.0, 0.01); 3]), "~~~");
    }

    #[test]
    fn a_word_with_too_little_sound_is_not_aligned() {
        for (last_end, duration, expected) in
            [(900, 900, "a~a~"), (1200, 1200, "a~aa"), (900, 2000, "a~aa")]
        {
            let mut verdicts = verdicts(&[(0, 400), (400, 400), (400, 800), (800, last_end)], 1.0);
            doubt_fragments(&mut verdicts, duration);
            assert_eq!(shown(&verdicts), expected);
        }
    }
}
