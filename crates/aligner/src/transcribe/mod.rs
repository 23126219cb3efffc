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

use acoustic::phones::Spectra;
use acoustic::{Audio, SAMPLE_RATE, Whisper};
use model::{Language, Span, Transcript, Word};
use serde::Serialize;

use crate::channels::{self, Levels};
use crate::engine::seam::Progress;
use crate::engine::whisper;
use crate::error::Error;
use crate::options::Channel;
use crate::refine::{Refiner, SpokenWord};
use crate::spans::Spans;
use crate::tuning::whisper::BIAS;

/// Which model to use, and what to tell it.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Options {
    /// A Hugging Face name or a folder. The default is `openai/whisper-small`.
    pub model: Option<String>,
    /// The language spoken. The default is to detect it.
    pub language: Option<Language>,
    /// What to listen to. By default, each channel that has a talker of its own, and else the mix.
    pub channel: Option<Channel>,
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
    channel: Option<Channel>,
}

impl Transcriber {
    /// Loads the model, downloading it the first time.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let model = Whisper::load(options.model.as_deref().unwrap_or(Whisper::DEFAULT))?;
        let language = options.language.as_ref().map(|name| whisper::language(&model, name));
        Ok(Self { language: language.transpose()?, channel: options.channel, model })
    }

    /// Transcribes a recording, telling `progress` of each further number of seconds done.
    /// A channel that has a talker of its own becomes a speaker: `CH1`, `CH2` and so on.
    pub fn transcribe(&self, audio: Audio, progress: Progress) -> Result<Transcription, Error> {
        if let Some(channel) = self.channel {
            return self.hear(channels::chosen(&audio, channel)?, |_| true, progress);
        }
        let levels = Levels::of(&audio, progress)?;
        if levels.talkers.is_empty() {
            return self.hear(audio, |_| true, progress);
        }
        let share = |seconds: f64| progress(seconds / levels.talkers.len() as f64);
        let (mut utterances, mut stopped, mut language, mut duration) = (vec![], vec![], None, 0.0);
        for &channel in &levels.talkers {
            let is_own = |span: Span| levels.is_own(channel, span.millis());
            let side = self.hear(audio.channel(channel)?, is_own, &share)?;
            let number = channel + 1;
            utterances.extend(side.transcript.utterances.into_iter().map(|line| {
                line.with_source(None, Some(number.to_string()))
                    .with_speaker(Some(format!("CH{number}")))
            }));
            stopped.extend(side.stopped);
            (language, duration) = (language.or(side.transcript.language), side.duration);
        }
        utterances.sort_by_key(|line| line.start().map(model::millis));
        stopped.sort_by_key(|span| model::millis(span.start));
        let transcript = Transcript::from_iter(utterances).with_language(language);
        Ok(Transcription { transcript, duration, stopped })
    }

    fn hear(
        &self,
        audio: Audio,
        is_own: impl Fn(Span) -> bool,
        progress: Progress,
    ) -> Result<Transcription, Error> {
        let (mut spectra, mut length) = (Spectra::default(), 0);
        let audio = audio.inspect(|chunk| {
            if let Ok(samples) = chunk {
                spectra.push(samples);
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
        refine_words(&mut words, &spectra, language.as_ref(), duration);
        words.retain(|word| word.timing.span().is_none_or(&is_own));
        let transcript = Transcript::from_iter(sentences::of(words)).with_language(language);
        Ok(Transcription { transcript, duration, stopped })
    }
}

fn seconds(samples: usize) -> f64 {
    samples as f64 / SAMPLE_RATE as f64
}

fn refine_words(words: &mut [Word], spectra: &Spectra, language: Option<&Language>, duration: f64) {
    let refiner = Refiner {
        spectra,
        language,
        bias: BIAS,
        crowded: Spans::default(),
        untold: Spans::default(),
    };
    let spoken = |word: &Word| {
        Some(SpokenWord {
            text: refiner.reading(&word.text),
            start: word.start()?,
            end: word.end()?,
            is_doubtful: false,
        })
    };
    let (timed, run): (Vec<_>, Vec<_>) =
        words.iter_mut().filter_map(|word| spoken(word).map(|spoken| (word, spoken))).unzip();
    let time = |seconds: f64| (seconds * 1e3).round().min((duration * 1e3).floor()) / 1e3;
    for (word, refined) in timed.into_iter().zip(refiner.run(&run).into_iter().map(|it| it.span)) {
        word.timing =
            word.timing.at(Some(Span { start: time(refined.start), end: time(refined.end) }));
        if model::millis(refined.end - refined.start) < crate::tuning::judge::SHORTEST {
            word.timing = word.timing.doubted(model::Doubt::Ambiguous);
        }
    }
}
