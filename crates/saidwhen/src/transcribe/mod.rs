//! Speech to timed words, with Whisper.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//!
//! use saidwhen::transcribe::{Audio, Options, Transcriber};
//!
//! let transcriber = Transcriber::new(&Options::default())?;
//! let heard = transcriber.transcribe(Audio::open("talk.mp3")?, &|_| ControlFlow::Continue(()))?;
//! for utterance in &heard.transcript.utterances {
//!     println!("{:?} {}", utterance.start, utterance.text());
//! }
//! # Ok::<(), saidwhen::transcribe::Error>(())
//! ```

mod sentences;

use std::path::{Path, PathBuf};

pub use acoustic::Audio;
use acoustic::whisper::Language;
use acoustic::{SAMPLE_RATE, Whisper};
use transcript::{Transcript, Word};

use crate::align::{Progress, is_audio, whisper};
use crate::files;
use crate::sharpen::{Features, SpokenWord, sharpen};

/// Which model to use, and what to tell it.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// A Hugging Face name or a folder. The default is `openai/whisper-small`.
    pub model: Option<String>,
    /// A code or a name, such as `es`, `spa` or `Spanish`. The default is to detect it.
    pub language: Option<String>,
}

/// A recording could not be transcribed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The recording or the model could not be used.
    #[error(transparent)]
    Acoustic(#[from] acoustic::Error),
    /// A folder could not be listed.
    #[error(transparent)]
    Files(#[from] files::Error),
    /// Two recordings of a folder differ only in their extensions.
    #[error("{} and {} would have the same output", .0.display(), .1.display())]
    SameStem(PathBuf, PathBuf),
    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
}

/// What was heard in a recording. Times are in seconds.
#[derive(Debug, Clone, PartialEq)]
pub struct Transcription {
    /// A sentence to an utterance. It is empty, and has no language, if there was no speech.
    pub transcript: Transcript,
    /// The recording's length.
    pub duration: f64,
    /// The start and end of each stretch where the decoder looped, and words may be missing.
    pub stopped: Vec<(f64, f64)>,
}

/// A loaded model, for any number of recordings.
pub struct Transcriber {
    model: Whisper,
    language: Option<Language>,
}

impl Transcriber {
    /// Loads the model, downloading it the first time.
    pub fn new(options: &Options) -> Result<Self, Error> {
        let model = Whisper::load(options.model.as_deref().unwrap_or(Whisper::DEFAULT))?;
        let language = options.language.as_deref().map(|name| whisper::language(&model, name));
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
            stopped.extend(passage.was_stopped.then_some((seconds(passage.first_sample), end)));
            language = Some(self.model.code(passage.language));
            if progress(end - std::mem::replace(&mut done, end)).is_break() {
                return Err(Error::Cancelled);
            }
        }
        let duration = seconds(length);
        sharpen_words(&mut words, &features, language, duration);
        let utterances = sentences::of(words);
        let transcript = Transcript { utterances, language: language.map(String::from) };
        Ok(Transcription { transcript, duration, stopped })
    }
}

fn seconds(samples: usize) -> f64 {
    samples as f64 / SAMPLE_RATE as f64
}

fn sharpen_words(words: &mut [Word], features: &Features, language: Option<&str>, duration: f64) {
    let spoken = |word: &Word| {
        let readings = (language == Some("en")).then(|| normalize::spoken_forms(&word.text));
        let reading = readings.and_then(|readings| readings.into_iter().next());
        let text = reading.unwrap_or_else(|| normalize::basic_word(&word.text).into_owned());
        Some(SpokenWord { text, start: word.start?, end: word.end? })
    };
    let (timed, run): (Vec<_>, Vec<_>) =
        words.iter_mut().filter_map(|word| spoken(word).map(|spoken| (word, spoken))).unzip();
    let mut runs = [run];
    sharpen(features, language, whisper::FIRST_PASS, &mut runs);
    let time = |seconds: f64| Some((seconds * 1e3).round().min((duration * 1e3).floor()) / 1e3);
    for (word, sharp) in timed.into_iter().zip(&runs[0]) {
        (word.start, word.end) = (time(sharp.start), time(sharp.end));
    }
}

/// A recording's relative path less the extension, and its path.
pub type Listed = (String, PathBuf);

/// The recordings below `folder`.
pub fn recordings(folder: &Path) -> Result<Vec<Result<Listed, Error>>, Error> {
    let named = |(stem, mut paths): (String, Vec<PathBuf>)| {
        paths.retain(|path| is_audio(path));
        Some(match &paths[..] {
            [] => return None,
            [path] => Ok((stem, path.clone())),
            [a, b, ..] => Err(Error::SameStem(a.clone(), b.clone())),
        })
    };
    Ok(files::by_stem(folder)?.into_iter().filter_map(named).collect())
}
