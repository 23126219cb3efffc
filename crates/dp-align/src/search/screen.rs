//! Ruling out most of a text, with each lane reading a stretch of its own.
//!
//! The screen looks for the pattern's last 64 symbols, and knows symbols by their low bits. Both
//! can only lower a cost, so it misses nothing.

use std::ops::Range;

use crate::Kernel;
use crate::bits::lanes::{Lanes, MAX_LEN, with_lanes};
use crate::bits::recurrence::{Deltas, Levenshtein, Recurrence};

/// Symbols pass or fail this many at a time.
const BLOCK: usize = 64;
/// Blocks that a lane reads before its stretch: no occurrence of 64 symbols is longer.
const RUN_UP: usize = 2;
/// Independent vectors, which hide each other's latency.
const VECTORS: usize = 2;
const CLASSES: usize = 1 << 11;

/// Stretches of the text that hold the last symbol of every occurrence.
pub(super) fn likely_ends(pattern: &[u32], text: &[u32], max_cost: usize) -> Vec<Range<usize>> {
    let screen = Screen::new(&pattern[pattern.len().saturating_sub(64)..], max_cost);
    let mut passed = vec![true; text.len().div_ceil(BLOCK)];
    with_lanes!(Kernel::current(), lanes => screen.run(lanes, text.as_chunks().0, &mut passed));
    let mut end = 0;
    let runs = passed.chunk_by(|a, b| a == b).filter_map(|run| {
        let start = end;
        end += run.len() * BLOCK;
        run[0].then_some(start..end.min(text.len()))
    });
    runs.collect()
}

struct Screen {
    /// The pattern lies in the top bits. The rows above it match anything, so they stay at zero.
    masks: [u64; CLASSES],
    rows: u64,
    /// The pattern's length less the least cost that fails: negative is a pass.
    excess: u64,
}

impl Screen {
    fn new(pattern: &[u32], max_cost: usize) -> Self {
        let spare = 64 - pattern.len();
        let rows = !0 << spare;
        let mut masks = [!rows; CLASSES];
        for (place, &symbol) in pattern.iter().enumerate() {
            masks[symbol as usize % CLASSES] |= 1 << (spare + place);
        }
        Self { masks, rows, excess: (pattern.len() as u64).wrapping_sub(max_cost as u64 + 1) }
    }

    /// Clears `passed` for blocks in which nothing ends. The first and last few are left alone.
    #[inline(always)]
    fn run<L: Lanes>(&self, lanes: L, blocks: &[[u32; BLOCK]], passed: &mut [bool]) {
        let stretch = blocks.len().saturating_sub(RUN_UP) / (VECTORS * L::LEN);
        if stretch == 0 {
            return;
        }
        let zero = lanes.splat(0);
        let flat = Deltas { plus: zero, minus: zero };
        let mut columns = [Deltas { plus: lanes.splat(self.rows), minus: zero }; VECTORS];
        let mut excesses = [lanes.splat(self.excess); VECTORS];
        let mut equal = [[0; VECTORS * MAX_LEN]; BLOCK];
        for block in 0..RUN_UP + stretch {
            for lane in 0..VECTORS * L::LEN {
                for (words, &symbol) in equal.iter_mut().zip(&blocks[lane * stretch + block]) {
                    words[lane] = self.masks[symbol as usize % CLASSES];
                }
            }
            let mut signs = [zero; VECTORS];
            for words in &equal {
                for vector in 0..VECTORS {
                    let equal = lanes.load(&words[vector * L::LEN..]);
                    let column = Levenshtein::step::<L>(equal, columns[vector], flat);
                    let change =
                        L::sub(column.horizontal.plus >> 63, column.horizontal.minus >> 63);
                    columns[vector] = column.vertical;
                    excesses[vector] = L::add(excesses[vector], change);
                    signs[vector] = signs[vector] | excesses[vector];
                }
            }
            if block >= RUN_UP {
                let mut words = [0; VECTORS * MAX_LEN];
                for vector in 0..VECTORS {
                    L::store(signs[vector], &mut words[vector * L::LEN..]);
                }
                for lane in 0..VECTORS * L::LEN {
                    passed[lane * stretch + block] = words[lane].cast_signed() < 0;
                }
            }
        }
    }
}
