//! The page's copy of the sound: adaptive differential PCM, at four bits a sample.
//!
//! A block is a header byte and 64 samples, low half of each byte first. The header's top two bits
//! choose a predictor, and the rest a step. A sample is its prediction plus `code - 8` steps.
//! `templates/review-sound.js` decodes it.

use acoustic::{Audio, SAMPLE_RATE};
use base64::prelude::{BASE64_STANDARD, Engine};
use rayon::prelude::*;

/// The page holds the decoded sound in memory, at 115 MB an hour, and browsers limit that.
pub const LONGEST_HOURS: usize = 4;

const BLOCK: usize = 64;
/// Pieces are independent, so that the page can decode a few at a time.
const PIECE: usize = 10 * SAMPLE_RATE;
const PIECES_AT_ONCE: usize = 16;
/// Weights of the last sample and the one before.
const PREDICTORS: [(f32, f32); 4] = [(0.0, 0.0), (0.9375, 0.0), (1.5, -0.75), (1.875, -0.9375)];
/// Steps rise from here by quarters of an octave.
const SMALLEST_STEP: f32 = 1.0 / 131_072.0;

/// A recording cannot go into a page.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It cannot be decoded.
    #[error(transparent)]
    Audio(#[from] acoustic::Error),
    /// It lasts over [`LONGEST_HOURS`].
    #[error(
        "a review page holds at most {LONGEST_HOURS} hours of sound; write another format, or cut the recording"
    )]
    TooLong,
}

/// A recording, compressed for [`page`](super::page).
pub struct Sound {
    /// In base 64.
    pub(super) pieces: Vec<String>,
}

impl Sound {
    /// Reads all of `audio`. Fails if it lasts over [`LONGEST_HOURS`].
    pub fn of(audio: Audio) -> Result<Self, Error> {
        let longest = LONGEST_HOURS * 3600;
        let (mut pieces, mut waiting) = (Vec::new(), Vec::new());
        let text = |samples: &[f32]| BASE64_STANDARD.encode(encode(samples));
        if audio.declared_seconds().is_some_and(|seconds| seconds > longest as f64) {
            return Err(Error::TooLong);
        }
        for chunk in audio {
            waiting.extend(chunk?);
            if waiting.len() >= PIECES_AT_ONCE * PIECE {
                let whole = waiting.len() / PIECE * PIECE;
                pieces.par_extend(waiting[..whole].par_chunks(PIECE).map(text));
                waiting.drain(..whole);
            }
            if pieces.len() * PIECE > longest * SAMPLE_RATE {
                return Err(Error::TooLong);
            }
        }
        pieces.par_extend(waiting.par_chunks(PIECE).map(text));
        Ok(Self { pieces })
    }
}

fn encode(samples: &[f32]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(samples.len().div_ceil(BLOCK) * (1 + BLOCK / 2));
    // Predictions come from what the decoder will have, so that errors do not add up.
    let (mut last, mut before) = (0.0, 0.0);
    for given in samples.chunks(BLOCK) {
        let mut block = [0.0; 2 + BLOCK];
        (block[0], block[1]) = (before, last);
        block[2..2 + given.len()].copy_from_slice(given);
        let worst_miss = |(a, b): (f32, f32)| {
            let misses = (0..BLOCK).map(|i| (block[i + 2] - a * block[i + 1] - b * block[i]).abs());
            // Bits order as the magnitudes do, and their maximum vectorises.
            misses.map(f32::to_bits).max().unwrap_or(0)
        };
        let (miss, predictor) =
            PREDICTORS.map(worst_miss).into_iter().zip(0u8..).min().unwrap_or_default();
        let size =
            ((f32::from_bits(miss) / 7.0 / SMALLEST_STEP).log2() * 4.0).ceil().clamp(0.0, 63.0);
        bytes.push(predictor << 6 | size as u8);

        let (a, b) = PREDICTORS[usize::from(predictor)];
        let step = SMALLEST_STEP * (size / 4.0).exp2();
        let per_step = step.recip();
        let mut code = |sample: f32| {
            let predicted = a * last + b * before;
            let code = (((sample - predicted) * per_step + 8.5) as u8).min(15);
            (before, last) = (last, predicted + (f32::from(code) - 8.0) * step);
            code
        };
        bytes.extend(block[2..].chunks_exact(2).map(|pair| code(pair[0]) | code(pair[1]) << 4));
    }
    bytes
}
