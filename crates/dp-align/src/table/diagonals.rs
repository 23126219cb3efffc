//! Uniform costs without transposition, a vector at a time.
//!
//! No cell of an anti-diagonal depends on another, so each is one loop that the compiler turns into
//! vectors. Only a few anti-diagonals are kept, and the walk back refills the triangles between.

use super::Uniform;
use super::band::{Band, Coded, Walk};
use super::script::{Edit, Script};
use crate::Kernel;
use crate::bits::lanes::with_lanes;

/// Of this many anti-diagonals, two are kept.
const STRIDE: usize = 128;

pub const CELLS_PER_BYTE: u64 = (STRIDE / (2 * size_of::<f64>())) as u64;

/// The cells whose row and column have the same sum, with an infinite one at either end.
#[derive(Clone, Default)]
struct Diagonal {
    first_row: usize,
    cells: Vec<f64>,
}

impl Diagonal {
    /// The cells from the row before `row` on.
    #[inline(always)]
    fn before(&self, row: usize) -> &[f64] {
        &self.cells[row - self.first_row..]
    }
}

struct Grid {
    /// Row `i` has symbol `i`, and column `j` symbol `j` from the end.
    down: Vec<u32>,
    across: Vec<u32>,
    costs: Uniform,
}

impl Grid {
    /// Fills anti-diagonal `sum` from the two before it.
    #[inline(always)]
    fn fill(&self, band: Band, sum: usize, [older, old]: [&Diagonal; 2], new: &mut Diagonal) {
        let first =
            sum.saturating_sub(band.columns).max(sum.saturating_sub(band.above).div_ceil(2));
        let count = sum.min(band.rows).min((sum + band.below) / 2) + 1 - first;
        new.first_row = first;
        new.cells.resize(count + 2, 0.0);
        (new.cells[0], new.cells[count + 1]) = (f64::INFINITY, f64::INFINITY);

        let cells = &mut new.cells[1..][..count];
        let corner = &older.before(first)[..count];
        let (above, left) = (&old.before(first)[..count], &old.before(first + 1)[..count]);
        let down = &self.down[first..][..count];
        let across = &self.across[self.across.len() - 1 + first - sum..][..count];
        let Uniform { gap, substitution, .. } = self.costs;
        for at in 0..count {
            let pair = corner[at] + if down[at] == across[at] { 0.0 } else { substitution };
            cells[at] =
                super::script::lesser(pair, super::script::lesser(above[at], left[at]) + gap);
        }
    }
}

pub fn align(coded: &Coded, costs: Uniform, band: Band) -> Script {
    let down = [0].iter().chain(&coded.source).copied().collect();
    let across = coded.target.iter().rev().chain([&0]).copied().collect();
    let grid = Grid { down, across, costs };
    with_lanes!(Kernel::current(), _ => solve(&grid, coded, band))
}

#[inline(always)]
fn solve(grid: &Grid, coded: &Coded, band: Band) -> Script {
    let opening = |cell| Diagonal { first_row: 0, cells: vec![f64::INFINITY, cell, f64::INFINITY] };
    let (mut older, mut old, mut new) = (opening(f64::INFINITY), opening(0.0), Diagonal::default());
    let mut kept = Vec::new();
    for sum in 0..band.rows + band.columns {
        if sum % STRIDE == 0 {
            kept.push([older.clone(), old.clone()]);
        }
        grid.fill(band, sum + 1, [&older, &old], &mut new);
        (older, old, new) = (old, new, older);
    }
    let cost = old.before(band.rows + 1)[0];

    let mut walk = Walk::new(coded);
    // Anti-diagonal `base + k - 1` is `triangle[k]`.
    let mut triangle = vec![Diagonal::default(); STRIDE + 2];
    while walk.is_inside() {
        let end = walk.row + walk.column;
        let base = (end - 1) / STRIDE * STRIDE;
        triangle[..2].swap_with_slice(&mut kept[base / STRIDE]);
        let band = Band { rows: walk.row, columns: walk.column, ..band };
        for k in 2..=end - base + 1 {
            let (done, rest) = triangle.split_at_mut(k);
            grid.fill(band, base + k - 1, [&done[k - 2], &done[k - 1]], &mut rest[0]);
        }
        while walk.is_inside() && walk.row + walk.column > base {
            let (row, k) = (walk.row, walk.row + walk.column - base + 1);
            let here = triangle[k].before(row + 1)[0];
            let (pairing, price) = match walk.is_at_match() {
                true => (Edit::Match, 0.0),
                false => (Edit::Substitute, grid.costs.substitution),
            };
            walk.step(if triangle[k - 2].before(row)[0] + price == here {
                pairing
            } else if triangle[k - 1].before(row)[0] + grid.costs.gap == here {
                Edit::Delete
            } else {
                Edit::Insert
            });
        }
    }
    Script { cost, edits: walk.finish() }
}
