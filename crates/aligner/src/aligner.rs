//! Chooses and keeps the models, and runs the stages with one.

use std::sync::OnceLock;

use acoustic::{Audio, Wav2Vec2, Whisper, Window};
use model::{Language, Transcript};

use crate::engine::ctc::{Ctc, Heard, Network, Vocabulary};
use crate::engine::seam::{Model, Progress, Recording};
use crate::error::Error;
use crate::features::Features;
use crate::language;
use crate::options::{Engine, Options};
use crate::pipeline::Run;
use crate::script::Script;
use crate::summary::Alignment;

/// Aligns any number of recordings, from any number of threads. Each model is loaded when it is
/// first needed, and kept.
pub struct Aligner {
    options: Options,
    /// By [`Engine`].
    models: [OnceLock<Box<dyn Model>>; Engine::ALL.len()],
}

impl Aligner {
    /// The default CTC model's name, for another runtime to load.
    pub const CTC_MODEL: &str = Wav2Vec2::DEFAULT;

    /// Loads nothing yet.
    pub fn new(options: Options) -> Self {
        Self { options, models: Default::default() }
    }

    /// An aligner whose CTC model is `network`. It is given the windows that ours would be.
    pub fn with_network(options: Options, vocabulary: Vocabulary, network: Network) -> Self {
        let mut aligner = Self::new(options);
        let model: Box<dyn Model> = Box::new(Ctc::foreign(network, vocabulary));
        aligner.models[Engine::Ctc as usize] = model.into();
        aligner
    }

    /// What it was made with.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Loads now the model that the options choose, or else the one for English.
    pub fn load(&self) -> Result<(), Error> {
        self.model(self.engine(self.options.language.as_ref())?).map(drop)
    }

    /// Loads now the model that `transcript` needs. Faults of the transcript wait until it is aligned.
    pub fn load_for(&self, transcript: &Transcript) -> Result<(), Error> {
        match Script::of(transcript).and_then(|it| self.engine(self.language(&it).as_ref())) {
            Ok(engine) => self.model(engine).map(drop),
            Err(unusable @ Error::Acoustic(_)) => Err(unusable),
            Err(_) => Ok(()),
        }
    }

    /// Times the words of `transcript` in `audio`.
    pub fn align(
        &self,
        audio: Audio,
        transcript: &Transcript,
        progress: Progress,
    ) -> Result<Alignment, Error> {
        let script = Script::of(transcript)?;
        let language = self.language(&script);
        let engine = self.engine(language.as_ref())?;
        let model = self.model(engine)?;
        model.check(&script.words, language.as_ref())?;
        let (recording, features) = model.listen(audio, language.as_ref(), progress)?;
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
        transcript: &Transcript,
        progress: Progress,
    ) -> Result<Alignment, Error> {
        let script = Script::of(transcript)?;
        let language = self.language(&script);
        vocabulary.check(&script.words, language.as_ref().is_none_or(Language::is_english))?;
        let (recording, features) =
            Heard::collect(windows.into_iter(), vocabulary, language.as_ref(), progress)?;
        let features = recording.has_samples.then_some(&features);
        self.finish(script, &recording, features, Engine::Ctc, language, progress)
    }

    fn finish(
        &self,
        script: Script,
        recording: &dyn Recording,
        features: Option<&Features>,
        engine: Engine,
        language: Option<Language>,
        progress: Progress,
    ) -> Result<Alignment, Error> {
        let allow_mismatch = self.options.allow_mismatch;
        let (timed, is_retimed) =
            Run { recording, features, language, allow_mismatch, progress }.time(script)?;
        Ok(Alignment::new(timed, engine, recording.duration(), is_retimed))
    }

    fn language(&self, script: &Script) -> Option<Language> {
        self.options.language.clone().or_else(|| language::of(script))
    }

    fn engine(&self, language: Option<&Language>) -> Result<Engine, Error> {
        let foreign = language.filter(|language| !language.is_english());
        match (self.options.engine, self.options.model.as_deref(), foreign) {
            (Some(Engine::Whisper), ..) | (None, None, Some(_)) => Ok(Engine::Whisper),
            (_, None | Some(Self::CTC_MODEL), Some(language)) => {
                Err(Error::Language(language.clone()))
            }
            (None, Some(name), _) => {
                let loaded =
                    Engine::ALL.into_iter().find(|&it| self.models[it as usize].get().is_some());
                let by_type = || {
                    Ok(if acoustic::model_type(name)? == "whisper" {
                        Engine::Whisper
                    } else {
                        Engine::Ctc
                    })
                };
                loaded.map_or_else(by_type, Ok)
            }
            _ => Ok(Engine::Ctc),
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
            Engine::Ctc => Box::new(Ctc::load(name.unwrap_or(Self::CTC_MODEL))?),
            Engine::Whisper => Box::new(Whisper::load(name.unwrap_or(Whisper::DEFAULT))?),
        };
        Ok(&**slot.get_or_init(|| model))
    }
}
