//! The recording, kept so that any part of it can be heard again.

use acoustic::{SAMPLE_RATE, Whisper};
use model::Millis;

pub(super) const FRAME_MS: u64 = (Whisper::FRAME_SECONDS * 1000.0).round() as u64;
pub(super) const SAMPLES_PER_MS: usize = SAMPLE_RATE / 1000;

/// A whole recording in 16 bits: 115 MB an hour.
#[derive(Default)]
pub(super) struct Samples(Vec<i16>);

impl Samples {
    const SCALE: f32 = 32_768.0;

    pub fn push(&mut self, samples: &[f32]) {
        self.0.extend(samples.iter().map(|sample| (sample * Self::SCALE).round() as i16));
    }

    pub fn duration(&self) -> u64 {
        (self.0.len() / SAMPLES_PER_MS) as u64
    }

    pub fn within(&self, span: Millis) -> impl Iterator<Item = f32> + '_ {
        let at = |time: u64| (time as usize * SAMPLES_PER_MS).min(self.0.len());
        self.0[at(span.start)..at(span.end)].iter().map(|&sample| f32::from(sample) / Self::SCALE)
    }
}
