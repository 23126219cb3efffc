//! Cuts a passage of any length into pieces that Whisper can hear, guided by what it recognised.
//!
//! The decoder can skip neither speech nor text. So speech that the transcript lacks is filled in
//! with the recognised words, and text for which there is no time is left out.

use std::ops::Range;

use dp_align::{Costs, MatchMode, Op, Options};
use model::Millis;

use super::batch::{Entry, LONGEST, Piece};
use crate::engine::seam::{Passage, Recognised};
use crate::script::size;
use crate::tuning::whisper::{FASTEST, GOOD_PAUSE, MARGIN, SURE_RUN, SURPLUS};

/// A word, or one character of a script without spaces.
#[derive(Debug, Clone, Copy)]
struct Unit<'a> {
    text: &'a str,
    /// Which word it is part of.
    word: usize,
    opens_word: bool,
    after_break: bool,
}

/// A unit of either text, and roughly when it was said.
#[derive(Debug, Clone, Copy)]
struct Placed<'a> {
    unit: Unit<'a>,
    span: Millis,
    is_written: bool,
    is_matched: bool,
    after_break: bool,
}

/// Written and recognised units that lie side by side.
#[derive(Debug, Clone, PartialEq)]
struct Stretch {
    written: Range<usize>,
    heard: Range<usize>,
}

/// The pieces of passage `index`. `recognised` is the speech in its window, and `room_taken` says how
/// much of one hearing's room for text a unit takes.
pub(super) fn pieces(
    index: usize,
    passage: &Passage,
    recognised: &[Recognised],
    room_taken: impl Fn(&str) -> f64,
) -> Vec<Piece> {
    let placed = place(passage, recognised);
    let (mut pieces, mut rest, mut earliest) = (Vec::new(), &placed[..], passage.window.start);
    while let Some(first) = rest.first() {
        let start = earliest.max(first.span.start.saturating_sub(MARGIN));
        let (taken, after) = rest.split_at(piece_length(rest, start, &room_taken));
        let last = taken[taken.len() - 1].span.end;
        earliest = after.first().map_or(passage.window.end, |next| last.midpoint(next.span.start));
        let audio =
            Millis { start, end: earliest.min(last + MARGIN).clamp(start, start + LONGEST) };
        let words = taken.chunk_by(|a, b| a.is_written == b.is_written && !b.unit.opens_word);
        let entries = words.map(|units| Entry {
            text: units.iter().map(|placed| placed.unit.text).collect(),
            own: Some(units[0].unit.word)
                .filter(|word| units[0].is_written && passage.own.contains(word)),
            is_recognised: units.iter().all(|placed| placed.is_matched),
            after_break: units[0].after_break,
        });
        pieces.push(Piece { passage: index, audio, search: audio, entries: entries.collect() });
        rest = after;
    }
    pieces.retain(|piece| piece.entries.iter().any(|entry| entry.own.is_some()));
    pieces
}

/// All that fits, or else up to the best place to cut in the second half of it.
fn piece_length(placed: &[Placed], start: u64, room_taken: impl Fn(&str) -> f64) -> usize {
    let mut room = 1.0;
    let fitting = placed.iter().take_while(|next| {
        room -= room_taken(next.unit.text);
        room >= 0.0 && next.span.end + GOOD_PAUSE <= start + LONGEST
    });
    let most = fitting.count().max(1);
    let merit = |&length: &usize| {
        let (last, next) = (&placed[length - 1], &placed[length]);
        let pause = next.span.start.saturating_sub(last.span.end).min(GOOD_PAUSE);
        pause + GOOD_PAUSE * u64::from(last.is_matched && next.is_matched)
    };
    if most == placed.len() {
        most
    } else {
        (most / 2 + 1..=most).max_by_key(merit).unwrap_or(most)
    }
}

/// Punctuation stays with the unit before it, or else the one after.
fn units<'a>(words: impl Iterator<Item = (&'a str, bool)>) -> Vec<Unit<'a>> {
    let mut units = Vec::new();
    for (word, (text, after_break)) in words.enumerate() {
        let mut offset = 0;
        let starts = normalize::mixed(text).filter_map(|part| {
            offset += part.len();
            part.contains(char::is_alphanumeric).then_some(offset - part.len())
        });
        let edges: Vec<usize> = [0].into_iter().chain(starts.skip(1)).chain([text.len()]).collect();
        units.extend(edges.windows(2).map(|ends| Unit {
            text: &text[ends[0]..ends[1]],
            word,
            opens_word: ends[0] == 0,
            after_break: after_break && ends[0] == 0,
        }));
    }
    units
}

