//! Alignment of two word graphs, with the costs and the tie order of NIST's sclite.
//!
//! A [`Lattice`] is a sequence that may hold alternatives, optional symbols and nulls. A
//! substitution costs 4, a gap 3, a gap at an optional symbol 2, and passing a null 0.001. Costs
//! are summed in `f32`, as sclite sums them, because their rounding decides some ties. Other ties
//! are settled from the end: a match or substitution, then an insertion, then a deletion; and the
//! first of several alternatives.
//!
//! Only cells that can lie on a path within a cost bound are filled, and the bound grows until a
//! path fits. With `n` symbols and a cost of `d`, that takes O(nd) time and O(n + d log n) memory.
//! Plain sequences are better served by [`align`](crate::align).
//!
//! ```
//! use dp_align::lattice::{self, Element::*, Lattice};
//!
//! let source = Lattice::new([Required(1), Open, Required(2), Or, Required(3), Close]);
//! let target = Lattice::new([Required(1), Required(3)]);
//! let steps = lattice::align(&source, &target, |_| &[]);
//! assert_eq!(steps.iter().map(|step| step.source).collect::<Vec<_>>(), [Some(0), Some(4)]);
//! ```

mod graph;
mod row;
mod search;
#[cfg(test)]
mod tests;

pub use graph::{Element, Lattice};

use crate::Step;

/// A cheapest alignment of any path through `source` with any path through `target`.
///
/// Steps hold positions among the elements that each lattice was made from, and skip nulls. Equal
/// symbols match; so does the source element at position `p` with the target elements at the
/// ascending positions `also_matches(p)`.
pub fn align<'a>(
    source: &Lattice,
    target: &Lattice,
    also_matches: impl Fn(usize) -> &'a [usize],
) -> Vec<Step> {
    search::cheapest_path(fearless_simd::Level::new(), source, target, &also_matches)
}
