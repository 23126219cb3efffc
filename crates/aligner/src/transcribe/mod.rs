//! Speech to timed words, with Whisper.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//!
//! use aligner::Audio;
//! use aligner::transcribe::{Options, Transcriber};
//!
//! let transcriber = Transcriber::new(&Options::default())?;
//! let heard = transcriber.transcribe(Audio::open("talk.mp3")?, &|_| ControlFlow::Continue(()))?;
//! for utterance in &heard.transcript.utterances {
//!     println!("{:?} {}", utterance.start(), utterance.text());
//! }
//! # Ok::<(), aligner::Error>(())
//! ```

mod sentences;

use acoustic::{Audio, SAMPLE_RATE, Whisper};
use model::{Language, Span, Transcript, Word};
use serde::Serialize;

use crate::engine::seam::Progress;
use crate::engine::whisper;
use crate::error::Error;
use crate::features::Features;
use crate::refine::{self, SpokenWord};
use crate::tuning::whisper::BIAS;

/// Which model to use, and what to tell it.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Options {
    /// A Hugging Face name or a folder. The default is `openai/whisper-small`.
    pub model: Option<String>,
    /// The language spoken. The default is to detect it.
    pub language: Option<Language>,
}

/// What was heard in a recording. Times are in seconds.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Transcription {
    /// A sentence to an utterance. It is empty, and has no language, if there was no speech.
    pub transcript: Transcript,
    /// The recording's length.
    pub duration: f64,
    /// The start and end of each stretch where the decoder looped, and words may be missing.
    pub stopped: Vec<model::Span>,
}

/// A loaded model, for any number of recordings.
pub struct Transcriber {
    model: Whisper,
    language: Option<acoustic::whisper::Language>,
}

impl Transcriber {
    /// Loads the model, downloading it the first time.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let model = Whisper::load(options.model.as_deref().unwrap_or(Whisper::DEFAULT))?;
        let language = options.language.as_ref().map(|name| whisper::language(&model, name));
        Ok(Self { language: language.transpose()?, model })
    }

    /// Transcribes a recording, telling `progress` of each further number of seconds done.
    pub fn transcribe(&self, audio: Audio, progress: Progress) -> Result<Transcription, Error> {
        let (mut features, mut length) = (Features::default(), 0);
        let audio = audio.inspect(|chunk| {
            if let Ok(samples) = chunk {
                features.push_samples(samples);
                length += samples.len();
            }
        });
        let (mut words, mut stopped, mut language, mut done) = (Vec::new(), Vec::new(), None, 0.0);
        for passage in self.model.transcribe(audio, self.language) {
            let passage = passage?;
            let end = seconds(passage.first_sample + passage.samples.len());
            words.extend(whisper::timed_words(&self.model, &passage)?);
            stopped.extend(
                passage
                    .was_stopped
                    .then_some(model::Span { start: seconds(passage.first_sample), end }),
            );
            language = Some(Language::new(self.model.code(passage.language)));
            if progress(end - std::mem::replace(&mut done, end)).is_break() {
                return Err(Error::Cancelled);
            }
        }
        let duration = seconds(length);
        refine_words(&mut words, &features, language.as_ref(), duration);
        let transcript = Transcript::from_iter(sentences::of(words)).with_language(language);
        Ok(Transcription { transcript, duration, stopped })
    }
}

fn seconds(samples: usize) -> f64 {
    samples as f64 / SAMPLE_RATE as f64
}

fn refine_words(
    words: &mut [Word],
    features: &Features,
    language: Option<&Language>,
    duration: f64,
) {
    let spoken = |word: &Word| {
        let readings =
            language.is_some_and(Language::is_english).then(|| normalize::spoken_forms(&word.text));
        let reading = readings.and_then(|readings| readings.into_iter().next());
        let text = reading.unwrap_or_else(|| normalize::basic_word(&word.text).into_owned());
        Some(SpokenWord { text, start: word.start()?, end: word.end()? })
    };
    let (timed, run): (Vec<_>, Vec<_>) =
        words.iter_mut().filter_map(|word| spoken(word).map(|spoken| (word, spoken))).unzip();
    let mut runs = [run];
    refine::runs(features, language, BIAS, &mut runs);
    let time = |seconds: f64| (seconds * 1e3).round().min((duration * 1e3).floor()) / 1e3;
    for (word, refined) in timed.into_iter().zip(&runs[0]) {
        word.timing =
            word.timing.at(Some(Span { start: time(refined.start), end: time(refined.end) }));
        if model::millis(refined.end - refined.start) < crate::tuning::judge::SHORTEST {
            word.timing = word.timing.doubted(model::Doubt::Ambiguous);
        }
    }
}
