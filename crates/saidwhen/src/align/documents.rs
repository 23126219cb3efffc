//! The aligner, for transcripts that have been read from files.

use aligner::{Alignment, Audio, Network, Options, Progress, Vocabulary, Window};
use transcript::{Document, Reader};

use super::error::Error;

/// Aligns any number of recordings, from any number of threads. Each model is loaded when it is
/// first needed, and kept.
pub struct Aligner {
    pub(super) inner: aligner::Aligner,
    pub(super) reader: Reader,
}

impl Aligner {
    /// The default CTC model's name, for another runtime to load.
    pub const CTC_MODEL: &str = aligner::Aligner::CTC_MODEL;
    /// A CTC model for English that is a sixth of the download, and hears less in noise.
    pub const SMALL_CTC_MODEL: &str = aligner::Aligner::SMALL_CTC_MODEL;

    /// Loads nothing yet.
    pub fn new(options: Options) -> Self {
        Self { inner: aligner::Aligner::new(options), reader: Reader::default() }
    }

    /// An aligner whose CTC model is `network`. It is given the windows that ours would be.
    pub fn with_network(options: Options, vocabulary: Vocabulary, network: Network) -> Self {
        Self {
            inner: aligner::Aligner::with_network(options, vocabulary, network),
            reader: Reader::default(),
        }
    }

    /// Reads the transcripts of its jobs with `reader`.
    pub fn reading_with(self, reader: Reader) -> Self {
        Self { reader, ..self }
    }

    /// Loads now the model that the options choose, or else the one for English.
    pub fn load(&self) -> Result<(), Error> {
        Ok(self.inner.load()?)
    }

    /// Times the words of `document` in `audio`. [`Document::retimed`] writes the result.
    pub fn align(
        &self,
        audio: Audio,
        document: &Document,
        progress: Progress,
    ) -> Result<Alignment, Error> {
        Ok(self.inner.align(audio, document.transcript(), progress)?)
    }

    /// [`Aligner::align`], on the output of a CTC model that ran elsewhere. No model is loaded.
    ///
    /// `windows` follow one another, at the vocabulary's frame step; one may hold the whole
    /// recording. Their `samples` may be empty, which makes boundaries less exact.
    pub fn align_emissions(
        &self,
        windows: impl IntoIterator<Item = Result<Window, aligner::Error>>,
        vocabulary: &Vocabulary,
        document: &Document,
        progress: Progress,
    ) -> Result<Alignment, Error> {
        Ok(self.inner.align_emissions(windows, vocabulary, document.transcript(), progress)?)
    }
}
