//! Keeps words to the times that came with their lines, and lines to the rules for bullets.

use model::{Doubt, Millis, Status, Timing};
use utr::Slot;

use crate::judge::Verdict;
use crate::script::{Line, Script};
use crate::tuning::repair::LEAST_LENGTH;

/// A doubtful word is no reason to widen the time that came with its line.
pub(crate) fn hold_to_given_times(script: &Script, verdicts: &mut [Verdict]) {
    for line in &script.lines {
        let verdicts = &mut verdicts[line.words.clone()];
        let Some(limits) = limits(line, verdicts) else { continue };
        for word in verdicts {
            let held = word.timing.span().map(|span| span.within(limits));
            if held.is_some_and(|held| held.length() > 0) {
                move_to(word, held);
            }
        }
    }
}

/// A word that [`hold_to_given_times`] could not bring in loses its time, or its bullet would grow.
pub(crate) fn drop_strays(script: &Script, verdicts: &mut [Verdict]) {
    for line in &script.lines {
        let verdicts = &mut verdicts[line.words.clone()];
        let Some(limits) = limits(line, verdicts) else { continue };
        let strays =
            |word: &&mut Verdict| word.timing.span().is_some_and(|it| it.union(limits) != limits);
        for word in verdicts.iter_mut().filter(strays) {
            (word.timing, word.probability) = (Timing::Untimed, Some(0.0));
        }
    }
}

/// A line's given time, with its clearly heard words.
fn limits(line: &Line, verdicts: &[Verdict]) -> Option<Millis> {
    let sure = verdicts.iter().filter(|word| word.is_clear());
    Some(sure.filter_map(|word| word.timing.span()).fold(line.given?, Millis::union))
}

/// Every word goes inside its line's given time, and keeps a little of its own.
pub(crate) fn confine_to_given_times(script: &Script, verdicts: &mut [Verdict]) {
    for line in &script.lines {
        let Some(given) = line.given else { continue };
        let count = line.words.len() as u64;
        let least = LEAST_LENGTH.min(given.length() / count.max(1));
        let confine = |time: u64, words_before: u64| {
            time.clamp(
                given.start + words_before * least,
                given.end - (count - words_before) * least,
            )
        };
        for (at, word) in (0..).zip(&mut verdicts[line.words.clone()]) {
            let Some(span) = word.timing.span() else { continue };
            move_to(
                word,
                Some(Millis { start: confine(span.start, at), end: confine(span.end, at + 1) }),
            );
        }
    }
}

/// A word that loses half of its own time is only an estimate, and no likelier than not.
fn move_to(word: &mut Verdict, span: Option<Millis>) {
    let is_kept = word
        .timing
        .span()
        .zip(span)
        .is_some_and(|(own, new)| 2 * own.within(new).length() > own.length());
    word.timing = word.timing.at(span);
    if !is_kept {
        word.timing = word.timing.doubted(Doubt::Moved);
        word.probability = word.probability.map(|it| it / 2.0);
    }
}

/// The time of each line. Bullets are made valid, and their words are kept within them.
pub(crate) fn lines(script: &Script, verdicts: &mut [Verdict]) -> Vec<Timing<u64>> {
    let has_bullets = script.transcript.has_bullets;
    let slots = script.lines.iter().map(|line| {
        let words = &verdicts[line.words.clone()];
        let heard = Millis::around(words.iter().filter_map(|word| word.timing.span()));
        let timing = match (heard, line.given) {
            (None, given) => given.map_or(Timing::Untimed, Timing::Given),
            // A bullet also covers what the transcriber heard and did not write as words.
            (Some(heard), Some(given)) if has_bullets => Timing::Given(heard.union(given)),
            (Some(heard), _)
                if words.iter().any(|word| word.timing.status() == Status::Aligned) =>
            {
                Timing::Measured(heard)
            }
            (Some(heard), _) => Timing::Estimated(heard, Doubt::BetweenNeighbours),
        };
        Slot { speaker: line.speaker, timing, is_transcribed: line.is_transcribed() }
    });
    let mut slots: Vec<_> = slots.collect();
    if has_bullets {
        utr::repair(&mut slots);
        for (line, slot) in script.lines.iter().zip(&slots) {
            for word in &mut verdicts[line.words.clone()] {
                let held = word
                    .timing
                    .span()
                    .zip(slot.timing.span())
                    .map(|(own, bullet)| own.within(bullet));
                move_to(word, held.filter(|held| held.length() > 0));
            }
        }
    }
    slots.into_iter().map(|slot| slot.timing).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::tests::verdicts;
    use crate::script::tests::transcript;

    #[test]
    fn only_a_clear_word_widens_the_time_of_its_line() {
        let transcript = transcript("1-2 red");
        let script = Script::of(&transcript).unwrap();
        for (confidence, start) in [(1.0, 800), (0.5, 1000)] {
            let mut words = verdicts(&[(800, 1500)], confidence);
            hold_to_given_times(&script, &mut words);
            assert_eq!(words[0].timing.span(), Some(Millis { start, end: 1500 }));
        }
    }

    #[test]
    fn a_word_that_is_squeezed_into_its_bullet_is_an_estimate() {
        let transcript = transcript("1-2 red kite");
        let mut words = verdicts(&[(500, 1100), (1100, 2100)], 1.0);
        confine_to_given_times(&Script::of(&transcript).unwrap(), &mut words);
        assert_eq!(
            Vec::from_iter(words.iter().map(|it| it.timing.status())),
            [Status::Estimated, Status::Aligned]
        );
    }
}
