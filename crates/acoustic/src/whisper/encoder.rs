//! Samples to the 1,500 frames that the decoder attends to.

use std::f32::consts::LN_10;

use super::config::Config;
use super::parts::MAX_SAMPLES;
use super::parts::{FRAMES, LAYER_NAMES};
use crate::Precision;
use crate::nn::{Buffer, Convolution, Encoder, LayerNorm, add, for_each_block, gelu};
use crate::store::Weights;
use crate::{Mel, MelOptions, Result};

const MEL_WINDOW: usize = 400;
const MEL_HOP: usize = 160;
const MEL_FRAMES: usize = MAX_SAMPLES / MEL_HOP;
/// Powers of ten kept below the loudest bin.
const DYNAMIC_RANGE: f32 = 8.0;

pub(super) struct AudioEncoder {
    mel: Mel,
    convolutions: [Convolution; 2],
    positions: Vec<f32>,
    transformer: Encoder,
    norm: LayerNorm,
}

impl AudioEncoder {
    pub fn load(weights: &Weights, config: &Config) -> Result<Self> {
        let (width, bins) = (config.d_model, config.num_mel_bins);
        let name = |part| format!("model.encoder.{part}");
        Ok(Self {
            mel: Mel::new(MelOptions {
                window: MEL_WINDOW,
                hop: MEL_HOP,
                fft: MEL_WINDOW,
                bins,
                low_hz: 0.0,
                high_hz: 8000.0,
            }),
            convolutions: [
                Convolution::load(
                    weights,
                    &name("conv1"),
                    width,
                    [bins, 3, 1],
                    Precision::Float32,
                )?,
                Convolution::load(
                    weights,
                    &name("conv2"),
                    width,
                    [width, 3, 2],
                    Precision::Float32,
                )?,
            ],
            positions: weights.tensor(&name("embed_positions.weight"), &[FRAMES, width])?,
            transformer: Encoder::load(
                weights,
                &name("layers"),
                &LAYER_NAMES,
                config.encoder_shape(),
            )?,
            norm: LayerNorm::load(weights, &name("layer_norm"), width)?,
        })
    }

    pub fn log_mel(&self, samples: &[f32]) -> Vec<f32> {
        // Frames are centred, on 30 seconds that are mirrored at each end.
        let sample = |at: usize| {
            let at = at.abs_diff(MEL_WINDOW / 2);
            samples.get(at.min(2 * (MAX_SAMPLES - 1) - at)).copied().unwrap_or(0.0)
        };
        let sounding = (samples.len() + MEL_WINDOW).div_ceil(MEL_HOP).min(MEL_FRAMES);
        let padded: Vec<f32> = (0..(sounding - 1) * MEL_HOP + MEL_WINDOW).map(sample).collect();
        let mut mel = self.mel.log_power(&padded);
        mel.resize(MEL_FRAMES * self.convolutions[0].channels(), Mel::FLOOR.ln());

        let floor = mel.iter().copied().fold(f32::MIN, f32::max) - DYNAMIC_RANGE * LN_10;
        mel.iter_mut().for_each(|power| *power = power.max(floor) / (4.0 * LN_10) + 1.0);
        mel
    }

    pub fn apply(&self, mel: &[f32]) -> Vec<f32> {
        let [first, second] = &self.convolutions;
        let (bins, width) = (first.channels(), first.outputs());
        let edge = vec![0.0; bins];
        let padded = [&edge, mel, &edge].concat();

        let mut state = self.positions.clone();
        for_each_block(&mut state, width, |frames, state| {
            // Row 0 of the first layer's padded output is the padding.
            let reach = second.reach(frames);
            let mut hidden = Buffer::new(reach.len() * width);
            let (padding, rest) = hidden.split_at_mut(if reach.start == 0 { width } else { 0 });
            padding.fill(0.0);
            first.apply_into(&padded[reach.start.saturating_sub(1) * bins..], rest);
            gelu(rest);
            let mut embedded = Buffer::new(state.len());
            second.apply_into(&hidden, &mut embedded);
            gelu(&mut embedded);
            add(state, &embedded);
        });
        self.transformer.apply(&mut state);
        self.norm.apply(&mut state);
        state
    }
}
