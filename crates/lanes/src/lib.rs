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

use fearless_simd::prelude::*;

/// The `f32` lanes of the widest vector.
pub const MOST_LANES: usize = 16;

/// Transposes the first `LEN` vectors: one perfect shuffle for each bit of a lane's index.
#[inline(always)]
pub fn transpose<S: Simd>(square: [S::f32s; MOST_LANES]) -> [S::f32s; MOST_LANES] {
    let mut square = shuffle::<S>(shuffle::<S>(square));
    if S::f32s::LEN >= 8 {
        square = shuffle::<S>(square);
    }
    if S::f32s::LEN >= 16 {
        square = shuffle::<S>(square);
    }
    square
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
pub fn shift_in<S: Simd>(left: S::f32s, vector: S::f32s) -> S::f32s {
    match S::f32s::LEN {
        4 => left.slide::<3>(vector),
        8 => left.slide::<7>(vector),
        _ => left.slide::<15>(vector),
    }
}
