//! Channels to one.

/// How long a channel's polarity is remembered, in frames: some seconds at any usual rate.
const MEMORY: f32 = 100_000.0;
/// Frames between those that polarity is judged by.
const STRIDE: usize = 8;
/// A channel is inverted from when adding it loses the first share of the energy, until it loses
/// less than the second. A second microphone can lose three quarters, for the length of a vowel.
const LOST: [f32; 2] = [0.9, 0.5];

/// Averages channels. One that is wired the wrong way round is turned over, or it would cancel the rest.
pub(super) struct Mixer {
    /// For each channel after the first, against the sum of those before it.
    polarities: Vec<Polarity>,
    /// The one channel to keep. Where the sound has fewer, they are all averaged.
    only: Option<usize>,
}

#[derive(Clone, Default)]
struct Polarity {
    product: f32,
    energy: f32,
    is_inverted: bool,
}

impl Mixer {
    pub fn new(only: Option<usize>) -> Self {
        Self { polarities: Vec::new(), only }
    }

    pub fn append(&mut self, interleaved: &[f32], channels: usize, mono: &mut Vec<f32>) {
        let (frames, start) = (interleaved.chunks_exact(channels), mono.len());
        if let Some(only) = self.only.filter(|&only| only < channels) {
            return mono.extend(frames.map(|it| if is_sound(it[only]) { it[only] } else { 0.0 }));
        }
        mono.extend(frames.clone().map(|frame| frame[0]));
        let sums = &mut mono[start..];
        self.polarities.resize_with(channels - 1, Polarity::default);
        for (channel, polarity) in (1..).zip(&mut self.polarities) {
            let samples = frames.clone().map(|frame| frame[channel]);
            let sign = polarity.judge(sums.iter().copied().zip(samples.clone()));
            sums.iter_mut().zip(samples).for_each(|(sum, sample)| *sum += sign * sample);
        }
        let share = 1.0 / channels as f32;
        // One NaN in a floating-point file would spread over a whole window.
        sums.iter_mut().for_each(|sum| *sum = if is_sound(*sum) { *sum * share } else { 0.0 });
    }
}

impl Polarity {
    fn judge(&mut self, pairs: impl ExactSizeIterator<Item = (f32, f32)>) -> f32 {
        let kept = (-(pairs.len() as f32) / MEMORY).exp();
        let (mut product, mut energy) = (self.product * kept, self.energy * kept);
        for (a, b) in pairs.step_by(STRIDE).filter(|&(a, b)| is_sound(a) && is_sound(b)) {
            product += a * b;
            energy += a * a + b * b;
        }
        let limit = -LOST[usize::from(self.is_inverted)] * energy / 2.0;
        *self = Self { product, energy, is_inverted: product < limit };
        if self.is_inverted { -1.0 } else { 1.0 }
    }
}

fn is_sound(sample: f32) -> bool {
    sample.abs() < 1e10
}
