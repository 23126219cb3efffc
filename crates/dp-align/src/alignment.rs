//! The result of aligning two sequences, and ways to walk it.

use std::ops::{AddAssign, Range};

/// One column of an alignment.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum Op {
    /// A source item and a target item that match.
    Match,
    /// A source item replaced by a target item.
    Substitute,
    /// A source item with no partner.
    Delete,
    /// A target item with no partner.
    Insert,
}

impl Op {
    /// Whether this column holds a source item.
    #[inline]
    pub fn has_source(self) -> bool {
        self != Op::Insert
    }

    /// Whether this column holds a target item.
    #[inline]
    pub fn has_target(self) -> bool {
        self != Op::Delete
    }
}

/// A cheapest way to turn the source into the target.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Alignment {
    /// What the edits cost in all.
    pub cost: usize,
    /// Every column, matches included, from first to last.
    pub ops: Vec<Op>,
}

/// One column of an alignment, with the indices of its items.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    /// What happens in this column.
    pub op: Op,
    /// The source item; `None` for an insertion.
    pub source: Option<usize>,
    /// The target item; `None` for a deletion.
    pub target: Option<usize>,
}

/// A longest stretch of columns of one kind.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run {
    /// What happens in these columns.
    pub op: Op,
    /// The source items; empty for insertions.
    pub source: Range<usize>,
    /// The target items; empty for deletions.
    pub target: Range<usize>,
}

/// How many columns of each kind an alignment has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    /// Columns whose items match.
    pub matches: usize,
    /// Source items replaced.
    pub substitutions: usize,
    /// Source items with no partner.
    pub deletions: usize,
    /// Target items with no partner.
    pub insertions: usize,
}

impl Counts {
    /// The columns that are not matches.
    pub fn errors(&self) -> usize {
        self.substitutions + self.deletions + self.insertions
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.matches += other.matches;
        self.substitutions += other.substitutions;
        self.deletions += other.deletions;
        self.insertions += other.insertions;
    }
}

impl Alignment {
    /// The columns, counted by kind.
    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        // Byte-wide sums vectorise, and cannot overflow in so short a chunk.
        for chunk in self.ops.chunks(128) {
            let count = |kind| chunk.iter().map(|&op| u8::from(op == kind)).sum::<u8>().into();
            counts += Counts {
                matches: count(Op::Match),
                substitutions: count(Op::Substitute),
                deletions: count(Op::Delete),
                insertions: count(Op::Insert),
            };
        }
        counts
    }

    /// Each column with the indices of its items.
    pub fn steps(&self) -> impl Iterator<Item = Step> + '_ {
        let (mut source, mut target) = (0.., 0..);
        self.ops.iter().map(move |&op| Step {
            op,
            source: if op.has_source() { source.next() } else { None },
            target: if op.has_target() { target.next() } else { None },
        })
    }

    /// The source and target index of each match.
    pub fn matches(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.steps().filter(|step| step.op == Op::Match).filter_map(|s| s.source.zip(s.target))
    }

    /// The columns, grouped into stretches of one kind.
    pub fn runs(&self) -> impl Iterator<Item = Run> + '_ {
        let (mut source, mut target) = (0..0, 0..0);
        self.ops.chunk_by(|a, b| a == b).map(move |run| {
            let op = run[0];
            source = source.end..source.end + run.len() * usize::from(op.has_source());
            target = target.end..target.end + run.len() * usize::from(op.has_target());
            Run { op, source: source.clone(), target: target.clone() }
        })
    }
}
