//! Which cells to compute, and why that is enough.
//!
//! A path through a cell costs at least the cell's value plus the gaps between its diagonal and
//! the goal's. So given a limit that the cheapest path keeps to, a pass may drop each cell where
//! that sum is over the limit, and still finds the true value of every cell on every cheapest
//! path. The tie rule reads no others, which is why the band cannot change the answer.

use std::ops::RangeInclusive;

use super::border::Border;
use super::problem::{Problem, Scratch};
use super::record::{Cell, Trail};
use super::stripe::Stripes;
use crate::Costs;

/// A pass keeps about this many borders. Tracing recomputes the rest, in a far narrower band.
const KEPT_BORDERS: usize = 32;
/// How far to either side of the best cell the scouting pass looks.
const SCOUT_MARGIN: usize = 96;

pub(super) struct Band<'a> {
    stripes: Stripes<'a>,
    costs: Costs,
    end: Cell,
}

impl<'a> Band<'a> {
    pub fn new(problem: &'a Problem, scratch: &'a mut Scratch) -> Self {
        Self { stripes: Stripes::new(problem, scratch), costs: problem.costs, end: problem.end() }
    }

    pub fn distance(&mut self) -> usize {
        let (borders, limit) = self.solve();
        self.end_value(&borders, limit).unwrap_or(limit)
    }

    pub fn trace(&mut self, trail: &mut Trail) {
        let (borders, limit) = self.solve();
        self.trace_through(borders, limit, trail);
    }

    /// A limit that the cheapest path keeps to, and the borders of a pass under it.
    fn solve(&mut self) -> (Vec<Border>, usize) {
        let (Cell { row, column }, height) = (self.end, self.stripes.height);
        let gaps = row.abs_diff(column);
        let mut known = if self.costs == Costs::Unit { row.max(column) } else { row + column };
        if row.min(column) > 3 * height {
            known = known.min(self.scout());
        }
        // The scout can lose the path for good at a long gap, so try much lower limits first.
        // They run out of cells early, and cost a small share of the last pass.
        let doubts = [256, 64, 16, 4].map(|share| (known - gaps) / share);
        for limit in doubts.into_iter().filter(|&slack| slack > height).map(|slack| gaps + slack) {
            if let Some(borders) = self.bounded_pass(self.origin(), self.end, limit)
                && let Some(value) = self.end_value(&borders, limit)
            {
                if value <= limit {
                    return (borders, value);
                }
                known = known.min(value);
            }
        }
        let borders = self.bounded_pass(self.origin(), self.end, known);
        (borders.expect("a path of this cost exists"), known)
    }

    /// The cost of some good path, found by following the best cell of each border.
    fn scout(&mut self) -> usize {
        let (end, height) = (self.end, self.stripes.height);
        let (mut top, mut best) = (self.origin(), 0_usize);
        loop {
            let left = best.saturating_sub(SCOUT_MARGIN).max(*top.columns.start());
            if top.row + height >= end.row {
                return self.stripes.value(&top, left, end);
            }
            let right = (best + height + SCOUT_MARGIN).min(end.column);
            top = self.stripes.bottom(&top, left..=right);
            // Half a point for each column passed keeps the scout from lingering on the left.
            let score = |&column: &usize| 2 * top.value(column) + (right - column);
            best = (left..=right).step_by(16).min_by_key(score).unwrap_or(left);
        }
    }

    /// Sweeps from `top` to the stripe that holds `goal`, and returns some of the borders: the
    /// first, the last and evenly between. `None` if no path to `goal` keeps to `limit`.
    fn bounded_pass(&mut self, mut top: Border, goal: Cell, limit: usize) -> Option<Vec<Border>> {
        let stripes = (goal.row - top.row).div_ceil(self.stripes.height);
        let stride = stripes.div_ceil(KEPT_BORDERS);
        let mut kept = Vec::new();
        for stripe in 0..stripes - 1 {
            let columns = self.columns(&top, goal, limit)?;
            let bottom = self.stripes.bottom(&top, columns);
            let passed = std::mem::replace(&mut top, bottom);
            if stripe % stride == 0 {
                kept.push(passed);
            }
        }
        kept.push(top);
        Some(kept)
    }

