//! Cutting a stream into windows with context, and running several at once.

use std::ops::Range;

use rayon::prelude::*;

use super::config::HOP;
use super::model::Wav2Vec2;
use crate::audio::{Backlog, is_silent};
use crate::{Error, Result};

/// Frames that a window yields. Attention makes longer ones dearer, and context shorter ones.
const CORE: usize = 512;
/// Frames that are computed on each side and thrown away.
const CONTEXT: usize = 32;
/// The last window takes up to this many more frames, so that none is left with a scrap.
const STRETCH: usize = 288;

/// The model's output for consecutive frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Window {
    /// The index of the first frame in the recording.
    pub first_frame: usize,
    /// How many frames there are.
    pub frames: usize,
    /// Frames × vocabulary, as natural logarithms.
    pub log_probs: Vec<f32>,
    /// Frames × hidden size: what enters the first transformer layer.
    pub input_layer: Vec<f32>,
    /// The audio from the first frame up to the next window's, or to the end of the recording.
    pub samples: Vec<f32>,
}

/// The audio of one [`Window`], with its context.
pub struct Excerpt {
    first_frame: usize,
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
    pub fn window(&self, log_probs: &[f32], tokens: usize, input_layer: &[f32]) -> Window {
        let frames = log_probs.len().checked_div(tokens).unwrap_or(0);
        let width = input_layer.len().checked_div(frames).unwrap_or(0);
        let kept = (self.core.start / HOP).min(frames)..self.core.end.div_ceil(HOP).min(frames);
        Window {
            first_frame: self.first_frame,
            frames: kept.len(),
            log_probs: log_probs[kept.start * tokens..kept.end * tokens].to_vec(),
            input_layer: input_layer[kept.start * width..kept.end * width].to_vec(),
            samples: self.samples[self.core.clone()].to_vec(),
        }
    }
}

/// Cuts 16 kHz mono chunks as [`Wav2Vec2::emissions`] does, for a model that runs elsewhere.
pub fn excerpts(
    audio: impl Iterator<Item = Result<Vec<f32>>>,
) -> impl Iterator<Item = Result<Excerpt>> {
    Cutter { backlog: Backlog::new(audio), next_frame: 0, heard: false, finished: false }
}

pub(super) fn stream<'a>(
    model: &'a Wav2Vec2,
    audio: impl Iterator<Item = Result<Vec<f32>>> + Send + 'a,
) -> impl Iterator<Item = Result<Window>> + Send + 'a {
    let mut cutter = excerpts(audio);
    let mut ahead = None;
    let batches = std::iter::from_fn(move || {
        let mut next_batch = || -> Vec<_> {
            cutter.by_ref().take((2 * rayon::current_num_threads()).min(16)).collect()
        };
        let batch = ahead.take().unwrap_or_else(&mut next_batch);
        // The next batch is decoded while this one runs.
        let run_batch = || batch.into_par_iter().map(|excerpt| run(model, excerpt?)).collect();
        let (next, windows): (_, Vec<_>) = rayon::join(next_batch, run_batch);
        ahead = Some(next);
        (!windows.is_empty()).then_some(windows)
    });
    let mut failed = false;
    batches.flatten().take_while(move |window| !std::mem::replace(&mut failed, window.is_err()))
}

fn run(model: &Wav2Vec2, excerpt: Excerpt) -> Result<Window> {
    let (log_probs, input_layer) = model.run(&excerpt.samples)?;
    Ok(excerpt.window(&log_probs, model.vocabulary().len(), &input_layer))
}

struct Cutter<I> {
    backlog: Backlog<I>,
    next_frame: usize,
    heard: bool,
    finished: bool,
}

impl<I: Iterator<Item = Result<Vec<f32>>>> Cutter<I> {
    fn cut(&mut self) -> Result<Excerpt> {
        let first_frame = self.next_frame;
        let start = first_frame.min(CONTEXT) * HOP;
        let continues = self.backlog.fill_past(start + (CORE + STRETCH) * HOP)?;
        let held = &mut self.backlog.samples;
        self.heard = self.heard || !is_silent(held);
        if !continues {
            let last = Excerpt { first_frame, core: start..held.len(), samples: held.split_off(0) };
            self.finished = true;
            return self.heard.then_some(last).ok_or(Error::Silent);
        }
        let end = start + CORE * HOP;
        let samples = held[..end + CONTEXT * HOP].to_vec();
        held.drain(..end - CONTEXT * HOP);
        self.next_frame += CORE;
        Ok(Excerpt { first_frame, samples, core: start..end })
    }
}

impl<I: Iterator<Item = Result<Vec<f32>>>> Iterator for Cutter<I> {
    type Item = Result<Excerpt>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.finished).then(|| self.cut().inspect_err(|_| self.finished = true))
    }
}

impl Wav2Vec2 {
    /// Runs the model over 16 kHz mono chunks, such as an [`Audio`](crate::Audio).
    ///
    /// Windows come in order and do not overlap; each was computed with context on both sides.
    /// An error ends the stream. A recording with no sound at all ends in [`Error::Silent`].
    pub fn emissions<'a>(
        &'a self,
        audio: impl Iterator<Item = Result<Vec<f32>>> + Send + 'a,
    ) -> impl Iterator<Item = Result<Window>> + Send + 'a {
        stream(self, audio)
    }
}
