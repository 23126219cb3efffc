//! The text decoder: over a whole known text at once, or one token at a time.

use std::sync::Mutex;

use rayon::prelude::*;

use super::config::Config;
use super::parts::{Encoded, FRAMES, Forced, LAYER_NAMES};
use crate::Result;
use crate::nn::{
    Buffer, Cache, Layer, LayerNorm, Linear, Memory, Rows, Shape, add, for_each_block, log_softmax,
};
use crate::store::{Table, Weights};

pub(super) struct Decoder {
    shape: Shape,
    /// Left on disk: a text uses few of its rows, and `head` is the same matrix.
    embeddings: Table,
    positions: Vec<f32>,
    layers: Vec<(Layer, CrossAttention)>,
    norm: LayerNorm,
    head: Linear,
}

struct CrossAttention {
    norm: LayerNorm,
    query: Linear,
    key_value: Linear,
    out: Linear,
}

/// The state of one text that is being decoded token by token.
pub(super) struct Sequence {
    /// By layer.
    text: Vec<Cache>,
    audio: Vec<Cache>,
    len: usize,
}

impl CrossAttention {
    fn load(weights: &Weights, layer: &str, width: usize) -> Result<Self> {
        let projection = |role| format!("{layer}.encoder_attn.{role}_proj");
        Ok(Self {
            norm: LayerNorm::load(weights, &format!("{layer}.encoder_attn_layer_norm"), width)?,
            query: Linear::load(weights, &[projection("q")], width, width)?,
            key_value: Linear::load(weights, &["k", "v"].map(projection), width, width)?,
            out: Linear::load(weights, &[projection("out")], width, width)?,
        })
    }

    /// Each frame's key and value, side by side.
    fn project(&self, audio: &Encoded) -> Buffer {
        let frames = Rows::dense(&audio.state, self.key_value.inputs());
        let mut projected = Buffer::new(2 * audio.state.len());
        for_each_block(&mut projected, self.key_value.outputs(), |block, out| {
            self.key_value.apply_into(frames.slice(block), out);
        });
        projected
    }

    fn apply(&self, state: &mut [f32], attend: impl FnOnce(Rows) -> Buffer) {
        let width = self.query.inputs();
        let queries = self.query.apply(Rows::dense(&self.norm.applied(state), width));
        let attended = attend(Rows::dense(&queries, width));
        add(state, &self.out.apply(Rows::dense(&attended, width)));
    }
}

impl Decoder {
    pub fn load(weights: &Weights, config: &Config) -> Result<Self> {
        let shape @ Shape { width, .. } = config.decoder_shape();
        let name = |part: &str| format!("model.decoder.{part}");
        let layer = |index| {
            let layer = name(&format!("layers.{index}"));
            let cross = CrossAttention::load(weights, &layer, width)?;
            Ok((Layer::load(weights, &layer, &LAYER_NAMES, shape)?, cross))
        };
        let (head, layers) = rayon::join(
            || Linear::load(weights, &[name("embed_tokens")], width, config.vocab_size),
            || (0..shape.layers).into_par_iter().map(layer).collect::<Result<_>>(),
        );
        let positions = [config.max_target_positions, width];
        Ok(Self {
            shape,
            embeddings: weights.table(&name("embed_tokens.weight"), &[config.vocab_size, width])?,
            positions: weights.tensor(&name("embed_positions.weight"), &positions)?,
            layers: layers?,
            norm: LayerNorm::load(weights, &name("layer_norm"), width)?,
            head: head?,
        })
    }

    /// One row for each position and token.
    fn embed(&self, tokens: impl ExactSizeIterator<Item = (usize, u32)>) -> Result<Vec<f32>> {
        let width = self.shape.width;
        let mut state = vec![0.0; tokens.len() * width];
        for (row, (position, token)) in state.chunks_exact_mut(width).zip(tokens) {
            self.embeddings.read_rows(token as usize, row)?;
            add(row, &self.positions[position * width..]);
        }
        Ok(state)
    }

    fn log_probs(&self, state: &[f32]) -> Buffer {
        let mut logits = self.head.apply(Rows::dense(&self.norm.applied(state), self.shape.width));
        logits.par_chunks_mut(self.head.outputs()).for_each(log_softmax);
        logits
    }

