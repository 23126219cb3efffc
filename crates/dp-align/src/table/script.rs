//! What an alignment by table gives, and why it may fail.

use crate::{Alignment, Op};

/// No table may take more memory than this.
pub const MOST_BYTES: u64 = 1 << 30;

/// Whether two symbols may change places in one edit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Transposition {
    /// They may not: Levenshtein distance.
    #[default]
    None,
    /// Neighbours may, if neither is edited again: optimal string alignment.
    Adjacent,
    /// Symbols between them may also be deleted or inserted: Lowrance and Wagner's recurrence for
    /// Damerau distance. It is the cheapest of all edit sequences when costs are [`Uniform`](super::Uniform) and
    /// two transpositions cost at least a deletion and an insertion.
    Damerau,
}

/// One column of a [`Script`], or one backpointer. A tie goes to the earliest listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edit {
    /// Equal symbols.
    Match,
    /// A source symbol replaced.
    Substitute,
    /// Either of two columns whose symbols change places.
    Transpose,
    /// A source symbol with no partner.
    Delete,
    /// A target symbol with no partner.
    Insert,
}

impl Edit {
    pub(super) const ALL: [Self; 5] =
        [Self::Match, Self::Substitute, Self::Transpose, Self::Delete, Self::Insert];

    pub(super) fn bit(self) -> u8 {
        1 << self as u8
    }

    /// `_`, `s`, `t`, `d` or `i`.
    pub fn letter(self) -> char {
        ['_', 's', 't', 'd', 'i'][self as usize]
    }
}

/// A cheapest way to turn the source into the target.
#[derive(Debug, Clone, PartialEq)]
pub struct Script {
    /// What the edits cost in all.
    pub cost: f64,
    /// Every column, from first to last.
    pub edits: Vec<Edit>,
}

impl Script {
    /// The [`Edit::letter`] of each column.
    pub fn letters(&self) -> String {
        self.edits.iter().map(|edit| edit.letter()).collect()
    }
}

impl From<Alignment> for Script {
    fn from(alignment: Alignment) -> Self {
        let edit = |op| match op {
            Op::Match => Edit::Match,
            Op::Substitute => Edit::Substitute,
            Op::Delete => Edit::Delete,
            Op::Insert => Edit::Insert,
        };
        Self { cost: alignment.cost as f64, edits: alignment.ops.into_iter().map(edit).collect() }
    }
}

/// Why there is no table.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// It would pass [`MOST_BYTES`].
    #[error(
        "a table of {rows} × {columns} cells is too large to hold: it would take {} MiB, and the limit is {} MiB",
        bytes.div_ceil(1 << 20),
        MOST_BYTES >> 20
    )]
    TooLarge {
        /// One more than the source's length.
        rows: usize,
        /// One more than the target's length.
        columns: usize,
        /// The memory that it would take.
        bytes: u64,
    },
    /// The [`Weights`](super::Weights) added up to something negative, infinite or not a number.
    #[error("costs must be finite and not negative")]
    InvalidCost,
}

/// Unlike `f64::min`, one instruction.
#[inline(always)]
pub(super) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

pub(super) fn edits_in(bits: u8) -> impl Iterator<Item = Edit> {
    Edit::ALL.into_iter().filter(move |edit| bits & edit.bit() != 0)
}
