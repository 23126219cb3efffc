//! A recording of any length as passages that are cut at pauses and decoded independently.
//!
//! No passage sees another's text, so a mistake cannot spread, and several decode at once.

use std::ops::Range;

use rayon::prelude::*;

use super::greedy::{self, Decoded};
use super::model::Whisper;
use super::parts::{Encoded, Language};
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
            halves.retain(|half| may_hold_speech(&half.samples));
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
            if may_hold_speech(&samples) {
                batch.push(Excerpt { first_sample: self.position, samples });
            }
            self.position += cut;
        }
        Ok(batch)
    }
}

/// False for silence, and for hiss, hum and tones, over which the model tends to make up a word.
fn may_hold_speech(samples: &[f32]) -> bool {
    const STEP: usize = SAMPLE_RATE / 20;
    // Even under louder noise, the strongest syllables raise the energy by more than this.
    const SWING: f32 = 1.4;
    let swings = |energy: fn(&[f32]) -> f32| {
        let mut energies: Vec<f32> = samples.chunks_exact(STEP).map(energy).collect();
        energies.sort_by(f32::total_cmp);
        energies[energies.len() - 1] > SWING * energies[energies.len() / 50]
    };
    // Differences weigh the high frequencies, so that hum cannot mask a voice.
    let treble = |step: &[f32]| step.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum();
    !is_silent(samples) && (samples.len() < SAMPLE_RATE || swings(energy) || swings(treble))
}

fn energy(samples: &[f32]) -> f32 {
    samples.iter().map(|x| x * x).sum()
}

/// The middle of the last of the quietest 300 ms in a range, on a frame's boundary.
fn quietest(samples: &[f32], range: Range<usize>) -> usize {
    let energies: Vec<f32> = samples[range.clone()].chunks_exact(PAUSE_STEP).map(energy).collect();
    let pauses = energies.windows(PAUSE_STEPS).map(|steps| steps.iter().sum::<f32>()).enumerate();
    let step = pauses.rev().min_by(|(_, a), (_, b)| a.total_cmp(b)).map_or(0, |(step, _)| step);
    (range.start + (step + PAUSE_STEPS / 2) * PAUSE_STEP) / super::parts::HOP * super::parts::HOP
}

impl Whisper {
    /// Transcribes 16 kHz mono chunks, such as an [`Audio`](crate::Audio), by greedy decoding.
    ///
    /// The recording is cut at pauses into passages of up to 30 seconds, which come in order and
    /// do not overlap. Those without speech are left out. With no `language`, the first minutes
    /// of speech decide it. An error ends the stream.
    pub fn transcribe<'a>(
        &'a self,
        audio: impl Iterator<Item = Result<Vec<f32>>> + Send + 'a,
        language: Option<Language>,
    ) -> impl Iterator<Item = Result<Passage>> + Send + 'a {
        stream(self, audio, language)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tone(pace: f32, level: f32, len: usize) -> Vec<f32> {
        (0..len).map(|i| level * (i as f32 * pace).sin()).collect()
    }

    #[test]
    fn a_steady_sound_is_not_speech_but_a_faint_burst_over_it_may_be() {
        let mut hum = tone(0.02, 0.5, 3 * SAMPLE_RATE);
        assert!(!may_hold_speech(&hum) && !may_hold_speech(&[0.0; 100]));
        hum[20_000..].iter_mut().zip(tone(0.5, 0.03, 3000)).for_each(|(x, voice)| *x += voice);
        assert!(may_hold_speech(&hum));
    }

    #[test]
    fn passages_end_in_pauses_and_leave_out_only_silence() {
        let phrase = [tone(0.3, 0.5, 104_000), vec![0.0; 8000]].concat();
        let audio = [phrase.repeat(6), vec![0.0; 100 * SAMPLE_RATE], phrase.repeat(50)].concat();
        let chunks = audio.chunks(7777).map(|chunk| Ok(chunk.to_vec()));
        let mut cutter = Cutter { backlog: Backlog::new(chunks), position: 0 };
        let batches = std::iter::repeat_with(|| cutter.batch().unwrap());
        let mut covered = 0;
        for Excerpt { first_sample, samples } in batches.take_while(|b| !b.is_empty()).flatten() {
            assert!(is_silent(&audio[covered..first_sample]));
            covered = first_sample + samples.len();
            assert!(
                samples.len() <= Whisper::MAX_SAMPLES && samples == audio[first_sample..covered]
            );
            assert!(is_silent(&samples[samples.len() - 1000..]));
        }
        assert_eq!(covered, audio.len());
    }
}
