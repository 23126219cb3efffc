//! The transformer encoder of both models.

use rayon::prelude::*;

use super::attention::Memory;
use super::{Buffer, LayerNorm, Linear, Rows, add, for_each_block, gelu};
use crate::Result;
use crate::store::Weights;

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub layers: usize,
    pub width: usize,
    pub heads: usize,
    pub inner_width: usize,
    /// Whether a sublayer normalises its input, as opposed to its sum with that input.
    pub norm_first: bool,
}

/// What a checkpoint calls the parts of a layer.
pub(crate) struct LayerNames {
    pub attention: &'static str,
    pub attention_norm: &'static str,
    pub widen: &'static str,
    pub narrow: &'static str,
}

/// Self-attention and a feed-forward network, each around a residual connection.
pub(crate) struct Layer {
    shape: Shape,
    attention_norm: LayerNorm,
    query_key_value: Linear,
    attention_out: Linear,
    feed_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
}

impl Layer {
    pub fn load(weights: &Weights, prefix: &str, names: &LayerNames, shape: Shape) -> Result<Self> {
        let Shape { width, inner_width, .. } = shape;
        let name = |part: &str| format!("{prefix}.{part}");
        let projection = |role| format!("{prefix}.{}.{role}_proj", names.attention);
        Ok(Self {
            shape,
            attention_norm: LayerNorm::load(weights, &name(names.attention_norm), width)?,
            query_key_value: Linear::load(weights, &["q", "k", "v"].map(projection), width, width)?,
            attention_out: Linear::load(weights, &[projection("out")], width, width)?,
            feed_norm: LayerNorm::load(weights, &name("final_layer_norm"), width)?,
            widen: Linear::load(weights, &[name(names.widen)], width, inner_width)?,
            narrow: Linear::load(weights, &[name(names.narrow)], inner_width, width)?,
        })
    }

    /// Writes each row's query, key and value side by side.
    pub fn project(&self, state: &[f32], out: &mut [f32]) {
        let normed = self.shape.norm_first.then(|| self.attention_norm.applied(state));
        let input = Rows::dense(normed.as_deref().unwrap_or(state), self.shape.width);
        self.query_key_value.apply_into(input, out);
    }

    /// [`Layer::project`] for any number of rows.
    pub fn project_blocks(&self, state: &[f32]) -> Buffer {
        let width = self.shape.width;
        let mut projected = Buffer::new(3 * state.len());
        for_each_block(&mut projected, 3 * width, |rows, out| {
            self.project(&state[rows.start * width..rows.end * width], out);
        });
        projected
    }

    pub fn add_attended(&self, state: &mut [f32], attended: &[f32]) {
        add(state, &self.attention_out.apply(Rows::dense(attended, self.shape.width)));
        if !self.shape.norm_first {
            self.attention_norm.apply(state);
        }
    }

    pub fn feed_forward(&self, state: &mut [f32]) {
        let normed = self.shape.norm_first.then(|| self.feed_norm.applied(state));
        let input = Rows::dense(normed.as_deref().unwrap_or(state), self.shape.width);
        let mut inner = self.widen.apply(input);
        gelu(&mut inner);
        add(state, &self.narrow.apply(Rows::dense(&inner, self.shape.inner_width)));
        if !self.shape.norm_first {
            self.feed_norm.apply(state);
        }
    }
}

pub(crate) struct Encoder {
    layers: Vec<Layer>,
    shape: Shape,
}

impl Encoder {
    pub fn load(weights: &Weights, prefix: &str, names: &LayerNames, shape: Shape) -> Result<Self> {
        let layer = |index| Layer::load(weights, &format!("{prefix}.{index}"), names, shape);
        let layers = (0..shape.layers).into_par_iter().map(layer).collect::<Result<_>>()?;
        Ok(Self { layers, shape })
    }

    pub fn apply(&self, state: &mut [f32]) {
        let Shape { width, heads, .. } = self.shape;
        for layer in &self.layers {
            let projected = layer.project_blocks(state);
            let [queries, keys, values] = Rows::dense(&projected, 3 * width).split();
            let memory = Memory::new(keys, values, heads);
            for_each_block(state, width, |rows, state| {
                layer.add_attended(state, &memory.attend(queries.slice(rows), |_, _| {}));
                layer.feed_forward(state);
            });
        }
    }
}
