//! Any recording as a stream of 16 kHz mono samples.

mod codec;
mod file;
mod mp4;
mod ogg;
mod resample;

use std::path::Path;

use crate::Result;
use file::AudioFile;
use resample::Resampler;

/// A recording, yielded in chunks of 16 kHz mono samples.
///
/// Channels are averaged. Sample `i` is what a player sounds at `i / 16000` seconds: encoder delay
/// is removed, and a packet that cannot be decoded becomes silence of the same length.
pub struct Audio {
    source: Source,
    resampler: Resampler,
    declared_seconds: Option<f64>,
    finished: bool,
}

enum Source {
    File(Box<AudioFile>),
    Memory(std::vec::IntoIter<f32>),
}

/// Source samples to gather for each chunk.
const CHUNK: usize = 1 << 15;

impl Audio {
    /// Lower-case extensions of the files that [`Audio::open`] reads. It goes by content itself.
    pub const EXTENSIONS: &[&str] = &[
        "wav", "flac", "mp3", "ogg", "oga", "opus", "m4a", "m4b", "mp4", "mov", "aac", "aif",
        "aiff", "webm", "mkv", "mka",
    ];

    /// Opens the first audio track of a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let file = AudioFile::open(path.as_ref())?;
        Ok(Self {
            resampler: Resampler::new(file.rate())?,
            declared_seconds: file.declared_seconds(),
            source: Source::File(Box::new(file)),
            finished: false,
        })
    }

    /// Wraps mono samples taken `rate` times a second.
    pub fn from_samples(samples: Vec<f32>, rate: u32) -> Result<Self> {
        Ok(Self {
            resampler: Resampler::new(rate)?,
            declared_seconds: Some(samples.len() as f64 / f64::from(rate)),
            source: Source::Memory(samples.into_iter()),
            finished: false,
        })
    }

    /// The length according to the header, which may be an estimate.
    pub fn declared_seconds(&self) -> Option<f64> {
        self.declared_seconds
    }

    /// Decodes the rest into memory, at 230 MB an hour.
    pub fn read_all(self) -> Result<Vec<f32>> {
        let mut samples = Vec::new();
        for chunk in self {
            samples.extend(chunk?);
        }
        Ok(samples)
    }

    fn next_chunk(&mut self) -> Result<Vec<f32>> {
        let mut samples = Vec::with_capacity(CHUNK);
        match &mut self.source {
            Source::File(file) => while samples.len() < CHUNK && file.read(&mut samples)? {},
            Source::Memory(rest) => samples.extend(rest.take(CHUNK)),
        }
        self.finished = samples.len() < CHUNK;
        // One NaN in a floating-point file would spread over a whole window.
        samples.iter_mut().for_each(|x| *x = if x.abs() < 1e10 { *x } else { 0.0 });
        Ok(self.resampler.push(samples, self.finished))
    }
}

impl Iterator for Audio {
    type Item = Result<Vec<f32>>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.finished).then(|| self.next_chunk().inspect_err(|_| self.finished = true))
    }
}

/// The stretch of a stream that a model is working on.
pub(crate) struct Backlog<I> {
    chunks: std::iter::Fuse<I>,
    pub samples: Vec<f32>,
}

impl<I: Iterator<Item = Result<Vec<f32>>>> Backlog<I> {
    pub fn new(chunks: I) -> Self {
        Self { chunks: chunks.fuse(), samples: Vec::new() }
    }

    /// Reads until more than `count` samples are held. False if the stream ends first.
    pub fn fill_past(&mut self, count: usize) -> Result<bool> {
        while self.samples.len() <= count {
            let Some(chunk) = self.chunks.next() else { return Ok(false) };
            self.samples.extend(chunk?);
        }
        Ok(true)
    }
}

/// Whether no sample reaches half of the smallest step of 16-bit audio.
pub(crate) fn is_silent(samples: &[f32]) -> bool {
    samples.iter().all(|sample| sample.abs() < 1.0 / 65_536.0)
}
