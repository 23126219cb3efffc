//! From attention scores to a cost for each token and frame.
//!
//! Every processor works on 16 frames at a time, in the same order and with no fused operations,
//! so all give the same bits.

use fearless_simd::{Level, dispatch, f32x16, i32x16, prelude::*};

use crate::{Attention, Error, Matrix};

const LANES: usize = 16;
/// How many frames the median takes on each side.
const REACH: usize = 3;
/// Scores further than this below a row's best count as equal. It keeps squares in `f32`'s range.
const DEEPEST: f32 = -30.0;
/// A frame whose weights differ by less than this says nothing about the tokens.
const LEAST_SPREAD: f32 = 1e-16;

type Block = [f32; LANES];

/// Where each token attends, over all heads.
#[derive(Debug, Clone, PartialEq)]
pub struct Focus {
    frames: usize,
    costs: Vec<f32>,
    weights: Vec<f32>,
}

impl Focus {
    /// Fails if a score is not finite.
    pub fn new(attention: Attention) -> Result<Self, Error> {
        Self::at(Level::new(), attention)
    }

    pub(crate) fn at(level: Level, attention: Attention) -> Result<Self, Error> {
        dispatch!(level, simd => filter(simd, attention)).ok_or(Error::NotFinite)
    }

    /// Rows × frames, as openai-whisper defines them: each head's softmax over frames, standardised
    /// over rows and median-filtered over 7 frames; then minus the mean of the heads.
    pub fn costs(&self) -> Matrix<'_> {
        Matrix { values: &self.costs, columns: self.frames }
    }

    /// Rows × frames: the mean of the heads' softmaxes.
    pub(crate) fn weights(&self) -> Matrix<'_> {
        Matrix { values: &self.weights, columns: self.frames }
    }
}

#[inline(always)]
fn filter<S: Simd>(simd: S, attention: Attention) -> Option<Focus> {
    let Attention { rows, frames, .. } = attention;
    let (blocks, share) = (frames.div_ceil(LANES), 1.0 / attention.heads() as f32);
    let mut weights = vec![[0.0; LANES]; rows * blocks];
    let mut totals = vec![[0.0; LANES]; rows * blocks];
    let mut sums = vec![[0.0; LANES]; rows * blocks];
    let (mut means, mut scales) = (vec![[0.0; LANES]; blocks], vec![[0.0; LANES]; blocks]);
    let mut line = vec![[0.0; LANES]; blocks + 2];

    for head in attention.scores.chunks_exact(rows * frames) {
        means.fill([0.0; LANES]);
        for (row, scores) in head.chunks_exact(frames).enumerate() {
            let weights = &mut weights[row * blocks..][..blocks];
            let scale = 1.0 / exponentials(simd, scores, weights)?;
            let totals = &mut totals[row * blocks..];
            for ((weight, mean), total) in weights.iter_mut().zip(&mut means).zip(totals) {
                *weight = (load(simd, weight) * scale).to_array();
                *total = (load(simd, total) + load(simd, weight) * share).to_array();
                *mean = (load(simd, mean) + load(simd, weight)).to_array();
            }
        }
        for mean in &mut means {
            *mean = (load(simd, mean) / rows as f32).to_array();
        }
        scales.fill([0.0; LANES]);
        for weights in weights.chunks_exact(blocks) {
            for ((weight, mean), square) in weights.iter().zip(&means).zip(&mut scales) {
                let deviation = load(simd, weight) - load(simd, mean);
                *square = (load(simd, square) + deviation * deviation).to_array();
            }
        }
        for scale in &mut scales {
            let spread = (load(simd, scale) / rows as f32).sqrt().max(LEAST_SPREAD);
            *scale = (f32x16::splat(simd, -share) / spread).to_array();
        }
        for (weights, sums) in weights.chunks_exact(blocks).zip(sums.chunks_exact_mut(blocks)) {
            for block in 0..blocks {
                let deviation = load(simd, &weights[block]) - load(simd, &means[block]);
                line[block + 1] = (deviation * load(simd, &scales[block])).to_array();
            }
            add_medians(simd, line.as_flattened_mut(), frames, sums);
        }
    }
    Some(Focus { frames, costs: unpadded(sums, frames), weights: unpadded(totals, frames) })
}

