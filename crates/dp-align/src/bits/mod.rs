//! The bit-parallel aligner, on sequences of small integers.
//!
//! The source runs down the table and the target across. A cell is held as its difference from a
//! neighbour, 64 rows to a word ([`recurrence`]). A few words make a [`stripe`], which vectors
//! [`sweep`] across just the columns in the [`band`], from one [`border`] to the next. The path
//! is read from a [`record`] of a second, narrow sweep of each stripe, last stripe first.

mod band;
mod border;
pub(crate) mod lanes;
mod problem;
mod record;
pub(crate) mod recurrence;
mod stripe;
pub(crate) mod sweep;

use band::Band;
use lanes::Scalar;
use record::{Cell, Record, Trail};
use recurrence::{Deltas, Indel, Levenshtein, Recurrence};

pub(crate) use self::problem::{Problem, Scratch};
use self::problem::{cover, lane_rows};
use crate::{Costs, Op};

/// Up to this many columns, a source that fits a few words needs no stripes.
const SHORT_TARGET: usize = 4096;

impl Problem<'_> {
    /// The cost of a cheapest path.
    pub fn distance(&self, scratch: &mut Scratch) -> usize {
        match self.record_if_short(scratch) {
            Some(record) => {
                self.target.len().wrapping_add_signed(record.rise(self.costs, self.end()))
            }
            None => Band::new(self, scratch).distance(),
        }
    }

    /// Appends the cheapest path to `ops`, last step first, and returns its cost.
    pub fn trace(&self, scratch: &mut Scratch, ops: &mut Vec<Op>) -> usize {
        let mut trail = Trail { at: self.end(), cost: 0, ops };
        match self.record_if_short(scratch) {
            Some(record) => record.trace(self, &mut trail),
            None => Band::new(self, scratch).trace(&mut trail),
        }
        let Trail { at, cost, ops } = trail;
        ops.resize(ops.len() + at.column / self.costs.gap(), Op::Insert);
        cost + at.column
    }

    /// The whole table, if its columns are so few words that vectors would not pay.
    #[inline]
    fn record_if_short<'s>(&self, scratch: &'s mut Scratch) -> Option<Record<'s>> {
        if self.target.len() > SHORT_TARGET {
            return None;
        }
        match self.source.len().div_ceil(lane_rows(self.costs)) {
            1 => Some(self.record_short::<1>(scratch)),
            2 => Some(self.record_short::<2>(scratch)),
            3 => Some(self.record_short::<3>(scratch)),
            4 => Some(self.record_short::<4>(scratch)),
            _ => None,
        }
    }

    fn record_short<'s, const LANES: usize>(&self, scratch: &'s mut Scratch) -> Record<'s> {
        cover(&mut scratch.short_masks, LANES * self.alphabet);
        scratch.record.make_room(2 * LANES * (self.target.len() + LANES));
        let masks = scratch.short_masks.as_chunks_mut::<LANES>().0;
        let words = &mut scratch.record[..];
        for (lane, rows) in (0..LANES).zip(self.source.chunks(lane_rows(self.costs))) {
            self.for_each_match(rows, |bit, symbol| masks[symbol][lane] |= 1 << bit);
        }
        match self.costs {
            Costs::Unit => self.sweep_short::<Levenshtein, LANES>(masks, words),
            _ => self.sweep_short::<Indel, LANES>(masks, words),
        }
        self.for_each_match(self.source, |_, symbol| masks[symbol] = [0; LANES]);
        Record { words, lanes: LANES, first_step: 0, corner: Cell::default() }
    }

    /// Records each lane a step later than the one above, as a [`sweep`] does.
    #[inline]
    fn sweep_short<R: Recurrence, const LANES: usize>(
        &self,
        masks: &[[u64; LANES]],
        record: &mut [u64],
    ) {
        let steps = record.as_chunks_mut::<LANES>().0.as_chunks_mut::<2>().0;
        let mut left = [Deltas::rising(Scalar); LANES];
        for (step, &symbol) in self.target.iter().enumerate() {
            let (equal, steps) = (&masks[symbol as usize], &mut steps[step..step + LANES]);
            let mut above = Deltas::rising(Scalar);
            for lane in 0..LANES {
                let column = R::step::<Scalar>(equal[lane], left[lane], above);
                [steps[lane][0][lane], steps[lane][1][lane]] = R::recorded(column);
                (left[lane], above) = (column.vertical, column.horizontal);
            }
        }
    }

    /// Visits each of these rows, by its index, with each target symbol that it matches.
    #[inline(always)]
    fn for_each_match(&self, rows: &[u32], mut visit: impl FnMut(usize, usize)) {
        let rows = rows.iter().enumerate();
        match self.partners {
            None => rows.for_each(|(row, &symbol)| visit(row, symbol as usize)),
            Some(partners) => rows.for_each(|(row, &symbol)| {
                partners.of(symbol).iter().for_each(|&partner| visit(row, partner as usize));
            }),
        }
    }

    #[inline(always)]
    fn matches(&self, source: u32, target: u32) -> bool {
        match self.partners {
            None => source == target,
            Some(partners) => source == target || partners.of(source).contains(&target),
        }
    }

    fn end(&self) -> Cell {
        Cell { row: self.source.len(), column: self.target.len() }
    }
}
