//! The convolutions that turn samples into frames.
//!
//! The first layer's output is 6.5 MB for each second of audio, so no layer is ever computed
//! whole: each block of frames pulls the blocks that it needs from the layer below.

use std::ops::Range;

use super::config::Config;
use crate::Precision;
use crate::Result;
use crate::nn::{Buffer, Convolution, LayerNorm, for_each_block, gelu};
use crate::store::Weights;

pub(super) struct FeatureEncoder {
    /// The first layer of the base architecture, which is not in `stages`.
    group_normed: Option<GroupNormed>,
    stages: Vec<Stage>,
}

struct Stage {
    convolution: Convolution,
    norm: Option<LayerNorm>,
}

impl FeatureEncoder {
    pub fn load(weights: &Weights, config: &Config) -> Result<Self> {
        let mut encoder = Self { group_normed: None, stages: Vec::new() };
        let norms_every_layer = config.feat_extract_norm == "layer";
        let mut channels = 1;
        for (index, &outputs) in config.conv_dim.iter().enumerate() {
            let name = |part| format!("wav2vec2.feature_extractor.conv_layers.{index}.{part}");
            let norm = || LayerNorm::load(weights, &name("layer_norm"), outputs);
            let (kernel, stride) = (config.conv_kernel[index], config.conv_stride[index]);
            if index == 0 && !norms_every_layer {
                let filters = weights.tensor(&name("conv.weight"), &[outputs, 1, kernel])?;
                encoder.group_normed = Some(GroupNormed { filters, kernel, stride, norm: norm()? });
            } else {
                // Eight bits are too few for a waveform.
                let precision = if index == 0 { Precision::Float32 } else { weights.precision };
                let shape = [channels, kernel, stride];
                encoder.stages.push(Stage {
                    convolution: Convolution::load(
                        weights,
                        &name("conv"),
                        outputs,
                        shape,
                        precision,
                    )?,
                    norm: norms_every_layer.then(norm).transpose()?,
                });
            }
            channels = outputs;
        }
        Ok(encoder)
    }

    pub fn over<'a>(&'a self, samples: &'a [f32]) -> Features<'a> {
        let first = self.group_normed.as_ref().map(|layer| layer.fitted_to(samples));
        Features { samples, first, rest: &self.stages }
    }
}

/// The encoder's output for one stretch of audio, computed on demand.
pub(super) struct Features<'a> {
    samples: &'a [f32],
    first: Option<Stage>,
    rest: &'a [Stage],
}

impl Features<'_> {
    pub fn frames(&self, frames: Range<usize>) -> Buffer {
        let stages: Vec<&Stage> = self.first.iter().chain(self.rest).collect();
        self.compute(&stages, frames)
    }

    fn compute(&self, stages: &[&Stage], frames: Range<usize>) -> Buffer {
        let Some((Stage { convolution, norm }, below)) = stages.split_last() else {
            let mut samples = Buffer::new(frames.len());
            samples.copy_from_slice(&self.samples[frames]);
            return samples;
        };
        let mut out = Buffer::new(frames.len() * convolution.outputs());
        for_each_block(&mut out, convolution.outputs(), |block, out| {
            let block = frames.start + block.start..frames.start + block.end;
            convolution.apply_into(&self.compute(below, convolution.reach(block)), out);
            if let Some(norm) = norm {
                norm.apply(out);
            }
            gelu(out);
        });
        out
    }
}

/// A convolution of the samples, each channel of which is then standardised over time.
struct GroupNormed {
    filters: Vec<f32>,
    kernel: usize,
    stride: usize,
    norm: LayerNorm,
}

impl GroupNormed {
    /// Folds the normalisation into the filters. A channel's mean and variance follow from the mean
    /// and covariance of the filter's few inputs, without computing the channel.
    fn fitted_to(&self, samples: &[f32]) -> Stage {
        let kernel = self.kernel;
        let mut means = vec![0.0; kernel];
        let mut moments = vec![0.0; kernel * kernel];
        let samples: Vec<f64> = samples.iter().map(|&x| x.into()).collect();
        let patches = samples.windows(kernel).step_by(self.stride);
        let count = patches.len() as f64;
        for patch in patches {
            for ((mean, row), a) in
                means.iter_mut().zip(moments.chunks_exact_mut(kernel)).zip(patch)
            {
                *mean += a;
                row.iter_mut().zip(patch).for_each(|(moment, b)| *moment += a * b);
            }
        }

        let mut filters = self.filters.clone();
        let mut bias = self.norm.bias.clone();
        for (channel, filter) in filters.chunks_exact_mut(kernel).enumerate() {
            let response = |to: &[f64]| filter.iter().zip(to).map(|(&w, x)| f64::from(w) * x).sum();
            let by_row: Vec<f64> = moments.chunks_exact(kernel).map(response).collect();
            let mean = response(&means) / count;
            let variance = (response(&by_row) / count - mean * mean).max(0.0);
            let scale = self.norm.scale[channel] / (variance as f32 + LayerNorm::EPSILON).sqrt();
            filter.iter_mut().for_each(|weight| *weight *= scale);
            bias[channel] -= mean as f32 * scale;
        }
        let shape = [1, kernel, self.stride];
        let convolution = Convolution::new(&filters, Some(&bias), shape, Precision::Float32);
        Stage { convolution, norm: None }
    }
}
