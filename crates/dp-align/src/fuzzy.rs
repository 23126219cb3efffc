//! Which words of one vocabulary are like which words of another.
//!
//! Every distinct pair gets a vectorised upper bound on its similarity, from the letters that the
//! words share. The few pairs that pass get Jaro-Winkler itself, once each.

use crate::bits::lanes::with_lanes;
use crate::{Interner, Kernel, jaro_winkler};

/// Covers the rounding of the bound, which is in single precision.
const ROUNDING: f32 = 1e-4;
/// Bounds are computed for this many words at once.
const BATCH: usize = 32;

/// For each source symbol, the target symbols that it matches.
pub(crate) struct Partners {
    starts: Vec<usize>,
    symbols: Vec<u32>,
}

impl Partners {
    /// Compares the source's words, which have the first ids of `words`, with the target's.
    /// Symbols that are not words match only themselves.
    pub fn new(words: &Interner, source: &[u32], target: &[u32], threshold: f64) -> Self {
        let in_source = source.iter().max().map_or(0, |&last| last + 1);
        let mut in_target = vec![false; words.len()];
        target.iter().for_each(|&id| in_target[id as usize] = true);
        let candidates: Vec<u32> =
            (0..).zip(in_target).filter_map(|(id, present)| present.then_some(id)).collect();
        let batches: Vec<_> = candidates.chunks(BATCH).map(|ids| Batch::new(ids, words)).collect();

        let mut partners = Self { starts: vec![0], symbols: Vec::new() };
        let (kernel, least) = (Kernel::current(), threshold as f32 - ROUNDING);
        let mut hopeful = Vec::new();
        // One id past the words is the marker that sclite's costs put before each item.
        for id in 0..=words.len() as u32 {
            partners.symbols.push(id);
            if id < in_source {
                let word = words.resolve(id);
                let sketch = Sketch::new(word);
                with_lanes!(kernel, _ => sift(&batches, sketch, least, &mut hopeful));
                let others = hopeful.drain(..).filter_map(|index| candidates.get(index));
                partners.symbols.extend(others.filter(|&&other| {
                    other != id && jaro_winkler(word, words.resolve(other)) >= threshold
                }));
            }
            partners.starts.push(partners.symbols.len());
        }
        partners
    }

    #[inline]
    pub fn of(&self, symbol: u32) -> &[u32] {
        &self.symbols[self.starts[symbol as usize]..self.starts[symbol as usize + 1]]
    }
}

/// Enough of a word to bound its similarity to another.
#[derive(Clone, Copy)]
struct Sketch {
    /// Letters fall into 32 classes. These have a bit for each class that occurs, and occurs twice.
    once: u32,
    twice: u32,
    /// How many letters have no bit.
    rest: u32,
    /// The low bytes of the first four letters, the first on top.
    prefix: u32,
    /// One over the length.
    share: f32,
}

impl Sketch {
    fn new(word: &str) -> Self {
        let (mut once, mut twice, mut prefix, mut length) = (0_u32, 0_u32, 0, 0_u32);
        for letter in word.chars().map(u32::from) {
            let class = 1 << (letter % 32);
            twice |= once & class;
            once |= class;
            prefix |= (letter << 24).unbounded_shr(length.saturating_mul(8));
            length += 1;
        }
        let rest = length - once.count_ones() - twice.count_ones();
        Self { once, twice, rest, prefix, share: 1.0 / length.max(1) as f32 }
    }

    /// The similarity if every shared letter matched, and in order.
    #[inline(always)]
    fn bound(self, other: Self) -> f32 {
        let shared = (self.once & other.once).count_ones()
            + (self.twice & other.twice).count_ones()
            + self.rest.min(other.rest);
        let jaro = (shared as i32 as f32 * (self.share + other.share) + 1.0) * (1.0 / 3.0);
        let differing = self.prefix ^ other.prefix;
        let agreed = differing.leading_zeros() / 8;
        jaro + 0.1 * agreed as i32 as f32 * (1.0 - jaro)
    }
}

/// Sketches, field by field.
#[derive(Default)]
struct Batch {
    once: [u32; BATCH],
    twice: [u32; BATCH],
    rest: [u32; BATCH],
    prefix: [u32; BATCH],
    share: [f32; BATCH],
}

impl Batch {
    fn new(ids: &[u32], words: &Interner) -> Self {
        let mut batch = Self::default();
        for (k, &id) in ids.iter().enumerate() {
            Sketch {
                once: batch.once[k],
                twice: batch.twice[k],
                rest: batch.rest[k],
                prefix: batch.prefix[k],
                share: batch.share[k],
            } = Sketch::new(words.resolve(id));
        }
        batch
    }
}

/// Appends the index of each sketch whose bound reaches `least`.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "iterator adapters may not inline into vector code")]
fn sift(batches: &[Batch], sketch: Sketch, least: f32, hopeful: &mut Vec<usize>) {
    for (index, batch) in batches.iter().enumerate() {
        let mut bounds = [0.0; BATCH];
        for k in 0..BATCH {
            let other = Sketch {
                once: batch.once[k],
                twice: batch.twice[k],
                rest: batch.rest[k],
                prefix: batch.prefix[k],
                share: batch.share[k],
            };
            bounds[k] = sketch.bound(other);
        }
        let mut passed = 0_u32;
        for k in 0..BATCH {
            passed |= u32::from(bounds[k] >= least) << k;
        }
        while passed != 0 {
            hopeful.push(index * BATCH + passed.trailing_zeros() as usize);
            passed &= passed - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A loose bound gives the same answers, slowly.
    #[test]
    fn the_bound_is_tight_when_shared_letters_are_in_order() {
        for (a, b) in [("gonna", "gona"), ("the", "they"), ("his", "this"), ("banana", "bananas")] {
            let bound = Sketch::new(a).bound(Sketch::new(b));
            assert!((bound - jaro_winkler(a, b) as f32).abs() < ROUNDING, "{a} {b}: {bound}");
        }
    }
}
