//! Where to look for each word: the transcript is cut into phrases, which get rough times and are
//! gathered into passages that can be timed independently. That keeps the whole job linear.

use std::ops::Range;

use utr::{Reason, Span};

use super::Error;
use super::engine::{Passage, Recording};
use super::script::{Script, union};

/// A longer line is cut, unless it came with a time that is short enough.
const LONG_LINE_WORDS: usize = 40;
const LONG_LINE_MS: u64 = 30_000;
const PHRASE_WORDS: usize = 20;
/// How far outside its rough time a phrase's words may lie.
pub(super) const MARGIN: u64 = 1000;
/// The same for a phrase that is spoken over another, whose words it must not take.
pub(super) const ASIDE_MARGIN: u64 = 250;
/// A phrase that starts this long before another ends is spoken over it.
const OVERLAP: u64 = 200;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Basis {
    Given,
    Heard,
    Guessed,
}

#[derive(Debug, Clone)]
struct Phrase {
    line: usize,
    words: Range<usize>,
    span: Span,
    basis: Basis,
}

/// A passage, and where its own words stand in the script.
pub(super) struct Task<'a> {
    pub passage: Passage<'a>,
    pub indices: Vec<usize>,
}

pub(super) struct Plan<'a> {
    pub tasks: Vec<Task<'a>>,
    /// By line, whether it is spoken over another, and so is timed by itself.
    pub aside: Vec<bool>,
    /// By line, where an untimed line of a conversation is expected.
    pub expected: Vec<Option<Expected>>,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Expected {
    pub span: Span,
    /// Whether its own words place it, and not only its neighbours.
    pub is_recognised: bool,
}