    /// The cost of some path to the end: the least, if that keeps to `limit`.
    fn end_value(&mut self, borders: &[Border], limit: usize) -> Option<usize> {
        let top = borders.last()?;
        let columns = self.columns(top, self.end, limit)?;
        Some(self.stripes.value(top, *columns.start(), self.end))
    }

    /// Extends the trail up to the first border. The trail's cell costs at most `limit`.
    fn trace_through(&mut self, borders: Vec<Border>, mut limit: usize, trail: &mut Trail) {
        const ON_PATH: &str = "the trail is on a cheapest path";
        for top in borders.into_iter().rev() {
            if trail.at.row - top.row > self.stripes.height {
                let between = self.bounded_pass(top.clone(), trail.at, limit).expect(ON_PATH);
                self.trace_through(between, limit, trail);
            } else {
                let columns = self.columns(&top, trail.at, limit).expect(ON_PATH);
                self.stripes.trace(&top, *columns.start(), trail);
            }
            limit = top.value(trail.at.column);
        }
    }

    /// The columns of the stripe below `top` that a path to `goal` can use within `limit`.
    fn columns(&self, top: &Border, goal: Cell, limit: usize) -> Option<RangeInclusive<usize>> {
        let rows = goal.row - top.row;
        let (first, last) = (*top.columns.start(), goal.column.min(*top.columns.end()));
        let fits = |column| top.value(column) + (column + rows).abs_diff(goal.column) <= limit;
        // Neighbouring values differ by at most one, so the sum is least on the goal's diagonal
        // and the cells that fit are one run around it.
        let centre = goal.column.saturating_sub(rows).clamp(first, last);
        if !fits(centre) {
            return None;
        }
        let left = centre - reach(centre - first, |back| fits(centre - back));
        let right = centre + reach(last - centre, |on| fits(centre + on));
        // A path that strays further right pays once to get there and once to come back.
        let furthest = (limit - top.value(right) + right + goal.column - rows) / 2;
        Some(left - left % self.costs.gap()..=goal.column.min(furthest + self.stripes.height))
    }

    fn origin(&self) -> Border {
        Border::new(0, 0..=self.end.column, 0)
    }
}

/// The largest number up to `most` for which `holds`, which is true of 0 and turns false once.
fn reach(most: usize, holds: impl Fn(usize) -> bool) -> usize {
    let (mut low, mut high) = (0, most);
    while low < high {
        let middle = (low + high).div_ceil(2);
        if holds(middle) { low = middle } else { high = middle - 1 }
    }
    low
}

/// A band that is too wide gives the same answers, slowly, so these tests look at the band itself.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::Kernel;

    /// Runs `check` on stripes of 128 rows, with `0..length` as the source.
    fn with_band(length: u32, target: &[u32], check: impl FnOnce(Band)) {
        let source: Vec<u32> = (0..length).collect();
        let (alphabet, costs) = (1 << 16, Costs::Unit);
        let problem = Problem { source: &source, target, alphabet, partners: None, costs };
        let scalar = Kernel::available().next().unwrap();
        scalar.install(|| check(Band::new(&problem, &mut Scratch::default())));
    }

    #[test]
    fn the_band_is_no_wider_than_the_limit_allows() {
        with_band(1000, &Vec::from_iter(0..1000), |mut band| {
            assert_eq!(band.columns(&band.origin(), band.end, 40), Some(0..=20 + 128));
            let below = band.stripes.bottom(&band.origin(), 0..=1000);
            assert_eq!(band.columns(&below, band.end, 40), Some(108..=148 + 128));
        });
    }

    #[test]
    fn the_scout_keeps_to_the_diagonal_through_a_garbled_passage() {
        let mut target = Vec::from_iter(0..4000);
        target[1000..1400].fill(9999);
        with_band(4000, &target, |mut band| assert_eq!(band.scout(), 400));
    }

    #[test]
    fn a_lost_scout_does_not_set_the_limit() {
        let target = Vec::from_iter((0..100).chain(30_000..30_600).chain(100..19_400));
        with_band(20_000, &target, |mut band| {
            assert!(band.scout() > 10_000);
            assert_eq!(band.solve().1, 1200);
        });
    }
}
