//! The inner loop: a stripe of rows, swept from left to right.
//!
//! Each lane holds 64 rows and needs what the lane above it found in the same column, so lane `k`
//! runs `k` columns late: at step `t` it computes column `t - k`.

use std::ops::Range;

use super::border::Border;
use super::lanes::{Lanes, MAX_LEN};
use super::recurrence::{Column, Deltas, Recurrence};

/// Every lane's latest column: all that is needed to carry on.
#[derive(Clone, Copy)]
pub(super) struct Wave([Column<[u64; MAX_LEN]>; 2]);

impl Wave {
    pub const START: Self = Self(
        [Column {
            vertical: Deltas { plus: [!0; MAX_LEN], minus: [0; MAX_LEN] },
            horizontal: Deltas { plus: [0; MAX_LEN], minus: [0; MAX_LEN] },
        }; 2],
    );
}

/// What a sweep keeps.
pub(super) enum Keep<'a> {
    /// The stripe's bottom row, if anything.
    Bottom(Option<&'a mut Border>),
    /// For each step, the first recorded word of every lane, and then the second.
    Record(&'a mut [u64]),
}

/// The input to a sweep.
pub(super) struct Sweep<'a> {
    /// For each distinct symbol, one word per lane with a bit for each row that it matches.
    pub masks: &'a [u64],
    /// Where each column's masks start, with one blank column per lane at either end.
    pub columns: &'a [u32],
    pub top: &'a Border,
    /// The column before the first that is computed.
    pub left: usize,
    pub steps: Range<usize>,
}

/// Steps go this many at a time: one word of the borders.
const BLOCK: usize = 64;

impl Sweep<'_> {
    /// Carries `wave` through the steps, with one vector or a `PAIR`. A step is one long chain of
    /// dependent instructions, so two cost little more than one.
    #[inline(always)]
    pub fn run<R: Recurrence, L: Lanes, const PAIR: bool>(
        &self,
        lanes: L,
        wave: &mut Wave,
        mut keep: Keep,
    ) {
        let lane_count = if PAIR { 2 * L::LEN } else { L::LEN };
        let (mut upper, mut lower) = (resume(lanes, &wave.0[0]), resume(lanes, &wave.0[1]));
        // With one vector, `lower` never steps.
        let upper_columns = &self.columns[self.steps.start + lane_count - L::LEN + 1..];
        let lower_columns = &self.columns[self.steps.start + 1..];
        let mut upper_skew = Skew::new(lanes, self.masks, upper_columns);
        let mut lower_skew = Skew::new(lanes, &self.masks[lane_count - L::LEN..], lower_columns);

        let mut first = self.steps.start;
        while first < self.steps.end {
            let count = (self.steps.end - first).min(BLOCK);
            let upper_columns = &self.columns[first + lane_count..][..count];
            let lower_columns = &self.columns[first + L::LEN..][..count];
            let top = self.top.deltas_after(self.left + first);
            let mut top = Deltas { plus: lanes.splat(top.plus), minus: lanes.splat(top.minus) };
            macro_rules! step {
                ($index:expr) => {
                    if PAIR {
                        lower = step::<R, L>(
                            lower_skew.next(lower_columns[$index]),
                            lower,
                            upper.horizontal,
                        );
                    }
                    upper = step::<R, L>(upper_skew.next(upper_columns[$index]), upper, top);
                    top = Deltas { plus: top.plus << 1, minus: top.minus << 1 };
                };
            }
            match &mut keep {
                Keep::Bottom(border) => {
                    let mut bottom = Deltas { plus: lanes.splat(0), minus: lanes.splat(0) };
                    for index in 0..count {
                        step!(index);
                        let last = if PAIR { lower } else { upper }.horizontal;
                        bottom.plus = (bottom.plus << 1) | (last.plus >> 63);
                        bottom.minus = (bottom.minus << 1) | (last.minus >> 63);
                    }
                    if let Some(border) = border {
                        let (plus, minus) = (L::last(bottom.plus), L::last(bottom.minus));
                        border.push(R::complete(Deltas { plus, minus }), count);
                    }
                }
                Keep::Record(record) => {
                    let record = &mut record[(first - self.steps.start) * 2 * lane_count..];
                    for index in 0..count {
                        step!(index);
                        let words = &mut record[index * 2 * lane_count..][..2 * lane_count];
                        store::<L>(R::recorded(upper), words, lane_count);
                        if PAIR {
                            store::<L>(R::recorded(lower), &mut words[L::LEN..], lane_count);
                        }
                    }
                }
            }
            first += count;
        }
        suspend::<L>(upper, &mut wave.0[0]);
        suspend::<L>(lower, &mut wave.0[1]);
    }
}

