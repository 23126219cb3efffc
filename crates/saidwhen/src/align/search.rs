//! Carries out a plan, and looks again for the lines whose answers are in doubt.

use utr::Span;

use super::Error;
use super::engine::{Answer, Passage, Progress, Recording};
use super::plan::{self, ASIDE_MARGIN, Expected, MARGIN};
use super::script::{Script, union};
use super::verdict::{self, CLEAR, Timing};

/// A line stays where it was first found only if this much more of it was heard there.
const MUCH_BETTER: f64 = 0.3;

pub(super) struct Search {
    pub timings: Vec<Timing>,
    /// Runs of lines that follow one another in time.
    pub sequences: Vec<Vec<usize>>,
    /// By line, what holds its words that were not found, if that is known.
    pub bounds: Vec<Option<Span>>,
}

impl Search {
    /// How many words were clearly heard.
    pub fn clear(&self) -> usize {
        self.timings.iter().filter(|word| word.is_aligned && word.confidence >= CLEAR).count()
    }
}

pub(super) fn search(
    script: &Script,
    recording: &dyn Recording,
    progress: Progress,
) -> Result<Search, Error> {
    let plan::Plan { tasks, mut aside, expected } = plan::plan(script, recording)?;
    let (indices, passages): (Vec<_>, Vec<_>) =
        tasks.into_iter().map(|task| (task.indices, task.passage)).unzip();
    let mut timed = recording.time(&passages, progress)?;
    let retries = passages.iter().zip(&timed).map(|(passage, answers)| narrowed(passage, answers));
    for (at, answers) in retry(retries, recording, progress)? {
        timed[at] = answers;
    }
    let mut answers = vec![Answer::Missing; script.words.len()];
    for (indices, timed) in indices.into_iter().zip(timed) {
        indices.into_iter().zip(timed).for_each(|(index, answer)| answers[index] = answer);
    }

    // In conversation, a line that is not found in its turn was likely said over another.
    let mut bounds: Vec<_> = script.lines.iter().map(|line| line.given).collect();
    let retries = script.lines.iter().zip(&expected).map(|(line, expected)| {
        let window = elsewhere(&answers[line.words.clone()], (*expected)?, recording.duration())?;
        let words = script.words[line.words.clone()].iter().collect();
        Some(Passage { words, own: 0..line.words.len(), window, rough: window, is_given: true })
    });
    for (at, mut new) in retry(retries, recording, progress)? {
        // A stray word or two can be picked out of the neighbours' speech.
        let is_recognised = expected[at].is_some_and(|expected| expected.is_recognised);
        if !is_recognised && 2 * new.iter().filter_map(Answer::found).count() < new.len() {
            new.iter_mut().filter(|word| word.found().is_some()).for_each(|w| *w = Answer::Missing);
        }
        let old = &mut answers[script.lines[at].words.clone()];
        if heard_share(&new) + MUCH_BETTER > heard_share(old) {
            old.clone_from_slice(&new);
            (aside[at], bounds[at]) = (true, expected[at].map(|expected| expected.span));
        }
    }

    let (asides, main): (Vec<_>, Vec<_>) = (0..script.lines.len()).partition(|&i| aside[i]);
    let sequences: Vec<_> = asides.into_iter().map(|line| vec![line]).chain([main]).collect();
    for lines in &sequences {
        let words = lines.iter().flat_map(|&line| script.lines[line].words.clone());
        verdict::put_in_order(&mut answers, words);
    }
    Ok(Search { timings: verdict::judge(script, answers, recording.duration()), sequences, bounds })
}

/// Times the passages that there are, and pairs each one's answers with its place.
fn retry<'a>(
    passages: impl Iterator<Item = Option<Passage<'a>>>,
    recording: &dyn Recording,
    progress: Progress,
) -> Result<Vec<(usize, Vec<Answer>)>, Error> {
    let (places, passages): (Vec<_>, Vec<_>) =
        passages.enumerate().filter_map(|(at, passage)| Some((at, passage?))).unzip();
    Ok(places.into_iter().zip(recording.time(&passages, progress)?).collect())
}

/// Words may leave the time that came with them only if they are clearly heard outside it.
/// Otherwise this is the passage to try instead.
fn narrowed<'a>(passage: &Passage<'a>, answers: &[Answer]) -> Option<Passage<'a>> {
    let window = Span {
        start: passage.rough.start.max(passage.window.start),
        end: passage.rough.end.min(passage.window.end),
    };
    let found = answers.iter().filter_map(Answer::found);
    let outside: Vec<_> =
        found.filter(|word| word.span.start < window.start || word.span.end > window.end).collect();
    let stands = !passage.is_given
        || (outside.is_empty() && is_whole(answers))
        || verdict::mean_confidence(outside.into_iter()) >= CLEAR;
    (!stands).then(|| {
        let words = passage.words[passage.own.clone()].to_vec();
        Passage { own: 0..words.len(), words, window, ..*passage }
    })
}

/// Where to look again for a line whose ends were not found, or were found far from where its
/// recognised words lie.
fn elsewhere(answers: &[Answer], expected: Expected, duration: u64) -> Option<Span> {
    let Expected { span, is_recognised } = expected;
    let found = || answers.iter().filter_map(Answer::found);
    let is_near = union(found().map(|word| word.span)).is_some_and(|found| {
        found.start.abs_diff(span.start) <= MARGIN && found.end.abs_diff(span.end) <= MARGIN
    });
    let mut sought = answers.iter().filter(|answer| !matches!(answer, Answer::Unspellable));
    let has_ends =
        [sought.next(), sought.next_back()].iter().flatten().all(|end| end.found().is_some());
    let is_clear = || is_whole(answers) && found().all(|word| word.confidence >= CLEAR);
    let stands = has_ends && (is_near || !is_recognised || is_clear());
    (!stands).then(|| Span {
        start: span.start.saturating_sub(ASIDE_MARGIN).min(duration),
        end: span.end.saturating_add(ASIDE_MARGIN).min(duration),
    })
}

fn is_whole(answers: &[Answer]) -> bool {
    !answers.iter().any(|answer| matches!(answer, Answer::Missing))
}

/// The share of the words that were clearly heard.
fn heard_share(answers: &[Answer]) -> f64 {
    let clear = answers.iter().filter_map(Answer::found).filter(|word| word.confidence >= CLEAR);
    clear.count() as f64 / answers.len() as f64
}
