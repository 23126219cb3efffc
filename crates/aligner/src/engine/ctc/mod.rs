//! The CTC engine: probabilities of letters or word pieces, computed once, serve to recognise and to time.

mod heard;
mod spelling;
mod timing;

use acoustic::phones::Spectra;
use acoustic::{Audio, Parakeet, Wav2Vec2};
use model::{Language, Millis};
use rayon::prelude::*;

use super::seam::{Answer, Habits, Model, Passage, Progress, Recognised, Recording, advance};
use crate::error::Error;
use crate::script::Word;
use crate::tuning::ctc::{UNCLEAR, USUAL_PASSAGE};
pub(crate) use heard::Heard;
pub use spelling::Vocabulary;

/// What a [`Network`] gives for each frame of an excerpt.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Frames {
    /// Frames × vocabulary, as natural logarithms.
    pub log_probs: Vec<f32>,
}

/// A CTC model that another runtime computes, such as PyTorch on a GPU. It is given some seconds of
/// 16 kHz mono samples.
pub type Network =
    Box<dyn Fn(&[f32]) -> Result<Frames, Box<dyn std::error::Error + Send + Sync>> + Send + Sync>;

pub(crate) struct Ctc {
    runtime: Runtime,
    vocabulary: Vocabulary,
}

enum Runtime {
    Parakeet(Box<Parakeet>),
    Wav2Vec2(Box<Wav2Vec2>),
    Foreign(Network),
}

impl Ctc {
    pub fn load(name: &str) -> Result<Self, Error> {
        if acoustic::model_type(name)?.starts_with("parakeet") {
            let model = Parakeet::load(name)?;
            let vocabulary = Vocabulary::new(model.vocabulary(), model.blank())?;
            let vocabulary = vocabulary.with_framing(Parakeet::FRAMING);
            return Ok(Self { vocabulary, runtime: Runtime::Parakeet(model.into()) });
        }
        let model = Wav2Vec2::load(name)?;
        let vocabulary = Vocabulary::new(model.vocabulary(), model.blank())?;
        Ok(Self { vocabulary, runtime: Runtime::Wav2Vec2(model.into()) })
    }

    pub fn foreign(network: Network, vocabulary: Vocabulary) -> Self {
        Self { runtime: Runtime::Foreign(network), vocabulary }
    }
}

impl Model for Ctc {
    fn check(&self, words: &[Word], language: Option<&Language>) -> Result<(), Error> {
        self.vocabulary.check(words, language.is_none_or(Language::is_english))
    }

    fn listen<'a>(
        &'a self,
        audio: Audio,
        language: Option<&Language>,
        progress: Progress<'a>,
    ) -> Result<(Box<dyn Recording + 'a>, Spectra), Error> {
        let windows: Box<dyn Iterator<Item = _>> = match &self.runtime {
            Runtime::Wav2Vec2(model) => Box::new(model.emissions(audio).map(|window| Ok(window?))),
            Runtime::Parakeet(model) => Box::new(model.emissions(audio).map(|window| Ok(window?))),
            Runtime::Foreign(network) => {
                Box::new(acoustic::excerpts(audio, self.vocabulary.framing).map(|excerpt| {
                    let excerpt = excerpt?;
                    let frames = network(excerpt.samples()).map_err(Error::Network)?;
                    Ok(excerpt.window(&frames.log_probs, self.vocabulary.classes()))
                }))
            }
        };
        let (heard, spectra) = Heard::collect(windows, &self.vocabulary, language, progress)?;
        Ok((Box::new(heard), spectra))
    }
}

impl Recording for Heard {
    fn duration(&self) -> u64 {
        self.duration
    }

    fn habits(&self) -> Habits {
        let bias = self.vocabulary.habits().bias;
        Habits { usual_passage: USUAL_PASSAGE, bias, may_widen_bullets: true }
    }

    fn recognise(&self) -> Result<Vec<Recognised>, Error> {
        Ok(self.recognised.clone())
    }

    fn speech(&self) -> Vec<Millis> {
        self.recognised.iter().map(|word| word.span).collect()
    }

    fn is_clear(&self) -> bool {
        timing::clarity(self, 0..self.likeliest.len()) >= UNCLEAR
    }

    fn time(&self, passages: &[Passage], progress: Progress) -> Result<Vec<Vec<Answer>>, Error> {
        let time = |passage| advance(progress, 0.0).and_then(|()| timing::time(self, passage));
        passages.par_iter().map(time).collect()
    }
}
