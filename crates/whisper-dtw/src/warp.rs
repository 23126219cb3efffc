//! Dynamic time warping.
//!
//! ```text
//! total[i][j] = cost[i][j] + min(total[i-1][j-1], total[i-1][j], total[i][j-1])
//! ```
//!
//! A vector holds one anti-diagonal of a strip of rows: at step `t`, lane `k` is at column `t - k`.
//! Its costs come from transposing runs of the rows, each read one column earlier than the last.

#![expect(clippy::needless_range_loop, reason = "iterator adapters fail to inline here")]

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use crate::{Error, Matrix};

const MOST_LANES: usize = 16;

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
    let choices = dispatch!(level, simd => sweep(simd, cost)).ok_or(Error::NotFinite)?;
    let (mut row, mut column) = (cost.rows() - 1, cost.columns - 1);
    let mut visits = vec![0..cost.columns; cost.rows()];
    while row > 0 {
        let [diagonal, up] = choices.at(row, column);
        if column == 0 || diagonal || up {
            visits[row].start = column;
            column -= usize::from(diagonal && column > 0);
            row -= 1;
            visits[row].end = column + 1;
        } else {
            column -= 1;
        }
    }
    let cells = visits.iter().enumerate().flat_map(|(row, at)| &cost.row(row)[at.clone()]);
    Ok(Path { cost: cells.sum(), visits })
}

/// By strip and step, a bit for each lane: whether the diagonal is best, and whether up beats left.
struct Choices {
    bits: Vec<[u16; 2]>,
    lanes: usize,
    steps: usize,
}

impl Choices {
    fn at(&self, row: usize, column: usize) -> [bool; 2] {
        let (strip, lane) = (row >> self.lanes.ilog2(), row & (self.lanes - 1));
        self.bits[strip * self.steps + column + lane].map(|bits| bits >> lane & 1 == 1)
    }
}

/// `None` if a cost is not finite.
///
/// Lanes outside the matrix read whatever lies there. Those to its left stay infinite, and
/// nothing flows back from those to its right or below.
#[inline(always)]
fn sweep<S: Simd>(simd: S, cost: Matrix) -> Option<Choices> {
    let lanes = S::f32s::LEN;
    let steps = (cost.columns + lanes - 1).next_multiple_of(lanes);
    let mut bits = vec![[0; 2]; cost.rows().div_ceil(lanes) * steps];
    // The last row of the strip above: column `j` is at `j + lanes - 1`.
    let mut edge = vec![f32::INFINITY; steps + lanes];
    let (zero, never) = (S::f32s::splat(simd, 0.0), S::f32s::splat(simd, f32::INFINITY));
    let mut poison = zero;

    for (strip, bits) in bits.chunks_exact_mut(steps).enumerate() {
        let (mut left, mut diagonal) = (never, never);
        if strip == 0 {
            diagonal = shift_in::<S>(zero, never);
        }
        for first in (0..steps / lanes).map(|block| block * lanes) {
            let costs = skewed(simd, cost, strip * lanes * cost.columns + first);
            let (bits, edge) = (&mut bits[first..][..lanes], &mut edge[first..][..2 * lanes]);
            let mut zeros = zero;
            for step in 0..lanes {
                let up = shift_in::<S>(S::f32s::splat(simd, edge[step + lanes - 1]), left);
                let best = diagonal.min(left).min(up);
                bits[step] = [
                    diagonal.simd_eq(best).to_bitmask() as u16,
                    up.simd_eq(best).to_bitmask() as u16,
                ];
                (left, diagonal) = (costs[step] + best, up);
                edge[step] = left[lanes - 1];
                zeros = costs[step].mul_add(zero, zeros);
            }
            poison += zeros;
        }
    }
    (poison.reduce_sum() == 0.0).then_some(Choices { bits, lanes, steps })
}

/// The costs of one vector's worth of steps, from the cell at `corner` on.
#[inline(always)]
fn skewed<S: Simd>(simd: S, cost: Matrix, corner: usize) -> [S::f32s; MOST_LANES] {
    let lanes = S::f32s::LEN;
    let mut square = [S::f32s::splat(simd, 0.0); MOST_LANES];
    for lane in 0..lanes {
        let start = corner + lane * (cost.columns - 1);
        if start + lanes <= cost.values.len() {
            square[lane] = S::f32s::from_slice(simd, &cost.values[start..start + lanes]);
        } else if start < cost.values.len() {
            square[lane] = S::f32s::from_slice(simd, &padded(&cost.values[start..])[..lanes]);
        }
    }
    // A transposition is one perfect shuffle for each bit of a lane's index.
    square = shuffle::<S>(shuffle::<S>(square));
    if lanes >= 8 {
        square = shuffle::<S>(square);
    }
    if lanes >= 16 {
        square = shuffle::<S>(square);
    }
    square
}

#[cold]
fn padded(values: &[f32]) -> [f32; MOST_LANES] {
    std::array::from_fn(|at| values.get(at).copied().unwrap_or(0.0))
}

#[inline(always)]
fn shuffle<S: Simd>(square: [S::f32s; MOST_LANES]) -> [S::f32s; MOST_LANES] {
    let (mut shuffled, half) = (square, S::f32s::LEN / 2);
    for i in 0..half {
        (shuffled[2 * i], shuffled[2 * i + 1]) = square[i].interleave(square[i + half]);
    }
    shuffled
}

/// `vector` moved up one lane, with the last lane of `left` in the first.
#[inline(always)]
fn shift_in<S: Simd>(left: S::f32s, vector: S::f32s) -> S::f32s {
    match S::f32s::LEN {
        4 => left.slide::<3>(vector),
        8 => left.slide::<7>(vector),
        _ => left.slide::<15>(vector),
    }
}
