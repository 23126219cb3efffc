//! Turns that cross in one channel. A speech model hears one voice at a time, so it loses or
//! misplaces the other's words. These get a place from their own turn, for refining to start from.

use std::ops::Range;

use model::{Doubt, Millis, Status, Timing};

use crate::judge::Verdict;
use crate::script::{Line, Script, size};
use crate::spans::Spans;
use crate::tuning::crosstalk::{REACH, WORD_LETTERS};
use crate::tuning::fill::USUAL;

/// Where two speakers' turns meet or cross.
fn crowded<'a>(turns: impl Iterator<Item = (&'a str, Millis)>) -> Spans {
    let mut turns: Vec<_> = turns.collect();
    turns.sort_by_key(|(_, span)| span.start);
    // The latest end so far, whose it is, and the latest of anyone else.
    let (mut spans, mut latest, mut other) = (Vec::<Millis>::new(), (0, ""), 0);
    for (speaker, span) in turns {
        let rival = if speaker == latest.1 { other } else { latest.0 };
        let shared = Millis { start: span.start, end: rival.min(span.end) };
        match spans.last_mut() {
            _ if shared.end <= shared.start => {}
            Some(last) if shared.start <= last.end => last.end = last.end.max(shared.end),
            _ => spans.push(shared),
        }
        if speaker != latest.1 {
            other = other.max(latest.0.min(span.end));
        }
        latest = latest.max((span.end, speaker));
    }
    Spans(spans)
}

/// Gives the crowded stretches. `expected` is where recovery put each line, if it did.
pub(crate) fn place(
    script: &Script,
    verdicts: &mut [Verdict],
    expected: &[Option<Millis>],
    duration: u64,
) -> Spans {
    if script.has_one_voice() {
        return Spans::default();
    }
    let paced = |(line, expected): (&Line, &Option<Millis>)| {
        paced(script, line, verdicts, *expected, duration)
    };
    let guesses: Vec<_> = script.lines.iter().zip(expected).map(paced).collect();
    let turns = script.lines.iter().zip(&guesses).filter_map(|(line, guesses)| {
        let heard = verdicts[line.words.clone()].iter().filter(|word| word.is_clear());
        let spans = heard.filter_map(|word| word.timing.span());
        let extent = Millis::around(spans.chain(guesses.iter().flatten().map(|it| it.1)))?;
        Some((line.speaker, extent.widened(REACH, duration)))
    });
    let crowded = crowded(turns);
    for edge in guesses.into_iter().flatten() {
        if edge.iter().any(|&(_, span)| crowded.touches(span)) {
            for (index, span) in edge {
                verdicts[index].timing = Timing::Estimated(span, Doubt::BetweenNeighbours);
            }
        }
    }
    crowded
}

/// Spans for the words before a line's first clear one, and for those after its last, at the pace
/// of the clear ones. With no clear word, they fill the line's expected place.
fn paced(
    script: &Script,
    line: &Line,
    verdicts: &[Verdict],
    expected: Option<Millis>,
    duration: u64,
) -> [Vec<(usize, Millis)>; 2] {
    let weight = |index: usize| size(&script.words[index].text) + WORD_LETTERS;
    let total = |words: Range<usize>| words.map(weight).sum::<f64>();
    let shared = |words: Range<usize>, room: Millis| {
        let (all, mut before) = (total(words.clone()) as usize, 0);
        let share = |index| {
            before += weight(index) as usize;
            (index, room.part(before - weight(index) as usize, before, all))
        };
        words.map(share).collect()
    };
    let clear = line.words.clone().filter(|&index| verdicts[index].is_clear());
    let clear: Vec<_> = clear.filter_map(|it| Some((it, verdicts[it].timing.span()?))).collect();
    let (Some(&(first, opening)), Some(&(last, closing))) = (clear.first(), clear.last()) else {
        let is_unheard = |_: &Millis| {
            verdicts[line.words.clone()].iter().all(|it| it.timing.status() != Status::Aligned)
        };
        return [
            expected.filter(is_unheard).map_or(Vec::new(), |it| shared(line.words.clone(), it)),
            Vec::new(),
        ];
    };
    let pace =
        (closing.end.saturating_sub(opening.start) as f64 / total(first..last + 1)).min(USUAL);
    let (before, after) = (line.words.start..first, last + 1..line.words.end);
    let start = opening.start.saturating_sub((pace * total(before.clone())) as u64);
    let end = (closing.end + (pace * total(after.clone())) as u64).min(duration);
    [
        shared(before, Millis { start, end: opening.start }),
        shared(after, Millis { start: closing.end.min(end), end }),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::tests::verdicts;
    use crate::script::tests::transcript;

    #[test]
    fn only_time_that_two_speakers_share_is_crowded() {
        let turns = [
            ("A", 0, 90),
            ("A", 10, 20),
            ("B", 30, 50),
            ("A", 40, 60),
            ("C", 80, 120),
            ("C", 100, 130),
        ];
        let crowded =
            crowded(turns.into_iter().map(|(who, start, end)| (who, Millis { start, end })));
        assert_eq!(crowded.0, [Millis { start: 30, end: 50 }, Millis { start: 80, end: 90 }]);
        let touches = |start, end| crowded.touches(Millis { start, end });
        assert!(touches(20, 31) && touches(85, 200) && !touches(50, 80));
    }

    #[test]
    fn words_lost_under_another_turn_keep_to_their_own() {
        let transcript =
            transcript("A: carry those plums home / B: never mind / C: sorry / A: lost here");
        let script = Script::of(&transcript).unwrap();
        let spans = [
            (0, 400),
            (400, 800),
            (0, 0),
            (0, 0),
            (1000, 1400),
            (1400, 1800),
            (0, 0),
            (5000, 5400),
            (0, 0),
        ];
        let mut words = verdicts(&spans, 1.0);
        let expected = [None, None, Some(Millis { start: 1200, end: 1600 }), None];
        place(&script, &mut words, &expected, 9000);
        let span = |at: usize| words[at].timing.span();
        assert_eq!((span(2).map(|it| it.start), span(6), span(8)), (Some(800), expected[2], None));
        assert!(span(3).is_some_and(|it| (1400..1900).contains(&it.end)));
    }
}
