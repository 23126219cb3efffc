//! The inner loop: a stripe of rows, swept from left to right.
//!
//! Each lane holds 64 rows and needs what the lane above it found in the same column, so lane `k`
//! runs `k` columns late: at step `t` it computes column `t - k`.

use std::array;
use std::ops::Range;

use super::border::Border;
use super::lanes::{Lanes, MAX_LEN};
use super::recurrence::{Column, Deltas, Recurrence};

/// A step is one long chain of dependent instructions, so two vectors cost little more than one.
pub(super) const MAX_VECTORS: usize = 2;

/// Every lane's latest column: all that is needed to carry on.
#[derive(Clone, Copy)]
pub(super) struct Wave([Column<[u64; MAX_LEN]>; MAX_VECTORS]);

impl Wave {
    pub const START: Self = Self(
        [Column {
            vertical: Deltas { plus: [!0; MAX_LEN], minus: [0; MAX_LEN] },
            horizontal: Deltas { plus: [0; MAX_LEN], minus: [0; MAX_LEN] },
        }; MAX_VECTORS],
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

/// Delays lane `k` by `k` steps, in stages of 1, 2 and 4, which is cheaper than a gather.
struct Skew<B> {
    by_one: [B; 1],
    by_two: [B; 2],
    by_four: [B; 4],
}

impl<B: Copy> Skew<B> {
    #[inline(always)]
    fn push<L: Lanes<Bits = B>>(&mut self, lanes: L, bits: B) -> B {
        let bits = delay(lanes, &mut self.by_one, bits);
        let bits = delay(lanes, &mut self.by_two, bits);
        delay(lanes, &mut self.by_four, bits)
    }
}

/// Delays by `STEPS` the lanes whose number has that bit.
#[inline(always)]
fn delay<L: Lanes, const STEPS: usize>(
    lanes: L,
    line: &mut [L::Bits; STEPS],
    bits: L::Bits,
) -> L::Bits {
    if STEPS >= L::LEN {
        return bits;
    }
    let delayed = lanes.gather(|lane| if lane & STEPS == 0 { 0 } else { !0 });
    let oldest = line[0];
    for index in 1..STEPS {
        line[index - 1] = line[index];
    }
    line[STEPS - 1] = bits;
    (oldest & delayed) | (bits & !delayed)
}

/// A sweep under way, in registers.
struct Front<L: Lanes, const VECTORS: usize> {
    lanes: L,
    columns: [Column<L::Bits>; VECTORS],
    skews: [Skew<L::Bits>; VECTORS],
}

impl<L: Lanes, const VECTORS: usize> Front<L, VECTORS> {
    const LANES: usize = VECTORS * L::LEN;

    #[inline(always)]
    fn resume(lanes: L, wave: &Wave, sweep: &Sweep) -> Self {
        let zero = lanes.splat(0);
        let flat = Deltas { plus: zero, minus: zero };
        let mut front = Self {
            lanes,
            columns: [Column { vertical: flat, horizontal: flat }; VECTORS],
            skews: array::from_fn(|_| Skew {
                by_one: [zero],
                by_two: [zero; 2],
                by_four: [zero; 4],
            }),
        };
        for (vector, saved) in wave.0[..VECTORS].iter().enumerate() {
            let column = &mut front.columns[vector];
            column.vertical.plus = lanes.load(&saved.vertical.plus);
            column.vertical.minus = lanes.load(&saved.vertical.minus);
            column.horizontal.plus = lanes.load(&saved.horizontal.plus);
            column.horizontal.minus = lanes.load(&saved.horizontal.minus);
            let next = sweep.steps.start + Self::LANES - vector * L::LEN;
            for &start in &sweep.columns[next + 1 - L::LEN..next] {
                let masks = lanes.load(&sweep.masks[start as usize + vector * L::LEN..]);
                front.skews[vector].push(lanes, masks);
            }
        }
        front
    }

    #[inline(always)]
    fn suspend(&self, wave: &mut Wave) {
        for (column, saved) in self.columns.iter().zip(&mut wave.0) {
            L::store(column.vertical.plus, &mut saved.vertical.plus);
            L::store(column.vertical.minus, &mut saved.vertical.minus);
            L::store(column.horizontal.plus, &mut saved.horizontal.plus);
            L::store(column.horizontal.minus, &mut saved.horizontal.minus);
        }
    }

    /// One step. `starts` ends with the first lane's column, and `top` loses its top bit.
    #[inline(always)]
    fn step<R: Recurrence>(&mut self, masks: &[u64], starts: &[u32], top: &mut Deltas<L::Bits>) {
        let mut before = *top;
        *top = Deltas { plus: top.plus << 1, minus: top.minus << 1 };
        for vector in 0..VECTORS {
            let start = starts[Self::LANES - vector * L::LEN] as usize + vector * L::LEN;
            let equal = self.lanes.load(&masks[start..start + L::LEN]);
            let equal = self.skews[vector].push(self.lanes, equal);
            let Column { vertical, horizontal } = self.columns[vector];
            let above = Deltas {
                plus: L::hand_on(before.plus, horizontal.plus),
                minus: L::hand_on(before.minus, horizontal.minus),
            };
            self.columns[vector] = R::step::<L>(equal, vertical, above);
            before = horizontal;
        }
    }
}

impl Sweep<'_> {
    /// Carries `wave` through the steps.
    #[inline(always)]
    pub fn run<R: Recurrence, L: Lanes, const VECTORS: usize>(
        &self,
        lanes: L,
        wave: &mut Wave,
        mut keep: Keep,
    ) {
        let lane_count = VECTORS * L::LEN;
        let mut front = Front::<L, VECTORS>::resume(lanes, wave, self);
        for first in self.steps.clone().step_by(64) {
            let count = (self.steps.end - first).min(64);
            let starts = self.columns[first..first + count + lane_count].windows(lane_count + 1);
            let top = self.top.deltas_after(self.left + first);
            let mut top = Deltas { plus: lanes.splat(top.plus), minus: lanes.splat(top.minus) };
            match &mut keep {
                Keep::Bottom(border) => {
                    let mut bottom = Deltas { plus: lanes.splat(0), minus: lanes.splat(0) };
                    for starts in starts {
                        front.step::<R>(self.masks, starts, &mut top);
                        let last = front.columns[VECTORS - 1].horizontal;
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
                    for (starts, words) in starts.zip(record.chunks_exact_mut(2 * lane_count)) {
                        front.step::<R>(self.masks, starts, &mut top);
                        for vector in 0..VECTORS {
                            let [first, second] = R::recorded(front.columns[vector]);
                            L::store(first, &mut words[vector * L::LEN..]);
                            L::store(second, &mut words[lane_count + vector * L::LEN..]);
                        }
                    }
                }
            }
        }
        front.suspend(wave);
    }
}
