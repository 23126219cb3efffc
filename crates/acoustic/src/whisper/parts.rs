//! What passes between the encoder, the decoder and their callers.

use crate::SAMPLE_RATE;
use crate::nn::LayerNames;

/// Samples between the encoder's frames.
pub(super) const HOP: usize = 320;

/// The encoder's frames, however short the audio.
pub(super) const FRAMES: usize = MAX_SAMPLES / HOP;
pub(super) const MAX_SAMPLES: usize = 30 * SAMPLE_RATE;

pub(super) const LAYER_NAMES: LayerNames = LayerNames {
    attention: "self_attn",
    attention_norm: "self_attn_layer_norm",
    widen: "fc1",
    narrow: "fc2",
};

/// One of a model's languages. It means nothing to another model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language(pub(super) usize);

/// Up to 30 seconds of audio, as the decoder sees it.
#[derive(Clone, Debug)]
pub struct Encoded {
    pub(super) state: Vec<f32>,
    pub(super) samples: usize,
}

impl Encoded {
    /// The length of the audio, without padding.
    pub fn samples(&self) -> usize {
        self.samples
    }

    /// The frames that hold audio. The last may hold only a little.
    pub fn frames(&self) -> usize {
        self.samples.div_ceil(HOP)
    }
}

/// What the decoder made of a given text.
///
/// Row `i` is the step that predicts token `i`, and the last row predicts the end of the text.
#[derive(Clone, Debug)]
pub struct Forced {
    /// One more than the tokens.
    pub rows: usize,
    /// The frames that hold audio.
    pub frames: usize,
    /// Heads × rows × frames: cross-attention before its softmax.
    pub scores: Vec<f32>,
    /// For each row, the natural logarithm of the probability of the token that it predicts.
    pub log_probs: Vec<f32>,
}
