//! One stripe of the table: its match masks, its bottom row, and the path through it.

use std::hint::select_unpredictable;
use std::ops::{Range, RangeInclusive};

use super::border::Border;
use super::lanes::{AlignedWords, len_of, with_lanes};
use super::problem::{Buffers, Problem, Scratch, lane_rows};
use super::record::{Cell, LOOK_BACK, Record, Trail};
use super::recurrence::{Indel, Levenshtein};
use super::sweep::{Keep, Sweep, Wave};
use crate::{Costs, Kernel};

/// A wider stripe is recorded this many steps at a time, so that the record stays in cache.
const RECORDED_STEPS: usize = 2048 - LOOK_BACK;

/// Computes the stripes of one problem.
pub(super) struct Stripes<'a> {
    problem: &'a Problem<'a>,
    buffers: &'a mut Buffers,
    record: &'a mut AlignedWords,
    kernel: Kernel,
    /// Whether a stripe is two vectors high.
    pair: bool,
    lanes: usize,
    /// How many rows a stripe has.
    pub height: usize,
}

impl<'a> Stripes<'a> {
    pub fn new(problem: &'a Problem, scratch: &'a mut Scratch) -> Self {
        let (kernel, lane_rows) = (Kernel::current(), lane_rows(problem.costs));
        let vector = with_lanes!(kernel, lanes => len_of(lanes));
        let pair = problem.source.len() > vector * lane_rows;
        let lanes = if pair { 2 * vector } else { vector };

        let Scratch { buffers, record, .. } = scratch;
        super::problem::cover(&mut buffers.starts, problem.alphabet);
        let height = lanes * lane_rows;
        let distinct = if problem.partners.is_some() { problem.alphabet } else { height };
        buffers.masks.make_room((distinct + 1) * lanes);
        Self { problem, buffers, record, kernel, pair, lanes, height }
    }

    /// These columns of the row one stripe below `top`.
    pub fn bottom(&mut self, top: &Border, columns: RangeInclusive<usize>) -> Border {
        let (left, corner) = (*columns.start(), Cell { row: top.row, column: *columns.start() });
        let end = Cell { row: top.row + self.height, column: *columns.end() };
        let steps = self.load(corner, end);
        let mut bottom = Border::new(end.row, columns, top.value(left) + self.height);
        let (mut wave, lag) = (Wave::START, self.lanes - 1);
        self.sweep(top, left, 0..lag, &mut wave, Keep::Bottom(None));
        self.sweep(top, left, lag..steps, &mut wave, Keep::Bottom(Some(&mut bottom)));
        bottom
    }

    /// The value of `cell`, in the stripe below `top`, by paths that keep to the right of `left`.
    pub fn value(&mut self, top: &Border, left: usize, cell: Cell) -> usize {
        let steps = self.load(Cell { row: top.row, column: left }, cell);
        let (mut wave, last) = (Wave::START, steps.saturating_sub(self.lanes));
        self.sweep(top, left, 0..last, &mut wave, Keep::Bottom(None));
        let costs = self.problem.costs;
        let rise = self.record(top, left, last..steps, wave).rise(costs, cell);
        top.value(cell.column).wrapping_add_signed(rise)
    }

    /// Extends the trail up to `top`, which no cheapest path crosses before column `left`.
    pub fn trace(&mut self, top: &Border, left: usize, trail: &mut Trail) {
        let steps = self.load(Cell { row: top.row, column: left }, trail.at);
        let (mut wave, mut earlier) = (Wave::START, Vec::new());
        let mut first = 0;
        while first + RECORDED_STEPS + LOOK_BACK < steps {
            earlier.push(wave);
            self.sweep(top, left, first..first + RECORDED_STEPS, &mut wave, Keep::Bottom(None));
            first += RECORDED_STEPS;
        }
        let problem = self.problem;
        self.record(top, left, first..steps, wave).trace(problem, trail);
        while let Some(wave) = earlier.pop().filter(|_| trail.at.row > top.row) {
            let steps = first - RECORDED_STEPS..first + LOOK_BACK;
            first = steps.start;
            self.record(top, left, steps, wave).trace(problem, trail);
        }
    }

    /// Builds the masks of the rectangle between two cells, and counts the steps that sweep it.
    fn load(&mut self, corner: Cell, end: Cell) -> usize {
        let Buffers { starts, masks, masks_used, columns } = self.buffers;
        let (starts, masks, lanes) = (&mut starts[..], &mut masks[..], self.lanes);
        let rows = &self.problem.source[corner.row..end.row];
        masks[..*masks_used].fill(0);

        let mut unused = lanes as u32;
        for (lane, rows) in rows.chunks(lane_rows(self.problem.costs)).enumerate() {
            self.problem.for_each_match(rows, |bit, symbol| {
                let start = &mut starts[symbol];
                let is_new = *start == 0;
                *start = select_unpredictable(is_new, unused, *start);
                unused += u32::from(is_new) * lanes as u32;
                masks[*start as usize + lane] |= 1 << bit;
            });
        }
        *masks_used = unused as usize;

        let target = &self.problem.target[corner.column..end.column];
        columns.clear();
        columns.resize(lanes, 0);
        columns.extend(target.iter().map(|&symbol| starts[symbol as usize]));
        columns.resize(target.len() + 2 * lanes, 0);
        self.problem.for_each_match(rows, |_, symbol| starts[symbol] = 0);
        target.len() + lanes - 1
    }

    fn record(
        &mut self,
        top: &Border,
        left: usize,
        steps: Range<usize>,
        mut wave: Wave,
    ) -> Record<'_> {
        let (first_step, corner) = (steps.start, Cell { row: top.row, column: left });
        let mut record = std::mem::take(self.record);
        record.make_room(steps.len() * 2 * self.lanes);
        self.sweep(top, left, steps, &mut wave, Keep::Record(&mut record));
        *self.record = record;
        Record { words: self.record, lanes: self.lanes, first_step, corner }
    }

    #[inline(never)]
    fn sweep(&self, top: &Border, left: usize, steps: Range<usize>, wave: &mut Wave, keep: Keep) {
        let (masks, columns) = (&self.buffers.masks[..], &self.buffers.columns[..]);
        let sweep = Sweep { masks, columns, top, left, steps };
        with_lanes!(self.kernel, lanes => match (self.problem.costs, self.pair) {
            (Costs::Unit, false) => sweep.run::<Levenshtein, _, false>(lanes, wave, keep),
            (Costs::Unit, true) => sweep.run::<Levenshtein, _, true>(lanes, wave, keep),
            (_, false) => sweep.run::<Indel, _, false>(lanes, wave, keep),
            (_, true) => sweep.run::<Indel, _, true>(lanes, wave, keep),
        });
    }
}
