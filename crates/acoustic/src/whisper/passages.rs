//! A recording of any length as passages that are cut at pauses and decoded independently.
//!
//! No passage sees another's text, so a mistake cannot spread, and several decode at once.

use std::ops::Range;

use rayon::prelude::*;

use super::greedy::{self, Decoded};
use super::{Encoded, Language, Whisper};
use crate::audio::{Backlog, is_silent};
use crate::{Result, SAMPLE_RATE};

/// Passages decoded in step: the rows that the int8 kernel takes at once.
const BATCH: usize = 8;
/// A passage ends in the quietest stretch after this.
const EARLIEST_CUT: usize = 18 * SAMPLE_RATE;
/// A passage on which the decoder was stopped is tried again in halves, down to this length.
const SHORTEST_TO_SPLIT: usize = 8 * SAMPLE_RATE;
const PAUSE_STEP: usize = SAMPLE_RATE / 100;
const PAUSE_STEPS: usize = 30;

/// A stretch of speech and its text.
#[derive(Clone, Debug)]
pub struct Passage {
    /// Where it starts in the recording.
    pub first_sample: usize,
    /// Its audio.
    pub samples: Vec<f32>,
    /// Its audio as encoded, ready for [`Whisper::force`].
    pub audio: Encoded,
    /// The language that it was decoded in.
    pub language: Language,
    /// Its text, never empty.
    pub tokens: Vec<u32>,
    /// The decoder looped and was stopped, so some of the speech may be missing from the text.
    pub was_stopped: bool,
}

struct Excerpt {
    first_sample: usize,
    samples: Vec<f32>,
}

pub(super) fn stream<'a>(
    model: &'a Whisper,
    audio: impl Iterator<Item = Result<Vec<f32>>> + Send + 'a,
    mut language: Option<Language>,
) -> impl Iterator<Item = Result<Passage>> + Send + 'a {
    let mut cutter = Some(Cutter { backlog: Backlog::new(audio), position: 0 });
    let batches = std::iter::from_fn(move || {
        let passages = match cutter.as_mut()?.batch() {
            Ok(batch) if batch.is_empty() => return None,
            // Inside the pool, each of the decoder's many small parallel steps starts sooner.
            Ok(batch) => rayon::scope(|_| transcribe(model, batch, language)),
            Err(error) => Err(error),
        };
        Some(match passages {
            Ok(passages) => {
                language = language.or(passages.first().map(|first| first.language));
                passages.into_iter().map(Ok).collect()
            }
            Err(error) => {
                cutter = None;
                vec![Err(error)]
            }
        })
    });
    batches.flatten()
}

fn transcribe(
    model: &Whisper,
    batch: Vec<Excerpt>,
    language: Option<Language>,
) -> Result<Vec<Passage>> {
    let encoded: Vec<Encoded> =
        batch.par_iter().map(|excerpt| model.encode(&excerpt.samples)).collect::<Result<_>>()?;
    let opened = greedy::open(model, &encoded.iter().collect::<Vec<_>>())?;
    let language = language.unwrap_or_else(|| greedy::likeliest_language(&opened));
    let texts = greedy::decode(model, opened, language)?;

    let mut passages = Vec::new();
    for ((excerpt, audio), text) in batch.into_iter().zip(encoded).zip(texts) {
        let Excerpt { first_sample, mut samples } = excerpt;
        let Decoded { tokens, was_stopped, .. } = text;
        if was_stopped && samples.len() >= SHORTEST_TO_SPLIT {
            let cut = quietest(&samples, samples.len() / 3..samples.len() * 2 / 3);
            let second =
                Excerpt { first_sample: first_sample + cut, samples: samples.split_off(cut) };
            let mut halves = vec![Excerpt { first_sample, samples }, second];
            halves.retain(|half| !is_silent(&half.samples));
            if !halves.is_empty() {
                passages.extend(transcribe(model, halves, Some(language))?);
            }
        } else if !tokens.is_empty() {
            passages.push(Passage { first_sample, samples, audio, language, tokens, was_stopped });
        }
    }
    Ok(passages)
}

struct Cutter<I> {
    backlog: Backlog<I>,
    position: usize,
}

impl<I: Iterator<Item = Result<Vec<f32>>>> Cutter<I> {
    /// Empty at the end of the recording.
    fn batch(&mut self) -> Result<Vec<Excerpt>> {
        let mut batch = Vec::new();
        while batch.len() < BATCH {
            let continues = self.backlog.fill_past(Whisper::MAX_SAMPLES)?;
            let held = &mut self.backlog.samples;
            if held.is_empty() {
                break;
            }
            let cut = if continues {
                quietest(held, EARLIEST_CUT..Whisper::MAX_SAMPLES)
            } else {
                held.len()
            };
            let samples: Vec<f32> = held.drain(..cut).collect();
            if !is_silent(&samples) {
                batch.push(Excerpt { first_sample: self.position, samples });
            }
            self.position += cut;
        }
        Ok(batch)
    }
}

/// The middle of the last of the quietest 300 ms in a range, on a frame's boundary.
fn quietest(samples: &[f32], range: Range<usize>) -> usize {
    let energy = |step: &[f32]| step.iter().map(|x| x * x).sum::<f32>();
    let energies: Vec<f32> = samples[range.clone()].chunks_exact(PAUSE_STEP).map(energy).collect();
    let pauses = energies.windows(PAUSE_STEPS).map(|steps| steps.iter().sum::<f32>()).enumerate();
    let step = pauses.rev().min_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(0, |(step, _)| step);
    (range.start + (step + PAUSE_STEPS / 2) * PAUSE_STEP) / super::HOP * super::HOP
}
