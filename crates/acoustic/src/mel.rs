//! Log-mel spectra.

use std::f64::consts::TAU;

use crate::Precision;
use crate::SAMPLE_RATE;
use crate::nn::{Buffer, Linear, Rows, for_each_block};

/// The shape of a mel spectrum. Lengths are in samples at 16 kHz.
#[derive(Clone, Copy, Debug)]
pub struct MelOptions {
    /// The length of a frame, under a periodic Hann window.
    pub window: usize,
    /// The step between frames.
    pub hop: usize,
    /// The length of the Fourier transform, to which a frame is padded.
    pub fft: usize,
    /// The number of filters: triangles of equal area on Slaney's mel scale, as in librosa.
    pub bins: usize,
    /// Where the first filter starts.
    pub low_hz: f64,
    /// Where the last filter ends.
    pub high_hz: f64,
}

/// A log-mel front end.
pub struct Mel {
    options: MelOptions,
    /// At these sizes a matrix product is as quick as an FFT, and takes any length.
    fourier: Linear,
    filters: Linear,
}

impl Mel {
    /// The least power in a bin, so that silence has a logarithm.
    pub const FLOOR: f32 = 1e-10;

    /// Builds the filters.
    ///
    /// # Panics
    /// If a length or the number of bins is zero.
    pub fn new(options: MelOptions) -> Self {
        Self::with_hann_period(options, options.window)
    }

    /// A period of one less than the window makes it symmetric.
    pub(crate) fn with_hann_period(options: MelOptions, period: usize) -> Self {
        let MelOptions { window, hop, fft, bins, low_hz, high_hz } = options;
        assert!(window > 0 && hop > 0 && fft > 0 && bins > 0, "{options:?}");
        let lines = fft / 2 + 1;

        let circle = |steps: usize| (0..steps).map(move |i| TAU * i as f64 / steps as f64);
        let hann: Vec<f64> =
            circle(period).cycle().take(window).map(|angle| 0.5 - 0.5 * angle.cos()).collect();
        let mut basis = Vec::with_capacity(2 * lines * window);
        for wave in [f64::cos, f64::sin] {
            let wave: Vec<f64> = circle(fft).map(wave).collect();
            for line in 0..lines {
                basis.extend((0..window).map(|i| (hann[i] * wave[i * line % fft]) as f32));
            }
        }

        let (low, high) = (mel_of(low_hz), mel_of(high_hz));
        let edge = |i: usize| hertz_of(low + (high - low) * i as f64 / (bins + 1) as f64);
        let mut triangles = Vec::with_capacity(bins * lines);
        for bin in 0..bins {
            let (left, peak, right) = (edge(bin), edge(bin + 1), edge(bin + 2));
            triangles.extend((0..lines).map(|line| {
                let hertz = (line * SAMPLE_RATE) as f64 / fft as f64;
                let height = ((hertz - left) / (peak - left)).min((right - hertz) / (right - peak));
                (height.max(0.0) * 2.0 / (right - left)) as f32
            }));
        }
        Self {
            options,
            fourier: Linear::new(&basis, window, None, Precision::Float32),
            filters: Linear::new(&triangles, lines, None, Precision::Float32),
        }
    }

    /// The natural logarithm of each bin's power, as frames × bins.
    ///
    /// Frame `i` covers `samples[i * hop..][..window]`. Nothing is padded, so to stream, keep the
    /// samples from the start of the first frame that did not fit.
    pub fn log_power(&self, samples: &[f32]) -> Vec<f32> {
        self.spectra(samples, |power| power.max(Self::FLOOR).ln())
    }

    /// [`Mel::log_power`], with another function of the power.
    pub(crate) fn spectra(
        &self,
        samples: &[f32],
        compress: impl Fn(f32) -> f32 + Sync,
    ) -> Vec<f32> {
        let MelOptions { window, hop, bins, .. } = self.options;
        let frames = Rows::sliding(samples, window, hop);
        let lines = self.filters.inputs();
        let mut spectra = vec![0.0; frames.len() * bins];
        for_each_block(&mut spectra, bins, |block, spectra| {
            let mut power = Buffer::new(block.len() * lines);
            let transformed = self.fourier.apply(frames.slice(block));
            for (power, parts) in power.chunks_mut(lines).zip(transformed.chunks(2 * lines)) {
                let (real, imaginary) = parts.split_at(lines);
                for ((power, re), im) in power.iter_mut().zip(real).zip(imaginary) {
                    *power = re * re + im * im;
                }
            }
            self.filters.apply_into(Rows::dense(&power, lines), spectra);
            spectra.iter_mut().for_each(|power| *power = compress(*power));
        });
        spectra
    }
}

/// Slaney's scale is linear up to 1 kHz, which is 15 mels, and logarithmic above.
fn mel_of(hertz: f64) -> f64 {
    if hertz < 1000.0 { hertz * 0.015 } else { 15.0 + 27.0 * (hertz / 1000.0).log(6.4) }
}

fn hertz_of(mel: f64) -> f64 {
    if mel < 15.0 { mel / 0.015 } else { 1000.0 * 6.4f64.powf((mel - 15.0) / 27.0) }
}
