//! Lays a transcript out on tiers, where intervals must have a length and may not overlap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;
use model::{Millis, Span, Status, Transcript};

use super::tier::{DOUBTS, ESTIMATED, UNALIGNED, UNALIGNED_LINE};
use crate::layout::{Placed, one_line, place};

/// A tier of utterances, and the tiers of their words and doubts. A speaker who overlaps themself has several.
#[derive(Default)]
pub(super) struct Layer {
    pub speaker: Option<String>,
    /// Counted from 1, for each speaker.
    number: usize,
    utterances: Vec<(Millis, String)>,
    /// Empty if the transcript has no word times.
    words: Vec<(Millis, String)>,
    /// The words, or else the utterances, whose times were not measured.
    doubts: Vec<(Millis, String)>,
}

impl Layer {
    /// The role and the intervals of each of its tiers that has any.
    pub fn tiers(&self) -> impl Iterator<Item = (&'static str, &[(Millis, String)])> {
        let all =
            [("utterances", &self.utterances[..]), ("words", &self.words), (DOUBTS, &self.doubts)];
        all.into_iter().filter(|(_, intervals)| !intervals.is_empty())
    }

    /// The name of one of its tiers, as the Montreal Forced Aligner would give it.
    pub fn name(&self, role: &str) -> String {
        let speaker = self.speaker.as_ref().map(|name| format!("{name} - ")).unwrap_or_default();
        let number = if self.number > 1 { format!(" {}", self.number) } else { String::new() };
        format!("{speaker}{role}{number}")
    }
}

/// One speaker's layers, as indices: those in use, by when they end, and those that are free.
#[derive(Default)]
struct Pool {
    busy: BinaryHeap<Reverse<(u64, usize)>>,
    free: BinaryHeap<Reverse<usize>>,
}

pub(super) fn layers(transcript: &Transcript) -> Option<Vec<Layer>> {
    let mut placed = place(&transcript.utterances)?;
    placed.retain(|placed| !placed.words.is_empty());
    placed.sort_by_key(|placed| placed.span.start);
    let has_word_times = placed.iter().any(|placed| placed.has_word_times);
    let mut layers: Vec<Layer> = Vec::new();
    let mut pools = HashMap::<Option<String>, Pool>::default();
    for mut placed in placed {
        make_strict(&mut placed);
        let speaker = placed.voice.map(one_line).filter(|name| !name.is_empty());
        let pool = pools.entry(speaker.clone()).or_default();
        while let Some(&Reverse((end, index))) = pool.busy.peek()
            && end <= placed.span.start
        {
            pool.busy.pop();
            pool.free.push(Reverse(index));
        }
        let Reverse(index) = pool.free.pop().unwrap_or_else(|| {
            let number = pool.busy.len() + 1;
            layers.push(Layer { speaker, number, ..Layer::default() });
            Reverse(layers.len() - 1)
        });
        pool.busy.push(Reverse((placed.span.end, index)));
        let layer = &mut layers[index];
        layer.utterances.push((placed.span, one_line(&placed.utterance.text())));
        let unaligned = if placed.utterance.is_timed() { UNALIGNED } else { UNALIGNED_LINE };
        for word in placed.words.iter().filter(|_| has_word_times) {
            layer.words.push((word.span, one_line(word.text)));
            match word.status {
                Status::Aligned => {}
                Status::Estimated => layer.doubts.push((word.span, ESTIMATED.to_owned())),
                Status::Unaligned => layer.doubts.push((word.span, unaligned.to_owned())),
            }
        }
        if !has_word_times && !placed.utterance.is_timed() {
            layer.doubts.push((placed.span, unaligned.to_owned()));
        }
    }
    Some(layers)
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
