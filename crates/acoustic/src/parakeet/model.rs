//! A loaded Parakeet model.

use super::block::Block;
use super::config::{Config, MEL_HOP, SUBSAMPLING, WINDOW};
use super::subsampling::Subsampling;
use crate::nn::{Buffer, Head, load_mapped};
use crate::store::{Store, Weights};
use crate::windows::{self, Framing, Window};
use crate::{Mel, Precision, Result};

const HOP: usize = MEL_HOP * SUBSAMPLING;
/// Added to each bin's power, and to its deviation.
const LEAST_POWER: f32 = 1.0 / (1 << 24) as f32;
const LEAST_DEVIATION: f64 = 1e-5;

/// A model that gives, for every 80 ms, the probability of each word piece.
pub struct Parakeet {
    config: Config,
    vocabulary: Vec<String>,
    mel: Mel,
    preemphasis: f32,
    subsampling: Subsampling,
    blocks: Vec<Block>,
    head: Head,
}

impl Parakeet {
    /// English, in small letters and the apostrophe.
    pub const DEFAULT: &str = "nvidia/parakeet-ctc-0.6b";
    /// A frame every 80 ms.
    pub const FRAMING: Framing = Framing::of_hop(HOP);

    /// Loads a folder or a Hugging Face model, as [`Wav2Vec2::load`](crate::Wav2Vec2::load) does.
    /// The first load also writes its quantised weights to the cache, and later ones map them.
    pub fn load(name: &str) -> Result<Self> {
        Self::load_as(name, Precision::default())
    }

    /// [`Parakeet::load`], with a choice of arithmetic.
    pub fn load_as(name: &str, precision: Precision) -> Result<Self> {
        let store = Store::open(name)?;
        let config = Config::read(&store)?;
        let (vocabulary, (mel, preemphasis)) =
            (config.vocabulary(&store)?, config.front_end(&store)?);
        let (weights, encoder) = (&Weights::open(&store, precision)?, &config.encoder_config);
        let prefixes = || (0..encoder.num_hidden_layers).map(|it| format!("encoder.layers.{it}"));
        let blocks = || {
            let matrices: Vec<_> =
                prefixes().flat_map(|it| Block::matrices(&it, encoder)).collect();
            let mut matrices = load_mapped(weights, &matrices)?.into_iter();
            prefixes().map(|it| Block::load(weights, &it, encoder, &mut matrices)).collect()
        };
        let (blocks, subsampling): (Result<_>, _) =
            rayon::join(blocks, || Subsampling::load(weights, encoder));
        Ok(Self {
            blocks: blocks?,
            subsampling: subsampling?,
            head: Head::load(weights, "ctc_head", &[vocabulary.len(), encoder.hidden_size, 1])?,
            mel: Mel::with_hann_period(mel, WINDOW - 1),
            config,
            vocabulary,
            preemphasis,
        })
    }

    /// Each token's text, by id. `▁` starts a word.
    pub fn vocabulary(&self) -> &[String] {
        &self.vocabulary
    }

    /// The id of the CTC blank.
    pub fn blank(&self) -> u32 {
        self.config.pad_token_id
    }

    /// Runs the model as [`Wav2Vec2::emissions`](crate::Wav2Vec2::emissions) does.
    pub fn emissions<'a>(
        &'a self,
        audio: impl Iterator<Item = Result<Vec<f32>>> + Send + 'a,
    ) -> impl Iterator<Item = Result<Window>> + Send + 'a {
        windows::stream(audio, Self::FRAMING, self.vocabulary.len(), |it| self.run(it, |_| {}))
    }

    /// The log-probabilities of one clip, heard whole. `inspect` sees what enters the first block,
    /// and what leaves each.
    pub fn run(&self, samples: &[f32], mut inspect: impl FnMut(&[f32])) -> Result<Vec<f32>> {
        let encoder = &self.config.encoder_config;
        let mut state = self.subsampling.apply(&self.spectra(samples));
        if encoder.scale_input {
            let scale = (encoder.hidden_size as f32).sqrt();
            state.iter_mut().for_each(|value| *value *= scale);
        }
        inspect(&state);
        let distances = distances(state.len() / encoder.hidden_size, encoder.hidden_size);
        for block in &self.blocks {
            block.apply(&mut state, &distances);
            inspect(&state);
        }
        self.head.log_probs(&state)
    }

    /// Log-mel spectra, centred on every hop, with each bin standardised over the clip.
    fn spectra(&self, samples: &[f32]) -> Vec<f32> {
        let (frames, bins) =
            (samples.len().max(HOP) / MEL_HOP, self.config.encoder_config.num_mel_bins);
        let mut padded = vec![0.0; WINDOW / 2];
        let before = [0.0].iter().chain(samples);
        padded.extend(samples.iter().zip(before).map(|(now, last)| now - self.preemphasis * last));
        padded.resize((frames - 1) * MEL_HOP + WINDOW, 0.0);
        let mut spectra = self.mel.spectra(&padded, |power| (power + LEAST_POWER).ln());
        for bin in 0..bins {
            let values = || spectra[bin..].iter().step_by(bins).map(|&value| f64::from(value));
            let mean = values().sum::<f64>() / frames as f64;
            let variance =
                values().map(|it| (it - mean).powi(2)).sum::<f64>() / (frames - 1) as f64;
            let (mean, scale) = (mean as f32, (variance.sqrt() + LEAST_DEVIATION).recip() as f32);
            spectra[bin..]
                .iter_mut()
                .step_by(bins)
                .for_each(|value| *value = (*value - mean) * scale);
        }
        spectra
    }
}

/// Sines and cosines of every distance between two of `frames`, from the greatest down.
fn distances(frames: usize, width: usize) -> Buffer {
    let rates: Vec<f32> =
        (0..width).step_by(2).map(|at| 10_000_f32.powf(-(at as f32) / width as f32)).collect();
    let mut encoded = Buffer::new((2 * frames - 1) * width);
    for distance in 0..frames {
        for (at, rate) in (0..).step_by(2).zip(&rates) {
            let (sine, cosine) = (distance as f32 * rate).sin_cos();
            encoded[(frames - 1 - distance) * width + at..][..2].copy_from_slice(&[sine, cosine]);
            encoded[(frames - 1 + distance) * width + at..][..2].copy_from_slice(&[-sine, cosine]);
        }
    }
    encoded
}
