//! Lays a transcript out on tiers, where intervals must have a length and may not overlap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use crate::Transcript;
use crate::layout::{Placed, Span, joined, one_line, place};

/// A tier of utterances and the tier of their words. A speaker who overlaps themself has several.
pub(super) struct Lane {
    pub speaker: Option<String>,
    /// Counted from 1, for each speaker.
    number: usize,
    pub utterances: Vec<(Span, String)>,
    /// Empty if the transcript has no word times.
    pub words: Vec<(Span, String)>,
}

impl Lane {
    /// The name of one of its tiers, as the Montreal Forced Aligner would give it.
    pub fn name(&self, role: &str) -> String {
        let speaker = self.speaker.as_ref().map(|name| format!("{name} - ")).unwrap_or_default();
        let number = if self.number > 1 { format!(" {}", self.number) } else { String::new() };
        format!("{speaker}{role}{number}")
    }
}

/// One speaker's lanes, as indices: those in use, by when they end, and those that are free.
#[derive(Default)]
struct Pool {
    busy: BinaryHeap<Reverse<(u64, usize)>>,
    free: BinaryHeap<Reverse<usize>>,
}

pub(super) fn lanes(transcript: &Transcript) -> Option<Vec<Lane>> {
    let mut placed = place(&transcript.utterances)?;
    placed.retain(|placed| !placed.words.is_empty());
    placed.sort_by_key(|placed| placed.span.start);
    let has_word_times = placed.iter().any(|placed| placed.has_word_times);
    let mut lanes: Vec<Lane> = Vec::new();
    let mut pools = HashMap::<Option<String>, Pool>::default();
    for mut placed in placed {
        make_strict(&mut placed);
        let speaker =
            placed.utterance.speaker.as_deref().map(one_line).filter(|name| !name.is_empty());
        let pool = pools.entry(speaker.clone()).or_default();
        while let Some(&Reverse((end, index))) = pool.busy.peek()
            && end <= placed.span.start
        {
            pool.busy.pop();
            pool.free.push(Reverse(index));
        }
        let Reverse(index) = pool.free.pop().unwrap_or_else(|| {
            let number = pool.busy.len() + 1;
            lanes.push(Lane { speaker, number, utterances: Vec::new(), words: Vec::new() });
            Reverse(lanes.len() - 1)
        });
        pool.busy.push(Reverse((placed.span.end, index)));
        let text = joined(placed.words.iter().flat_map(|word| word.text.split_whitespace()), ' ');
        lanes[index].utterances.push((placed.span, text));
        if has_word_times {
            lanes[index]
                .words
                .extend(placed.words.iter().map(|word| (word.span, one_line(word.text))));
        }
    }
    Some(lanes)
}

/// Moves boundaries as little as it takes for the words to follow one another, each 1 ms or longer.
fn make_strict(Placed { span, words, .. }: &mut Placed<'_>) {
    span.end = span.end.max(span.start + words.len() as u64);
    let mut earliest = span.start;
    for word in words.iter_mut() {
        word.span.start = word.span.start.max(earliest);
        earliest = word.span.start + 1;
    }
    let mut latest = span.end;
    for word in words.iter_mut().rev() {
        let start = word.span.start.min(latest - 1);
        word.span = Span { start, end: word.span.end.clamp(start + 1, latest) };
        latest = start;
    }
}
