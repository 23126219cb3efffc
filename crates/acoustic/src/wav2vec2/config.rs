//! A checkpoint's description of itself, checked against what this crate can run.

use serde::Deserialize;

use crate::nn::{LayerNorm, Shape};
use crate::store::Store;
use crate::{Result, SAMPLE_RATE};

/// Samples between frames.
pub(super) const HOP: usize = 320;
/// Samples that one frame is computed from.
pub(super) const FIELD: usize = 400;

#[derive(Deserialize)]
pub(super) struct Config {
    pub conv_dim: Vec<usize>,
    pub conv_kernel: Vec<usize>,
    pub conv_stride: Vec<usize>,
    pub feat_extract_norm: String,
    pub do_stable_layer_norm: bool,
    pub hidden_size: usize,
    pub num_conv_pos_embeddings: usize,
    pub num_conv_pos_embedding_groups: usize,
    pub pad_token_id: u32,
    feat_extract_activation: String,
    hidden_act: String,
    intermediate_size: usize,
    layer_norm_eps: f32,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    vocab_size: usize,
    #[serde(default)]
    add_adapter: bool,
    adapter_attn_dim: Option<usize>,
}

impl Config {
    pub fn read(store: &Store) -> Result<Self> {
        let config: Self = store.config("wav2vec2")?;
        let layers = config.conv_dim.len();
        let divides = |parts| parts > 0 && config.hidden_size.is_multiple_of(parts);
        store.require(
            layers > 0
                && config.conv_kernel.len() == layers
                && config.conv_stride.len() == layers
                && divides(config.num_attention_heads)
                && divides(config.num_conv_pos_embedding_groups)
                && (config.pad_token_id as usize + 1..1 << 20).contains(&config.vocab_size),
            "the sizes in config.json do not fit together",
        )?;
        store.require(config.field_and_hop() == Some((FIELD, HOP)), "its frames are not 20 ms")?;
        store.require(
            !config.add_adapter && config.adapter_attn_dim.is_none(),
            "adapter layers are not supported",
        )?;
        store.require(
            config.hidden_act == "gelu"
                && config.feat_extract_activation == "gelu"
                && config.layer_norm_eps == LayerNorm::EPSILON,
            "only GELU, and layer norm with an epsilon of 1e-5, are supported",
        )?;
        Ok(config)
    }

    fn field_and_hop(&self) -> Option<(usize, usize)> {
        let mut layers = self.conv_kernel.iter().zip(&self.conv_stride);
        layers.try_fold((1usize, 1usize), |(field, hop), (kernel, &stride)| {
            let field = field.checked_add(kernel.checked_sub(1)?.checked_mul(hop)?)?;
            Some((field, hop.checked_mul(stride)?))
        })
    }

    /// The width of the convolutions' output.
    pub fn channels(&self) -> usize {
        self.conv_dim[self.conv_dim.len() - 1]
    }

    pub fn shape(&self) -> Shape {
        Shape {
            layers: self.num_hidden_layers,
            width: self.hidden_size,
            heads: self.num_attention_heads,
            inner_width: self.intermediate_size,
            norm_first: self.do_stable_layer_norm,
        }
    }

    pub fn vocabulary(&self, store: &Store) -> Result<Vec<String>> {
        Ok(Store::tokens(store.json("vocab.json")?, self.vocab_size))
    }
}

/// Whether the model was trained on samples of zero mean and unit variance.
pub(super) fn standardises(store: &Store) -> Result<bool> {
    #[derive(Deserialize)]
    struct Preprocessor {
        do_normalize: bool,
        sampling_rate: usize,
    }
    let preprocessor: Preprocessor = store.preprocessor()?;
    store.require(preprocessor.sampling_rate == SAMPLE_RATE, "it does not take 16 kHz audio")?;
    Ok(preprocessor.do_normalize)
}
