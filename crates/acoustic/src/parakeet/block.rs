//! One Conformer block: attention by relative position, then a convolution, between two half steps
//! of a feed-forward network.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Sigmoid;

use super::config::Encoder;
use crate::Result;
use crate::nn::{
    Buffer, LayerNorm, Linear, Matrix, Memory, Rows, add, by_frame, multiply_add,
    multiply_transposed, silu,
};
use crate::store::Weights;

/// A whole window is one product with each matrix, so that a clip never waits for them to be packed.
const BLOCK_ROWS: usize = 448;

pub(super) struct Block {
    heads: usize,
    first: FeedForward,
    attention_norm: LayerNorm,
    query_key_value: Linear,
    position: Linear,
    /// Added to the queries before they meet the keys, and before they meet the positions.
    query_biases: [Vec<f32>; 2],
    attention_out: Linear,
    convolution_norm: LayerNorm,
    gated: Linear,
    depthwise: Depthwise,
    convolution_out: Linear,
    second: FeedForward,
    out_norm: LayerNorm,
}

struct FeedForward {
    norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
}

/// With its batch norm folded in.
struct Depthwise {
    /// Time × channels.
    taps: Vec<f32>,
    bias: Vec<f32>,
}

impl Block {
    /// In the order that [`Block::load`] takes them.
    pub fn matrices(prefix: &str, config: &Encoder) -> [Matrix; 9] {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let matrix = |names: &[&str], shape: &[usize]| Matrix {
            names: names.iter().map(|name| format!("{prefix}.{name}")).collect(),
            shape: shape.to_vec(),
        };
        [
            matrix(&["feed_forward1.linear1"], &[inner, width]),
            matrix(&["feed_forward1.linear2"], &[width, inner]),
            matrix(&["self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"], &[width, width]),
            matrix(&["self_attn.relative_k_proj"], &[width, width]),
            matrix(&["self_attn.o_proj"], &[width, width]),
            matrix(&["conv.pointwise_conv1"], &[2 * width, width, 1]),
            matrix(&["conv.pointwise_conv2"], &[width, width, 1]),
            matrix(&["feed_forward2.linear1"], &[inner, width]),
            matrix(&["feed_forward2.linear2"], &[width, inner]),
        ]
    }

    pub fn load(
        weights: &Weights,
        prefix: &str,
        config: &Encoder,
        matrices: &mut impl Iterator<Item = Linear>,
    ) -> Result<Self> {
        let (width, heads) = (config.hidden_size, config.num_attention_heads);
        let norm = |name| LayerNorm::load(weights, &format!("{prefix}.norm_{name}"), width);
        let bias =
            |name| weights.tensor(&format!("{prefix}.self_attn.{name}"), &[heads, width / heads]);
        let mut next = || matrices.next().expect("one for each of `matrices`");
        Ok(Self {
            heads,
            first: FeedForward { norm: norm("feed_forward1")?, widen: next(), narrow: next() },
            attention_norm: norm("self_att")?,
            query_key_value: next(),
            position: next(),
            query_biases: [bias("bias_u")?, bias("bias_v")?],
            attention_out: next(),
            convolution_norm: norm("conv")?,
            gated: next(),
            depthwise: Depthwise::load(weights, &format!("{prefix}.conv"), config)?,
            convolution_out: next(),
            second: FeedForward { norm: norm("feed_forward2")?, widen: next(), narrow: next() },
            out_norm: norm("out")?,
        })
    }

    /// `distances` encodes how far a key is before its query, from the furthest before to the
    /// furthest after.
    pub fn apply(&self, state: &mut [f32], distances: &[f32]) {
        let width = self.attention_out.outputs();
        let frames = state.len() / width;
        let block_rows = frames.div_ceil(frames.div_ceil(BLOCK_ROWS));
        let block = block_rows * width;
        let rows = |index: usize, state: &[f32]| {
            index * block_rows..index * block_rows + state.len() / width
        };

        let mut projected = Buffer::new(3 * state.len());
        (state.par_chunks_mut(block).zip(projected.par_chunks_mut(3 * block))).for_each(
            |(state, out)| {
                self.first.add_half(state);
                let normed = self.attention_norm.applied(state);
                self.query_key_value.apply_into(Rows::dense(&normed, width), out);
            },
        );
        let [queries, keys, values] = Rows::dense(&projected, 3 * width).split();
        let memory = Memory::new(keys, values, self.heads);
        let positions = self.position.apply(Rows::dense(distances, width));

        let mut gated = Buffer::new(state.len());
        let blocks = state.par_chunks_mut(block).zip(gated.par_chunks_mut(block));
        blocks.enumerate().for_each(|(index, (state, gated))| {
            let attended = self.attend(&memory, queries, rows(index, state), &positions);
            add(state, &self.attention_out.apply(Rows::dense(&attended, width)));
            self.gate(state, gated);
        });
        state.par_chunks_mut(block).enumerate().for_each(|(index, state)| {
            let mixed = self.depthwise.apply(&gated, rows(index, state));
            add(state, &self.convolution_out.apply(Rows::dense(&mixed, width)));
            self.second.add_half(state);
            self.out_norm.apply(state);
        });
    }

