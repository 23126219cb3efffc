//! Words and the pauses that may part them, as one left-to-right chain of states.

use std::ops::Range;

/// The column of the scores that stands for a pause.
pub const PAUSE: usize = 0;

/// A word, to be refined.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    /// Columns of the scores, in order. Each lasts a frame or more.
    pub sounds: Vec<usize>,
    /// Its first sound is the closure of a stop, which after a pause is part of that pause.
    pub opens_silently: bool,
    /// The frames that it must keep within.
    pub frames: Range<usize>,
}

/// A shorter silence between words is the closure of a stop, or nothing.
const SHORTEST_PAUSE_FRAMES: usize = 3;
/// Most words follow one another with no pause.
const PAUSE_WEIGHT: f64 = 0.1;

pub(super) struct State {
    pub(super) sound: usize,
    /// Even for a pause and odd for a word, in order.
    pub(super) segment: usize,
    pub(super) frames: Range<usize>,
    /// The earlier states that lead here, with their weights.
    entries: [Option<(usize, f64)>; 2],
}

impl State {
    /// Every way into this state, whose index is `own`.
    pub(super) fn arcs(&self, own: usize) -> impl Iterator<Item = (usize, f64)> {
        self.entries.into_iter().flatten().chain([(own, 1.0)])
    }
}

pub(super) struct Chain {
    pub(super) states: Vec<State>,
    frames: usize,
}

impl Chain {
    pub(super) fn new(words: &[Word], frames: usize) -> Option<Self> {
        let mut states: Vec<State> = Vec::new();
        for place in 0..=words.len() {
            let (before, word) = (place.checked_sub(1).map(|i| &words[i]), words.get(place));
            let word_end = states.len().checked_sub(1);
            let is_inner = before.is_some() && word.is_some();
            for step in 0..if is_inner { SHORTEST_PAUSE_FRAMES } else { 1 } {
                let weight = if is_inner && step == 0 { PAUSE_WEIGHT } else { 1.0 };
                states.push(State {
                    sound: PAUSE,
                    segment: 2 * place,
                    frames: before.map_or(0, |w| w.frames.start)
                        ..word.map_or(frames, |w| w.frames.end),
                    entries: [states.len().checked_sub(1).map(|from| (from, weight)), None],
                });
            }
            let Some(word) = word else { break };
            let pause_end = states.len() - 1;
            let after_pause = usize::from(word.opens_silently && word.sounds.len() > 1);
            word.sounds.first()?;
            for (step, &sound) in word.sounds.iter().enumerate() {
                let previous = if step == 0 { word_end } else { Some(states.len() - 1) };
                let from_pause = (step == after_pause).then_some(pause_end);
                states.push(State {
                    sound,
                    segment: 2 * place + 1,
                    frames: word.frames.clone(),
                    entries: [previous, from_pause].map(|from| Some((from?, 1.0))),
                });
            }
        }
        Some(Self { states, frames })
    }

    /// The pauses at both ends may be empty.
    pub(super) fn can_start_at(&self, state: usize) -> bool {
        state <= 1
    }

    pub(super) fn can_end_at(&self, state: usize) -> bool {
        state + 2 >= self.states.len()
    }

    /// For each frame, a range that holds every state that it allows.
    pub(super) fn states_by_frame(&self) -> impl Iterator<Item = Range<usize>> {
        let mut first_frames: Vec<usize> = self.states.iter().map(|s| s.frames.start).collect();
        for index in (1..first_frames.len()).rev() {
            first_frames[index - 1] = first_frames[index - 1].min(first_frames[index]);
        }
        let mut first = 0;
        (0..self.frames).map(move |frame| {
            let end = first_frames.partition_point(|&start| start <= frame);
            while first < end && self.states[first].frames.end <= frame {
                first += 1;
            }
            first..end
        })
    }
}
