//! The two bit-parallel recurrences. Each moves 64 rows of the table on by one column.

use super::lanes::Lanes;

/// Differences between neighbouring cells, one per bit: +1, -1, or 0 where neither is set.
#[derive(Clone, Copy, Default)]
pub(crate) struct Deltas<B> {
    pub plus: B,
    pub minus: B,
}

impl<B: Copy> Deltas<B> {
    /// The table's edge, where each cell is one more than the last.
    #[inline(always)]
    pub fn rising<L: Lanes<Bits = B>>(lanes: L) -> Self {
        Self { plus: lanes.splat(!0), minus: lanes.splat(0) }
    }
}

/// One column of cells, as differences from the cell above and from the cell to the left.
#[derive(Clone, Copy)]
pub(crate) struct Column<B> {
    pub vertical: Deltas<B>,
    pub horizontal: Deltas<B>,
}

pub(crate) trait Recurrence {
    /// The column after `left`. Bit `r` of `equal` says that row `r` matches this column, and the
    /// top bit of `above` is the horizontal difference in the row above.
    ///
    /// With no match and no difference above, a rising column stays as it is.
    fn step<L: Lanes>(
        equal: L::Bits,
        left: Deltas<L::Bits>,
        above: Deltas<L::Bits>,
    ) -> Column<L::Bits>;

    /// The two words of a column that tracing a path reads. The first is `vertical.plus`.
    fn recorded<B>(column: Column<B>) -> [B; 2];

    /// Fills in what `step` leaves out.
    fn complete(horizontal: Deltas<u64>) -> Deltas<u64>;
}

/// Unit costs, by Myers' bit-vector algorithm (1999).
pub(crate) struct Levenshtein;

impl Levenshtein {
    /// A step in which the rows of `level` match: those of `equal`, and others that do not rise in
    /// `left`. The addition need not wait for the others.
    #[inline(always)]
    pub fn step_with<L: Lanes>(
        equal: L::Bits,
        level: L::Bits,
        left: Deltas<L::Bits>,
        above: Deltas<L::Bits>,
    ) -> Column<L::Bits> {
        let (plus_in, minus_in) = (above.plus >> 63, above.minus >> 63);
        // A cell equals its upper left neighbour through a match, or through a fall to its left
        // or above it. The addition carries such falls down each run of rising cells.
        let level_by_left = level | left.minus;
        let sum = L::add(L::add(equal & left.plus, left.plus), minus_in);
        let horizontal = Deltas {
            plus: left.minus | !(sum | level | left.plus),
            minus: left.plus & (equal | !sum),
        };
        let plus = (horizontal.plus << 1) | plus_in;
        let minus = (horizontal.minus << 1) | minus_in;
        let vertical =
            Deltas { plus: minus | !(level_by_left | plus), minus: plus & level_by_left };
        Column { vertical, horizontal }
    }
}

impl Recurrence for Levenshtein {
    #[inline(always)]
    fn step<L: Lanes>(
        equal: L::Bits,
        left: Deltas<L::Bits>,
        above: Deltas<L::Bits>,
    ) -> Column<L::Bits> {
        Self::step_with::<L>(equal, equal, left, above)
    }

    #[inline(always)]
    fn recorded<B>(column: Column<B>) -> [B; 2] {
        [column.vertical.plus, column.vertical.minus]
    }

    #[inline(always)]
    fn complete(horizontal: Deltas<u64>) -> Deltas<u64> {
        horizontal
    }
}

/// Insertions and deletions alone, by the bit-vector algorithm for a longest common subsequence.
///
/// No difference is ever 0, so only `vertical.plus` and `horizontal.minus` are kept up.
pub(crate) struct Indel;

impl Recurrence for Indel {
    #[inline(always)]
    fn step<L: Lanes>(
        equal: L::Bits,
        left: Deltas<L::Bits>,
        above: Deltas<L::Bits>,
    ) -> Column<L::Bits> {
        let (matched, unmatched) = (left.plus & equal, left.plus & !equal);
        let sum = L::add(L::add(left.plus, matched), above.minus >> 63);
        let carries = matched | (left.plus & !sum);
        Column {
            vertical: Deltas { plus: sum | unmatched, minus: left.minus },
            horizontal: Deltas { plus: left.minus, minus: carries },
        }
    }

    #[inline(always)]
    fn recorded<B>(column: Column<B>) -> [B; 2] {
        [column.vertical.plus, column.horizontal.minus]
    }

    #[inline(always)]
    fn complete(horizontal: Deltas<u64>) -> Deltas<u64> {
        Deltas { plus: !horizontal.minus, minus: horizontal.minus }
    }
}