    fn attend(
        &self,
        memory: &Memory,
        queries: Rows,
        rows: Range<usize>,
        positions: &[f32],
    ) -> Buffer {
        let (frames, width) = (queries.len(), self.attention_out.outputs());
        let [by_content, by_position] = self.query_biases.each_ref().map(|bias| {
            let mut biased = Buffer::new(rows.len() * width);
            for (sums, query) in
                biased.chunks_exact_mut(width).zip(queries.slice(rows.clone()).iter())
            {
                sums.copy_from_slice(query);
                add(sums, bias);
            }
            biased
        });
        // Only the distances that these queries have to any key.
        let positions =
            Rows::dense(positions, width).slice(frames - rows.end..2 * frames - 1 - rows.start);
        let (head_width, mut products) =
            (width / self.heads, Buffer::new(rows.len() * positions.len()));
        memory.attend(Rows::dense(&by_content, width), |head, scores| {
            let columns = head * head_width..(head + 1) * head_width;
            let queries = Rows::dense(&by_position, width).columns(columns.clone());
            let scale = (head_width as f32).sqrt().recip();
            multiply_transposed(queries, positions.columns(columns), scale, &mut products);
            for (row, scores) in scores.chunks_exact_mut(frames).enumerate() {
                add(scores, &products[row * positions.len() + rows.len() - 1 - row..]);
            }
        })
    }

    fn gate(&self, state: &[f32], out: &mut [f32]) {
        let width = self.gated.inputs();
        let mut both = self.gated.apply(Rows::dense(&self.convolution_norm.applied(state), width));
        for (out, row) in out.chunks_exact_mut(width).zip(both.chunks_exact_mut(2 * width)) {
            let (values, gates) = row.split_at_mut(width);
            Sigmoid {}.map_mut(gates);
            out.fill(0.0);
            multiply_add(out, values, gates);
        }
    }
}

impl FeedForward {
    fn add_half(&self, state: &mut [f32]) {
        let mut inner =
            self.widen.apply(Rows::dense(&self.norm.applied(state), self.widen.inputs()));
        silu(&mut inner);
        let step = self.narrow.apply(Rows::dense(&inner, self.narrow.inputs()));
        state.iter_mut().zip(&*step).for_each(|(sum, step)| *sum += 0.5 * step);
    }
}

impl Depthwise {
    fn load(weights: &Weights, prefix: &str, config: &Encoder) -> Result<Self> {
        let (width, kernel) = (config.hidden_size, config.conv_kernel_size);
        let name = format!("{prefix}.depthwise_conv");
        let mut taps = weights.tensor(&format!("{name}.weight"), &[width, 1, kernel])?;
        let mut bias = weights.biases(&[name], width)?;
        let [scale, shift, mean, variance] = ["weight", "bias", "running_mean", "running_var"]
            .map(|part| weights.tensor(&format!("{prefix}.norm.{part}"), &[width]));
        let (scale, shift, mean, variance) = (scale?, shift?, mean?, variance?);
        for (at, taps) in taps.chunks_exact_mut(kernel).enumerate() {
            let gain = scale[at] / (variance[at] + LayerNorm::EPSILON).sqrt();
            taps.iter_mut().for_each(|tap| *tap *= gain);
            bias[at] = (bias[at] - mean[at]) * gain + shift[at];
        }
        Ok(Self { taps: by_frame(&taps, width, kernel), bias })
    }

    fn apply(&self, input: &[f32], frames: Range<usize>) -> Buffer {
        let width = self.bias.len();
        let (reach, mut out) = (self.taps.len() / width / 2, Buffer::new(frames.len() * width));
        dispatch!(Level::new(), _simd => {
            for (frame, sums) in frames.zip(out.chunks_exact_mut(width)) {
                sums.copy_from_slice(&self.bias);
                let rows = input[frame.saturating_sub(reach) * width..].chunks_exact(width);
                let taps = self.taps[reach.saturating_sub(frame) * width..].chunks_exact(width);
                for (row, weights) in rows.zip(taps) {
                    multiply_add(sums, row, weights);
                }
            }
        });
        silu(&mut out);
        out
    }
}
