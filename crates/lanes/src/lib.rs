//! Moves between vector lanes that the CTC and DTW kernels share, at every vector width. Each is a
//! few shuffles, and inlines into its caller.
//!
//! ```
//! use fearless_simd::{Level, dispatch, prelude::*};
//!
//! #[inline(always)]
//! fn first_lanes<S: Simd>(simd: S) -> [f32; 2] {
//!     let moved = lanes::shift_in::<S>(S::f32s::splat(simd, 1.0), S::f32s::splat(simd, 2.0));
//!     [moved[0], moved[1]]
//! }
//! assert_eq!(dispatch!(Level::new(), simd => first_lanes(simd)), [1.0, 2.0]);
//! ```

use fearless_simd::{f32x4, f32x8, prelude::*};

/// The `f32` lanes of the widest vector.
pub const MOST_LANES: usize = 16;

/// Rows of values, to be read a square at a time. Past their end lie zeros.
pub struct Squares<'a> {
    values: &'a [f32],
    /// The last values, and then a vector of zeros.
    tail: [f32; 2 * MOST_LANES],
}

impl<'a> Squares<'a> {
    /// Copies only the last few values.
    #[inline(always)]
    pub fn new(values: &'a [f32]) -> Self {
        let last = &values[values.len().saturating_sub(MOST_LANES)..];
        let mut tail = [0.0; 2 * MOST_LANES];
        tail[MOST_LANES - last.len()..MOST_LANES].copy_from_slice(last);
        Self { values, tail }
    }

    /// Lane `k` of vector `i` is the value at `corner + k * stride + i`.
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "iterator adapters fail to inline here")]
    pub fn transposed<S: Simd>(
        &self,
        simd: S,
        corner: usize,
        stride: usize,
    ) -> [S::f32s; MOST_LANES] {
        let lanes = S::f32s::LEN;
        let mut square = [S::f32s::splat(simd, 0.0); MOST_LANES];
        if let Some(inside) = self.values.get(corner..corner + (lanes - 1) * stride + lanes) {
            for lane in 0..lanes {
                square[lane] =
                    S::f32s::from_slice(simd, &inside[lane * stride..lane * stride + lanes]);
            }
            return transpose::<S>(square);
        }
        for lane in 0..lanes {
            let left = self.values.len().saturating_sub(corner + lane * stride);
            let run = match left < lanes {
                true => &self.tail[MOST_LANES - left..],
                false => &self.values[self.values.len() - left..],
            };
            square[lane] = S::f32s::from_slice(simd, &run[..lanes]);
        }
        transpose::<S>(square)
    }
}

/// Transposes the first `LEN` vectors.
#[inline(always)]
pub fn transpose<S: Simd>(square: [S::f32s; MOST_LANES]) -> [S::f32s; MOST_LANES] {
    match S::f32s::LEN {
        4 => shuffle::<S>(shuffle::<S>(square)),
        8 => transpose_by_halves::<S>(square),
        _ => shuffle::<S>(shuffle::<S>(shuffle::<S>(shuffle::<S>(square)))),
    }
}

/// With eight lanes, a shuffle is cheap only within each half of a vector.
#[inline(always)]
fn transpose_by_halves<S: Simd>(square: [S::f32s; MOST_LANES]) -> [S::f32s; MOST_LANES] {
    let (simd, mut transposed) = (square[0].token(), square);
    for first in [0, 4] {
        let mut rows = [f32x8::splat(simd, 0.0); 4];
        for i in 0..4 {
            let low = f32x4::from_slice(simd, &square[i].as_slice()[first..first + 4]);
            let high = f32x4::from_slice(simd, &square[i + 4].as_slice()[first..first + 4]);
            rows[i] = low.combine(high);
        }
        let ((a, b), (c, d)) = (zip_halves(rows[0], rows[2]), zip_halves(rows[1], rows[3]));
        let ((a, b), (c, d)) = (zip_halves(a, c), zip_halves(b, d));
        transposed[first] = S::f32s::from_slice(simd, a.as_slice());
        transposed[first + 1] = S::f32s::from_slice(simd, b.as_slice());
        transposed[first + 2] = S::f32s::from_slice(simd, c.as_slice());
        transposed[first + 3] = S::f32s::from_slice(simd, d.as_slice());
    }
    transposed
}

/// Interleaves within each half. Undoing a full interleave compiles to two instructions.
#[inline(always)]
fn zip_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let (first, second) = a.interleave(b);
    let (first, second) = (first.split(), second.split());
    (first.0.combine(second.0), first.1.combine(second.1))
}

/// A perfect shuffle. One for each bit of a lane's index makes a transposition.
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
pub fn shift_in<S: Simd>(left: S::f32s, vector: S::f32s) -> S::f32s {
    match S::f32s::LEN {
        4 => left.slide::<3>(vector),
        8 => left.slide::<7>(vector),
        _ => left.slide::<15>(vector),
    }
}
