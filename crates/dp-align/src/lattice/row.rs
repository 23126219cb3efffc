//! The recurrence: one source arc against a stretch of target arcs.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::graph::{Arc, GAP, Lattice, NULL_GAP, SUBSTITUTION};

const NEVER: f32 = f32::INFINITY;
/// The widest vector. Buffers are this much too long, so that a vector may overrun its stretch.
pub(super) const LANES: usize = 16;
/// From here up, a vector's worth of gaps crosses at most one power of two, so that adding them
/// at once rounds as adding them one by one does.
const ROUNDS_ONCE: f32 = GAP * LANES as f32;

/// The costs of a stretch of columns. No path within the bound passes through the others.
#[derive(Debug, Clone, Default)]
pub(super) struct Row {
    pub start: usize,
    pub costs: Vec<f32>,
}

impl Row {
    pub fn columns(&self) -> Range<usize> {
        self.start..self.start + self.costs.len()
    }

    pub fn get(&self, column: usize) -> f32 {
        self.costs.get(column.wrapping_sub(self.start)).copied().unwrap_or(NEVER)
    }
}

/// The target laid out by column, and the two rows being worked on.
pub(super) struct Sweep<'a> {
    level: Level,
    target: &'a Lattice,
    symbols: Vec<u32>,
    gaps: Vec<f32>,
    /// For each column, the first from there on that is not a symbol right after its neighbour.
    run_ends: Vec<usize>,
    has_fractions: bool,
    /// The least of the preceding rows; infinite outside the columns that they cover.
    pub above: Vec<f32>,
    pub current: Vec<f32>,
}

impl<'a> Sweep<'a> {
    pub fn new(level: Level, source: &Lattice, target: &'a Lattice) -> Self {
        let padded = target.arcs.len() + LANES;
        let mut symbols: Vec<u32> = target.arcs.iter().map(|arc| arc.symbol.unwrap_or(0)).collect();
        let mut gaps: Vec<f32> = target.arcs.iter().map(|arc| arc.gap).collect();
        symbols.resize(padded, 0);
        gaps.resize(padded, NEVER);
        let mut run_ends: Vec<usize> = (0..target.arcs.len()).collect();
        for column in (1..target.end()).rev() {
            if target.arcs[column].symbol.is_some() && target.predecessors(column) == [column - 1] {
                run_ends[column] = run_ends[column + 1];
            }
        }
        let has_fractions = source.arcs.iter().chain(&target.arcs).any(|arc| arc.gap == NULL_GAP);
        let (above, current) = (vec![NEVER; padded], vec![NEVER; padded]);
        Self { level, target, symbols, gaps, run_ends, has_fractions, above, current }
    }

    /// Fills `columns` of the current row, whose filled part begins at `first`. The arc matches
    /// its own symbol, and the columns in `also`.
    pub fn fill(&mut self, arc: &Arc, also: &[usize], first: usize, columns: Range<usize>) {
        for &column in also {
            self.symbols[column] = arc.symbol.unwrap_or(0);
        }
        dispatch!(self.level, simd => self.fill_with(simd, arc, first, columns));
        for &column in also {
            self.symbols[column] = self.target.arcs[column].symbol.unwrap_or(0);
        }
    }

    #[inline(always)]
    fn fill_with<S: Simd>(&mut self, simd: S, arc: &Arc, first: usize, columns: Range<usize>) {
        let mut column = columns.start;
        while column < columns.end {
            let run_end = self.run_ends[column].min(columns.end);
            column = self.fill_run(simd, arc, first, column..run_end);
            if column < columns.end {
                let is_in_run = self.run_ends[column] > column;
                let next = if is_in_run { run_end.min(column + S::f32s::LEN) } else { column + 1 };
                while column < next {
                    self.fill_cell(arc, first, column);
                    column += 1;
                }
            }
        }
    }

