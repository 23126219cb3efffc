//! Chooses and keeps the models, and runs the stages with one.

use std::sync::OnceLock;

use acoustic::{Audio, Parakeet, Whisper, Window};
use model::{Language, Transcript};

use crate::channels::{self, Levels, OwnSpeech};
use crate::engine::ctc::{Ctc, Heard, Network, Vocabulary};
use crate::engine::seam::{Model, Progress};
use crate::error::Error;
use crate::language;
use crate::options::{Engine, Options};
use crate::pipeline::{Run, Side};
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
    pub const CTC_MODEL: &str = Parakeet::DEFAULT;
    /// A CTC model for English that is a sixth of the download, and hears less in noise.
    pub const SMALL_CTC_MODEL: &str = acoustic::Wav2Vec2::DEFAULT;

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
        let named = channels::named(&script, audio.channels());
        let could_be_apart = named.is_some() || !script.has_one_voice();
        let levels = match self.options.channel {
            None if could_be_apart => Some(Levels::of(&audio, progress)?),
            _ => None,
        };
        // Files that know nothing of channels put every line on the first.
        let is_apart = |levels: &Levels| {
            !levels.talkers.is_empty() || named.iter().flatten().any(|&channel| channel > 0)
        };
        let Some(levels) = levels.filter(is_apart) else {
            let chosen = self.options.channel.map(|it| channels::chosen(&audio, it)).transpose()?;
            let (recording, spectra) =
                model.listen(chosen.unwrap_or(audio), language.as_ref(), progress)?;
            let lines = (0..script.lines.len()).collect();
            let side = Side { recording: &*recording, spectra: Some(&spectra), lines };
            return self.finish(script, &[side], engine, language, progress);
        };

        let mut used = named.clone().unwrap_or_else(|| levels.talkers.clone());
        used.sort_unstable();
        used.dedup();
        let share = |seconds: f64| progress(seconds / used.len() as f64);
        let listen = |&channel| model.listen(audio.channel(channel)?, language.as_ref(), &share);
        let heard = used.iter().map(listen).collect::<Result<Vec<_>, _>>()?;
        let own: Vec<_> = (used.iter().zip(&heard))
            .map(|(&channel, it)| OwnSpeech { recording: &*it.0, levels: &levels, channel })
            .collect();
        let by_line = match named {
            Some(named) => named,
            None => {
                channels::find_speakers(&script, &own)?.into_iter().map(|it| used[it]).collect()
            }
        };
        let sides = own.iter().zip(&heard).map(|(recording, (_, spectra))| {
            let lines = (0..by_line.len()).filter(|&line| by_line[line] == recording.channel);
            Side { recording, spectra: Some(spectra), lines: lines.collect() }
        });
        let sides: Vec<_> = sides.filter(|side| !side.lines.is_empty()).collect();
        let speakers = script.lines.iter().zip(&by_line);
        let speakers =
            speakers.map(|(line, channel)| (line.speaker.to_owned(), channel + 1)).collect();
        let mut alignment = self.finish(script, &sides, engine, language, progress)?;
        alignment.summary.channels = speakers;
        Ok(alignment)
    }

    /// [`Aligner::align`], on the output of a CTC model that ran elsewhere. No model is loaded.
    ///
    /// `windows` follow one another, at the vocabulary's frame step; one may hold the whole
    /// recording. Their `samples` may be empty, which makes boundaries less exact.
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
        let (recording, spectra) =
            Heard::collect(windows.into_iter(), vocabulary, language.as_ref(), progress)?;
        let (spectra, lines) = (recording.has_samples.then_some(&spectra), 0..script.lines.len());
        let side = Side { recording: &recording, spectra, lines: lines.collect() };
        self.finish(script, &[side], Engine::Ctc, language, progress)
    }

    fn finish(
        &self,
        script: Script,
        sides: &[Side],
        engine: Engine,
        language: Option<Language>,
        progress: Progress,
    ) -> Result<Alignment, Error> {
        let allow_mismatch = self.options.allow_mismatch;
        let (timed, is_retimed) = Run { language, allow_mismatch, progress }.time(script, sides)?;
        let duration = sides.iter().map(|side| side.recording.duration()).max().unwrap_or(0);
        Ok(Alignment::new(timed, engine, duration, is_retimed))
    }

    fn language(&self, script: &Script) -> Option<Language> {
        self.options.language.clone().or_else(|| language::of(script))
    }

    fn engine(&self, language: Option<&Language>) -> Result<Engine, Error> {
        let foreign = language.filter(|language| !language.is_english());
        match (self.options.engine, self.options.model.as_deref(), foreign) {
            (Some(Engine::Whisper), ..) | (None, None, Some(_)) => Ok(Engine::Whisper),
            (_, None | Some(Self::CTC_MODEL | Self::SMALL_CTC_MODEL), Some(language)) => {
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
