//! Words, their pronunciations and the pauses that may part them, as one graph of states.

use std::ops::Range;

/// The column of the scores that stands for a pause.
pub const PAUSE: usize = 0;
/// Columns for each phone, after the pause's: its start, its middle, which may be skipped, and its end.
pub const STATES: usize = 3;

/// A word, to be refined.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    /// The ways to say it. Phone `p` has the [`STATES`] columns from `1 + STATES * p`.
    pub pronunciations: Vec<Vec<usize>>,
    /// The frames that it must keep within.
    pub frames: Range<usize>,
    /// The frames where it is expected.
    pub expected: Range<usize>,
}

/// A shorter silence between words is the closure of a stop, or nothing.
pub(super) const SHORTEST_PAUSE_FRAMES: usize = 3;
/// Most words follow one another with no pause.
pub(super) const PAUSE_WEIGHT: f64 = 0.1;

pub(super) struct State {
    pub(super) column: usize,
    /// Even for a pause and odd for a word, in order.
    pub(super) segment: usize,
    pub(super) frames: Range<usize>,
    pub(super) expected: Range<usize>,
    /// Whether a path may begin here, and whether it may end here.
    pub(super) is_first: bool,
    pub(super) is_last: bool,
    /// Of each way in from another state.
    weight: f64,
    sources: Range<usize>,
}

/// Every arc stays in its state or leads to a later one.
#[derive(Default)]
pub(super) struct Chain {
    pub(super) states: Vec<State>,
    sources: Vec<usize>,
}

impl Chain {
    pub(super) fn new(words: &[Word], frames: usize) -> Self {
        let mut chain = Self::default();
        let mut exits = Vec::new();
        for place in 0..=words.len() {
            let (before, word) = (place.checked_sub(1).map(|i| &words[i]), words.get(place));
            let pause_end = chain.push_pause(2 * place, before, word, &exits, frames);
            exits.push(pause_end);
            if let Some(word) = word {
                let said = word.pronunciations.iter();
                exits = said.map(|phones| chain.push_phones(place, word, phones, &exits)).collect();
            }
        }
        exits.into_iter().for_each(|exit| chain.states[exit].is_last = true);
        chain
    }

    /// Gives its last state.
    fn push_pause(
        &mut self,
        segment: usize,
        before: Option<&Word>,
        after: Option<&Word>,
        sources: &[usize],
        frames: usize,
    ) -> usize {
        let is_inner = before.is_some() && after.is_some();
        let state = |weight| State {
            column: PAUSE,
            segment,
            frames: before.map_or(0, |it| it.frames.start)
                ..after.map_or(frames, |it| it.frames.end),
            expected: before.map_or(0, |it| it.expected.end)
                ..after.map_or(frames, |it| it.expected.start),
            is_first: before.is_none(),
            is_last: false,
            weight,
            sources: 0..0,
        };
        if !is_inner {
            return self.push(state(1.0), sources);
        }
        let first = self.push(state(PAUSE_WEIGHT), sources);
        (1..SHORTEST_PAUSE_FRAMES).fold(first, |last, _| self.push(state(1.0), &[last]))
    }

    /// Gives its last state.
    fn push_phones(
        &mut self,
        place: usize,
        word: &Word,
        phones: &[usize],
        from: &[usize],
    ) -> usize {
        let mut last = None;
        for phone in phones {
            let state = |part: usize, is_first| State {
                column: 1 + STATES * phone + part,
                segment: 2 * place + 1,
                frames: word.frames.clone(),
                expected: word.expected.clone(),
                is_first,
                is_last: false,
                weight: 1.0,
                sources: 0..0,
            };
            let start = match last {
                None => self.push(state(0, place == 0), from),
                Some(last) => self.push(state(0, false), &[last]),
            };
            let middle = self.push(state(1, false), &[start]);
            last = Some(self.push(state(2, false), &[start, middle]));
        }
        self.states.len() - 1
    }

    fn push(&mut self, state: State, sources: &[usize]) -> usize {
        let first = self.sources.len();
        self.sources.extend(sources);
        self.states.push(State { sources: first..self.sources.len(), ..state });
        self.states.len() - 1
    }

    /// Every way into a state, with its weight.
    pub(super) fn arcs(&self, own: usize) -> impl Iterator<Item = (usize, f64)> {
        let State { weight, sources, .. } = &self.states[own];
        self.sources[sources.clone()].iter().map(|&from| (from, *weight)).chain([(own, 1.0)])
    }

    /// For each frame, a range that holds every state that it allows.
    pub(super) fn states_by_frame(&self, frames: usize) -> impl Iterator<Item = Range<usize>> {
        let mut first_frames: Vec<usize> = self.states.iter().map(|s| s.frames.start).collect();
        for index in (1..first_frames.len()).rev() {
            first_frames[index - 1] = first_frames[index - 1].min(first_frames[index]);
        }
        let mut first = 0;
        (0..frames).map(move |frame| {
            let end = first_frames.partition_point(|&start| start <= frame);
            while first < end && self.states[first].frames.end <= frame {
                first += 1;
            }
            first..end
        })
    }
}
