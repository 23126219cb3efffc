//! The distance from a pattern of any length to a text, one symbol at a time.

use foldhash::HashMap;

use crate::bits::lanes::Scalar;
use crate::bits::recurrence::{Deltas, Levenshtein, Recurrence};

/// Symbols below this are looked up without hashing.
const SMALL: usize = 256;

/// Where in the text the pattern may start.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    Anywhere,
    AtFirstSymbol,
}

pub(super) struct Scanner {
    length: usize,
    start: Start,
    /// For each distinct symbol, a bit for each place that it has in the pattern. Blanks first.
    masks: Vec<u64>,
    small_starts: [usize; SMALL],
    large_starts: HashMap<u32, usize>,
    column: Vec<Deltas<u64>>,
    cost: usize,
}

impl Scanner {
    /// `pattern` is not empty.
    pub fn new(pattern: impl ExactSizeIterator<Item = u32>, start: Start) -> Self {
        let (length, words) = (pattern.len(), pattern.len().div_ceil(64));
        let (mut small_starts, mut large_starts) = ([0; SMALL], HashMap::default());
        let mut masks = vec![0; words];
        for (place, symbol) in pattern.enumerate() {
            let first = match small_starts.get_mut(symbol as usize) {
                Some(first) => first,
                None => large_starts.entry(symbol).or_insert(0),
            };
            if *first == 0 {
                *first = masks.len();
                masks.resize(*first + words, 0);
            }
            masks[*first + place / 64] |= 1 << (place % 64);
        }
        let column = vec![Deltas::rising(Scalar); words];
        Self { length, start, masks, small_starts, large_starts, column, cost: length }
    }

    /// Forgets the text so far.
    pub fn restart(&mut self) {
        self.column.fill(Deltas::rising(Scalar));
        self.cost = self.length;
    }

    /// The least cost of an occurrence that ends with this symbol.
    #[inline]
    pub fn push(&mut self, symbol: u32) -> usize {
        let first = match self.small_starts.get(symbol as usize) {
            Some(&first) => first,
            None => self.large_starts.get(&symbol).copied().unwrap_or(0),
        };
        let mut above = match self.start {
            Start::Anywhere => Deltas::default(),
            Start::AtFirstSymbol => Deltas::rising(Scalar),
        };
        for (left, &equal) in self.column.iter_mut().zip(&self.masks[first..]) {
            let column = Levenshtein::step::<Scalar>(equal, *left, above);
            (*left, above) = (column.vertical, column.horizontal);
        }
        let last = |bits: u64| (bits >> ((self.length - 1) % 64)) as usize & 1;
        self.cost = self.cost + last(above.plus) - last(above.minus);
        self.cost
    }
}
