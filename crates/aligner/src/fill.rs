//! Text that was not found, and speech that no text explains.

use std::ops::Range;

use model::{Doubt, Millis, Timing};

use crate::judge::Verdict;
use crate::script::{Script, size};
use crate::tuning::fill::{
    FASTEST, PAUSES, SLOWEST, STRETCH_GAP, STRETCH_MARGIN, STRETCH_WORDS, USUAL,
};

/// Gives each run of untimed words, of lines that follow one another, the gap between its timed
/// neighbours, within its line's bounds. Words that it has no room or no speech for stay untimed.
pub(crate) fn estimate(
    script: &Script,
    lines: &[usize],
    bounds: &[Option<Millis>],
    verdicts: &mut [Verdict],
    speech: &[Millis],
    duration: u64,
) {
    let words: Vec<(usize, usize)> = lines
        .iter()
        .flat_map(|&line| script.lines[line].words.clone().map(move |i| (line, i)))
        .collect();
    let mut runs = Vec::<Range<usize>>::new();
    for at in (0..words.len()).filter(|&at| verdicts[words[at].1].timing.span().is_none()) {
        let is_given = |at: usize| bounds[words[at].0].is_some();
        match runs.last_mut() {
            Some(run)
                if run.end == at
                    && (words[at - 1].0 == words[at].0 || !(is_given(at - 1) || is_given(at))) =>
            {
                run.end += 1;
            }
            _ => runs.push(at..at + 1),
        }
    }
    // The start of the next timed word, from each place.
    let mut next_start = vec![duration; words.len() + 1];
    for (at, &(_, index)) in words.iter().enumerate().rev() {
        next_start[at] =
            verdicts[index].timing.span().map_or(next_start[at + 1], |span| span.start);
    }
    let (mut previous_end, mut seen) = (0, 0);
    for run in runs {
        let timed =
            words[seen..run.start].iter().rev().find_map(|&(_, i)| verdicts[i].timing.span());
        (previous_end, seen) = (timed.map_or(previous_end, |span| span.end), run.start);
        let (first_line, last_line) = (words[run.start].0, words[run.end - 1].0);
        let follows = run.start > 0 && words[run.start - 1].0 == first_line;
        let leads = words.get(run.end).is_some_and(|&(line, _)| line == last_line);
        let indices: Vec<usize> = words[run.clone()].iter().map(|&(_, index)| index).collect();
        let sizes: Vec<f64> = indices.iter().map(|&i| size(&script.words[i].text)).collect();
        let letters: f64 = sizes.iter().sum();

        let mut gap = Millis { start: previous_end, end: next_start[run.end] };
        let given = bounds[first_line];
        if let Some(given) = given {
            gap = gap.within(given);
        }
        let unspellable = indices.iter().all(|&index| verdicts[index].spoken.is_none());
        let stands_alone = given.is_some() && !follows && !leads;
        let room = if unspellable || given.is_some() {
            Some(gap)
        } else {
            spoken_in(gap, speech).or((follows && leads).then_some(gap))
        };
        let Some(mut room) = room.filter(|room| room.length() as f64 >= FASTEST * letters) else {
            continue;
        };
        if room.length() as f64 > SLOWEST * letters + PAUSES && !stands_alone {
            let usual = (USUAL * letters) as u64;
            match (follows, leads) {
                (true, _) => room.end = room.start + usual,
                (false, true) => room.start = room.end - usual,
                (false, false) => continue,
            }
        }
        let mut before = 0;
        for (index, size) in indices.into_iter().zip(sizes) {
            let share = room.part(before, before + size as usize, letters as usize);
            verdicts[index].timing = Timing::Estimated(share, Doubt::BetweenNeighbours);
            before += size as usize;
        }
    }
}

/// From the first to the last speech that lies mostly in `gap`.
fn spoken_in(gap: Millis, speech: &[Millis]) -> Option<Millis> {
    let first = speech.partition_point(|word| word.middle() < gap.start);
    let inside = speech.get(first..speech.partition_point(|word| word.middle() < gap.end))?;
    let spoken = Millis { start: inside.first()?.start, end: inside.last()?.end };
    Some(spoken.within(gap))
}

/// The stretches of speech that no timed word touches. A word or two may be a breath or a cough, so
/// they count only if the gap around them `is_speech`.
pub(crate) fn untranscribed(
    verdicts: &[Verdict],
    speech: &[Millis],
    duration: u64,
    is_speech: impl Fn(Millis) -> bool,
) -> Vec<Millis> {
    let mut timed: Vec<Millis> = verdicts.iter().filter_map(|word| word.timing.span()).collect();
    timed.sort_by_key(|span| span.start);
    let (mut timed, mut covered_to) = (timed.into_iter().peekable(), 0);
    // Each word that was heard, and the gap between timed words that holds its middle.
    let in_gaps = speech.iter().map(|&word| {
        while let Some(span) = timed.next_if(|span| span.start <= word.middle()) {
            covered_to = covered_to.max(span.end);
        }
        let gap = Millis { start: covered_to, end: timed.peek().map_or(duration, |it| it.start) };
        (word, (covered_to <= word.middle() && gap.start < gap.end).then_some(gap))
    });
    let stretch = |words: &[(Millis, Option<Millis>)]| {
        let (heard, gap) = (Millis::around(words.iter().map(|it| it.0))?, words[0].1?);
        let is_sure = words.len() >= STRETCH_WORDS;
        (is_sure || is_speech(heard.widened(STRETCH_MARGIN, duration).within(gap)))
            .then(|| heard.within(gap))
    };
    Vec::from_iter(in_gaps)
        .chunk_by(|a, b| a.1 == b.1 && b.0.start < a.0.end + STRETCH_GAP)
        .filter_map(stretch)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::tests::verdicts;
    use crate::script::tests::transcript;

    #[test]
    fn a_missing_word_gets_the_gap_only_if_there_is_room() {
        let transcript = transcript("red yellow kite");
        let script = Script::of(&transcript).unwrap();
        for (next, expected) in [(900, Some(Millis { start: 300, end: 900 })), (350, None)] {
            let mut words = verdicts(&[(0, 300), (0, 0), (next, 1200)], 1.0);
            estimate(&script, &[0], &[None], &mut words, &[], 2000);
            assert_eq!(words[1].timing.span(), expected);
        }
    }

    #[test]
    fn three_words_that_nothing_explains_are_a_stretch_and_so_are_fewer_that_sound_like_speech() {
        let speech =
            [0, 500, 1000, 1500, 2000, 2500].map(|start| Millis { start, end: start + 400 });
        let words = verdicts(&[(0, 400), (2000, 2400)], 1.0);
        assert_eq!(
            untranscribed(&words, &speech, 3000, |_| false),
            [Millis { start: 500, end: 1900 }]
        );
        let with_fewer = untranscribed(&words, &speech, 3000, |gap| gap.start == 2400);
        assert_eq!(with_fewer[1..], [Millis { start: 2500, end: 2900 }]);
    }
}
