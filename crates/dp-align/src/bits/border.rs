//! Part of one row of the table, between two stripes.

use std::ops::RangeInclusive;

use super::recurrence::Deltas;

/// 64 columns of a border.
#[derive(Clone, Copy)]
struct Block {
    /// The cell before them.
    value: usize,
    /// Their differences, with the first column in the top bit.
    deltas: Deltas<u64>,
}

impl Block {
    fn value_after(&self, columns: usize) -> usize {
        let count = |bits: u64| bits.unbounded_shr(64 - columns as u32).count_ones() as usize;
        self.value + count(self.deltas.plus) - count(self.deltas.minus)
    }
}

/// The cells of one row that lie in the band. To their right, cells are taken to be reached by
/// insertions, so every value is the cost of a real path.
#[derive(Clone)]
pub(super) struct Border {
    pub row: usize,
    pub columns: RangeInclusive<usize>,
    blocks: Vec<Block>,
    /// The cell after the last block.
    end_value: usize,
}

impl Border {
    /// A row whose first cell is `value`, and which rises from there until blocks are pushed.
    pub fn new(row: usize, columns: RangeInclusive<usize>, value: usize) -> Self {
        Self { row, columns, blocks: Vec::new(), end_value: value }
    }

    /// Appends the differences held in the low `count` bits, the last column lowest.
    #[inline(always)]
    pub fn push(&mut self, deltas: Deltas<u64>, count: usize) {
        let spare = 64 - count;
        let deltas = Deltas { plus: !(!deltas.plus << spare), minus: deltas.minus << spare };
        let block = Block { value: self.end_value, deltas };
        self.end_value = block.value_after(64);
        self.blocks.push(block);
    }

    pub fn value(&self, column: usize) -> usize {
        let offset = column - self.columns.start();
        match self.blocks.get(offset / 64) {
            Some(block) => block.value_after(offset % 64),
            None => self.end_value + (offset - 64 * self.blocks.len()),
        }
    }

    /// The differences of the 64 columns after `column`, the first in the top bit.
    #[inline(always)]
    pub fn deltas_after(&self, column: usize) -> Deltas<u64> {
        let offset = column - self.columns.start();
        let rising = Deltas { plus: !0, minus: 0 };
        let block = |index| self.blocks.get(index).map_or(rising, |block: &Block| block.deltas);
        let (first, second) = (block(offset / 64), block(offset / 64 + 1));
        let shift = offset as u32 % 64;
        let join = |first: u64, second: u64| (first << shift) | second.unbounded_shr(64 - shift);
        Deltas { plus: join(first.plus, second.plus), minus: join(first.minus, second.minus) }
    }
}