    #[inline(always)]
    fn fill_cell(&mut self, arc: &Arc, first: usize, column: usize) {
        let pair = match (arc.symbol, self.target.arcs[column].symbol) {
            (Some(symbol), Some(_)) if symbol == self.symbols[column] => 0.0,
            _ => SUBSTITUTION,
        };
        let mut cost = self.above[column] + arc.gap;
        for &before in self.target.predecessors(column) {
            let left = if before < first { NEVER } else { self.current[before] };
            cost = cost.min(self.above[before] + pair).min(left + self.gaps[column]);
        }
        self.current[column] = cost;
    }

    /// Stops early where it might round unlike [`Self::fill_cell`], and returns how far it got.
    #[inline(always)]
    fn fill_run<S: Simd>(&mut self, simd: S, arc: &Arc, first: usize, run: Range<usize>) -> usize {
        if run.is_empty() {
            return run.start;
        }
        let lanes = S::f32s::LEN;
        let splat = |cost| S::f32s::splat(simd, cost);
        let symbol = S::u32s::splat(simd, arc.symbol.unwrap_or(0));
        let if_equal = splat(if arc.symbol.is_some() { 0.0 } else { SUBSTITUTION });
        let (deletion, has_fractions) = (splat(arc.gap), self.has_fractions);
        // Carried in a register: reading it back from the row would stall every step.
        let mut left = splat(if run.start > first { self.current[run.start - 1] } else { NEVER });
        let span = run.start..run.start + run.len().next_multiple_of(lanes);
        let (symbols, gaps) = (&self.symbols[span.clone()], &self.gaps[span.clone()]);
        let (diagonal, above) =
            (&self.above[span.start - 1..span.end - 1], &self.above[span.clone()]);
        let current = &mut self.current[span];
        // Indexed, because zipped iterators are not reliably inlined into vector code.
        for index in 0..current.len() / lanes {
            let chunk = index * lanes..(index + 1) * lanes;
            let is_equal = S::u32s::from_slice(simd, &symbols[chunk.clone()]).simd_eq(symbol);
            let pair = is_equal.select(if_equal, splat(SUBSTITUTION));
            let mut costs = (S::f32s::from_slice(simd, &diagonal[chunk.clone()]) + pair)
                .min(S::f32s::from_slice(simd, &above[chunk.clone()]) + deletion);
            if has_fractions && costs.min(left).simd_lt(ROUNDS_ONCE).any_true() {
                return run.start + chunk.start;
            }
            // Runs of insertions, as a prefix scan that doubles its reach at each step.
            let mut gaps = S::f32s::from_slice(simd, &gaps[chunk.clone()]);
            macro_rules! reach {
                ($($by:literal)*) => {$(
                    if $by < lanes {
                        costs = costs.min(costs.shift_elements_right::<$by>(NEVER) + gaps);
                        gaps += gaps.shift_elements_right::<$by>(0.0);
                    }
                )*};
            }
            reach!(1 2 4 8);
            costs = costs.min(left + gaps);
            costs.store_slice(&mut current[chunk]);
            left = splat(costs.as_slice()[lanes - 1]);
        }
        run.end
    }
}

#[cfg(test)]
mod tests {
    use super::super::Element;
    use super::*;

    #[test]
    fn a_run_rounds_as_its_cells_do() {
        let (source, target) = ([Element::Null], (0..40).map(Element::Required));
        let (source, target) = (Lattice::new(source), Lattice::new(target));
        let (arc, columns) = (&source.arcs[1], 1..target.end());
        for thousandths in (1..100_000).step_by(37) {
            let mut sweep = Sweep::new(Level::new(), &source, &target);
            sweep.current[0] = thousandths as f32 * NULL_GAP;
            columns.clone().for_each(|column| sweep.fill_cell(arc, 0, column));
            let by_cell = sweep.current[columns.clone()].to_vec();
            sweep.fill(arc, &[], 0, columns.clone());
            assert_eq!(sweep.current[columns.clone()], by_cell, "from {thousandths}");
        }
    }
}
