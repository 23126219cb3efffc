//! Builds the data that boundaries are refined with. A package of its own, so that
//! `cargo xtask check-dp` compiles no audio stack.

mod speech;

use std::path::{Path, PathBuf};

use acoustic::{Audio, Wav2Vec2};
use aligner::training::{self, LAYER_AXES, LAYER_WIDTH, Recording, SpokenWord};
use anyhow::{Context, Result};
use clap::Parser;
use forced_align::{Emissions, Options};
use indicatif::ProgressIterator;
use nalgebra::DMatrix;
use ndarray::{Array1, Array2, ArrayView2, Axis};
use saidwhen::normalize::spoken_forms;

/// Rebuilds the dictionary and the prior. Needs `flite` on the path.
#[derive(Parser)]
enum Chore {
    /// Write pronunciations.txt. Do this first: the prior is trained with it
    Dictionary {
        /// The CMU Pronouncing Dictionary's cmudict.dict
        cmudict: PathBuf,
    },
    /// Write prior.bin
    Prior {
        /// Openly licensed English recordings, each beside a .txt of the same name
        recordings: Vec<PathBuf>,
        /// Lines of `ID words` to synthesise
        #[arg(long)]
        sentences: PathBuf,
    },
}

fn main() -> Result<()> {
    let (name, bytes) = match Chore::parse() {
        Chore::Dictionary { cmudict } => {
            let cmudict = saidwhen::transcript::read_text(&cmudict)?;
            ("lexicon/data/pronunciations.txt", lexicon::compile(&cmudict).into_bytes())
        }
        Chore::Prior { recordings, sentences } => {
            ("aligner/data/prior.bin", prior(&recordings, &sentences)?)
        }
    };
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../crates");
    Ok(saidwhen::files::write(&data.join(name), bytes)?)
}

fn prior(recordings: &[PathBuf], sentences: &Path) -> Result<Vec<u8>> {
    let model = Wav2Vec2::load(Wav2Vec2::DEFAULT)?;
    let clips = speech::clips(recordings, sentences)?.into_iter().progress();
    let recordings: Vec<Recording> =
        clips.map(|clip| first_pass(&model, clip)).collect::<Result<_>>()?;
    let (axes, mean) = principal_axes(&recordings)?;
    Ok(training::prior(&recordings, axes, mean, |covariance| {
        let inverse = to_matrix(&covariance).try_inverse().expect("a shrunk covariance inverts");
        Array2::from_shape_fn(covariance.dim(), |cell| inverse[cell] as f32)
    }))
}

/// Plain CTC spans, with none of the pipeline's corrections, which depend on the prior.
fn first_pass(model: &Wav2Vec2, clip: speech::Clip) -> Result<Recording> {
    let mut recording =
        Recording { samples: Vec::new(), input_layer: Vec::new(), words: Vec::new() };
    let mut scores = Vec::new();
    for window in model.emissions(Audio::from_samples(clip.samples, clip.rate)?) {
        let window = window?;
        scores.extend(window.log_probs);
        recording.samples.extend(window.samples);
        recording.input_layer.extend(window.input_layer);
    }
    let spoken =
        clip.text.split_whitespace().filter_map(|word| spoken_forms(word).into_iter().next());
    let spoken = spoken.collect::<Vec<_>>().join("|").replace(' ', "|").to_uppercase();
    let id = |letter: char| model.vocabulary().iter().position(|token| token.chars().eq([letter]));
    let targets: Option<Vec<u32>> = spoken.chars().map(|letter| Some(id(letter)? as u32)).collect();
    let targets = targets.with_context(|| format!("the model cannot spell {spoken}"))?;
    let emissions = Emissions::new(&scores, model.vocabulary().len())?;
    let options = Options { blank: model.blank(), ..Options::default() };
    let spans = forced_align::align(emissions, &targets, options)?.spans;
    let mut first = 0;
    for word in spoken.split('|') {
        let frames = [spans[first].start, spans[first + word.len() - 1].end];
        let [start, end] = frames.map(|frame| frame as f64 * Wav2Vec2::FRAME_SECONDS);
        recording.words.push(SpokenWord { text: word.to_owned(), start, end });
        first += word.len() + 1;
    }
    Ok(recording)
}

/// The input layer's principal axes, as columns, and its mean.
fn principal_axes(recordings: &[Recording]) -> Result<(Array2<f32>, Array1<f32>)> {
    let mut products = Array2::<f32>::zeros((LAYER_WIDTH, LAYER_WIDTH));
    let (mut sum, mut count) = (Array1::<f32>::zeros(LAYER_WIDTH), 0.0);
    for Recording { input_layer, .. } in recordings {
        let frames =
            ArrayView2::from_shape((input_layer.len() / LAYER_WIDTH, LAYER_WIDTH), input_layer)?;
        let centred = &frames - &frames.mean_axis(Axis(0)).context("a recording is empty")?;
        products += &centred.t().dot(&centred);
        sum += &frames.sum_axis(Axis(0));
        count += frames.nrows() as f32;
    }
    let eigen = to_matrix(&products).symmetric_eigen();
    let mut order: Vec<usize> = (0..LAYER_WIDTH).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let entry = |(row, axis): (usize, usize)| eigen.eigenvectors[(row, order[axis])] as f32;
    Ok((Array2::from_shape_fn((LAYER_WIDTH, LAYER_AXES), entry), sum / count))
}

fn to_matrix(array: &Array2<f32>) -> DMatrix<f64> {
    DMatrix::from_fn(array.nrows(), array.ncols(), |row, column| f64::from(array[(row, column)]))
}
