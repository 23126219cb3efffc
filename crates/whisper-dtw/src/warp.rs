//! Dynamic time warping.
//!
//! ```text
//! total[i][j] = cost[i][j] + min(total[i-1][j-1], total[i-1][j], total[i][j-1])
//! ```
//!
//! Two vectors hold an anti-diagonal of a strip of rows: at step `t`, row `k` is at column `t - k`.
//! Their costs come from transposing runs of the rows, each read one column earlier than the last.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use lanes::{Squares, shift_in};

use crate::{Error, Matrix};

/// How many vectors advance together, to hide each other's latency.
const VECTORS: usize = 2;

/// A cheapest way from the first cell of a matrix to the last.
#[derive(Debug, Clone, PartialEq)]
pub struct Path {
    /// The sum of its cells, in `f32` and in order.
    pub cost: f32,
    /// For each row, the columns that it visits: never none.
    pub visits: Vec<Range<usize>>,
}

impl Path {
    /// Every (row, column), in order.
    pub fn cells(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let rows = self.visits.iter().enumerate();
        rows.flat_map(|(row, columns)| columns.clone().map(move |column| (row, column)))
    }
}

/// The cheapest path that steps right, down or diagonally. It takes two bits for each cell.
///
/// Read backwards, a tie goes to the diagonal, then to the row above.
///
/// ```
/// let cost = whisper_dtw::Matrix::new(&[0.0, 0.0, 5.0, 5.0, 5.0, 0.0], 3)?;
/// let path = whisper_dtw::dtw(cost)?;
/// assert!(path.cells().eq([(0, 0), (0, 1), (1, 2)]));
/// # Ok::<(), whisper_dtw::Error>(())
/// ```
pub fn dtw(cost: Matrix) -> Result<Path, Error> {
    dtw_at(Level::new(), cost)
}

pub(crate) fn dtw_at(level: Level, cost: Matrix) -> Result<Path, Error> {
    let (total, choices) = dispatch!(level, simd => sweep(simd, cost)).ok_or(Error::NotFinite)?;
    let (mut row, mut column) = (cost.rows() - 1, cost.columns - 1);
    let mut visits = vec![0..cost.columns; cost.rows()];
    while row > 0 {
        let is_diagonal;
        (column, is_diagonal) = choices.entry(row, column);
        visits[row].start = column;
        column -= usize::from(is_diagonal);
        row -= 1;
        visits[row].end = column + 1;
    }
    Ok(Path { cost: total, visits })
}

/// By strip, step and vector, a bit for each lane: whether the diagonal is best, and whether up is.
struct Choices {
    bits: Vec<[[u16; 2]; VECTORS]>,
    /// The lanes as a power of two, which spares divisions.
    lane_bits: u32,
    steps: usize,
}

impl Choices {
    /// Where the best path to a cell entered its row, and whether it came diagonally.
    fn entry(&self, row: usize, column: usize) -> (usize, bool) {
        let lanes = 1 << self.lane_bits;
        let (strip, depth) = (row / (VECTORS * lanes), row % (VECTORS * lanes));
        let (vector, bit) = (depth / lanes, 1 << (depth % lanes));
        let cells = &self.bits[strip * self.steps + depth..][..=column];
        let entry = cells.iter().rposition(|bits| (bits[vector][0] | bits[vector][1]) & bit != 0);
        let entry = entry.unwrap_or(0);
        (entry, entry > 0 && cells[entry][vector][0] & bit != 0)
    }
}

/// The last cell's total, and the choices. `None` if a cost is not finite.
///
/// Lanes outside the matrix read whatever lies there. Those to its left stay infinite, and
/// nothing flows back from those to its right or below.
#[inline(always)]
fn sweep<S: Simd>(simd: S, cost: Matrix) -> Option<(f32, Choices)> {
    let lanes = S::f32s::LEN;
    let height = VECTORS * lanes;
    let steps = (cost.columns + height.min(cost.rows()) - 1).next_multiple_of(lanes);
    let mut bits = vec![[[0; 2]; VECTORS]; cost.rows().div_ceil(height) * steps];
    // The last row of the strip above: column `j` is at `j + height - 1`.
    let mut edge = vec![f32::INFINITY; steps + height];
    let (zero, never) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, f32::INFINITY));
    let (mut poison, mut total) = ([zero; VECTORS], 0.0);
    let (squares, skew) = (Squares::new(cost.values), cost.columns - 1);

    for (strip, bits) in bits.chunks_exact_mut(steps).enumerate() {
        let (mut left, mut diagonal) = ([never; VECTORS], [never; VECTORS]);
        if strip == 0 {
            diagonal[0] = shift_in::<S>(zero, never);
        }
        let depth = height.min(cost.rows() - strip * height) - 1;
        let needed = cost.columns + depth;
        for first in (0..needed.div_ceil(lanes)).map(|block| block * lanes) {
            let corner = strip * height * cost.columns + first;
            let lower = corner + lanes * skew;
            let costs =
                [squares.transposed(simd, corner, skew), squares.transposed(simd, lower, skew)];
            let (bits, edge) = (&mut bits[first..][..lanes], &mut edge[first..][..lanes + height]);
            for step in 0..lanes.min(needed - first) {
                let mut above = S::f32s::splat(simd, edge[step + height - 1]);
                for v in 0..VECTORS {
                    let up = shift_in::<S>(above, left[v]);
                    let best = diagonal[v].min(left[v]).min(up);
                    bits[step][v] = [
                        diagonal[v].simd_eq(best).to_bitmask() as u16,
                        up.simd_eq(best).to_bitmask() as u16,
                    ];
                    (above, left[v], diagonal[v]) = (left[v], costs[v][step] + best, up);
                    poison[v] = costs[v][step].mul_add(zero, poison[v]);
                }
                edge[step] = left[VECTORS - 1][lanes - 1];
            }
        }
        total = if depth < lanes { left[0] } else { left[1] }[depth % lanes];
    }
    let choices = Choices { bits, lane_bits: lanes.ilog2(), steps };
    ((poison[0] + poison[1]).reduce_sum() == 0.0).then_some((total, choices))
}
