//! The layers that the models are made of. Activations are row-major, one row per frame or token.
//!
//! A layer works on a block of rows that fits in cache, and blocks run in parallel. Their
//! boundaries depend only on the number of rows, so results do not depend on the threads.

mod attention;
mod buffer;
mod cache;
mod convolution;
mod elementwise;
mod head;
mod linear;
mod mapped;
mod softmax;
mod transformer;

use std::ops::Range;

use rayon::prelude::*;

pub(crate) use attention::{Memory, multiply_transposed};
pub(crate) use buffer::Buffer;
pub(crate) use cache::Cache;
pub(crate) use convolution::{Convolution, by_frame};
pub(crate) use elementwise::{LayerNorm, add, gelu, multiply_add, relu, silu};
pub(crate) use head::Head;
pub(crate) use linear::Linear;
pub(crate) use mapped::{Matrix, load_mapped};
pub(crate) use softmax::log_softmax;
pub(crate) use transformer::{Encoder, Layer, LayerNames, Shape};

const BLOCK_ROWS: usize = 128;

/// Equally spaced slices of one buffer. They may overlap, which is how a convolution sees its input.
#[derive(Clone, Copy)]
pub(crate) struct Rows<'a> {
    data: &'a [f32],
    count: usize,
    width: usize,
    stride: usize,
}

impl<'a> Rows<'a> {
    pub fn dense(data: &'a [f32], width: usize) -> Self {
        Self::sliding(data, width, width)
    }

    /// As many rows as fit.
    pub fn sliding(data: &'a [f32], width: usize, stride: usize) -> Self {
        let count = data.len().checked_sub(width).map_or(0, |spare| spare / stride + 1);
        Self { data, count, width, stride }
    }

    pub fn len(self) -> usize {
        self.count
    }

    pub fn slice(self, rows: Range<usize>) -> Self {
        Self { data: &self.data[rows.start * self.stride..], count: rows.len(), ..self }
    }

    pub fn columns(self, columns: Range<usize>) -> Self {
        Self { data: &self.data[columns.start..], width: columns.len(), ..self }
    }

    /// The columns in `N` equal parts.
    pub fn split<const N: usize>(self) -> [Self; N] {
        let width = self.width / N;
        std::array::from_fn(|part| self.columns(part * width..(part + 1) * width))
    }

    pub fn iter(self) -> impl Iterator<Item = &'a [f32]> {
        (0..self.count).map(move |row| &self.data[row * self.stride..][..self.width])
    }

    fn matrix(self) -> rten_tensor::Matrix<'a, f32> {
        let (shape, strides) = ([self.count, self.width], [self.stride, 1]);
        rten_tensor::Matrix::from_slice_with_strides(shape, self.data, strides)
            .expect("rows lie within their buffer")
    }
}

/// Runs `work` in parallel on blocks of `out`, telling it which rows each block holds.
pub(crate) fn for_each_block(
    out: &mut [f32],
    width: usize,
    work: impl Fn(Range<usize>, &mut [f32]) + Sync,
) {
    let rows = (out.len() / width).max(1);
    // An even number of equal blocks keeps two threads busy to the end, even on a short clip.
    let blocks = if rows < 32 { 1 } else { rows.div_ceil(BLOCK_ROWS).next_multiple_of(2) };
    let block_rows = rows.div_ceil(blocks).next_multiple_of(8);
    out.par_chunks_mut(block_rows * width).enumerate().for_each(|(index, block)| {
        let first = index * block_rows;
        work(first..first + block.len() / width, block);
    });
}