fn unpadded(blocks: Vec<Block>, frames: usize) -> Vec<f32> {
    let (mut values, stride) = (blocks.into_flattened(), frames.next_multiple_of(LANES));
    let rows = values.len() / stride;
    for row in 1..rows {
        values.copy_within(row * stride..row * stride + frames, row * frames);
    }
    values.truncate(rows * frames);
    values
}

/// Writes the softmax of `scores` but for its divisor, which it returns if they are all finite.
#[inline(always)]
fn exponentials<S: Simd>(simd: S, scores: &[f32], out: &mut [Block]) -> Option<f32> {
    let (whole, rest) = scores.as_chunks::<LANES>();
    let mut tail = [f32::MIN; LANES];
    tail[..rest.len()].copy_from_slice(rest);
    let mut best = load(simd, &tail);
    let mut zeros = best * 0.0;
    for scores in whole {
        best = best.max(load(simd, scores));
        zeros += load(simd, scores) * 0.0;
    }
    if zeros.reduce_sum() != 0.0 {
        return None;
    }
    let best = best.reduce_max();
    let mut sums = f32x16::splat(simd, 0.0);
    for (scores, out) in whole.iter().zip(out.iter_mut()) {
        let weights = exp(load(simd, scores) - best);
        (*out, sums) = (weights.to_array(), sums + weights);
    }
    if let Some(out) = out.get_mut(whole.len()) {
        let weights = exp(load(simd, &tail) - best);
        (*out, sums) = (weights.to_array(), sums + weights);
    }
    Some(sums.to_array().iter().sum())
}

/// `e` to a power of at most 0, to about six digits.
#[inline(always)]
fn exp<S: Simd>(power: f32x16<S>) -> f32x16<S> {
    // Adding this leaves the nearest whole number in the lowest bits.
    const ROUNDER: f32 = 12_582_912.0;
    let power = power.max(DEEPEST);
    let rounded = power * std::f32::consts::LOG2_E + ROUNDER;
    let x = power - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let high = ((x * (1.0 / 720.0) + 1.0 / 120.0) * x + 1.0 / 24.0) * x + 1.0 / 6.0;
    let series = ((high * x + 0.5) * x + 1.0) * x + 1.0;
    (series.bitcast::<i32x16<S>>() + (rounded.bitcast::<i32x16<S>>() << 23)).bitcast()
}

/// `line` holds `frames` values after one spare block. They are mirrored at each end.
#[inline(always)]
fn add_medians<S: Simd>(simd: S, line: &mut [f32], frames: usize, sums: &mut [Block]) {
    if frames <= REACH {
        let values = f32x16::from_slice(simd, &line[LANES..2 * LANES]);
        sums[0] = (load(simd, &sums[0]) + values).to_array();
        return;
    }
    let last = LANES + frames - 1;
    for step in 1..=REACH {
        (line[LANES - step], line[last + step]) = (line[LANES + step], line[last - step]);
    }
    for (block, sum) in sums.iter_mut().enumerate() {
        let near = &line[(block + 1) * LANES - REACH..][..LANES + 2 * REACH];
        let mut window = [f32x16::splat(simd, 0.0); 2 * REACH + 1];
        for (offset, values) in window.iter_mut().enumerate() {
            *values = f32x16::from_slice(simd, &near[offset..offset + LANES]);
        }
        *sum = (load(simd, sum) + median(window)).to_array();
    }
}

/// A selection network of 13 comparisons.
#[inline(always)]
fn median<S: Simd>([a, b, c, d, e, f, g]: [f32x16<S>; 7]) -> f32x16<S> {
    let ((a, f), (b, g), (c, e)) = (sort(a, f), sort(b, g), sort(c, e));
    let (a, d) = sort(a, d);
    let (b, (d, f), (c, g)) = (a.max(b), sort(d, f), sort(c, g));
    let (d, e) = (c.max(d).min(g), e.min(f));
    let (b, e) = sort(b, e);
    b.max(d).min(e)
}

#[inline(always)]
fn sort<S: Simd>(a: f32x16<S>, b: f32x16<S>) -> (f32x16<S>, f32x16<S>) {
    (a.min(b), a.max(b))
}

#[inline(always)]
fn load<S: Simd>(simd: S, block: &Block) -> f32x16<S> {
    f32x16::load_array_ref(simd, block)
}
