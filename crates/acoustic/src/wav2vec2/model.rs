//! A loaded wav2vec2 model.

use super::config::{self, Config, FIELD, HOP};
use super::features::FeatureEncoder;
use super::positions::Positions;
use crate::Precision;
use crate::nn::{Encoder, Head, LayerNames, LayerNorm, Linear, Rows, for_each_block};
use crate::store::{Store, Weights};
use crate::windows::{self, Framing, Window};
use crate::{Result, SAMPLE_RATE};

pub(super) const LAYER_NAMES: LayerNames = LayerNames {
    attention: "attention",
    attention_norm: "layer_norm",
    widen: "feed_forward.intermediate_dense",
    narrow: "feed_forward.output_dense",
};

/// A model that gives, for every 20 ms, the probability of each letter.
pub struct Wav2Vec2 {
    pub(super) config: Config,
    pub(super) vocabulary: Vec<String>,
    pub(super) standardises: bool,
    pub(super) features: FeatureEncoder,
    pub(super) projection_norm: LayerNorm,
    pub(super) projection: Linear,
    pub(super) positions: Positions,
    /// Before the layers in the base architecture, after them in the large one.
    pub(super) encoder_norm: LayerNorm,
    pub(super) encoder: Encoder,
    pub(super) head: Head,
}

impl Wav2Vec2 {
    /// English, in capital letters and the apostrophe.
    pub const DEFAULT: &str = "facebook/wav2vec2-base-960h";
    /// Frame `i` starts at `i` times this.
    pub const FRAME_SECONDS: f64 = HOP as f64 / SAMPLE_RATE as f64;
    /// The same, for [`excerpts`](crate::excerpts).
    pub const FRAMING: Framing = Framing::of_hop(HOP);

    /// Loads a folder, or a Hugging Face model by name.
    ///
    /// A named model is downloaded into the Hugging Face cache the first time, and checked.
    /// After that no request is made.
    pub fn load(name: &str) -> Result<Self> {
        Self::load_as(name, Precision::default())
    }

    /// [`Wav2Vec2::load`], with a choice of arithmetic.
    pub fn load_as(name: &str, precision: Precision) -> Result<Self> {
        let store = Store::open(name)?;
        let config = Config::read(&store)?;
        let vocabulary = config.vocabulary(&store)?;
        let standardises = config::standardises(&store)?;
        let weights = &Weights::open(&store, precision)?;
        let (width, channels) = (config.hidden_size, config.channels());

        let (encoder, (features, positions)) = rayon::join(
            || Encoder::load(weights, "wav2vec2.encoder.layers", &LAYER_NAMES, config.shape()),
            || (FeatureEncoder::load(weights, &config), Positions::load(weights, &config)),
        );
        let projection = |part| format!("wav2vec2.feature_projection.{part}");
        Ok(Self {
            features: features?,
            projection_norm: LayerNorm::load(weights, &projection("layer_norm"), channels)?,
            projection: Linear::load(weights, &[projection("projection")], channels, width)?,
            positions: positions?,
            encoder_norm: LayerNorm::load(weights, "wav2vec2.encoder.layer_norm", width)?,
            encoder: encoder?,
            head: Head::load(weights, "lm_head", &[vocabulary.len(), width])?,
            config,
            vocabulary,
            standardises,
        })
    }

    /// Each token's text, by id. Ids that the model's vocabulary leaves out are empty.
    pub fn vocabulary(&self) -> &[String] {
        &self.vocabulary
    }

    /// The id of the padding token. It is the CTC blank, but in some models converted from fairseq.
    pub fn blank(&self) -> u32 {
        self.config.pad_token_id
    }

    /// The id of the token between words, if the model has one.
    pub fn word_delimiter(&self) -> Option<u32> {
        let id_of = |text| self.vocabulary.iter().position(|token| token == text);
        id_of("|").or_else(|| id_of(" ")).map(|id| id as u32)
    }

    /// Runs the model over 16 kHz mono chunks, such as an [`Audio`](crate::Audio).
    ///
    /// Windows come in order and do not overlap; each was computed with context on both sides.
    /// An error ends the stream. A recording with no sound at all ends in
    /// [`Error::Silent`](crate::Error::Silent).
    pub fn emissions<'a>(
        &'a self,
        audio: impl Iterator<Item = Result<Vec<f32>>> + Send + 'a,
    ) -> impl Iterator<Item = Result<Window>> + Send + 'a {
        windows::stream(audio, Self::FRAMING, self.vocabulary.len(), |it| self.run(it))
    }

    fn run(&self, samples: &[f32]) -> Result<Vec<f32>> {
        let mut samples = samples.to_vec();
        if self.standardises {
            standardise(&mut samples);
        }
        samples.resize(samples.len().max(FIELD), 0.0);
        let frames = (samples.len() - FIELD) / HOP + 1;
        let width = self.config.hidden_size;

        let features = self.features.over(&samples);
        let mut state = vec![0.0; frames * width];
        for_each_block(&mut state, width, |frames, state| {
            let mut features = features.frames(frames);
            self.projection_norm.apply(&mut features);
            self.projection.apply_into(Rows::dense(&features, self.projection.inputs()), state);
        });
        self.positions.add_to(&mut state);
        if !self.config.do_stable_layer_norm {
            self.encoder_norm.apply(&mut state);
        }
        self.encoder.apply(&mut state);
        if self.config.do_stable_layer_norm {
            self.encoder_norm.apply(&mut state);
        }
        self.head.log_probs(&state)
    }
}

pub(super) fn standardise(samples: &mut [f32]) {
    let count = samples.len() as f64;
    let mean = samples.iter().map(|&x| f64::from(x)).sum::<f64>() / count;
    let variance = samples.iter().map(|&x| (f64::from(x) - mean).powi(2)).sum::<f64>() / count;
    let (mean, scale) = (mean as f32, (variance + 1e-7).sqrt().recip() as f32);
    samples.iter_mut().for_each(|x| *x = (*x - mean) * scale);
}