    pub fn force(
        &self,
        audio: &Encoded,
        prompt: &[u32],
        text: &[u32],
        end: u32,
        kept_heads: &[(usize, usize)],
    ) -> Result<Forced> {
        let Shape { width, heads, .. } = self.shape;
        let tokens = [prompt, text].concat();
        let (first_row, rows, frames) = (prompt.len() - 1, text.len() + 1, audio.frames());
        let kept = Mutex::new(vec![0.0; kept_heads.len() * rows * frames]);
        let keep = |head: (usize, usize), first_position: usize, scores: &[f32]| {
            for slot in (0..kept_heads.len()).filter(|&slot| kept_heads[slot] == head) {
                let mut kept = kept.lock().expect("copying does not panic");
                for (position, scores) in (first_position..).zip(scores.chunks_exact(FRAMES)) {
                    if let Some(row) = position.checked_sub(first_row) {
                        let out = &mut kept[(slot * rows + row) * frames..][..frames];
                        out.copy_from_slice(&scores[..frames]);
                    }
                }
            }
        };

        let mut state = self.embed(tokens.iter().copied().enumerate())?;
        for (index, (layer, cross)) in self.layers.iter().enumerate() {
            let projected = layer.project_blocks(&state);
            let [queries, keys, values] = Rows::dense(&projected, 3 * width).split();
            let read = Memory::new(keys, values, heads);
            let projected = cross.project(audio);
            let [keys, values] = Rows::dense(&projected, 2 * width).split();
            let heard = Memory::new(keys, values, heads);
            for_each_block(&mut state, width, |block, state| {
                let hide_the_future = |_, scores: &mut [f32]| {
                    for (position, row) in block.clone().zip(scores.chunks_exact_mut(tokens.len()))
                    {
                        row[position + 1..].fill(f32::NEG_INFINITY);
                    }
                };
                layer.add_attended(
                    state,
                    &read.attend(queries.slice(block.clone()), hide_the_future),
                );
                cross.apply(state, |queries| {
                    heard.attend(queries, |head, scores| keep((index, head), block.start, scores))
                });
                layer.feed_forward(state);
            });
        }

        // A row of the vocabulary is 200 kB, so only a few are held at once.
        const ROWS_AT_ONCE: usize = 32;
        let targets = [text, &[end]].concat();
        let blocks = state[first_row * width..].par_chunks(ROWS_AT_ONCE * width);
        let pick = |(state, targets): (_, &[u32])| -> Vec<f32> {
            let all = self.log_probs(state);
            let rows = all.chunks_exact(self.head.outputs());
            rows.zip(targets).map(|(row, &target)| row[target as usize]).collect()
        };
        let log_probs = blocks.zip(targets.par_chunks(ROWS_AT_ONCE)).flat_map_iter(pick).collect();
        let scores = kept.into_inner().expect("copying does not panic");
        Ok(Forced { rows, frames, scores, log_probs })
    }

    pub fn begin(&self, audio: &Encoded) -> Sequence {
        let empty = Cache::new(self.shape.heads);
        let listen = |(_, cross): &(_, CrossAttention)| {
            let projected = cross.project(audio);
            let [keys, values] = Rows::dense(&projected, 2 * self.shape.width).split();
            let mut cache = empty.clone();
            cache.extend(keys, values);
            cache
        };
        let audio = self.layers.par_iter().map(listen).collect();
        Sequence { text: vec![empty; self.layers.len()], audio, len: 0 }
    }

    /// Feeds each sequence one token, and returns a row of log-probabilities for each.
    ///
    /// Reading the weights costs more than using them, so several sequences are as quick as one.
    /// None affects another's result.
    pub fn step(&self, batch: &mut [(&mut Sequence, u32)]) -> Result<Buffer> {
        let width = self.shape.width;
        let mut state = self.embed(batch.iter().map(|(sequence, token)| (sequence.len, *token)))?;
        let mut projected = Buffer::new(3 * state.len());
        for (index, (layer, cross)) in self.layers.iter().enumerate() {
            layer.project(&state, &mut projected);
            let [queries, keys, values] = Rows::dense(&projected, 3 * width).split();
            for (row, (sequence, _)) in batch.iter_mut().enumerate() {
                sequence.text[index].extend(keys.slice(row..row + 1), values.slice(row..row + 1));
            }
            let texts: Vec<_> = batch.iter().map(|(sequence, _)| &sequence.text[index]).collect();
            layer.add_attended(&mut state, &Cache::attend_each(&texts, queries));
            let audios: Vec<_> = batch.iter().map(|(sequence, _)| &sequence.audio[index]).collect();
            cross.apply(&mut state, |queries| Cache::attend_each(&audios, queries));
            layer.feed_forward(&mut state);
        }
        batch.iter_mut().for_each(|(sequence, _)| sequence.len += 1);
        Ok(self.log_probs(&state))
    }
}
