//! A checkpoint's sizes and special tokens, checked against what this crate can run.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::parts::{FRAMES, Language};
use crate::nn::{Cache, Shape};
use crate::store::Store;
use crate::{Error, Result};

#[derive(Deserialize)]
pub(super) struct Config {
    pub d_model: usize,
    pub decoder_attention_heads: usize,
    pub decoder_layers: usize,
    pub max_target_positions: usize,
    pub num_mel_bins: usize,
    pub vocab_size: usize,
    activation_function: String,
    decoder_ffn_dim: usize,
    encoder_attention_heads: usize,
    encoder_ffn_dim: usize,
    encoder_layers: usize,
    max_source_positions: usize,
    #[serde(default)]
    scale_embedding: bool,
}

impl Config {
    pub fn read(store: &Store) -> Result<Self> {
        let config: Self = store.config("whisper")?;
        let fills_width =
            |heads: usize| heads.checked_mul(Cache::HEAD_WIDTH) == Some(config.d_model);
        store.require(
            fills_width(config.encoder_attention_heads)
                && fills_width(config.decoder_attention_heads)
                && config.max_source_positions == FRAMES
                && config.max_target_positions > Generation::LONGEST_PROMPT
                && (1..=256).contains(&config.num_mel_bins)
                && (1..=256).contains(&config.decoder_layers)
                && config.vocab_size < 1 << 20
                && config.activation_function == "gelu"
                && !config.scale_embedding,
            "config.json describes a variant of Whisper that is not supported",
        )?;
        Ok(config)
    }

    pub fn has_head(&self, (layer, head): (usize, usize)) -> bool {
        layer < self.decoder_layers && head < self.decoder_attention_heads
    }

    pub fn encoder_shape(&self) -> Shape {
        Shape {
            layers: self.encoder_layers,
            inner_width: self.encoder_ffn_dim,
            ..self.decoder_shape()
        }
    }

    pub fn decoder_shape(&self) -> Shape {
        Shape {
            layers: self.decoder_layers,
            width: self.d_model,
            heads: self.decoder_attention_heads,
            inner_width: self.decoder_ffn_dim,
            norm_first: true,
        }
    }
}

/// The tokens that steer the decoder. Every id below `end` is text.
pub(super) struct Generation {
    pub start: u32,
    pub end: u32,
    pub no_speech: u32,
    /// Codes and tokens. An English-only model has no token for its language.
    pub languages: Vec<(String, Option<u32>)>,
    pub never: Vec<u32>,
    pub never_first: Vec<u32>,
    pub alignment_heads: Vec<(usize, usize)>,
    transcribe: Option<u32>,
    no_timestamps: u32,
}

#[derive(Deserialize)]
struct GenerationFile {
    decoder_start_token_id: u32,
    eos_token_id: Ids,
    no_timestamps_token_id: u32,
    lang_to_id: Option<BTreeMap<String, u32>>,
    task_to_id: Option<BTreeMap<String, u32>>,
    suppress_tokens: Option<Vec<u32>>,
    begin_suppress_tokens: Option<Vec<u32>>,
    alignment_heads: Option<Vec<(usize, usize)>>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Ids {
    One(u32),
    Several(Vec<u32>),
}

impl Generation {
    pub const LONGEST_PROMPT: usize = 4;

    pub fn read(store: &Store, config: &Config) -> Result<Self> {
        let file: GenerationFile = store.json("generation_config.json")?;
        let mut languages: Vec<_> = (file.lang_to_id.into_iter().flatten())
            .map(|(name, id)| (name.trim_matches(['<', '|', '>']).to_owned(), Some(id)))
            .collect();
        if languages.is_empty() {
            languages.push(("en".into(), None));
        }
        let upper_half = || {
            let heads_of =
                |layer| (0..config.decoder_attention_heads).map(move |head| (layer, head));
            (config.decoder_layers / 2..config.decoder_layers).flat_map(heads_of).collect()
        };
        // A distilled model can inherit heads in layers that it no longer has.
        let fit = |heads: &Vec<_>| !heads.is_empty() && heads.iter().all(|&h| config.has_head(h));
        let generation = Self {
            start: file.decoder_start_token_id,
            end: match file.eos_token_id {
                Ids::One(id) => id,
                Ids::Several(ids) => ids.into_iter().min().unwrap_or(u32::MAX),
            },
            no_speech: file.no_timestamps_token_id.saturating_sub(1),
            languages,
            never: file.suppress_tokens.unwrap_or_default(),
            never_first: file.begin_suppress_tokens.unwrap_or_default(),
            alignment_heads: file.alignment_heads.filter(fit).unwrap_or_else(upper_half),
            transcribe: file.task_to_id.and_then(|tasks| tasks.get("transcribe").copied()),
            no_timestamps: file.no_timestamps_token_id,
        };
        let mut special = (generation.languages.iter().filter_map(|(_, id)| *id))
            .chain([generation.start, generation.end, generation.no_timestamps])
            .chain(generation.transcribe);
        store.require(
            special.all(|id| (id as usize) < config.vocab_size),
            "generation_config.json names tokens outside the vocabulary",
        )?;
        Ok(generation)
    }

    pub fn prompt(&self, language: Language) -> Result<Vec<u32>> {
        let foreign = || Error::Request("the language is another model's".into());
        let (_, language) = self.languages.get(language.0).ok_or_else(foreign)?;
        let tokens =
            [Some(self.start), *language, language.and(self.transcribe), Some(self.no_timestamps)];
        Ok(tokens.into_iter().flatten().collect())
    }
}
