//! What the pipeline asks of a speech model. Times are in milliseconds.

use std::ops::{ControlFlow, Range};

use acoustic::Audio;
use utr::Span;

use super::Error;
use super::script::Word;
use crate::sharpen::{Features, FirstPass};

/// Hears, from any thread, how many more seconds of the recording are done. Breaking cancels.
pub type Progress<'a> = &'a (dyn Fn(f64) -> ControlFlow<()> + Sync);

/// Reports `seconds` of progress, and fails if the caller has cancelled.
pub(crate) fn advance(progress: Progress, seconds: f64) -> Result<(), Error> {
    progress(seconds).continue_value().ok_or(Error::Cancelled)
}

/// A loaded model.
pub(crate) trait Model: Send + Sync {
    /// Fails if the model cannot time these words. Runs before any audio is read.
    fn check(&self, words: &[Word], language: Option<&str>) -> Result<(), Error>;

    /// Takes in a recording, and gives the second pass its features.
    fn listen<'a>(
        &'a self,
        audio: Audio,
        language: Option<&str>,
        progress: Progress<'a>,
    ) -> Result<(Box<dyn Recording + 'a>, Features), Error>;
}

/// A recording, as one model hears it.
pub(crate) trait Recording: Sync {
    fn duration(&self) -> u64;

    fn reach(&self) -> Reach;

    /// How the spans from [`Self::time`] are known to be off.
    fn first_pass(&self) -> FirstPass;

    /// Whether even a confident word stays in its CHAT bullet, because confidence says only that
    /// the word was said, and not where.
    fn defers_to_bullets(&self) -> bool {
        false
    }

    /// What the model hears without the transcript, in order. Asked for only when the transcript's
    /// own times do not say where to look.
    fn recognise(&self) -> Result<Vec<Recognised>, Error>;

    /// Where there is speech, transcribed or not: in order, about a span a word.
    fn speech(&self) -> Vec<Span>;

    /// For each passage, one answer for each of its own words, in order and without overlap.
    fn time(&self, passages: &[Passage], progress: Progress) -> Result<Vec<Vec<Answer>>, Error>;
}

/// How long a [`Passage`] should be.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Reach {
    /// Past this, it is cut where recognised words leave no doubt.
    pub usual: u64,
    /// Past this, it is cut between any two phrases, by an estimate.
    pub longest: u64,
}

#[derive(Debug, Clone)]
pub(crate) struct Recognised {
    pub text: String,
    pub span: Span,
}

/// Words that follow one another, and where to look for them.
#[derive(Debug, Clone)]
pub(crate) struct Passage<'a> {
    /// Its own words, between those of the neighbouring phrases.
    pub words: Vec<&'a Word>,
    /// Which of `words` are its own. The rest only explain speech at the edges of `window`.
    pub own: Range<usize>,
    /// Surely holds its own words, and perhaps other speech.
    pub window: Span,
    /// Where its own words are expected.
    pub rough: Span,
    /// Whether `rough` came with the transcript.
    pub is_given: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Answer {
    Found(Found),
    /// The model looked, and did not find it.
    Missing,
    /// The model has no way to look for it.
    Unspellable,
}

#[derive(Debug, Clone)]
pub(crate) struct Found {
    pub span: Span,
    /// From 0 to 1. A word that was not said should get well under a half.
    pub confidence: f64,
    /// How it was read, in lower case: `forty two`.
    pub spoken: String,
    /// Whether untranscribed speech or missing words part it from the word found before.
    pub after_break: bool,
}

impl Answer {
    pub fn found(&self) -> Option<&Found> {
        match self {
            Self::Found(found) => Some(found),
            _ => None,
        }
    }
}
