//! Where to look for each word: the transcript is cut into phrases, which get rough times and are
//! gathered into passages that can be timed independently. That keeps the whole job linear.

use std::ops::Range;

use model::{Doubt, Millis, Timing};

use crate::engine::seam::{Passage, Recording};
use crate::error::Error;
use crate::script::{Line, Script};
use crate::tuning::place::{
    ASIDE_MARGIN, LONG_LINE, LONG_LINE_WORDS, LONGEST_PASSAGE, MARGIN, OVERLAP, PHRASE_WORDS,
};

#[derive(Debug, Clone)]
struct Phrase {
    line: usize,
    words: Range<usize>,
    /// Given, measured by its recognised words, or else guessed.
    timing: Timing<u64>,
}

impl Phrase {
    fn span(&self) -> Millis {
        self.timing.span().unwrap_or_default()
    }

    fn is_given(&self) -> bool {
        matches!(self.timing, Timing::Given(_))
    }

    /// Its span, unless that is a guess.
    fn known(&self) -> Option<Millis> {
        self.timing.span().filter(|_| !matches!(self.timing, Timing::Estimated(..)))
    }
}

/// A passage, and where its own words stand in the script.
pub(crate) struct Task<'a> {
    pub passage: Passage<'a>,
    pub indices: Vec<usize>,
}

pub(crate) struct Plan<'a> {
    pub tasks: Vec<Task<'a>>,
    /// By line, whether it is spoken over another, and so is timed by itself.
    pub aside: Vec<bool>,
    /// By line, where an untimed line of a conversation is expected. That is measured if its own
    /// words place it, and not only its neighbours.
    pub expected: Vec<Timing<u64>>,
}

pub(crate) fn plan<'a>(script: &'a Script, recording: &dyn Recording) -> Result<Plan<'a>, Error> {
    let duration = recording.duration();
    let mut phrases = cut(script);
    let one_voice = script.has_one_voice();
    let untimed = phrases.iter().any(|phrase| !phrase.is_given() && !phrase.words.is_empty());
    if untimed && !(one_voice && duration <= recording.habits().usual_passage) {
        recover(script, &mut phrases, recording)?;
    }
    phrases.retain(|phrase| !phrase.words.is_empty());
    let mut expected = vec![Timing::Untimed; script.lines.len()];
    for own in phrases.chunk_by(|a, b| a.line == b.line).filter(|_| !one_voice) {
        let placed = own.iter().all(|phrase| !phrase.is_given() && phrase.span().length() > 0);
        let least_sure = own.iter().find(|phrase| phrase.known().is_none()).unwrap_or(&own[0]);
        expected[own[0].line] =
            least_sure.timing.at(Millis::around(own.iter().map(Phrase::span)).filter(|_| placed));
    }

    let aside = asides(script, &phrases);
    let (mut asides, mut main): (Vec<_>, Vec<_>) = phrases.into_iter().partition(|p| aside[p.line]);
    guess(&mut main, Millis { start: 0, end: duration });
    let mut tasks = gather(script, &main, recording, Millis { start: 0, end: duration }, MARGIN);
    for line in asides.chunk_by_mut(|a, b| a.line == b.line) {
        let within = Millis::around(line.iter().filter_map(Phrase::known)).unwrap_or_else(|| {
            let next = main.partition_point(|phrase| phrase.line < line[0].line);
            let start = main[..next].last().map_or(0, |host| host.span().start);
            let end = main[..next].last().map_or(0, |host| host.span().end);
            Millis {
                start,
                end: main.get(next).map_or(duration, |next| next.span().start).max(end),
            }
        });
        guess(line, within);
        tasks.extend(gather(script, line, recording, within, ASIDE_MARGIN));
    }
    Ok(Plan { tasks, aside, expected })
}

