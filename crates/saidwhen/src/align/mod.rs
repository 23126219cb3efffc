//! Times every word of a transcript in its recording.
//!
//! A speech model hears the recording once. Utterances without times are placed by the words that
//! it recognises; then short passages are searched exactly, and a second pass sharpens each
//! boundary. Time is linear in the recording's length.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//!
//! use saidwhen::align::{Aligner, Audio, Options};
//!
//! let aligner = Aligner::new(Options::default());
//! let document = saidwhen::transcript::read("talk.txt")?;
//! let alignment = aligner.align(Audio::open("talk.mp3")?, &document, &|_| ControlFlow::Continue(()))?;
//! for word in alignment.transcript.utterances[0].words().iter() {
//!     println!("{} {:?} {:?}", word.text, word.start, word.status);
//! }
//! # Ok::<(), saidwhen::align::Error>(())
//! ```

mod ctc;
pub(crate) mod engine;
mod error;
mod gaps;
mod job;
mod language;
mod output;
mod pipeline;
mod plan;
mod script;
mod search;
mod verdict;
pub(crate) mod whisper;

use std::sync::OnceLock;

pub use acoustic::{Audio, Window};
use acoustic::{Wav2Vec2, Whisper};
use serde::Serialize;
use transcript::Document;

use crate::sharpen::Features;
pub use ctc::{Frames, Network, Vocabulary};
pub use engine::Progress;
use engine::{Model, Recording};
pub use error::Error;
pub use job::{Job, Pairing, is_audio, pair_folder};
pub(crate) use output::clock;
pub use output::{Alignment, Output, Summary};
use script::Script;

/// The kind of model that finds the words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Engine {
    /// wav2vec2: the faster and more exact, with a model for each language
    Ctc,
    /// Whisper: one model for 99 languages
    Whisper,
}

/// How to align.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Options {
    /// By default, CTC for English or with a `model`, and Whisper for other languages.
    pub engine: Option<Engine>,
    /// A Hugging Face name or a folder, in place of the engine's default.
    pub model: Option<String>,
    /// The language, in place of the one that the transcript declares or is written in.
    pub language: Option<String>,
    /// Whether to give a result even when the recording seems not to be the transcript's.
    pub allow_mismatch: bool,
}

/// Aligns any number of recordings, from any number of threads. Each model is loaded when it is
/// first needed, and kept.
pub struct Aligner {
    options: Options,
    /// By [`Engine`].
    models: [OnceLock<Box<dyn Model>>; 2],
}

impl Aligner {
    /// Loads nothing yet.
    pub fn new(options: Options) -> Self {
        Self { options, models: Default::default() }
    }

    /// Loads now the model that the options choose, or else the one for English.
    pub fn load(&self) -> Result<(), Error> {
        self.model(self.engine(self.options.language.as_deref())?).map(drop)
    }

    /// Times the words of `document` in `audio`.
    pub fn align(
        &self,
        audio: Audio,
        document: &Document,
        progress: Progress,
    ) -> Result<Alignment, Error> {
        let script = Script::of(document)?;
        let language = self.language(&script);
        let engine = self.engine(language.as_deref())?;
        let model = self.model(engine)?;
        model.check(&script.words, language.as_deref())?;
        let (recording, features) = model.listen(audio, language.as_deref(), progress)?;
        self.finish(script, &*recording, Some(&features), engine, language, progress)
    }

    /// [`Aligner::align`], on the output of a CTC model that ran elsewhere. No model is loaded.
    ///
    /// `windows` follow one another, at 20 ms a frame; one may hold the whole recording. Their
    /// `samples` and `input_layer` may be empty, which makes boundaries less exact.
    pub fn align_emissions(
        &self,
        windows: impl IntoIterator<Item = Result<Window, Error>>,
        vocabulary: &Vocabulary,
        document: &Document,
        progress: Progress,
    ) -> Result<Alignment, Error> {
        let script = Script::of(document)?;
        let language = self.language(&script);
        vocabulary.check(&script.words, language.as_deref().is_none_or(language::is_english))?;
        let (recording, features) =
            ctc::Heard::collect(windows.into_iter(), vocabulary, language.as_deref(), progress)?;
        let features = recording.has_samples.then_some(&features);
        self.finish(script, &recording, features, Engine::Ctc, language, progress)
    }

    fn finish(
        &self,
        script: Script,
        recording: &dyn Recording,
        features: Option<&Features>,
        engine: Engine,
        language: Option<String>,
        progress: Progress,
    ) -> Result<Alignment, Error> {
        let allow_mismatch = self.options.allow_mismatch;
        let settings =
            pipeline::Settings { language: language.as_deref(), allow_mismatch, progress };
        let timed = pipeline::run(script, recording, features, &settings)?;
        let summary = Summary::of(&timed, engine, language, recording.duration());
        Ok(Alignment { transcript: timed.transcript, summary })
    }

    /// Loads the model that `document` needs. Faults of the document itself wait for its turn.
    fn prepare(&self, document: &Document) -> Result<(), Error> {
        let engine = Script::of(document).and_then(|s| self.engine(self.language(&s).as_deref()));
        engine.map_or(Ok(()), |engine| self.model(engine).map(drop))
    }

    fn language(&self, script: &Script) -> Option<String> {
        self.options.language.clone().or_else(|| language::of(script))
    }

    fn engine(&self, language: Option<&str>) -> Result<Engine, Error> {
        let is_default = self.options.model.as_deref().is_none_or(|name| name == Wav2Vec2::DEFAULT);
        let uncovered = language.filter(|&language| is_default && !language::is_english(language));
        let names_whisper = |name: &str| {
            let last = std::path::Path::new(name).file_name().unwrap_or_default();
            last.to_string_lossy().to_lowercase().contains("whisper")
        };
        match (self.options.engine, uncovered) {
            (Some(Engine::Whisper), _) => Ok(Engine::Whisper),
            (None, _) if self.options.model.as_deref().is_some_and(names_whisper) => {
                Ok(Engine::Whisper)
            }
            (_, None) => Ok(Engine::Ctc),
            (None, Some(_)) if self.options.model.is_none() => Ok(Engine::Whisper),
            (_, Some(language)) => Err(Error::Language(language.to_owned())),
        }
    }

    fn model(&self, engine: Engine) -> Result<&dyn Model, Error> {
        let slot = &self.models[engine as usize];
        if let Some(model) = slot.get() {
            return Ok(&**model);
        }
        // Loading uses the thread pool, which could deadlock inside `get_or_init`.
        let name = self.options.model.as_deref();
        let model: Box<dyn Model> = match engine {
            Engine::Ctc => Box::new(ctc::Ctc::load(name.unwrap_or(Wav2Vec2::DEFAULT))?),
            Engine::Whisper => Box::new(Whisper::load(name.unwrap_or(Whisper::DEFAULT))?),
        };
        Ok(&**slot.get_or_init(|| model))
    }
}