pub(super) fn plan<'a>(script: &'a Script, recording: &dyn Recording) -> Result<Plan<'a>, Error> {
    let (duration, reach) = (recording.duration(), recording.reach());
    let mut phrases = cut(script);
    let one_voice = script.lines.iter().all(|line| line.speaker == script.lines[0].speaker);
    let untimed = phrases.iter().any(|p| p.basis == Basis::Guessed && !p.words.is_empty());
    if untimed && !(one_voice && duration <= reach.usual) {
        recover(script, &mut phrases, recording)?;
    }
    phrases.retain(|phrase| !phrase.words.is_empty());
    let mut expected = vec![None; script.lines.len()];
    for own in phrases.chunk_by(|a, b| a.line == b.line).filter(|_| !one_voice) {
        let placed = own.iter().all(|p| p.basis != Basis::Given && p.span.length() > 0);
        let is_recognised = own.iter().all(|phrase| phrase.basis == Basis::Heard);
        let span = union(own.iter().map(|phrase| phrase.span)).filter(|_| placed);
        expected[own[0].line] = span.map(|span| Expected { span, is_recognised });
    }

    let aside = asides(script, &phrases);
    let (mut asides, mut main): (Vec<_>, Vec<_>) = phrases.into_iter().partition(|p| aside[p.line]);
    guess(&mut main, Span { start: 0, end: duration });
    let mut tasks = gather(script, &main, recording, Span { start: 0, end: duration }, MARGIN);
    for line in asides.chunk_by_mut(|a, b| a.line == b.line) {
        let known = line.iter().filter(|phrase| phrase.basis != Basis::Guessed);
        let within = union(known.map(|phrase| phrase.span)).unwrap_or_else(|| {
            let next = main.partition_point(|phrase| phrase.line < line[0].line);
            let start = main[..next].last().map_or(0, |host| host.span.start);
            let end = main[..next].last().map_or(0, |host| host.span.end);
            Span { start, end: main.get(next).map_or(duration, |next| next.span.start).max(end) }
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
        let is_short = count <= LONG_LINE_WORDS
            || line.given.is_some_and(|span| span.length() <= LONG_LINE_MS);
        let (pieces, given) =
            if is_short { (1, line.given) } else { (count.div_ceil(PHRASE_WORDS), None) };
        let edge = |piece: usize| line.words.start + count * piece / pieces;
        phrases.extend((0..pieces).map(|piece| Phrase {
            line: index,
            words: edge(piece)..edge(piece + 1),
            span: given.unwrap_or_default(),
            basis: if given.is_some() { Basis::Given } else { Basis::Guessed },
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
    let marked = script.document.chat().map(crate::utr::utterances);
    let utterances = phrases.iter().map(|phrase| {
        let line = &script.lines[phrase.line];
        let words = script.words[phrase.words.clone()].iter().map(|word| word.text.as_str());
        let utterance = match &marked {
            Some(marked) if phrase.words == line.words => marked[phrase.line].clone(),
            _ => utr::Utterance::new(line.speaker, words),
        };
        let bullet = (phrase.basis == Basis::Given).then_some(phrase.span);
        utr::Utterance { bullet, ..utterance }
    });
    let options = utr::Options { duration: Some(recording.duration()), ..Default::default() };
    // Speech that is too hard to recognise may still be aligned, so the verdict waits until then.
    let timings = utr::recover(&Vec::from_iter(utterances), &tokens, &options).unwrap_or_default();
    for (phrase, timing) in phrases.iter_mut().zip(timings) {
        if phrase.basis == Basis::Guessed
            && let Some(span) = timing.heard.or(timing.span)
        {
            phrase.span = span;
            if matches!(timing.reason, Reason::Recognised | Reason::OutOfOrder) {
                phrase.basis = Basis::Heard;
            }
        }
    }
    Ok(())
}

/// By line, whether it starts while the line that holds the floor goes on.
fn asides(script: &Script, phrases: &[Phrase]) -> Vec<bool> {
    let mut aside = vec![false; script.lines.len()];
    let mut floor: Option<&Phrase> = None;
    for own in phrases.chunk_by(|a, b| a.line == b.line) {
        let (first, line) = (&own[0], &script.lines[own[0].line]);
        aside[first.line] = floor.is_some_and(|floor| {
            let other_voice = script.lines[floor.line].speaker != line.speaker;
            let early = first.span.start + OVERLAP < floor.span.end;
            match (floor.basis, first.basis) {
                (Basis::Given, Basis::Given) => early,
                (Basis::Guessed, _) | (_, Basis::Guessed) => other_voice && line.overlaps,
                _ => other_voice && early,
            }
        });
        if !aside[first.line] {
            floor = own.last();
        }
    }
    aside
}

/// Shares out the gaps between timed phrases among the rest.
fn guess(phrases: &mut [Phrase], within: Span) {
    let shifted = |span: Span| Span {
        start: span.start.saturating_sub(within.start),
        end: span.end.saturating_sub(within.start),
    };
    let known = |phrase: &Phrase| (phrase.basis != Basis::Guessed).then(|| shifted(phrase.span));
    let sizes: Vec<_> = phrases.iter().map(|phrase| (known(phrase), phrase.words.len())).collect();
    for (phrase, span) in phrases.iter_mut().zip(utr::estimate(&sizes, within.length())) {
        if phrase.basis == Basis::Guessed {
            phrase.span = Span { start: within.start + span.start, end: within.start + span.end };
        }
    }
}

/// Gathers phrases that follow one another, somewhere `within`, into passages.
fn gather<'a>(
    script: &'a Script,
    phrases: &[Phrase],
    recording: &dyn Recording,
    within: Span,
    margin: u64,
) -> Vec<Task<'a>> {
    let (duration, reach) = (recording.duration(), recording.reach());
    let (mut tasks, mut first) = (Vec::new(), 0);
    for end in 1..=phrases.len() {
        let ends_here = phrases.get(end).is_none_or(|next| {
            let length = next.span.end.saturating_sub(phrases[first].span.start);
            match (phrases[end - 1].basis, next.basis) {
                (Basis::Given, _) | (_, Basis::Given) => true,
                (Basis::Heard, Basis::Heard) => length > reach.usual,
                _ => length > reach.longest,
            }
        });
        if ends_here {
            let (before, own) = (phrases[..first].last(), &phrases[first..end]);
            let around = window(before, own, phrases.get(end), within);
            let window = Span {
                start: around.start.saturating_sub(margin).min(duration),
                end: around.end.saturating_add(margin).min(duration),
            };
            tasks.push(task(script, [before, phrases.get(end)], own, window));
            first = end;
        }
    }
    tasks
}

/// A given time is trusted. Otherwise the words may lie anywhere between the neighbours, and a
/// neighbour that was only recognised is taken in whole, since its edges may be off too.
fn window(before: Option<&Phrase>, own: &[Phrase], after: Option<&Phrase>, within: Span) -> Span {
    if own[0].basis == Basis::Given {
        return own[0].span;
    }
    let start = before.map_or(within.start, |before| match before.basis {
        Basis::Given => before.span.end,
        _ => before.span.start,
    });
    let end = after.map_or(within.end, |after| match after.basis {
        Basis::Given => after.span.start,
        _ => after.span.end,
    });
    let between = Span { start: start.min(end), end: end.max(start) };
    union(own.iter().map(|phrase| phrase.span).chain([between])).unwrap_or(between)
}

fn task<'a>(
    script: &'a Script,
    neighbours: [Option<&Phrase>; 2],
    own: &[Phrase],
    window: Span,
) -> Task<'a> {
    let [before, after] = neighbours.map(|phrase| {
        let audible = phrase.filter(|p| p.span.start < window.end && p.span.end > window.start);
        audible.map_or(0..0, |phrase| phrase.words.clone())
    });
    let indices: Vec<usize> = own.iter().flat_map(|phrase| phrase.words.clone()).collect();
    let rough = union(own.iter().map(|phrase| phrase.span)).unwrap_or(window);
    let is_given = own[0].basis == Basis::Given;
    let own = before.len()..before.len() + indices.len();
    let words = before.chain(indices.iter().copied()).chain(after).map(|i| &script.words[i]);
    Task { passage: Passage { words: words.collect(), own, window, rough, is_given }, indices }
}
