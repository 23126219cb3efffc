//! Greedy decoding of several passages in step, watched for loops.

use rayon::prelude::*;

use super::decoder::Sequence;
use super::model::Whisper;
use super::parts::{Encoded, Language};
use crate::Result;

/// Above this probability of no speech, a text needs the model's confidence to be kept.
const DOUBTFUL: f32 = 0.6;
/// The mean log-probability of a token in a confident text.
const CONFIDENT: f32 = -0.8;
/// What the model makes up over noise, it makes up confidently, but in a few tokens.
const LONGEST_STOCK_PHRASE: usize = 5;
/// A tail is a loop once it has this many tokens and this many copies of one phrase.
const LOOP_TOKENS: usize = 32;
const LOOP_COPIES: usize = 3;

/// A passage whose decoder has been given the start token.
pub(super) struct Opened {
    sequence: Sequence,
    no_speech: f32,
    /// The probability of each of the model's languages.
    languages: Vec<f32>,
}

#[derive(Default)]
pub(super) struct Decoded {
    /// Empty where there is no speech.
    pub tokens: Vec<u32>,
    /// It looped or ran out of room, so the audio may hold more than this.
    pub was_stopped: bool,
    is_finished: bool,
    log_prob: f32,
    steps: usize,
}

pub(super) fn open(model: &Whisper, audio: &[&Encoded]) -> Result<Vec<Opened>> {
    let generation = &model.generation;
    let mut sequences: Vec<_> = audio.par_iter().map(|audio| model.decoder.begin(audio)).collect();
    let mut batch: Vec<_> = sequences.iter_mut().map(|s| (s, generation.start)).collect();
    let log_probs = model.decoder.step(&mut batch)?;
    let opened = |(sequence, row): (_, &[f32])| {
        let probability = |token: u32| row[token as usize].exp();
        let tokens = generation.languages.iter().map(|(_, token)| *token);
        let languages = tokens.map(|token| token.map_or(1.0, probability)).collect();
        Opened { sequence, no_speech: probability(generation.no_speech), languages }
    };
    Ok(sequences.into_iter().zip(log_probs.chunks(model.config.vocab_size)).map(opened).collect())
}

pub(super) fn likeliest_language(opened: &[Opened]) -> Language {
    let mut votes = vec![0.0; opened.first().map_or(0, |first| first.languages.len())];
    for passage in opened {
        // A passage without speech gives its probability to that, and so has little say.
        votes.iter_mut().zip(&passage.languages).for_each(|(vote, share)| *vote += share);
    }
    Language(argmax(&votes))
}

pub(super) fn decode(
    model: &Whisper,
    mut opened: Vec<Opened>,
    language: Language,
) -> Result<Vec<Decoded>> {
    let prompt = model.generation.prompt(language)?;
    let mut texts: Vec<Decoded> = opened.iter().map(|_| Decoded::default()).collect();
    for position in 1.. {
        let (mut batch, mut running): (Vec<_>, Vec<_>) = (opened.iter_mut().zip(&mut texts))
            .filter(|(_, text)| !text.is_finished)
            .map(|(passage, text)| {
                let token = prompt.get(position).or(text.tokens.last()).expect("one was chosen");
                ((&mut passage.sequence, *token), text)
            })
            .unzip();
        if batch.is_empty() {
            break;
        }
        let mut log_probs = model.decoder.step(&mut batch)?;
        if position + 1 >= prompt.len() {
            let rows = log_probs.par_chunks_mut(model.config.vocab_size);
            rows.zip(&mut running).for_each(|(row, text)| text.choose(model, row));
        }
    }
    for (text, passage) in texts.iter_mut().zip(opened) {
        let is_confident = !text.was_stopped
            && text.tokens.len() > LONGEST_STOCK_PHRASE
            && text.log_prob / text.steps as f32 > CONFIDENT;
        if passage.no_speech > DOUBTFUL && !is_confident {
            text.tokens.clear();
        }
    }
    Ok(texts)
}

impl Decoded {
    fn choose(&mut self, model: &Whisper, log_probs: &mut [f32]) {
        let generation = &model.generation;
        let log_probs = &mut log_probs[..=generation.end as usize];
        let never_first = generation.never_first.iter().filter(|_| self.tokens.is_empty());
        for &token in generation.never.iter().chain(never_first) {
            if let Some(log_prob) = log_probs.get_mut(token as usize) {
                *log_prob = f32::NEG_INFINITY;
            }
        }
        let token = argmax(log_probs);
        self.log_prob += log_probs[token];
        self.steps += 1;
        if token as u32 != generation.end {
            self.tokens.push(token as u32);
            self.was_stopped =
                cut_loop(&mut self.tokens) || self.tokens.len() == model.max_tokens();
        }
        self.is_finished = self.was_stopped || token as u32 == generation.end;
    }
}

/// The first of the greatest values.
fn argmax(values: &[f32]) -> usize {
    let (mut best, mut greatest) = (0, f32::NEG_INFINITY);
    // Few chunks hold a new record, and looking for one vectorises.
    for (chunk, first) in values.chunks(64).zip((0..).step_by(64)) {
        if chunk.iter().fold(false, |any, &value| any | (value > greatest)) {
            for (at, &value) in (first..).zip(chunk) {
                if value > greatest {
                    (best, greatest) = (at, value);
                }
            }
        }
    }
    best
}

/// If the tokens end in a loop, leaves one copy of its phrase and says so.
fn cut_loop(tokens: &mut Vec<u32>) -> bool {
    for period in 1..=tokens.len() / LOOP_COPIES {
        let pairs = tokens.iter().rev().zip(tokens.iter().rev().skip(period));
        let repeated = pairs.take_while(|(later, earlier)| later == earlier).count();
        if repeated + period >= LOOP_TOKENS.max(LOOP_COPIES * period) {
            tokens.truncate(tokens.len() - repeated);
            return true;
        }
    }
    false
}

impl Whisper {
    /// The likeliest language of the audio.
    pub fn detect_language(&self, audio: &Encoded) -> Result<Language> {
        self.check(audio)?;
        Ok(likeliest_language(&open(self, &[audio])?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fed(phrase: &[u32], copies: usize) -> Option<Vec<u32>> {
        let mut tokens = vec![900, 901];
        let stopped = phrase.repeat(copies).into_iter().any(|token| {
            tokens.push(token);
            cut_loop(&mut tokens)
        });
        stopped.then_some(tokens)
    }

    #[test]
    fn a_loop_is_cut_back_to_one_copy() {
        assert_eq!(fed(&[7], 100), Some(vec![900, 901, 7]));
        assert_eq!(fed(&[7, 8, 9], 100), Some(vec![900, 901, 7, 8, 9]));
        let sentence: Vec<u32> = (0..40).collect();
        assert_eq!(fed(&sentence, 5), Some([&[900, 901][..], &sentence].concat()));
    }

    #[test]
    fn people_may_repeat_themselves() {
        assert_eq!(fed(&[7, 8], 10), None);
        assert_eq!(fed(&(0..40).collect::<Vec<_>>(), 2), None);
    }

    #[test]
    fn argmax_takes_the_first_of_equals_across_chunks() {
        let mut values = vec![-3.0; 200];
        (values[5], values[70], values[199]) = (-2.0, -1.0, -1.0);
        assert_eq!(argmax(&values), 70);
    }
}
