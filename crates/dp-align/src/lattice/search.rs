//! Which cells to fill and which rows to keep, and the walk back along the path.

use std::ops::Range;

use fearless_simd::Level;

use super::graph::{GAP, Lattice, SUBSTITUTION};
use super::row::{LANES, Row, Sweep};
use crate::{Op, Step};

/// How many rows a pass keeps. The stretches between them are filled again on the way back.
const KEPT_ROWS: usize = if cfg!(test) { 4 } else { 32 };
/// Covers all that rounding can take off a path's cost.
const ROUNDING: f32 = 1.0;

/// A source arc and a target arc.
type Cell = (usize, usize);

struct Search<'a, 'm> {
    source: &'a Lattice,
    target: &'a Lattice,
    also_matches: &'a dyn Fn(usize) -> &'m [usize],
    sweep: Sweep<'a>,
    rows: Vec<Row>,
    /// For each column, one past the last that can follow it or any before it.
    reach: Vec<usize>,
    also: Vec<usize>,
    /// How far back the path is known, and the cost of getting there.
    goal: Cell,
    bound: f32,
    steps: Vec<Step>,
}

pub(super) fn cheapest_path<'m>(
    level: Level,
    source: &Lattice,
    target: &Lattice,
    also_matches: &dyn Fn(usize) -> &'m [usize],
) -> Vec<Step> {
    let mut search = Search::new(level, source, target, also_matches);
    search.find_end();
    search.walk_back(0..source.end());
    search.steps.reverse();
    search.steps
}

/// The distance between kept rows, in a pass over `rows`.
fn stride(rows: &Range<usize>) -> usize {
    let mut stride = 1;
    while stride * KEPT_ROWS < rows.len() {
        stride *= KEPT_ROWS;
    }
    stride
}

impl<'a, 'm> Search<'a, 'm> {
    fn new(
        level: Level,
        source: &'a Lattice,
        target: &'a Lattice,
        also_matches: &'a dyn Fn(usize) -> &'m [usize],
    ) -> Self {
        let reach = target.arcs.iter().scan(0, |reach, arc| {
            *reach = (arc.last_successor + 1).max(*reach);
            Some(*reach)
        });
        Self {
            source,
            target,
            also_matches,
            sweep: Sweep::new(level, source, target),
            rows: vec![Row::default(); source.end()],
            reach: reach.collect(),
            also: Vec::new(),
            goal: (source.end(), target.end()),
            bound: 0.0,
            steps: Vec::new(),
        }
    }

    /// Raises the bound until a path fits, and moves the goal to that path's last cell.
    fn find_end(&mut self) {
        let rows = 0..self.source.end();
        let least = self.least_to_goal((0, 0));
        let mut allowance = 16.0 * SUBSTITUTION;
        loop {
            self.bound = least + allowance;
            let reached = self.fill_rows(rows.clone());
            let (cell, cost) = self.cheapest(
                self.source.predecessors(self.goal.0),
                self.target.predecessors(self.goal.1),
            );
            if cost <= self.bound {
                (self.goal, self.bound) = (cell, cost);
                return;
            }
            // Errors are spread about evenly, so how far this pass got predicts the whole cost.
            allowance *= (1.25 * rows.len() as f32 / (reached + 1) as f32).clamp(1.5, 12.0);
        }
    }

    /// Moves the goal back out of `rows`, which [`Self::fill_rows`] has passed over.
    fn walk_back(&mut self, rows: Range<usize>) {
        let stride = stride(&rows);
        if stride == 1 {
            while self.goal.0 >= rows.start && self.goal != (0, 0) {
                self.step_back();
            }
        } else {
            for start in rows.clone().step_by(stride).rev() {
                if start <= self.goal.0 {
                    let stretch = start..self.goal.0 + 1;
                    self.fill_rows(stretch.clone());
                    self.walk_back(stretch);
                }
            }
        }
        self.rows[rows].fill(Row::default());
    }

    fn step_back(&mut self) {
        let (row, column) = self.goal;
        let (source, target) = (&self.source.arcs[row], &self.target.arcs[column]);
        let (above, left) = (self.source.predecessors(row), self.target.predecessors(column));
        let is_match = source.symbol.is_some()
            && target.symbol.is_some()
            && (source.symbol == target.symbol
                || (self.also_matches)(source.position).binary_search(&target.position).is_ok());
        let (pair, pair_cost) =
            if is_match { (Op::Match, 0.0) } else { (Op::Substitute, SUBSTITUTION) };
        let moves = [
            (pair, self.cheapest(above, left), pair_cost),
            (Op::Insert, self.cheapest(&[row], left), target.gap),
            (Op::Delete, self.cheapest(above, &[column]), source.gap),
        ];
        let total = |&(_, (_, before), cost): &(Op, (Cell, f32), f32)| before + cost;
        let (op, before, _) =
            moves.iter().fold(moves[0], |a, b| if total(b) < total(&a) { *b } else { a });
        (self.goal, self.bound) = before;
        let source = source.symbol.filter(|_| op.has_source()).map(|_| source.position);
        let target = target.symbol.filter(|_| op.has_target()).map(|_| target.position);
        if source.or(target).is_some() {
            self.steps.push(Step { op, source, target });
        }
    }

