//! A loaded Whisper model.

use super::config::{Config, Generation};
use super::decoder::Decoder;
use super::encoder::AudioEncoder;
use super::parts::{Encoded, Forced, Language};
use super::parts::{FRAMES, HOP};
use super::tokenizer::Tokenizer;
use crate::Precision;
use crate::store::{Store, Weights};
use crate::{Error, Result, SAMPLE_RATE};

/// A Whisper model of any size, in transformers' layout.
pub struct Whisper {
    pub(super) config: Config,
    pub(super) generation: Generation,
    pub(super) tokenizer: Tokenizer,
    pub(super) encoder: AudioEncoder,
    pub(super) decoder: Decoder,
}

impl Whisper {
    /// The smallest size whose transcripts are good well beyond English.
    pub const DEFAULT: &str = "openai/whisper-small";
    /// Frame `i` is centred on `i` times this.
    pub const FRAME_SECONDS: f64 = HOP as f64 / SAMPLE_RATE as f64;
    /// The most audio that [`Whisper::encode`] takes: 30 seconds.
    pub const MAX_SAMPLES: usize = super::parts::MAX_SAMPLES;

    /// Loads a folder or a Hugging Face model, as [`Wav2Vec2::load`](crate::Wav2Vec2::load) does.
    pub fn load(name: &str) -> Result<Self> {
        Self::load_as(name, Precision::default())
    }

    /// [`Whisper::load`], with a choice of arithmetic.
    pub fn load_as(name: &str, precision: Precision) -> Result<Self> {
        let store = Store::open(name)?;
        let config = Config::read(&store)?;
        let generation = Generation::read(&store, &config)?;
        let vocabulary_file = Tokenizer::fetch(&store)?;
        let weights = &Weights::open(&store, precision)?;
        let (decoder, (encoder, tokenizer)) = rayon::join(
            || Decoder::load(weights, &config),
            || {
                let tokenizer = Tokenizer::load(&store, vocabulary_file, generation.end);
                (AudioEncoder::load(weights, &config), tokenizer)
            },
        );
        Ok(Self { tokenizer: tokenizer?, encoder: encoder?, decoder: decoder?, config, generation })
    }

    /// Text to tokens and back.
    pub fn tokenizer(&self) -> &Tokenizer {
        &self.tokenizer
    }

    /// The codes of the model's languages, in order: ISO 639-1, but for `haw`, `jw` and `yue`.
    pub fn languages(&self) -> impl Iterator<Item = &str> {
        self.generation.languages.iter().map(|(code, _)| code.as_str())
    }

    /// The language that has this code.
    pub fn language(&self, code: &str) -> Result<Language> {
        let found = self.languages().position(|known| known.eq_ignore_ascii_case(code));
        found.map(Language).ok_or_else(|| Error::Language {
            code: code.into(),
            known: self.languages().map(String::from).collect(),
        })
    }

    /// The code of a language.
    pub fn code(&self, language: Language) -> &str {
        self.languages().nth(language.0).unwrap_or_default()
    }

    /// The (layer, head) pairs that follow the audio, according to the model's configuration.
    /// Where that names none, they are all the heads in the upper half of the decoder.
    pub fn alignment_heads(&self) -> &[(usize, usize)] {
        &self.generation.alignment_heads
    }

    /// The decoder's layers, and the heads in each.
    pub fn decoder_shape(&self) -> (usize, usize) {
        (self.config.decoder_layers, self.config.decoder_attention_heads)
    }

    /// The most tokens that [`Whisper::force`] takes.
    pub fn max_tokens(&self) -> usize {
        self.config.max_target_positions - Generation::LONGEST_PROMPT
    }

    /// The encoder's input for the first 30 seconds of `samples`: 3,000 frames × mel bins.
    pub fn log_mel(&self, samples: &[f32]) -> Vec<f32> {
        self.encoder.log_mel(&samples[..samples.len().min(Self::MAX_SAMPLES)])
    }

    /// Runs the encoder over 16 kHz mono samples. Short audio costs as much as 30 seconds.
    pub fn encode(&self, samples: &[f32]) -> Result<Encoded> {
        if samples.len() > Self::MAX_SAMPLES {
            return Err(Error::Request(format!("{} samples are over 30 s", samples.len())));
        }
        Ok(Encoded { state: self.encoder.apply(&self.log_mel(samples)), samples: samples.len() })
    }

    /// Runs the decoder over known text in one pass, and keeps the cross-attention of `heads`.
    pub fn force(
        &self,
        audio: &Encoded,
        language: Language,
        tokens: &[u32],
        heads: &[(usize, usize)],
    ) -> Result<Forced> {
        self.check(audio)?;
        if tokens.len() > self.max_tokens() {
            let (count, most) = (tokens.len(), self.max_tokens());
            return Err(Error::Request(format!("{count} tokens are more than {most}")));
        }
        if tokens.iter().any(|&token| token as usize >= self.config.vocab_size)
            || !heads.iter().all(|&head| self.config.has_head(head))
        {
            return Err(Error::Request("a token or a head is not the model's".into()));
        }
        let prompt = self.generation.prompt(language)?;
        self.decoder.force(audio, &prompt, tokens, self.generation.end, heads)
    }

    pub(super) fn check(&self, audio: &Encoded) -> Result<()> {
        let fits = audio.state.len() == FRAMES * self.config.d_model;
        fits.then_some(()).ok_or_else(|| Error::Request("another model encoded the audio".into()))
    }
}