/// Everything that was said in the window, in order.
fn place<'a>(passage: &Passage<'a>, recognised: &'a [Recognised]) -> Vec<Placed<'a>> {
    let written = units(passage.words.iter().map(|word| (word.text.as_str(), word.after_break)));
    let heard = units(recognised.iter().map(|word| (word.text.as_str(), false)));
    let time = |at: usize| recognised[heard[at].word].span;
    let mut placed = Vec::<Placed>::new();
    let (mut done, mut after_break) = (Stretch { written: 0..0, heard: 0..0 }, false);
    let end = Stretch { written: written.len()..written.len(), heard: heard.len()..heard.len() };
    for anchor in anchors(&written, &heard).into_iter().chain([end]) {
        let gap = done.up_to(&anchor);
        let start = gap.heard.start.checked_sub(1).map_or(passage.window.start, |at| time(at).end);
        let end =
            if anchor.heard.is_empty() { passage.window.end } else { time(gap.heard.end).start };
        let room = Millis { start, end: end.max(start) };
        let parts = divide(&gap, &written, room).into_iter().map(|part| (part, false));
        for (Stretch { written: text, heard: speech }, is_matched) in
            parts.chain([(anchor.clone(), true)])
        {
            let mut add = |unit, span, is_written| {
                placed.push(Placed { unit, span, is_written, is_matched, after_break });
                after_break = !is_written;
            };
            if text.is_empty() {
                speech.for_each(|at| add(heard[at], time(at), false));
                continue;
            }
            for (step, &unit) in written[text.clone()].iter().enumerate() {
                let span = if 2 * speech.len() >= text.len() {
                    time(speech.start + step * speech.len() / text.len())
                } else {
                    // In the middle of its share, so that a long silence makes no long word.
                    let share = room.part(step, step + 1, text.len());
                    let middle = share.start.midpoint(share.end);
                    Millis { start: middle, end: middle }
                };
                add(unit, span, true);
            }
        }
        done = anchor;
    }
    placed
}

/// The parts of a gap between anchors. One without text is untranscribed speech; text that is in
/// no part was not said.
fn divide(gap: &Stretch, written: &[Unit], room: Millis) -> Vec<Stretch> {
    let (text, speech) = (gap.written.clone(), gap.heard.clone());
    let mut breaks = (text.start..=text.end).filter(|&at| is_break(written, at));
    let (first, last) = (breaks.next(), breaks.next_back());
    let surplus = if first.is_some() { SURPLUS.0 } else { SURPLUS.1 };
    if speech.len() >= text.len() + surplus {
        // With nothing before it, the text belongs with what follows.
        let cut =
            if text.start == 0 && text.end < written.len() { 0 } else { first.unwrap_or(text.end) };
        let (from, to) = (speech.start + (cut - text.start), speech.end - (text.end - cut));
        return vec![
            Stretch { written: text.start..cut, heard: speech.start..from },
            Stretch { written: cut..cut, heard: from..to },
            Stretch { written: cut..text.end, heard: to..speech.end },
        ];
    }
    let letters: f64 = written[text.clone()].iter().map(|unit| size(unit.text)).sum();
    if text.len() < speech.len() + SURE_RUN || letters * FASTEST <= room.length() as f64 {
        return vec![gap.clone()];
    }
    // The lines at each end were begun or finished, so the recognised words are theirs.
    let (head, tail) =
        first.zip(last).map_or((0, 0), |(first, last)| (first - text.start, text.end - last));
    let (head, tail) = (head.min(speech.len()), tail.min(speech.len().saturating_sub(head)));
    vec![
        Stretch {
            written: text.start..text.start + head,
            heard: speech.start..speech.start + head,
        },
        Stretch { written: text.start..text.start, heard: speech.start + head..speech.end - tail },
        Stretch { written: text.end - tail..text.end, heard: speech.end - tail..speech.end },
    ]
}

fn is_break(written: &[Unit], at: usize) -> bool {
    written.get(at).is_none_or(|unit| unit.after_break)
}

/// The runs of matches that can be trusted.
fn anchors(written: &[Unit], heard: &[Unit]) -> Vec<Stretch> {
    let keys = |units: &[Unit]| -> Vec<String> {
        units.iter().map(|unit| normalize::basic_word(unit.text).into_owned()).collect()
    };
    let (text, speech) = (keys(written), keys(heard));
    let options =
        Options { costs: Costs::SubstitutionTwo, mode: MatchMode::Fuzzy { threshold: 0.85 } };
    let alignment = dp_align::align(&text, &speech, options);
    let runs = alignment.runs().filter(|run| run.op == Op::Match);
    let mut all = vec![Stretch { written: 0..0, heard: 0..0 }];
    all.extend(runs.map(|run| Stretch { written: run.source, heard: run.target }));
    all.push(Stretch { written: text.len()..text.len(), heard: speech.len()..speech.len() });

    let is_even = |gap: Stretch| gap.written.len().abs_diff(gap.heard.len()) < SURE_RUN;
    let is_sure = |near: &&[Stretch]| {
        near[1].written.len() >= SURE_RUN
            || (is_even(near[0].up_to(&near[1])) && is_even(near[1].up_to(&near[2])))
    };
    let mut sure = vec![all[0].clone()];
    sure.extend(all.windows(3).filter(is_sure).map(|near| near[1].clone()));
    sure.extend(all.pop());

    // Where a missing line begins or ends like its neighbour, the match may be with either.
    for at in 1..sure.len() {
        let Stretch { written: own, heard: said } = sure[at - 1].up_to(&sure[at]);
        if own.len() == said.len()
            || (own.start..=own.end).any(|at| is_break(written, at)) && own.is_empty()
        {
            continue;
        }
        let back = (1..=sure[at - 1].written.len())
            .take_while(|k| text[own.end - k] == speech[said.end - k]);
        let on = (1..=sure[at].written.len())
            .take_while(|k| text[own.start + k - 1] == speech[said.start + k - 1]);
        if let Some(k) = back.take(SURE_RUN).find(|k| is_break(written, own.start - k)) {
            (sure[at - 1].written.end, sure[at - 1].heard.end) = (own.start - k, said.start - k);
            (sure[at].written.start, sure[at].heard.start) = (own.end - k, said.end - k);
        } else if let Some(k) = on.take(SURE_RUN).find(|k| is_break(written, own.end + k)) {
            (sure[at - 1].written.end, sure[at - 1].heard.end) = (own.start + k, said.start + k);
            (sure[at].written.start, sure[at].heard.start) = (own.end + k, said.end + k);
        }
    }
    sure.retain(|anchor| !anchor.written.is_empty());
    sure
}

