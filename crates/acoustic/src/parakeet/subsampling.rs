//! From a spectrum every 10 ms to a frame every 80: three convolutions over time and frequency.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::config::{Encoder, SUBSAMPLING};
use crate::nn::{Buffer, Linear, Rows, by_frame, multiply_add, relu};
use crate::store::Weights;
use crate::{Precision, Result};

const KERNEL: usize = 3;
/// Frames that are made at once, so that the first layer's output stays in cache.
const BLOCK_FRAMES: usize = 8;

pub(super) struct Subsampling {
    stages: Vec<Stage>,
    bins: usize,
    projection: Linear,
}

/// Halves time and frequency, each channel by itself. All but the first then mix the channels.
struct Stage {
    /// Time × frequency × channels.
    taps: Vec<f32>,
    bias: Vec<f32>,
    mixing: Option<Linear>,
}

impl Subsampling {
    pub fn load(weights: &Weights, config: &Encoder) -> Result<Self> {
        let (channels, bins) = (config.subsampling_conv_channels, config.num_mel_bins);
        let layer = |name: &str, shape: &[usize]| {
            let name = format!("encoder.subsampling.{name}");
            let matrix = weights.tensor(&format!("{name}.weight"), shape)?;
            Ok((matrix, weights.biases(&[name], shape[0])?))
        };
        let stage = |index: usize| {
            let (taps, bias) = layer(&format!("layers.{index}"), &[channels, 1, KERNEL, KERNEL])?;
            let mixing = || layer(&format!("layers.{}", index + 1), &[channels, channels, 1, 1]);
            let mixing = (index > 0).then(mixing).transpose()?;
            let mixing = mixing
                .map(|(it, bias)| Linear::new(&it, channels, Some(&bias), Precision::Float32));
            Ok(Stage { taps: by_frame(&taps, channels, KERNEL * KERNEL), bias, mixing })
        };
        let stages = [0, 2, 5].into_iter().map(stage).collect::<Result<_>>()?;
        let inputs = channels * bins / SUBSAMPLING;
        let (matrix, bias): (Vec<f32>, Vec<f32>) = layer("linear", &[config.hidden_size, inputs])?;
        let matrix = by_frame(&matrix, channels, bins / SUBSAMPLING);
        let projection = Linear::new(&matrix, inputs, Some(&bias), Precision::Float32);
        Ok(Self { stages, bins, projection })
    }

    /// Frames × the encoder's width.
    pub fn apply(&self, spectra: &[f32]) -> Buffer {
        let (frames, inputs) = (self.length(spectra, self.stages.len()), self.projection.inputs());
        let mut stacked = Buffer::new(frames * inputs);
        stacked.par_chunks_mut(BLOCK_FRAMES * inputs).enumerate().for_each(|(index, block)| {
            let times = index * BLOCK_FRAMES..index * BLOCK_FRAMES + block.len() / inputs;
            block.copy_from_slice(&self.after(self.stages.len(), spectra, times));
        });
        self.projection.apply(Rows::dense(&stacked, inputs))
    }

    fn length(&self, spectra: &[f32], stages: usize) -> usize {
        (spectra.len() / self.bins).div_ceil(1 << stages)
    }

    /// Some `times` of what the first `stages` make: time × frequency × channels.
    fn after(&self, stages: usize, spectra: &[f32], times: Range<usize>) -> Buffer {
        let Stage { taps, bias, mixing } = &self.stages[stages - 1];
        let (channels, bins) = (bias.len(), self.bins >> stages);
        let seen = (2 * times.start).saturating_sub(1)
            ..self.length(spectra, stages - 1).min(2 * times.end);
        let input = (stages > 1).then(|| self.after(stages - 1, spectra, seen.clone()));
        let mut out = Buffer::new(times.len() * bins * channels);
        dispatch!(Level::new(), _simd => {
            for (cell, sums) in out.chunks_exact_mut(channels).enumerate() {
                sums.copy_from_slice(bias);
                for (tap, weights) in taps.chunks_exact(channels).enumerate() {
                    let time = (2 * (times.start + cell / bins) + tap / KERNEL).wrapping_sub(1);
                    let bin = (2 * (cell % bins) + tap % KERNEL).wrapping_sub(1);
                    if !seen.contains(&time) || bin >= 2 * bins {
                        continue;
                    }
                    if let Some(input) = &input {
                        let at = ((time - seen.start) * 2 * bins + bin) * channels;
                        multiply_add(sums, &input[at..at + channels], weights);
                    } else {
                        let value = spectra[time * self.bins + bin];
                        sums.iter_mut().zip(weights).for_each(|(sum, weight)| *sum += value * weight);
                    }
                }
            }
        });
        let mixed = mixing.as_ref().map(|mixing| mixing.apply(Rows::dense(&out, channels)));
        let mut out = mixed.unwrap_or(out);
        relu(&mut out);
        out
    }
}
