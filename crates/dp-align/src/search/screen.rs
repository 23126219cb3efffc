//! Ruling out most of a text, with each lane reading a stretch of its own.
//!
//! The screen looks for the pattern's last 64 symbols, and knows symbols by their low bits. Both
//! can only lower a cost, so it misses nothing.

use std::ops::Range;

use crate::Kernel;
use crate::bits::lanes::{Lanes, MAX_LEN, with_lanes};
use crate::bits::recurrence::{Column, Deltas, Levenshtein, Recurrence};

/// Symbols pass or fail this many at a time.
const BLOCK: usize = 64;
/// Blocks that a lane reads before its stretch: no occurrence of 64 symbols is longer.
const RUN_UP: usize = 2;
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

    /// A volatile read, or the compiler would join these into gather instructions, which are slower.
    #[inline(always)]
    fn mask(&self, symbol: u32) -> u64 {
        // SAFETY: the pointer comes from a reference, so it is valid, aligned and initialised.
        unsafe { std::ptr::read_volatile(&self.masks[symbol as usize % CLASSES]) }
    }

    /// Clears `passed` for blocks in which nothing ends. The first and last few are left alone.
    #[inline(always)]
    fn run<L: Lanes>(&self, lanes: L, blocks: &[[u32; BLOCK]], passed: &mut [bool]) {
        // Two independent vectors hide each other's latency.
        let lane_count = 2 * L::LEN;
        let stretch = blocks.len().saturating_sub(RUN_UP) / lane_count;
        if stretch == 0 {
            return;
        }
        let column = Deltas { plus: lanes.splat(self.rows), minus: lanes.splat(0) };
        let mut first = Reader { lanes, column, excess: lanes.splat(self.excess) };
        let mut second = first;
        let mut equal = [[0; 2 * MAX_LEN]; BLOCK];
        let last = RUN_UP + stretch - 1;
        let mut symbols = [[0; BLOCK]; 2 * MAX_LEN];
        for lane in 0..lane_count {
            for (words, &symbol) in equal.iter_mut().zip(&blocks[lane * stretch]) {
                words[lane] = self.mask(symbol);
            }
        }
        for block in 0..=last {
            for lane in 0..lane_count {
                symbols[lane] = blocks[lane * stretch + last.min(block + 1)];
            }
            let mut signs = (lanes.splat(0), lanes.splat(0));
            for (at, words) in equal.iter_mut().enumerate() {
                signs = (signs.0 | first.step(words), signs.1 | second.step(&words[L::LEN..]));
                // The next block's masks are looked up while the step waits on its own results.
                for lane in 0..lane_count {
                    words[lane] = self.mask(symbols[lane][at]);
                }
            }
            if block >= RUN_UP {
                let mut words = [0; 2 * MAX_LEN];
                L::store(signs.0, &mut words);
                L::store(signs.1, &mut words[L::LEN..]);
                for lane in 0..lane_count {
                    passed[lane * stretch + block] = words[lane].cast_signed() < 0;
                }
            }
        }
    }
}

/// One vector of lanes, each part of the way through its stretch.
#[derive(Clone, Copy)]
struct Reader<L: Lanes> {
    lanes: L,
    column: Deltas<L::Bits>,
    excess: L::Bits,
}

impl<L: Lanes> Reader<L> {
    /// Reads a symbol in each lane, by its mask, and returns the new excess.
    #[inline(always)]
    fn step(&mut self, equal: &[u64]) -> L::Bits {
        let flat = Deltas { plus: self.lanes.splat(0), minus: self.lanes.splat(0) };
        let Column { vertical, horizontal } =
            Levenshtein::step::<L>(self.lanes.load(equal), self.column, flat);
        self.column = vertical;
        self.excess = L::add(self.excess, L::sub(horizontal.plus >> 63, horizontal.minus >> 63));
        self.excess
    }
}