impl Stretch {
    fn up_to(&self, next: &Self) -> Self {
        Self {
            written: self.written.end..next.written.start,
            heard: self.heard.end..next.heard.start,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::script::Word;

    /// `/` parts lines. Each recognised word takes 300 ms, and `_` is as long a pause.
    fn cut(transcript: &str, speech: &str) -> (usize, Millis, Vec<Piece>) {
        let lines = transcript.split('/').flat_map(|line| line.split_whitespace().enumerate());
        let words: Vec<_> = lines
            .map(|(at, text)| Word { text: text.into(), after_break: at == 0, ..Word::default() })
            .collect();
        let timed = (0..).zip(speech.split_whitespace()).filter(|(_, text)| *text != "_");
        let span = |at: u64| Millis { start: 300 * at, end: 300 * at + 300 };
        let recognised: Vec<_> =
            timed.map(|(at, text)| Recognised { text: text.into(), span: span(at) }).collect();
        let window = Millis { start: 0, end: 300 * speech.split_whitespace().count() as u64 };
        let passage = Passage {
            words: words.iter().collect(),
            own: 0..words.len(),
            window,
            rough: window,
            is_given: false,
        };
        (words.len(), window, pieces(0, &passage, &recognised, |_| 0.002))
    }

    /// What the decoder is given, with the recognised filling in brackets.
    fn fed(transcript: &str, speech: &str) -> String {
        let entries = cut(transcript, speech).2.into_iter().flat_map(|piece| piece.entries);
        let shown =
            entries.map(
                |entry| if entry.own.is_some() { entry.text } else { format!("[{}]", entry.text) },
            );
        Vec::from_iter(shown).join(" ")
    }

    #[test]
    fn a_missing_line_is_filled_in_even_if_it_begins_or_ends_like_its_neighbour() {
        assert_eq!(
            fed(
                "we left at noon / the sea was calm",
                "we left at noon the wind fell the sea was calm"
            ),
            "we left at noon [the] [wind] [fell] the sea was calm"
        );
        assert_eq!(
            fed("we left at noon / it was calm", "we left at noon well past noon it was calm"),
            "we left at noon [well] [past] [noon] it was calm"
        );
    }

    #[test]
    fn misheard_words_stay_with_their_own_lines() {
        assert_eq!(
            fed(
                "we left for Ryde / Hugh was sick all day",
                "we left for bright one two three you was sick all day"
            ),
            "we left for Ryde [one] [two] [three] Hugh was sick all day"
        );
    }

    #[test]
    fn text_is_left_out_only_if_there_is_no_time_for_it() {
        let transcript = "we left at noon / nobody brought any lunch / it was calm";
        assert_eq!(fed(transcript, "we left at noon it was calm"), "we left at noon it was calm");
        assert!(fed(transcript, "we left at noon _ _ _ _ _ it was calm").contains("lunch"));
    }

    #[test]
    fn a_long_line_without_spaces_is_cut_inside() {
        let line: String = ('一'..).take(150).collect();
        let speech: String = line.chars().flat_map(|c| [c, ' ']).collect();
        let pieces = cut(&line, &speech).2;
        assert_eq!(pieces.iter().map(|piece| &*piece.entries[0].text).collect::<String>(), line);
        assert!(pieces.len() == 2 && pieces.iter().all(|piece| piece.entries.len() == 1));
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        #[test]
        fn pieces_are_short_and_in_order(transcript in vec("[a-d/]", 0..200), speech in vec("[a-e_]", 0..300)) {
            let (words, window, pieces) = cut(&transcript.join(" "), &speech.join(" "));
            let own = pieces.iter().flat_map(|piece| &piece.entries).filter_map(|entry| entry.own);
            prop_assert!(own.chain([words]).is_sorted_by(|a, b| a < b));
            prop_assert!(pieces.iter().all(|piece| piece.audio.length() <= LONGEST));
            let edges = pieces.iter().flat_map(|piece| [piece.audio.start, piece.audio.end]);
            prop_assert!(edges.chain([window.end]).is_sorted());
        }
    }
}
