//! One or more 64-bit words, worked on at once.

use std::ops::{BitAnd, BitOr, BitXor, Deref, DerefMut, Not, Shl, Shr};

use fearless_simd::prelude::*;

/// The most words that a vector holds.
pub(crate) const MAX_LEN: usize = 8;

/// A way to work on several words at once: [`Scalar`], or [`Vectors`] of any width.
pub(crate) trait Lanes: Copy {
    type Bits: Copy
        + BitAnd<Output = Self::Bits>
        + BitOr<Output = Self::Bits>
        + BitXor<Output = Self::Bits>
        + Not<Output = Self::Bits>
        + Shl<u32, Output = Self::Bits>
        + Shr<u32, Output = Self::Bits>;
    const LEN: usize;

    fn splat(self, word: u64) -> Self::Bits;
    /// Reads the start of `words`.
    fn load(self, words: &[u64]) -> Self::Bits;
    /// Overwrites the start of `words`.
    fn store(bits: Self::Bits, words: &mut [u64]);
    fn last(bits: Self::Bits) -> u64;
    /// Wrapping addition, lane by lane.
    fn add(a: Self::Bits, b: Self::Bits) -> Self::Bits;
    /// Wrapping subtraction, lane by lane.
    fn sub(a: Self::Bits, b: Self::Bits) -> Self::Bits;
    /// `set` in the lanes whose number has this bit, and `clear` in the others.
    fn blend(self, bit: usize, clear: Self::Bits, set: Self::Bits) -> Self::Bits;
    /// Each lane takes the word of the lane before it, and the first takes the last of `before`.
    fn hand_on(before: Self::Bits, bits: Self::Bits) -> Self::Bits;
}

#[derive(Clone, Copy)]
pub(crate) struct Scalar;

impl Lanes for Scalar {
    type Bits = u64;
    const LEN: usize = 1;

    #[inline(always)]
    fn splat(self, word: u64) -> u64 {
        word
    }
    #[inline(always)]
    fn load(self, words: &[u64]) -> u64 {
        words[0]
    }
    #[inline(always)]
    fn store(bits: u64, words: &mut [u64]) {
        words[0] = bits;
    }
    #[inline(always)]
    fn last(bits: u64) -> u64 {
        bits
    }
    #[inline(always)]
    fn add(a: u64, b: u64) -> u64 {
        a.wrapping_add(b)
    }
    #[inline(always)]
    fn sub(a: u64, b: u64) -> u64 {
        a.wrapping_sub(b)
    }
    #[inline(always)]
    fn blend(self, _: usize, clear: u64, _: u64) -> u64 {
        clear
    }
    #[inline(always)]
    fn hand_on(before: u64, _: u64) -> u64 {
        before
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Vectors<S>(pub S);

impl<S: Simd> Lanes for Vectors<S> {
    type Bits = S::u64s;
    const LEN: usize = S::u64s::LEN;

    #[inline(always)]
    fn splat(self, word: u64) -> S::u64s {
        S::u64s::splat(self.0, word)
    }
    #[inline(always)]
    fn load(self, words: &[u64]) -> S::u64s {
        S::u64s::from_slice(self.0, &words[..Self::LEN])
    }
    #[inline(always)]
    fn store(bits: S::u64s, words: &mut [u64]) {
        bits.store_slice(&mut words[..Self::LEN]);
    }
    #[inline(always)]
    fn last(bits: S::u64s) -> u64 {
        bits[Self::LEN - 1]
    }
    #[inline(always)]
    fn add(a: S::u64s, b: S::u64s) -> S::u64s {
        a + b
    }
    #[inline(always)]
    fn sub(a: S::u64s, b: S::u64s) -> S::u64s {
        a - b
    }
    #[inline(always)]
    fn blend(self, bit: usize, clear: S::u64s, set: S::u64s) -> S::u64s {
        let numbers = self.load(&[0, 1, 2, 3, 4, 5, 6, 7]);
        (numbers & bit as u64).simd_eq(self.splat(0)).select(clear, set)
    }
    #[inline(always)]
    fn hand_on(before: S::u64s, bits: S::u64s) -> S::u64s {
        match Self::LEN {
            2 => before.slide::<1>(bits),
            4 => before.slide::<3>(bits),
            _ => before.slide::<7>(bits),
        }
    }
}

/// Evaluates `$body` with `$lanes` bound to the [`Lanes`] of a [`Kernel`](crate::Kernel), and
/// compiled for its instructions. Whatever it calls must be inlined to share them.
macro_rules! with_lanes {
    ($kernel:expr, $lanes:pat => $body:expr) => {
        match $kernel.level {
            Some(level) => fearless_simd::dispatch!(level, simd => {
                let $lanes = $crate::bits::lanes::Vectors(simd);
                $body
            }),
            None => {
                let $lanes = $crate::bits::lanes::Scalar;
                $body
            }
        }
    };
}
pub(crate) use with_lanes;

/// How many words `lanes` works on at once.
#[inline(always)]
pub(crate) fn len_of<L: Lanes>(_lanes: L) -> usize {
    L::LEN
}

/// Words that start on a cache line, so that no vector straddles two.
#[derive(Default)]
pub(crate) struct AlignedWords {
    words: Vec<u64>,
    start: usize,
}

impl AlignedWords {
    /// Makes room for `len` words. If that takes more memory, every word becomes zero.
    #[inline]
    pub fn make_room(&mut self, len: usize) {
        if self.len() < len {
            self.words = vec![0; len.next_power_of_two() + MAX_LEN];
            self.start = self.words.as_ptr().align_offset(size_of::<[u64; MAX_LEN]>()).min(MAX_LEN);
        }
    }
}

impl Deref for AlignedWords {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        &self.words[self.start..]
    }
}

impl DerefMut for AlignedWords {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.words[self.start..]
    }
}
