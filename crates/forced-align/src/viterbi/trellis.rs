//! The states of the search, laid out for vectors.
//!
//! Slot `j` holds up to three states: in token `j` (from 1), in the blank after it, and away from
//! the targets, due to return after it. Slot 0 has no token.

use std::ops::Range;

use super::input::{Emissions, Options};

pub(super) const NEVER: f32 = f32::NEG_INFINITY;
/// Rows begin and end at multiples of this many slots at every vector width, which keeps the
/// answer independent of the processor.
pub(super) const COLUMN: usize = 64;
/// How many frames a column advances while its scores stay in registers.
pub(super) const STRIP: usize = 64;
/// How many vectors advance together, to hide each other's latency.
pub(super) const VECTORS: usize = 4;

/// Where a slot is kept. Slots are dealt to the vectors in turn, so that the neighbour of most is
/// in the same lane of another vector, and needs no shuffle.
#[inline(always)]
pub(super) fn place(slot: usize) -> usize {
    slot / COLUMN * COLUMN + slot % VECTORS * (COLUMN / VECTORS) + slot % COLUMN / VECTORS
}

/// What never changes during a search. Tables by slot are in [`place`] order, in whole columns.
pub(super) struct Trellis<'a> {
    pub emissions: Emissions<'a>,
    pub blank: usize,
    pub last_slot: usize,
    /// By slot, its token's class.
    pub class: Vec<u32>,
    /// By slot, what going straight to the next token adds: [`NEVER`] if that is the same token.
    pub straight: Vec<f32>,
    /// By slot, what leaving adds. Scores away are kept with the cost of skipping to their slot
    /// from slot 0 refunded, so that the best skip is a running maximum. Empty without leeway.
    pub leave: Vec<f32>,
    /// By slot, what returning adds.
    pub rejoin: Vec<f32>,
    /// By frame, the score of being away.
    pub away: Vec<f32>,
}

impl<'a> Trellis<'a> {
    pub fn new(emissions: Emissions<'a>, targets: &[u32], options: &Options) -> Self {
        let slots = (targets.len() + 1).next_multiple_of(COLUMN);
        let blank = options.blank as usize;
        let mut class = vec![options.blank; slots];
        let mut straight = vec![0.0; slots];
        for (slot, &target) in (1..).zip(targets) {
            class[place(slot)] = target;
            straight[place(slot)] = if targets.get(slot) == Some(&target) { NEVER } else { 0.0 };
        }
        let (mut leave, mut rejoin, mut away) = (Vec::new(), Vec::new(), Vec::new());
        if let Some(leeway) = options.leeway {
            (leave, rejoin) = (vec![NEVER; slots], vec![NEVER; slots]);
            for (slot, cost) in leeway.breaks.iter().enumerate() {
                let skipped = slot as f32 * leeway.skip;
                (leave[place(slot)], rejoin[place(slot)]) = (skipped - cost, -skipped - cost);
            }
            away = (0..emissions.frames())
                .map(|frame| emissions.frame(frame))
                .map(|scores| scores.iter().fold(scores[blank], |a, b| a.max(b - leeway.absorb)))
                .collect();
        }
        Self { emissions, blank, last_slot: targets.len(), class, straight, leave, rejoin, away }
    }

    pub fn has_leeway(&self) -> bool {
        !self.leave.is_empty()
    }

    /// How many states a slot has.
    pub fn states(&self) -> usize {
        2 + usize::from(self.has_leeway())
    }

    pub fn strips(&self) -> usize {
        self.emissions.frames().div_ceil(STRIP)
    }

    pub fn frames_of(&self, strips: Range<usize>) -> Range<usize> {
        strips.start * STRIP..(strips.end * STRIP).min(self.emissions.frames())
    }
}

/// The scores of some columns after one frame: for each column, [`COLUMN`] scores a state.
#[derive(Debug, Clone)]
pub(super) struct Row {
    pub first_column: usize,
    pub states: usize,
    pub scores: Vec<f32>,
}

impl Row {
    /// Before the first frame, only the leading blank is open.
    pub fn initial(trellis: &Trellis) -> Self {
        let states = trellis.states();
        let mut scores = vec![NEVER; states * COLUMN];
        scores[COLUMN] = 0.0;
        Self { first_column: 0, states, scores }
    }

    pub fn columns(&self) -> Range<usize> {
        self.first_column..self.first_column + self.scores.len() / (self.states * COLUMN)
    }

    /// The same row over other columns. New ones are unreachable.
    pub fn over(&self, columns: Range<usize>) -> Self {
        let size = self.states * COLUMN;
        let mut scores = vec![NEVER; columns.len() * size];
        let shared = columns.start.max(self.first_column)..columns.end.min(self.columns().end);
        if !shared.is_empty() {
            let kept = &self.scores[(shared.start - self.first_column) * size..];
            scores[(shared.start - columns.start) * size..][..shared.len() * size]
                .copy_from_slice(&kept[..shared.len() * size]);
        }
        Self { first_column: columns.start, states: self.states, scores }
    }

    pub fn view(&self) -> RowView<'_> {
        RowView { first_column: self.first_column, states: self.states, scores: &self.scores }
    }
}

/// A [`Row`], borrowed.
#[derive(Clone, Copy)]
pub(super) struct RowView<'a> {
    pub first_column: usize,
    pub states: usize,
    pub scores: &'a [f32],
}

impl RowView<'_> {
    #[inline]
    pub fn get(&self, slot: usize, state: usize) -> f32 {
        let Some(column) = (slot / COLUMN).checked_sub(self.first_column) else { return NEVER };
        let at = (column * self.states + state) * COLUMN + place(slot % COLUMN);
        self.scores.get(at).copied().unwrap_or(NEVER)
    }
}