fn cut(script: &Script) -> Vec<Phrase> {
    let mut phrases = Vec::new();
    for (index, line) in script.lines.iter().enumerate() {
        let count = line.words.len();
        let is_short =
            count <= LONG_LINE_WORDS || line.given.is_some_and(|span| span.length() <= LONG_LINE);
        let (pieces, given) =
            if is_short { (1, line.given) } else { (count.div_ceil(PHRASE_WORDS), None) };
        let edge = |piece: usize| line.words.start + count * piece / pieces;
        phrases.extend((0..pieces).map(|piece| Phrase {
            line: index,
            words: edge(piece)..edge(piece + 1),
            timing: given.map_or(Timing::Untimed, Timing::Given),
        }));
    }
    phrases
}

/// Gives untimed phrases the times of the recognised words that match them.
fn recover(
    script: &Script,
    phrases: &mut [Phrase],
    recording: &dyn Recording,
) -> Result<(), Error> {
    let recognised = recording.recognise()?;
    let tokens: Vec<_> =
        recognised.iter().map(|word| utr::Token { text: &word.text, span: word.span }).collect();
    let utterances = phrases.iter().map(|phrase| {
        let mut utterance = as_recovered(script, &script.lines[phrase.line], phrase.words.clone());
        utterance.bullet = phrase.timing.span();
        utterance
    });
    let options = utr::Options { duration: Some(recording.duration()), ..Default::default() };
    // Speech that is too hard to recognise may still be aligned, so the verdict waits until then.
    let found = utr::recover(&Vec::from_iter(utterances), &tokens, &options).unwrap_or_default();
    for (phrase, found) in phrases.iter_mut().zip(found).filter(|(phrase, _)| !phrase.is_given()) {
        phrase.timing = match (found.heard, found.timing) {
            (Some(heard), Timing::Untimed) => Timing::Measured(heard),
            (heard, timing) => timing.at(heard.or(timing.span())),
        };
    }
    Ok(())
}

/// Some `words` of a line. Only a whole line keeps its marks.
fn as_recovered<'a>(
    script: &'a Script,
    line: &Line<'a>,
    words: Range<usize>,
) -> utr::Utterance<'a> {
    let marks = line.utterance.marks.as_ref().filter(|_| words == line.words);
    let mut utterance =
        utr::Utterance::new(line.speaker, script.words[words].iter().map(|it| &*it.text));
    if let Some(marks) = marks {
        for other in marks.unworded.iter().rev() {
            let at = other.words_before.min(utterance.words.len());
            utterance.words.insert(at, utr::Word { kind: other.kind, text: &other.text });
        }
        utterance.overlap = marks.overlap.clone();
    }
    utterance
}

/// By line, whether it starts while the line that holds the floor goes on.
fn asides(script: &Script, phrases: &[Phrase]) -> Vec<bool> {
    let mut aside = vec![false; script.lines.len()];
    let mut floor: Option<&Phrase> = None;
    for own in phrases.chunk_by(|a, b| a.line == b.line) {
        let (first, line) = (&own[0], &script.lines[own[0].line]);
        aside[first.line] = floor.is_some_and(|floor| {
            let other_voice = script.lines[floor.line].speaker != line.speaker;
            let early = first.span().start + OVERLAP < floor.span().end;
            match floor.known().and(first.known()) {
                Some(_) => early && (other_voice || (floor.is_given() && first.is_given())),
                None => other_voice && line.overlaps(),
            }
        });
        if !aside[first.line] {
            floor = own.last();
        }
    }
    aside
}

/// Shares out the gaps between timed phrases among the rest.
fn guess(phrases: &mut [Phrase], within: Millis) {
    let shifted = |span: Millis| Millis {
        start: span.start.saturating_sub(within.start),
        end: span.end.saturating_sub(within.start),
    };
    let known = |phrase: &Phrase| phrase.known().map(shifted);
    let sizes: Vec<_> = phrases.iter().map(|phrase| (known(phrase), phrase.words.len())).collect();
    for (phrase, span) in phrases.iter_mut().zip(utr::estimate(&sizes, within.length())) {
        if phrase.known().is_none() {
            let span = Millis { start: within.start + span.start, end: within.start + span.end };
            phrase.timing = Timing::Estimated(span, Doubt::BetweenNeighbours);
        }
    }
}

