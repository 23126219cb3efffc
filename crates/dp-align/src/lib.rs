//! Edit distance and alignment of two sequences: exact, bit-parallel, and in linear memory.
//!
//! ```
//! use dp_align::{Op, Options, align};
//!
//! let alignment = align(&["shut", "the", "gate"], &["shut", "a", "gate"], Options::default());
//! assert_eq!(alignment.cost, 1);
//! assert_eq!(alignment.ops, [Op::Match, Op::Substitute, Op::Match]);
//! ```
//!
//! # Complexity
//!
//! For lengths `n` and `m` at distance `d`, time is `O(n + m + n·d / w)`, where `w` is 64 to 512
//! bits by [`Kernel`], and memory is `O(n + m)`. [`MatchMode::Fuzzy`] also screens each pair of
//! distinct words once, and keeps the pairs that are alike. A call uses one thread.
//!
//! # Ties
//!
//! Of several cheapest alignments, one rule picks the same on every machine and at every length:
//!
//! 1. The matching prefix is matched, and then the matching suffix. [`Costs::Sclite`] leaves the
//!    prefix to the next step.
//! 2. The rest is traced back from its end. Each step is the first of these that lies on a
//!    cheapest path:
//!
//! | Costs | Order | As in |
//! |---|---|---|
//! | [`Costs::Unit`] | delete, substitute, insert, match | jiwer |
//! | [`Costs::SubstitutionTwo`] | match, substitute, insert, delete | batchalign |
//! | [`Costs::Sclite`] | match, substitute, insert, delete | sclite |

mod alignable;
mod alignment;
mod bits;
mod coding;
mod fuzzy;
mod interner;
mod kernel;
pub mod lattice;
mod options;
pub mod search;
mod spelling;
pub mod table;

pub use alignable::{Alignable, Symbol};
pub use alignment::{Alignment, Counts, Op, Run, Step};
pub use interner::Interner;
pub use kernel::Kernel;
pub use options::{Costs, MatchMode, Options};
pub use spelling::{fold_case, jaro_winkler};

use coding::with_problem;

/// A cheapest alignment of `source` with `target`, with [ties](crate#ties) broken by rule.
///
/// Ids from an [`Interner`] are the fastest items, since they need no hashing.
pub fn align<T: Alignable>(source: &[T], target: &[T], options: Options) -> Alignment {
    let Stripped { prefix, source, target, suffix } = Stripped::new(source, target, options);
    // Room for a few gaps, which is as many as most alignments have, and for a lane of steps.
    let longer = source.len().max(target.len());
    let mut ops = Vec::with_capacity(prefix + suffix + longer + longer / 8 + 72);
    ops.resize(prefix, Op::Match);
    let cost = if source.is_empty() || target.is_empty() {
        ops.resize(prefix + longer, if target.is_empty() { Op::Delete } else { Op::Insert });
        longer * options.costs.gap()
    } else {
        with_problem(source, target, options, |problem, scratch| problem.trace(scratch, &mut ops))
    };
    ops[prefix..].reverse();
    ops.resize(ops.len() + suffix, Op::Match);
    Alignment { cost, ops }
}

/// A cheapest alignment of two texts, with one column for each `char`.
///
/// ```
/// let alignment = dp_align::align_chars("intention", "execution", Default::default());
/// assert_eq!(alignment.cost, 5);
/// ```
pub fn align_chars(source: &str, target: &str, options: Options) -> Alignment {
    if options.mode == MatchMode::Exact && source.is_ascii() && target.is_ascii() {
        return align(source.as_bytes(), target.as_bytes(), options);
    }
    align(&source.chars().collect::<Vec<_>>(), &target.chars().collect::<Vec<_>>(), options)
}

/// The cost of a cheapest alignment, without the work of finding its path.
pub fn distance<T: Alignable>(source: &[T], target: &[T], options: Options) -> usize {
    let Stripped { source, target, .. } = Stripped::new(source, target, options);
    if source.is_empty() || target.is_empty() {
        return (source.len() + target.len()) * options.costs.gap();
    }
    with_problem(source, target, options, |problem, scratch| problem.distance(scratch))
}

/// Two sequences without their matching ends.
struct Stripped<'a, T> {
    prefix: usize,
    source: &'a [T],
    target: &'a [T],
    suffix: usize,
}

impl<'a, T: Alignable> Stripped<'a, T> {
    #[inline]
    fn new(source: &'a [T], target: &'a [T], options: Options) -> Self {
        let same = |&(a, b): &(&T, &T)| options.mode.matches(a, b);
        let prefix = match options.costs {
            Costs::Sclite => 0,
            _ => source.iter().zip(target).take_while(same).count(),
        };
        let (source, target) = (&source[prefix..], &target[prefix..]);
        let suffix = source.iter().rev().zip(target.iter().rev()).take_while(same).count();
        let without_suffix = |items: &'a [T]| &items[..items.len() - suffix];
        Self { prefix, source: without_suffix(source), target: without_suffix(target), suffix }
    }
}
