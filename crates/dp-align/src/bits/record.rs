//! Reading recorded columns: a cell's value, and the tie rule.

use std::hint::select_unpredictable;

use super::problem::Problem;
use crate::{Costs, Op};

/// How many steps back from a cell the tie rule looks.
pub(super) const LOOK_BACK: usize = 3;

/// A cell of the table: this many source symbols against this many target symbols.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    pub row: usize,
    pub column: usize,
}

/// A path being traced back from the end.
pub(super) struct Trail<'a> {
    pub at: Cell,
    /// What the steps so far cost.
    pub cost: usize,
    /// The steps so far, last first.
    pub ops: &'a mut Vec<Op>,
}

/// Consecutive steps of a stripe's sweep.
pub(super) struct Record<'a> {
    pub words: &'a [u64],
    pub lanes: usize,
    pub first_step: usize,
    /// The stripe's top left corner, which is on its border.
    pub corner: Cell,
}

impl Record<'_> {
    /// How much higher the value of `cell` is than that of the border above it.
    #[inline]
    pub fn rise(&self, costs: Costs, cell: Cell) -> isize {
        let (rows, column) = (cell.row - self.corner.row, cell.column - self.corner.column);
        if column == 0 {
            return rows as isize;
        }
        let lane_rows = super::problem::lane_rows(costs);
        let lane_rise = |lane: usize| {
            let used = !0 >> (64 - (rows - lane * lane_rows).min(lane_rows));
            let [plus, second] = self.lane(lane, column);
            let minus = if costs == Costs::Unit { second } else { !plus };
            (plus & used).count_ones() as isize - (minus & used).count_ones() as isize
        };
        (0..rows.div_ceil(lane_rows)).map(lane_rise).sum()
    }

    /// Extends the trail to the stripe's top, or as far as these steps allow.
    #[inline]
    pub fn trace(&self, problem: &Problem, trail: &mut Trail) {
        match problem.costs {
            Costs::Unit => self.trace_with(problem, Costs::Unit, trail),
            Costs::SubstitutionTwo => self.trace_with(problem, Costs::SubstitutionTwo, trail),
            Costs::Sclite => self.trace_with(problem, Costs::Sclite, trail),
        }
    }

    #[inline(always)]
    fn trace_with(&self, problem: &Problem, costs: Costs, trail: &mut Trail) {
        // An item is as many symbols long as a gap costs.
        let (item, lane_rows) = (costs.gap(), super::problem::lane_rows(costs));
        let source = &problem.source[self.corner.row..trail.at.row];
        let target = &problem.target[self.corner.column..trail.at.column];
        let (mut row, mut column) = (source.len(), target.len());
        let lowest_step = if self.first_step == 0 { 0 } else { self.first_step + LOOK_BACK };
        let mut cost = 0;
        while row > 0 && column > 0 {
            let (lane, bit) = ((row - 1) / lane_rows, (row - 1) % lane_rows);
            if column - 1 + lane < lowest_step {
                break;
            }
            if costs == Costs::Unit {
                let most = (bit + 1).min(column - 1).min(column + lane - lowest_step);
                let items = [&source[row - most..row], &target[column - most..column]];
                let (steps, substitutions) =
                    self.follow_diagonal(problem, Cell { row, column }, items, trail.ops);
                (row, column, cost) = (row - steps, column - steps, cost + substitutions);
                if steps == most && most > 0 {
                    continue;
                }
            }
            let bit = (row - 1) % lane_rows;
            let is_set = |word: u64| (word >> bit) & 1 == 1;
            let same = problem.matches(source[row - 1], target[column - 1]);
            let op = if costs == Costs::Unit {
                if is_set(self.lane(lane, column)[0]) {
                    Op::Delete
                } else if column > 1 && is_set(self.lane(lane, column - 1)[1]) {
                    Op::Insert
                } else {
                    select_unpredictable(same, Op::Match, Op::Substitute)
                }
            } else if same {
                Op::Match
            } else {
                // Each fall is one more symbol in the common subsequence.
                let falls_across =
                    (0..item).filter(|back| is_set(self.lane(lane, column - back)[1])).count();
                let left = if column > item { self.lane(lane, column - item)[0] } else { !0 };
                let falls_down = (0..item).filter(|up| !is_set(left << up)).count();
                if 2 * (falls_across + falls_down) + costs.substitution() == 2 * item {
                    Op::Substitute
                } else if falls_across == 0 {
                    Op::Insert
                } else {
                    Op::Delete
                }
            };
            row -= item * usize::from(op.has_source());
            column -= item * usize::from(op.has_target());
            cost += costs.of(op);
            trail.ops.push(op);
        }
        if column == 0 {
            trail.ops.resize(trail.ops.len() + row / item, Op::Delete);
            cost += std::mem::take(&mut row);
        }
        trail.cost += cost;
        trail.at = Cell { row: self.corner.row + row, column: self.corner.column + column };
    }

    /// Under unit costs, steps back from `cell` over these items, which lie in one lane, until
    /// the tie rule wants a gap. Counts the steps, and the substitutions among them.
    #[inline(always)]
    fn follow_diagonal(
        &self,
        problem: &Problem,
        cell: Cell,
        [source, target]: [&[u32]; 2],
        ops: &mut Vec<Op>,
    ) -> (usize, usize) {
        let (lane, mut bit) = ((cell.row - 1) / 64, 1 << ((cell.row - 1) % 64));
        let mut index = self.index(lane, cell.column);
        let (before, mut steps, mut substitutions) = (ops.len(), 0, 0);
        ops.extend_from_slice(&[Op::Match; 64]);
        for (op, (&a, &b)) in ops[before..].iter_mut().zip(source.iter().zip(target).rev()) {
            // This column's rises, and the falls of the one before.
            if (self.words[index] | self.words[index - self.lanes]) & bit != 0 {
                break;
            }
            let same = problem.matches(a, b);
            *op = select_unpredictable(same, Op::Match, Op::Substitute);
            (steps, substitutions) = (steps + 1, substitutions + usize::from(!same));
            (index, bit) = (index - 2 * self.lanes, bit >> 1);
        }
        ops.truncate(before + steps);
        (steps, substitutions)
    }

    /// The two words recorded for a lane, in a column counted from the corner.
    #[inline(always)]
    fn lane(&self, lane: usize, column: usize) -> [u64; 2] {
        let index = self.index(lane, column);
        [self.words[index], self.words[index + self.lanes]]
    }

    #[inline(always)]
    fn index(&self, lane: usize, column: usize) -> usize {
        (column - 1 + lane - self.first_step) * 2 * self.lanes + lane
    }
}
