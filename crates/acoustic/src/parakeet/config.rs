//! A checkpoint's description of itself, checked against what this crate can run.

use std::collections::HashMap;

use serde::Deserialize;

use crate::store::Store;
use crate::{MelOptions, Result, SAMPLE_RATE};

/// Samples between spectra, and spectra to a frame.
pub(super) const MEL_HOP: usize = 160;
pub(super) const SUBSAMPLING: usize = 8;
pub(super) const WINDOW: usize = 400;
const FFT: usize = 512;

#[derive(Deserialize)]
pub(super) struct Config {
    pub encoder_config: Encoder,
    pub pad_token_id: u32,
    vocab_size: usize,
}

#[derive(Clone, Deserialize)]
pub(super) struct Encoder {
    pub conv_kernel_size: usize,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    pub num_mel_bins: usize,
    pub scale_input: bool,
    pub subsampling_conv_channels: usize,
    hidden_act: String,
    num_key_value_heads: usize,
    subsampling_factor: usize,
}

#[derive(Deserialize)]
struct Preprocessor {
    hop_length: usize,
    n_fft: usize,
    win_length: usize,
    sampling_rate: usize,
    preemphasis: f32,
}

impl Config {
    pub fn read(store: &Store) -> Result<Self> {
        let config: Self = store.config("parakeet_ctc")?;
        let it = &config.encoder_config;
        let sizes = [it.hidden_size, it.num_attention_heads, it.num_hidden_layers, it.num_mel_bins];
        store.require(
            sizes.iter().all(|size| (1..1 << 16).contains(size))
                && it.hidden_size.is_multiple_of(2 * it.num_attention_heads)
                && it.num_key_value_heads == it.num_attention_heads
                && it.num_mel_bins.is_multiple_of(SUBSAMPLING)
                && it.conv_kernel_size % 2 == 1
                && (config.pad_token_id as usize + 1..1 << 20).contains(&config.vocab_size),
            "the sizes in config.json do not fit together",
        )?;
        store.require(it.subsampling_factor == SUBSAMPLING, "its frames are not 80 ms")?;
        store.require(it.hidden_act == "silu", "only SiLU is supported")?;
        Ok(config)
    }

    pub fn vocabulary(&self, store: &Store) -> Result<Vec<String>> {
        #[derive(Deserialize)]
        struct Tokenizer {
            model: Pieces,
        }
        #[derive(Deserialize)]
        struct Pieces {
            vocab: HashMap<String, usize>,
        }
        let ids = store.json::<Tokenizer>("tokenizer.json")?.model.vocab;
        Ok(Store::tokens(ids, self.vocab_size))
    }

    /// The spectra that it hears, and the share of each sample that is first taken from the next.
    pub fn front_end(&self, store: &Store) -> Result<(MelOptions, f32)> {
        let it: Preprocessor = store.preprocessor()?;
        let found = [it.hop_length, it.n_fft, it.win_length, it.sampling_rate];
        store.require(
            found == [MEL_HOP, FFT, WINDOW, SAMPLE_RATE],
            "its spectra are not Parakeet's",
        )?;
        let (bins, high_hz) = (self.encoder_config.num_mel_bins, SAMPLE_RATE as f64 / 2.0);
        let mel = MelOptions { window: WINDOW, hop: MEL_HOP, fft: FFT, bins, low_hz: 0.0, high_hz };
        Ok((mel, it.preemphasis))
    }
}
