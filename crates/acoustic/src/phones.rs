//! The phone network: small, built in, and trained by `xtask/train-phones`.

use std::ops::Range;
use std::sync::LazyLock;

use safetensors::SafeTensors;

use crate::nn::{Buffer, Linear, Rows, add, for_each_block, log_softmax, relu};
use crate::store::read_values;
use crate::{Mel, MelOptions, Precision, SAMPLE_RATE};

/// A pause, the start, middle and end of each of 40 phones, and laughter.
pub const COLUMNS: usize = 122;
/// Frame `i` starts at `i` over this.
pub const FRAMES_PER_SECOND: f64 = (SAMPLE_RATE / HOP) as f64;

const HOP: usize = 160;
const WINDOW: usize = 320;
const BINS: usize = 48;
/// Of a bin's power, against the mean of all.
const FLOOR: f32 = 1e-6;
/// Nats to one unit of the input.
const SCALE: f32 = 4.0;
/// Frames to one of the coarse layers'.
const STRIDE: usize = 4;
/// Frames that are heard on each side of those asked for: about as far as the network sees.
const CONTEXT: usize = 64;

static MEL: LazyLock<Mel> = LazyLock::new(|| {
    let (low_hz, high_hz) = (50.0, 7600.0);
    Mel::new(MelOptions { window: WINDOW, hop: HOP, fft: WINDOW, bins: BINS, low_hz, high_hz })
});
static NETWORK: LazyLock<Network> =
    LazyLock::new(|| Network::new(include_bytes!("../data/phones.safetensors")));

/// What the network needs of a recording, kept as it streams by. An hour takes 70 MB.
#[derive(Debug, Clone)]
pub struct Spectra {
    samples: usize,
    /// From the start of the next frame's window.
    pending: Vec<f32>,
    power: Vec<f32>,
}

impl Default for Spectra {
    fn default() -> Self {
        // Centres each window on its frame.
        Self { samples: 0, pending: vec![0.0; (WINDOW - HOP) / 2], power: Vec::new() }
    }
}

impl Spectra {
    /// Takes the next samples, at 16 kHz.
    pub fn push(&mut self, samples: &[f32]) {
        self.samples += samples.len();
        self.pending.extend_from_slice(samples);
        let power = MEL.spectra(&self.pending, |power| power);
        self.pending.drain(..power.len() / BINS * HOP);
        self.power.extend(power);
    }

    /// How much was pushed.
    pub fn seconds(&self) -> f64 {
        self.samples as f64 / SAMPLE_RATE as f64
    }

    /// What the network makes of `frames`. The level and the microphone are taken out by the mean
    /// over them, so ask for some seconds at a time.
    pub fn phones(&self, frames: Range<usize>) -> Scores {
        let first = frames.start.saturating_sub(CONTEXT);
        let end =
            (frames.end + CONTEXT).min(self.power.len() / BINS).max(frames.end).max(first + 1);
        let mut features = vec![0.0; (end - first).next_multiple_of(STRIDE) * BINS];
        let heard = self.power.get(first * BINS..self.power.len().min(end * BINS));
        normalise(heard.unwrap_or_default(), &mut features);
        let kept = |all: Buffer| {
            all[(frames.start - first) * COLUMNS..][..frames.len() * COLUMNS].to_vec()
        };
        let variance = features.iter().map(|it| it * it).sum::<f32>() / features.len() as f32;
        Scores {
            log_probs: kept(NETWORK.apply(&features)),
            near: kept(NETWORK.near.apply(&features)),
            contrast: SCALE * variance.sqrt(),
        }
    }
}

/// The network's output for some frames.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Scores {
    /// Frames × [`COLUMNS`], from the deep path, which sees far enough to tell voice from noise.
    pub log_probs: Vec<f32>,
    /// Log-likelihoods of the same shape, from a linear path that sees five frames. In clean sound
    /// they show edges more sharply.
    pub near: Vec<f32>,
    /// How much a bin's log power varies over time, in nats. Noise lowers it.
    pub contrast: f32,
}

