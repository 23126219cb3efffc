//! The wide, grouped convolution that tells the transformer where each frame is.

use rayon::prelude::*;

use super::config::Config;
use crate::Result;
use crate::nn::{Buffer, Linear, Rows, add, by_frame, for_each_block, gelu};
use crate::store::Weights;

const NAME: &str = "wav2vec2.encoder.pos_conv_embed.conv";

pub(super) struct Positions {
    /// Each gives two frames from one row, since a row costs as much to prepare as to multiply.
    groups: Vec<Linear>,
    kernel: usize,
    width: usize,
}

impl Positions {
    pub fn load(weights: &Weights, config: &Config) -> Result<Self> {
        let (width, kernel) = (config.hidden_size, config.num_conv_pos_embeddings);
        let channels = width / config.num_conv_pos_embedding_groups;
        // Each tap is stored as a length and a direction, under names that PyTorch has changed.
        let [lengths, directions] = if weights.has(&format!("{NAME}.weight_g")) {
            ["weight_g", "weight_v"]
        } else {
            ["parametrizations.weight.original0", "parametrizations.weight.original1"]
        };
        let lengths = weights.tensor(&format!("{NAME}.{lengths}"), &[1, 1, kernel])?;
        let mut filters =
            weights.tensor(&format!("{NAME}.{directions}"), &[width, channels, kernel])?;
        let bias = weights.tensor(&format!("{NAME}.bias"), &[width])?;

        let mut squares = vec![0.0; kernel];
        for taps in filters.chunks_exact(kernel) {
            squares.iter_mut().zip(taps).for_each(|(sum, &tap)| *sum += f64::from(tap * tap));
        }
        let scales: Vec<f32> =
            lengths.iter().zip(squares).map(|(length, sum)| length / sum.sqrt() as f32).collect();
        let group = |(filters, bias): (&mut [f32], &[f32])| {
            for taps in filters.chunks_exact_mut(kernel) {
                taps.iter_mut().zip(&scales).for_each(|(tap, scale)| *tap *= scale);
            }
            let (filters, gap) = (by_frame(filters, channels, kernel), &vec![0.0; channels][..]);
            let first = filters.chunks(kernel * channels).flat_map(|filter| [filter, gap]);
            let second = filters.chunks(kernel * channels).flat_map(|filter| [gap, filter]);
            let pair = first.chain(second).collect::<Vec<_>>().concat();
            Linear::new(&pair, (kernel + 1) * channels, Some(&bias.repeat(2)), weights.precision)
        };
        let groups = filters.par_chunks_mut(channels * channels * kernel);
        Ok(Self {
            groups: groups.zip(bias.par_chunks(channels)).map(group).collect(),
            kernel,
            width,
        })
    }

    pub fn add_to(&self, state: &mut [f32]) {
        let channels = self.width / self.groups.len();
        let frames = (state.len() / self.width).next_multiple_of(2);
        let embed = |(group, linear): (usize, &Linear)| {
            let mut padded = vec![0.0; (frames + self.kernel) * channels];
            let slots = padded.chunks_exact_mut(channels).skip(self.kernel / 2);
            for (slot, frame) in slots.zip(state.chunks_exact(self.width)) {
                slot.copy_from_slice(&frame[group * channels..][..channels]);
            }
            let mut embedded = Buffer::new(frames * channels);
            let rows = Rows::sliding(&padded, linear.inputs(), 2 * channels);
            for_each_block(&mut embedded, 2 * channels, |pairs, out| {
                linear.apply_into(rows.slice(pairs), out);
                gelu(out);
            });
            embedded
        };
        let embedded: Vec<Buffer> = self.groups.par_iter().enumerate().map(embed).collect();
        for (index, frame) in state.chunks_exact_mut(self.width).enumerate() {
            for (part, embedded) in frame.chunks_exact_mut(channels).zip(&embedded) {
                add(part, &embedded[index * channels..]);
            }
        }
    }
}
