//! Cutting a stream into windows with context, and running several at once.

use std::ops::Range;

use rayon::prelude::*;

use crate::audio::{Backlog, is_silent};
use crate::{Error, Result, SAMPLE_RATE};

/// A CTC model's output for consecutive frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    /// The index of the first frame in the recording.
    pub first_frame: usize,
    /// How many frames there are.
    pub frames: usize,
    /// Frames × vocabulary, as natural logarithms.
    pub log_probs: Vec<f32>,
    /// The audio from the first frame up to the next window's, or to the end of the recording.
    pub samples: Vec<f32>,
}

/// How a model's frames lie in the audio, and so how that is cut for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Framing {
    hop: usize,
}

impl Framing {
    /// Frames that a window yields. Attention makes longer ones dearer, and context shorter ones.
    const CORE: usize = 512;
    /// Frames that are computed on each side and thrown away.
    const CONTEXT: usize = 32;
    /// The last window takes up to this many more frames, so that none is left with a scrap.
    const STRETCH: usize = 288;
    /// Samples. Models with longer frames are cut at half those numbers, since none learnt from
    /// much over half a minute.
    const SHORT_HOP: usize = 640;

    /// `None` unless the time from one frame to the next is from 1 to 200 ms.
    pub fn every(seconds: f64) -> Option<Self> {
        let hop = (seconds * SAMPLE_RATE as f64).round() as usize;
        (0.001..=0.2).contains(&seconds).then_some(Self { hop })
    }

    pub(crate) const fn of_hop(hop: usize) -> Self {
        Self { hop }
    }

    /// Frame `i` starts at `i` times this.
    pub fn seconds(self) -> f64 {
        self.hop as f64 / SAMPLE_RATE as f64
    }

    /// The core, the context and the stretch, in samples.
    fn lengths(self) -> [usize; 3] {
        let step = if self.hop > Self::SHORT_HOP { 2 } else { 1 };
        [Self::CORE, Self::CONTEXT, Self::STRETCH].map(|frames| frames / step * self.hop)
    }
}

/// The audio of one [`Window`], with its context.
pub struct Excerpt {
    first_frame: usize,
    hop: usize,
    samples: Vec<f32>,
    /// The samples that are not context.
    core: Range<usize>,
}

impl Excerpt {
    /// What to run a model on.
    pub fn samples(&self) -> &[f32] {
        &self.samples
    }

    /// Cuts the context from what a model of `tokens` classes gave for [`Excerpt::samples`].
    pub fn window(&self, log_probs: &[f32], tokens: usize) -> Window {
        let frames = log_probs.len().checked_div(tokens).unwrap_or(0);
        let Range { start, end } = self.core;
        let kept = (start / self.hop).min(frames)..end.div_ceil(self.hop).min(frames);
        Window {
            first_frame: self.first_frame,
            frames: kept.len(),
            log_probs: log_probs[kept.start * tokens..kept.end * tokens].to_vec(),
            samples: self.samples[start..end].to_vec(),
        }
    }
}

/// Cuts 16 kHz mono chunks as they are cut for our own models, for one that runs elsewhere.
pub fn excerpts(
    audio: impl Iterator<Item = Result<Vec<f32>>>,
    framing: Framing,
) -> impl Iterator<Item = Result<Excerpt>> {
    Cutter { backlog: Backlog::new(audio), framing, next_frame: 0, heard: false, finished: false }
}

/// `run` gives the log-probabilities of `tokens` classes for some samples.
pub(crate) fn stream<'a>(
    audio: impl Iterator<Item = Result<Vec<f32>>> + Send + 'a,
    framing: Framing,
    tokens: usize,
    run: impl Fn(&[f32]) -> Result<Vec<f32>> + Send + Sync + 'a,
) -> impl Iterator<Item = Result<Window>> + Send + 'a {
    let mut cutter = excerpts(audio, framing);
    let mut ahead = None;
    let batches = std::iter::from_fn(move || {
        let mut next_batch = || -> Vec<_> {
            cutter.by_ref().take((2 * rayon::current_num_threads()).min(16)).collect()
        };
        let batch = ahead.take().unwrap_or_else(&mut next_batch);
        let window = |excerpt: Excerpt| Ok(excerpt.window(&run(&excerpt.samples)?, tokens));
        // The next batch is decoded while this one runs.
        let run_batch = || batch.into_par_iter().map(|excerpt| window(excerpt?)).collect();
        let (next, windows): (_, Vec<_>) = rayon::join(next_batch, run_batch);
        ahead = Some(next);
        (!windows.is_empty()).then_some(windows)
    });
    let mut failed = false;
    batches.flatten().take_while(move |window| !std::mem::replace(&mut failed, window.is_err()))
}

struct Cutter<I> {
    backlog: Backlog<I>,
    framing: Framing,
    next_frame: usize,
    heard: bool,
    finished: bool,
}

impl<I: Iterator<Item = Result<Vec<f32>>>> Cutter<I> {
    fn cut(&mut self) -> Result<Excerpt> {
        let ([core, context, stretch], hop) = (self.framing.lengths(), self.framing.hop);
        let first_frame = self.next_frame;
        let start = context.min(first_frame * hop);
        let continues = self.backlog.fill_past(start + core + stretch)?;
        let held = &mut self.backlog.samples;
        self.heard = self.heard || !is_silent(held);
        if !continues {
            let (core, samples) = (start..held.len(), held.split_off(0));
            self.finished = true;
            let last = Excerpt { first_frame, hop, core, samples };
            return self.heard.then_some(last).ok_or(Error::Silent);
        }
        let end = start + core;
        let samples = held[..end + context].to_vec();
        held.drain(..end - context);
        self.next_frame += core / hop;
        Ok(Excerpt { first_frame, hop, samples, core: start..end })
    }
}

impl<I: Iterator<Item = Result<Vec<f32>>>> Iterator for Cutter<I> {
    type Item = Result<Excerpt>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.finished).then(|| self.cut().inspect_err(|_| self.finished = true))
    }
}