/// Gathers phrases that follow one another, somewhere `within`, into passages.
fn gather<'a>(
    script: &'a Script,
    phrases: &[Phrase],
    recording: &dyn Recording,
    within: Millis,
    margin: u64,
) -> Vec<Task<'a>> {
    let (mut tasks, mut first) = (Vec::new(), 0);
    for end in 1..=phrases.len() {
        let ends_here = phrases.get(end).is_none_or(|next| {
            let length = next.span().end.saturating_sub(phrases[first].span().start);
            match (phrases[end - 1].timing, next.timing) {
                (Timing::Given(_), _) | (_, Timing::Given(_)) => true,
                (Timing::Measured(_), Timing::Measured(_)) => {
                    length > recording.habits().usual_passage
                }
                _ => length > LONGEST_PASSAGE,
            }
        });
        if ends_here {
            let (before, own) = (phrases[..first].last(), &phrases[first..end]);
            let window =
                window(before, own, phrases.get(end), within).widened(margin, recording.duration());
            tasks.push(task(script, [before, phrases.get(end)], own, window));
            first = end;
        }
    }
    tasks
}

/// A given time is trusted. Otherwise the words may lie anywhere between the neighbours, and a
/// neighbour that was only recognised is taken in whole, since its edges may be off too.
fn window(
    before: Option<&Phrase>,
    own: &[Phrase],
    after: Option<&Phrase>,
    within: Millis,
) -> Millis {
    if own[0].is_given() {
        return own[0].span();
    }
    let start = before.map_or(within.start, |before| match before.timing {
        Timing::Given(_) => before.span().end,
        _ => before.span().start,
    });
    let end = after.map_or(within.end, |after| match after.timing {
        Timing::Given(_) => after.span().start,
        _ => after.span().end,
    });
    let between = Millis { start: start.min(end), end: end.max(start) };
    Millis::around(own.iter().map(|phrase| phrase.span()).chain([between])).unwrap_or(between)
}

fn task<'a>(
    script: &'a Script,
    neighbours: [Option<&Phrase>; 2],
    own: &[Phrase],
    window: Millis,
) -> Task<'a> {
    let [before, after] = neighbours.map(|phrase| {
        let audible = phrase.filter(|p| p.span().overlaps(window));
        audible.map_or(0..0, |phrase| phrase.words.clone())
    });
    let indices: Vec<usize> = own.iter().flat_map(|phrase| phrase.words.clone()).collect();
    let rough = Millis::around(own.iter().map(|phrase| phrase.span())).unwrap_or(window);
    let is_given = own[0].is_given();
    let own = before.len()..before.len() + indices.len();
    let words = before.chain(indices.iter().copied()).chain(after).map(|i| &script.words[i]);
    Task { passage: Passage { words: words.collect(), own, window, rough, is_given }, indices }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::seam::planted::Planted;
    use crate::script::tests::transcript;

    /// A passage's words, and the start and end of its window.
    type Sought = (Vec<usize>, u64, u64);

    fn planned(text: &str, speech: &'static str) -> (Vec<Sought>, Vec<bool>) {
        let transcript = transcript(text);
        let script = Script::of(&transcript).unwrap();
        let plan = plan(&script, &Planted(speech)).unwrap();
        let tasks = plan
            .tasks
            .into_iter()
            .map(|it| (it.indices, it.passage.window.start, it.passage.window.end));
        (tasks.collect(), plan.aside)
    }

    #[test]
    fn a_given_time_is_widened_and_an_untimed_line_lies_between() {
        let (tasks, _) = planned(
            "2-3 red kite / blue jay / 6-7 old owl",
            "_ _ _ _ red kite _ _ blue jay _ _ old owl _ _ _ _",
        );
        assert_eq!(
            tasks,
            [(vec![0, 1], 1000, 4000), (vec![2, 3], 2000, 7000), (vec![4, 5], 5000, 8000)]
        );
    }

    #[test]
    fn a_line_spoken_over_another_is_sought_by_itself() {
        let (tasks, aside) =
            planned("A: 0-4 red kite / B: 1-2 yes / A: 4-5 owl", "red _ yes _ _ _ _ kite owl _");
        assert_eq!((&tasks[2], aside), (&(vec![2], 750, 2250), vec![false, true, false]));
    }
}
