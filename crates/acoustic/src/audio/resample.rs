//! Streamed conversion to 16 kHz that shifts nothing in time.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{
    Async, FixedAsync, Resampler as _, SincInterpolationParameters, SincInterpolationType,
    WindowFunction,
};

use crate::{Error, Result, SAMPLE_RATE};

const BLOCK: usize = 4096;

pub(super) struct Resampler {
    /// Absent when the source is at 16 kHz already.
    filter: Option<Async<f32>>,
    rate: u64,
    pending: Vec<f32>,
    delay_left: usize,
    taken: u64,
    given: u64,
}

impl Resampler {
    pub fn new(rate: u32) -> Result<Self> {
        if !(1_000..=768_000).contains(&rate) {
            return Err(Error::SampleRate(rate));
        }
        let ratio = SAMPLE_RATE as f64 / f64::from(rate);
        // A filter of the same duration at every rate keeps the same band.
        let taps = (96.0 / ratio.min(1.0)) as usize;
        let parameters = SincInterpolationParameters::new(taps, WindowFunction::Hann2)
            .interpolation(SincInterpolationType::Linear);
        let filter = (ratio != 1.0)
            .then(|| Async::new_sinc(ratio, 1.0, &parameters, BLOCK, 1, FixedAsync::Input))
            .transpose()
            .map_err(|_| Error::SampleRate(rate))?;
        // The filter's first output already lies one step past its start.
        let delay_left = filter.as_ref().map_or(0, |f| f.output_delay().saturating_sub(1));
        Ok(Self { filter, rate: rate.into(), pending: Vec::new(), delay_left, taken: 0, given: 0 })
    }

    pub fn rate(&self) -> u32 {
        self.rate as u32
    }

    pub fn push(&mut self, samples: &[f32], is_last: bool) -> Vec<f32> {
        let Some(filter) = &mut self.filter else { return samples.to_vec() };
        self.taken += samples.len() as u64;
        self.pending.extend(samples);
        if is_last {
            self.pending.resize(self.pending.len() + 3 * BLOCK, 0.0);
        }

        let mut resampled = Vec::new();
        for block in self.pending.chunks_exact(BLOCK) {
            let (start, room) = (resampled.len(), filter.output_frames_max());
            resampled.resize(start + room, 0.0);
            let input = InterleavedSlice::new(block, 1, BLOCK).expect("one block");
            let mut output =
                InterleavedSlice::new_mut(&mut resampled[start..], 1, room).expect("just grown");
            let (_, written) =
                filter.process_into_buffer(&input, &mut output, None).expect("the sizes it asked");
            resampled.truncate(start + written);
        }
        self.pending.drain(..self.pending.len() / BLOCK * BLOCK);

        self.delay_left -= resampled.drain(..self.delay_left.min(resampled.len())).len();
        let due = (self.taken * SAMPLE_RATE as u64).div_ceil(self.rate);
        resampled.truncate((due - self.given) as usize);
        self.given += resampled.len() as u64;
        resampled
    }
}

#[cfg(test)]
mod tests {
    use crate::Audio;

    #[test]
    fn a_tone_keeps_its_length_and_phase_from_any_rate() {
        let tone = |rate: u32| -> Vec<f32> {
            let step = std::f64::consts::TAU * 100.0 / f64::from(rate);
            (0..2 * rate).map(|i| (f64::from(i) * step).sin() as f32).collect()
        };
        let expected = tone(16_000);
        for rate in [8_000, 11_025, 16_000, 22_050, 44_100, 47_999, 48_000, 192_000] {
            let found = Audio::from_samples(tone(rate), rate).unwrap().read_all().unwrap();
            assert_eq!(found.len(), expected.len(), "{rate}");
            let worst = (200..31_800).map(|i| (found[i] - expected[i]).abs()).fold(0.0, f32::max);
            // A shift of one sample moves this tone by 0.04.
            assert!(worst < 0.05, "{rate}: {worst}");
        }
    }
}