fn normalise(power: &[f32], features: &mut [f32]) {
    let frames = (power.len() / BINS) as f32;
    let total: f64 = power.chunks(BINS).map(|bins| f64::from(bins.iter().sum::<f32>())).sum();
    let floor = FLOOR * (total / power.len() as f64) as f32 + Mel::FLOOR;
    let (features, mut sums) = (&mut features[..power.len()], [0.0; BINS]);
    features.iter_mut().zip(power).for_each(|(feature, power)| *feature = (power + floor).ln());
    features.chunks_exact(BINS).for_each(|bins| add(&mut sums, bins));
    for bins in features.chunks_exact_mut(BINS) {
        bins.iter_mut().zip(sums).for_each(|(bin, sum)| *bin = (*bin - sum / frames) / SCALE);
    }
}

struct Network {
    near: Layer,
    stem: Layer,
    early: Vec<Layer>,
    down: Linear,
    coarse: Vec<Layer>,
    up: Linear,
    late: Vec<Layer>,
    head: Linear,
}

/// A convolution that keeps the number of frames.
struct Layer {
    linear: Linear,
    kernel: usize,
    dilation: usize,
}

impl Network {
    fn new(bytes: &[u8]) -> Self {
        let file = SafeTensors::deserialize(bytes).expect("built-in weights");
        let tensor = |name: &str| {
            let view = file.tensor(name).expect("built-in weights");
            let mut values = vec![0.0; view.shape().iter().product()];
            read_values(&mut view.data(), view.dtype(), &mut values).expect("built-in weights");
            values
        };
        let with_precision = |name: &str, precision| {
            let (matrix, bias) =
                (tensor(&format!("{name}.weight")), tensor(&format!("{name}.bias")));
            Linear::new(&matrix, matrix.len() / bias.len(), Some(&bias), precision)
        };
        let linear = |name: &str| with_precision(name, Precision::Int8);
        let layers = |name: &str, dilations: &[usize]| {
            let layer = |(at, &dilation)| Layer {
                linear: linear(&format!("{name}.{at}")),
                kernel: 3,
                dilation,
            };
            dilations.iter().enumerate().map(layer).collect()
        };
        Self {
            near: Layer {
                linear: with_precision("near", Precision::Float32),
                kernel: 5,
                dilation: 1,
            },
            stem: Layer { linear: linear("stem"), kernel: 5, dilation: 1 },
            early: layers("early", &[1]),
            down: linear("down"),
            coarse: layers("coarse", &[1, 2, 4, 8]),
            up: linear("up"),
            late: layers("late", &[1, 2, 1]),
            head: linear("head"),
        }
    }

    fn apply(&self, features: &[f32]) -> Buffer {
        let residual = |layers: &[Layer], mut state: Buffer| {
            for layer in layers {
                let step = rectified(layer.apply(&state));
                add(&mut state, &step);
            }
            state
        };
        let dense =
            |linear: &Linear, input: &[f32]| linear.apply(Rows::dense(input, linear.inputs()));
        let mut fine = residual(&self.early, rectified(self.stem.apply(features)));
        let coarse = residual(&self.coarse, rectified(dense(&self.down, &fine)));
        add(&mut fine, &rectified(dense(&self.up, &coarse)));
        let mut out = dense(&self.head, &residual(&self.late, fine));
        out.chunks_exact_mut(COLUMNS).for_each(log_softmax);
        out
    }
}

fn rectified(mut values: Buffer) -> Buffer {
    relu(&mut values);
    values
}

impl Layer {
    fn apply(&self, input: &[f32]) -> Buffer {
        let (inputs, outputs) = (self.linear.inputs(), self.linear.outputs());
        let width = inputs / self.kernel;
        let mut out = Buffer::new(input.len() / width * outputs);
        for_each_block(&mut out, outputs, |frames, out| {
            let mut taps = Buffer::new(frames.len() * inputs);
            let times = frames
                .flat_map(|frame| (0..self.kernel).map(move |tap| frame + tap * self.dilation));
            for (tap, time) in taps.chunks_exact_mut(width).zip(times) {
                let time = time.checked_sub(self.kernel / 2 * self.dilation);
                match time.and_then(|time| input.get(time * width..(time + 1) * width)) {
                    Some(row) => tap.copy_from_slice(row),
                    None => tap.fill(0.0),
                }
            }
            self.linear.apply_into(Rows::dense(&taps, inputs), out);
        });
        out
    }
}
