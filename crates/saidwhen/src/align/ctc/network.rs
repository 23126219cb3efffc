//! A CTC model that another runtime computes, such as PyTorch on a GPU.

use acoustic::Audio;

use super::{Heard, Vocabulary};
use crate::align::engine::{Model, Progress, Recording};
use crate::align::script::Word;
use crate::align::{Aligner, Engine, Error, Options, language};
use crate::sharpen::Features;

/// What a [`Network`] gives for each 20 ms of an excerpt.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Frames {
    /// Frames × vocabulary, as natural logarithms.
    pub log_probs: Vec<f32>,
    /// Frames × hidden size: what enters the first transformer layer. It may be empty.
    pub input_layer: Vec<f32>,
}

/// Runs a model on some seconds of 16 kHz mono samples.
pub type Network =
    Box<dyn Fn(&[f32]) -> Result<Frames, Box<dyn std::error::Error + Send + Sync>> + Send + Sync>;

struct Foreign {
    network: Network,
    vocabulary: Vocabulary,
}

impl Aligner {
    /// The default CTC model's name, for another runtime to load.
    pub const CTC_MODEL: &str = acoustic::Wav2Vec2::DEFAULT;

    /// An aligner whose CTC model is `network`. It is given the windows that ours would be.
    pub fn with_network(options: Options, vocabulary: Vocabulary, network: Network) -> Self {
        let mut aligner = Self::new(options);
        let model: Box<dyn Model> = Box::new(Foreign { network, vocabulary });
        aligner.models[Engine::Ctc as usize] = model.into();
        aligner
    }
}

impl Model for Foreign {
    fn check(&self, words: &[Word], language: Option<&str>) -> Result<(), Error> {
        self.vocabulary.check(words, language.is_none_or(language::is_english))
    }

    fn listen<'a>(
        &'a self,
        audio: Audio,
        language: Option<&str>,
        progress: Progress<'a>,
    ) -> Result<(Box<dyn Recording + 'a>, Features), Error> {
        let windows = acoustic::excerpts(audio).map(|excerpt| {
            let excerpt = excerpt?;
            let frames = (self.network)(excerpt.samples()).map_err(Error::Network)?;
            Ok(excerpt.window(&frames.log_probs, self.vocabulary.classes(), &frames.input_layer))
        });
        let (heard, features) = Heard::collect(windows, &self.vocabulary, language, progress)?;
        Ok((Box::new(heard), features))
    }
}
