//! Any recording as a stream of 16 kHz mono samples.

mod aiff;
mod codec;
mod container;
mod file;
mod frames;
mod mix;
mod mp4;
mod ogg;
mod resample;
mod source;
mod wave;

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;

use crate::{Error, Result};
use file::AudioFile;
use mix::Mixer;
use resample::Resampler;

/// A recording, yielded in chunks of 16 kHz mono samples.
///
/// Channels are averaged, unless one is [chosen](Audio::channel). Sample `i` is what a player sounds at `i / 16000` seconds: encoder delay
/// is removed, and a packet that cannot be decoded becomes silence of the same length.
pub struct Audio {
    stream: Stream,
    declared_seconds: Option<f64>,
    has_failed: bool,
}

enum Stream {
    File(Box<AudioFile>),
    Memory(Box<Memory>),
}

struct Memory {
    frames: Arc<[f32]>,
    channels: usize,
    only: Option<usize>,
    next: usize,
    mixer: Mixer,
    resampler: Resampler,
}

/// Source samples to gather for each chunk.
const CHUNK: usize = 1 << 15;
/// Frames that are mixed at once from memory: about a packet's.
const MIXED: usize = 1024;

impl Audio {
    /// Opens the first audio track of a file or a pipe, by its contents. `-` is standard input.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        AudioFile::open(path.as_ref()).map(Self::of_file)
    }

    /// Wraps mono samples taken `rate` times a second.
    pub fn from_samples(samples: Vec<f32>, rate: u32) -> Result<Self> {
        Self::from_interleaved(&samples, NonZeroUsize::MIN, rate)
    }

    /// Wraps frames of so many `channels`, taken `rate` times a second.
    pub fn from_interleaved(frames: &[f32], channels: NonZeroUsize, rate: u32) -> Result<Self> {
        Self::of_memory(frames.into(), channels.get(), rate, None)
    }

    /// The same sound from its start, without opening anything again.
    pub fn again(&self) -> Result<Self> {
        self.again_with(match &self.stream {
            Stream::File(file) => file.only,
            Stream::Memory(memory) => memory.only,
        })
    }

    /// How many channels the recording has.
    pub fn channels(&self) -> usize {
        match &self.stream {
            Stream::File(file) => file.channels(),
            Stream::Memory(memory) => memory.channels,
        }
    }

    /// One channel of the recording from its start, counted from 0.
    pub fn channel(&self, index: usize) -> Result<Self> {
        match self.channels() {
            channels if index < channels => self.again_with(Some(index)),
            channels => Err(Error::Channel { channel: index.saturating_add(1), channels }),
        }
    }

    fn again_with(&self, only: Option<usize>) -> Result<Self> {
        match &self.stream {
            Stream::File(file) => file.again(only).map(Self::of_file),
            Stream::Memory(it) => {
                Self::of_memory(it.frames.clone(), it.channels, it.resampler.rate(), only)
            }
        }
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

    fn of_file(file: AudioFile) -> Self {
        Self {
            declared_seconds: file.declared_seconds(),
            stream: Stream::File(Box::new(file)),
            has_failed: false,
        }
    }

    fn of_memory(
        frames: Arc<[f32]>,
        channels: usize,
        rate: u32,
        only: Option<usize>,
    ) -> Result<Self> {
        let (mixer, resampler) = (Mixer::new(only), Resampler::new(rate)?);
        Ok(Self {
            declared_seconds: Some((frames.len() / channels) as f64 / f64::from(rate)),
            stream: Stream::Memory(Box::new(Memory {
                frames,
                channels,
                only,
                next: 0,
                mixer,
                resampler,
            })),
            has_failed: false,
        })
    }
}

impl Memory {
    fn read(&mut self) -> Option<Vec<f32>> {
        let rest = self.frames.get(self.next.checked_mul(self.channels)?..)?;
        self.next += CHUNK;
        let mut mono = Vec::with_capacity(CHUNK);
        for block in rest.chunks(self.channels.saturating_mul(MIXED)).take(CHUNK / MIXED) {
            self.mixer.append(block, self.channels, &mut mono);
        }
        Some(self.resampler.push(&mono, mono.len() < CHUNK))
    }
}

impl Iterator for Audio {
    type Item = Result<Vec<f32>>;

    fn next(&mut self) -> Option<Self::Item> {
        match &mut self.stream {
            _ if self.has_failed => None,
            Stream::File(file) => {
                file.read(CHUNK).inspect_err(|_| self.has_failed = true).transpose()
            }
            Stream::Memory(memory) => memory.read().map(Ok),
        }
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