    /// The first of the cheapest cells.
    fn cheapest(&self, rows: &[usize], columns: &[usize]) -> (Cell, f32) {
        let mut best = ((0, 0), f32::INFINITY);
        for &row in rows {
            for &column in columns {
                let cost = self.rows[row].get(column);
                if cost < best.1 {
                    best = ((row, column), cost);
                }
            }
        }
        best
    }

    /// Keeps the rows that a later stretch needs. Returns the last row with a cell in bounds.
    fn fill_rows(&mut self, rows: Range<usize>) -> usize {
        let stride = stride(&rows);
        let mut reached = 0;
        for row in rows.clone() {
            self.rows[row] = self.fill_row(row);
            if !self.rows[row].costs.is_empty() {
                reached = row;
            }
            let stretch_start = row - (row - rows.start) % stride;
            for &before in self.source.predecessors(row) {
                if before >= stretch_start && self.source.arcs[before].last_successor == row {
                    self.rows[before] = Row::default();
                }
            }
        }
        reached
    }

    fn fill_row(&mut self, row: usize) -> Row {
        let above = self.merge_above(row);
        let limit = (self.goal.1 + 1).min(self.target.end());
        if above.is_empty() || above.start >= limit {
            self.sweep.above[above].fill(f32::INFINITY);
            return Row::default();
        }
        let first = above.start;
        // The start is the one cell that nothing leads to.
        let mut filled = first + usize::from(row == 0);
        let mut live = first..first;
        let mut wanted = self.reach[above.end - 1];
        loop {
            let end = wanted.min(limit);
            self.fill_columns(row, first, filled..end);
            filled = end;
            let is_live = |&column: &usize| {
                self.sweep.current[column] + self.least_to_goal((row, column))
                    <= self.bound + ROUNDING
            };
            let Some(last) = (first..end).rfind(is_live) else { break };
            if self.reach[last].min(limit) <= end {
                live = (first..last).find(is_live).unwrap_or(last)..last + 1;
                break;
            }
            wanted = self.reach[last] + LANES;
        }
        self.sweep.above[above].fill(f32::INFINITY);
        Row { start: live.start, costs: self.sweep.current[live].to_vec() }
    }

    /// Loads the rows that lead to `row`, and returns the columns that they cover.
    fn merge_above(&mut self, row: usize) -> Range<usize> {
        if row == 0 {
            self.sweep.current[0] = 0.0;
            return 0..1;
        }
        let mut covered = 0..0;
        for &before in self.source.predecessors(row) {
            let before = &self.rows[before];
            let columns = before.columns();
            let merged = &mut self.sweep.above[columns.clone()];
            if covered.is_empty() {
                merged.copy_from_slice(&before.costs);
                covered = columns;
            } else if !columns.is_empty() {
                merged.iter_mut().zip(&before.costs).for_each(|(a, b)| *a = a.min(*b));
                covered = covered.start.min(columns.start)..covered.end.max(columns.end);
            }
        }
        covered
    }

    fn fill_columns(&mut self, row: usize, first: usize, columns: Range<usize>) {
        let arc = &self.source.arcs[row];
        self.also.clear();
        let positions = if arc.symbol.is_some() { (self.also_matches)(arc.position) } else { &[] };
        if !positions.is_empty() && !columns.is_empty() {
            let arcs = &self.target.arcs[columns.clone()];
            let skipped = positions.partition_point(|&position| position < arcs[0].position);
            let inside = positions[skipped..]
                .iter()
                .take_while(|&&position| position <= arcs[arcs.len() - 1].position);
            self.also.extend(inside.filter_map(|&position| {
                let found = arcs.partition_point(|arc| arc.position <= position) - 1;
                (arcs[found].position == position).then_some(columns.start + found)
            }));
        }
        self.sweep.fill(arc, &self.also, first, columns);
    }

    /// What the required symbols cost that the other side has too few symbols to pair with.
    fn least_to_goal(&self, (row, column): Cell) -> f32 {
        let between = |lattice: &Lattice, from: usize, to: usize| {
            let (from, to) = (&lattice.arcs[from], &lattice.arcs[to]);
            (from.fewest_left - to.fewest_left, from.most_left - to.most_left)
        };
        let (source_fewest, source_most) = between(self.source, row, self.goal.0);
        let (target_fewest, target_most) = between(self.target, column, self.goal.1);
        GAP * (source_fewest - target_most).max(target_fewest - source_most).max(0) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::super::Element;
    use super::*;

    #[test]
    fn a_pass_keeps_few_rows_and_only_cells_that_can_reach_the_goal() {
        let [source, target] = [0..200, 0..230].map(|it| Lattice::new(it.map(Element::Required)));
        let mut search = Search::new(Level::new(), &source, &target, &|_| &[]);
        assert_eq!(search.least_to_goal((0, 0)), 30.0 * GAP);
        (search.goal, search.bound) = ((200, 210), 10.0 * GAP - ROUNDING / 2.0);
        assert_eq!(search.least_to_goal((5, 50)), 35.0 * GAP);
        assert_eq!(search.fill_rows(0..source.end()), 200);
        let kept = search.rows.iter().enumerate().filter(|(_, row)| !row.costs.is_empty());
        let kept: Vec<_> = kept.map(|(at, row)| (at, row.columns())).collect();
        assert_eq!(kept, [63, 127, 191, 200].map(|row| (row, row..row + 11)));
    }
}
