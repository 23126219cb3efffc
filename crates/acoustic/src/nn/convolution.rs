//! Convolution along time, as a matrix product over overlapping rows.

use std::ops::Range;

use super::{Linear, Rows};
use crate::Precision;
use crate::Result;
use crate::store::Weights;

/// Unpadded: output frame `i` is made from the `kernel` input frames from `i * stride`.
pub(crate) struct Convolution {
    linear: Linear,
    kernel: usize,
    stride: usize,
}

impl Convolution {
    /// `filters` is outputs × channels × kernel, as PyTorch keeps it.
    pub fn new(
        filters: &[f32],
        bias: Option<&[f32]>,
        [channels, kernel, stride]: [usize; 3],
        precision: Precision,
    ) -> Self {
        let by_frame = by_frame(filters, channels, kernel);
        Self { linear: Linear::new(&by_frame, channels * kernel, bias, precision), kernel, stride }
    }

    pub fn load(
        weights: &Weights,
        name: &str,
        outputs: usize,
        shape @ [channels, kernel, _]: [usize; 3],
        precision: Precision,
    ) -> Result<Self> {
        let filters = weights.tensor(&format!("{name}.weight"), &[outputs, channels, kernel])?;
        let bias = format!("{name}.bias");
        let bias = weights.has(&bias).then(|| weights.tensor(&bias, &[outputs])).transpose()?;
        Ok(Self::new(&filters, bias.as_deref(), shape, precision))
    }

    pub fn channels(&self) -> usize {
        self.linear.inputs() / self.kernel
    }

    pub fn outputs(&self) -> usize {
        self.linear.outputs()
    }

    /// The input frames that these output frames are made from.
    pub fn reach(&self, frames: Range<usize>) -> Range<usize> {
        frames.start * self.stride..(frames.end - 1) * self.stride + self.kernel
    }

    /// Fills `out` from the start of `input`.
    pub fn apply_into(&self, input: &[f32], out: &mut [f32]) {
        let rows = Rows::sliding(input, self.linear.inputs(), self.stride * self.channels());
        self.linear.apply_into(rows.slice(0..out.len() / self.outputs()), out);
    }
}

/// Reorders each filter from channels × kernel to kernel × channels, as its input lies in memory.
pub(crate) fn by_frame(filters: &[f32], channels: usize, kernel: usize) -> Vec<f32> {
    let mut reordered = Vec::with_capacity(filters.len());
    for filter in filters.chunks_exact(channels * kernel) {
        for tap in 0..kernel {
            reordered.extend(filter.chunks_exact(kernel).map(|taps| taps[tap]));
        }
    }
    reordered
}
