//! Carries out a plan, and looks again for the lines whose answers are in doubt.

use model::{Millis, Timing};

use crate::engine::seam::{Answer, Found, Habits, Passage, Progress, Recording};
use crate::error::Error;
use crate::judge::{confidence, mean_confidence};
use crate::place::Plan;
use crate::script::Script;
use crate::tuning::judge::{AROUND, CLEAR, OWN};
use crate::tuning::place::{ASIDE_MARGIN, MARGIN};
use crate::tuning::search::MUCH_BETTER;

/// How the lines lie in time.
pub(crate) struct Layout {
    /// Runs of lines that follow one another.
    pub sequences: Vec<Vec<usize>>,
    /// By line, what holds its words that were not found, if that is known.
    pub bounds: Vec<Option<Millis>>,
}

/// An answer for each word of the script. Those of one sequence are in order, without overlap.
pub(crate) fn search(
    script: &Script,
    Plan { tasks, mut aside, expected }: Plan,
    recording: &dyn Recording,
    progress: Progress,
) -> Result<(Vec<Answer>, Layout), Error> {
    let (indices, passages): (Vec<_>, Vec<_>) =
        tasks.into_iter().map(|task| (task.indices, task.passage)).unzip();
    let mut timed = recording.time(&passages, progress)?;
    let retries = passages
        .iter()
        .zip(&timed)
        .map(|(passage, answers)| narrowed(passage, answers, recording.habits()));
    for (at, answers) in retry(retries, recording, progress)? {
        // A time that is nearly right must not do worse than none.
        let heard = |all: &[Answer]| {
            all.iter().filter_map(Answer::found).filter(|word| confidence(word) >= OWN).count()
        };
        let is_clear = mean_confidence(timed[at].iter().filter_map(Answer::found)) >= AROUND;
        if !is_clear || heard(&answers) >= heard(&timed[at]) {
            timed[at] = answers;
        }
    }
    let mut answers = vec![Answer::Missing; script.words.len()];
    for (indices, timed) in indices.into_iter().zip(timed) {
        indices.into_iter().zip(timed).for_each(|(index, answer)| answers[index] = answer);
    }

    // In conversation, a line that is not found in its turn was likely said over another.
    let mut bounds: Vec<_> = script.lines.iter().map(|line| line.given).collect();
    let retries = script.lines.iter().zip(&expected).map(|(line, &expected)| {
        let window = elsewhere(&answers[line.words.clone()], expected)?
            .widened(ASIDE_MARGIN, recording.duration());
        let words = script.words[line.words.clone()].iter().collect();
        Some(Passage { words, own: 0..line.words.len(), window, rough: window, is_given: true })
    });
    for (at, mut new) in retry(retries, recording, progress)? {
        // A stray word or two can be picked out of the neighbours' speech.
        let is_recognised = matches!(expected[at], Timing::Measured(_));
        if !is_recognised && 2 * new.iter().filter_map(Answer::found).count() < new.len() {
            new.iter_mut().filter(|word| word.found().is_some()).for_each(|w| *w = Answer::Missing);
        }
        let old = &mut answers[script.lines[at].words.clone()];
        if heard_share(&new) + MUCH_BETTER > heard_share(old) {
            old.clone_from_slice(&new);
            (aside[at], bounds[at]) = (true, expected[at].span());
        }
    }

    let (asides, main): (Vec<_>, Vec<_>) = (0..script.lines.len()).partition(|&i| aside[i]);
    let sequences: Vec<_> = asides.into_iter().map(|line| vec![line]).chain([main]).collect();
    for lines in &sequences {
        put_in_order(&mut answers, lines.iter().flat_map(|&line| script.lines[line].words.clone()));
    }
    Ok((answers, Layout { sequences, bounds }))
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
/// Otherwise this is the passage to try too.
fn narrowed<'a>(passage: &Passage<'a>, answers: &[Answer], habits: Habits) -> Option<Passage<'a>> {
    let window = passage.rough.within(passage.window);
    let found = || answers.iter().filter_map(Answer::found);
    let outside: Vec<_> = found().filter(|word| word.span.union(window) != window).collect();
    // Where a bullet cannot follow its words, a line found mostly elsewhere would be crushed.
    let strays = !habits.may_widen_bullets
        && 2 * found().filter(|word| word.span.overlaps(window)).count() < found().count();
    let stands = !passage.is_given
        || (outside.is_empty() && is_whole(answers))
        || (mean_confidence(outside.into_iter()) >= CLEAR && !strays);
    (!stands).then(|| {
        let words = passage.words[passage.own.clone()].to_vec();
        Passage { own: 0..words.len(), words, window, ..*passage }
    })
}

/// Where to look again for a line whose ends were not found, or were found far from where its
/// recognised words lie.
fn elsewhere(answers: &[Answer], expected: Timing<u64>) -> Option<Millis> {
    let span = expected.span()?;
    let found = || answers.iter().filter_map(Answer::found);
    let is_near = Millis::around(found().map(|word| word.span)).is_some_and(|found| {
        found.start.abs_diff(span.start) <= MARGIN && found.end.abs_diff(span.end) <= MARGIN
    });
    let mut sought = answers.iter().filter(|answer| !matches!(answer, Answer::Unspellable));
    let has_ends =
        [sought.next(), sought.next_back()].iter().flatten().all(|end| end.found().is_some());
    let is_clear = || is_whole(answers) && found().all(|word| confidence(word) >= CLEAR);
    let stands = has_ends && (is_near || !matches!(expected, Timing::Measured(_)) || is_clear());
    (!stands).then_some(span)
}

fn is_whole(answers: &[Answer]) -> bool {
    !answers.iter().any(|answer| matches!(answer, Answer::Missing))
}

/// The share of the words that were clearly heard.
fn heard_share(answers: &[Answer]) -> f64 {
    let clear = answers.iter().filter_map(Answer::found).filter(|word| confidence(word) >= CLEAR);
    clear.count() as f64 / answers.len() as f64
}

/// Passages are timed apart, so two may claim the same speech. The less confident word gives way.
fn put_in_order(answers: &mut [Answer], indices: impl Iterator<Item = usize>) {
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
            } else if confidence(last) < confidence(&found) {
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

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use super::*;
    use crate::engine::seam::planted::Planted;
    use crate::script::tests::transcript;

    fn starts(text: &str, speech: &'static str) -> Vec<Option<u64>> {
        let (transcript, recording) = (transcript(text), Planted(speech));
        let script = Script::of(&transcript).unwrap();
        let plan = crate::place::plan(&script, &recording).unwrap();
        let (answers, _) =
            search(&script, plan, &recording, &|_| ControlFlow::Continue(())).unwrap();
        answers.iter().map(|answer| Some(answer.found()?.span.start)).collect()
    }

    #[test]
    fn a_late_time_loses_no_word() {
        assert_eq!(
            starts("0.6-2 is anybody there", "IS anybody there _"),
            [Some(0), Some(500), Some(1000)]
        );
    }

    #[test]
    fn a_doubtful_word_outside_its_time_gives_way_to_one_inside() {
        assert_eq!(starts("1-2 so there", "SO _ so there"), [Some(1000), Some(1500)]);
    }

    #[test]
    fn two_lines_do_not_both_get_one_word() {
        assert_eq!(starts("0-1 red kite / 1-2 red", "red kite _ _"), [Some(0), Some(500), None]);
    }
}