/// One vector's next step. `before` is the horizontal of the lanes above it, a step ago.
#[inline(always)]
fn step<R: Recurrence, L: Lanes>(
    equal: L::Bits,
    column: Column<L::Bits>,
    before: Deltas<L::Bits>,
) -> Column<L::Bits> {
    let above = Deltas {
        plus: L::hand_on(before.plus, column.horizontal.plus),
        minus: L::hand_on(before.minus, column.horizontal.minus),
    };
    R::step::<L>(equal, column.vertical, above)
}

/// Gives each lane of a vector the mask of its own column.
///
/// Lanes are held back by 1, 2 and 4 steps in turn: three blends are far cheaper than a gather.
pub(crate) struct Skew<'a, L: Lanes> {
    lanes: L,
    masks: &'a [u64],
    /// What each of the three blends was lately given, oldest first.
    recent: (L::Bits, [L::Bits; 2], [L::Bits; 4]),
}

impl<'a, L: Lanes> Skew<'a, L> {
    /// `columns` opens with the one that the last lane is about to compute.
    #[inline(always)]
    pub fn new(lanes: L, masks: &'a [u64], columns: &[u32]) -> Self {
        let zero = lanes.splat(0);
        let mut skew = Self { lanes, masks, recent: (zero, [zero; 2], [zero; 4]) };
        for &start in &columns[..L::LEN - 1] {
            skew.next(start);
        }
        skew
    }

    /// `start` is the first lane's next column.
    #[inline(always)]
    pub fn next(&mut self, start: u32) -> L::Bits {
        let (lanes, (one, two, four)) = (self.lanes, self.recent);
        let now = lanes.load(&self.masks[start as usize..start as usize + L::LEN]);
        let up_to_one = lanes.blend(1, now, one);
        let up_to_three = lanes.blend(2, up_to_one, two[0]);
        self.recent = (now, [two[1], up_to_one], [four[1], four[2], four[3], up_to_three]);
        lanes.blend(4, up_to_three, four[0])
    }
}

#[inline(always)]
fn store<L: Lanes>([first, second]: [L::Bits; 2], words: &mut [u64], lane_count: usize) {
    L::store(first, words);
    L::store(second, &mut words[lane_count..]);
}

#[inline(always)]
fn resume<L: Lanes>(lanes: L, saved: &Column<[u64; MAX_LEN]>) -> Column<L::Bits> {
    let Column { vertical, horizontal } = saved;
    Column {
        vertical: Deltas { plus: lanes.load(&vertical.plus), minus: lanes.load(&vertical.minus) },
        horizontal: Deltas {
            plus: lanes.load(&horizontal.plus),
            minus: lanes.load(&horizontal.minus),
        },
    }
}

#[inline(always)]
fn suspend<L: Lanes>(column: Column<L::Bits>, saved: &mut Column<[u64; MAX_LEN]>) {
    L::store(column.vertical.plus, &mut saved.vertical.plus);
    L::store(column.vertical.minus, &mut saved.vertical.minus);
    L::store(column.horizontal.plus, &mut saved.horizontal.plus);
    L::store(column.horizontal.minus, &mut saved.horizontal.minus);
}
