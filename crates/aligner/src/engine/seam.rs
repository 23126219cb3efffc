//! What the pipeline asks of a speech model. Times are in milliseconds.

use std::ops::{ControlFlow, Range};

use acoustic::Audio;
use acoustic::phones::Spectra;
use model::{Language, Millis};

use crate::error::Error;
use crate::script::Word;
use crate::tuning::Bias;

/// Hears, from any thread, how many more seconds of the recording are done. Breaking cancels.
pub type Progress<'a> = &'a (dyn Fn(f64) -> ControlFlow<()> + Sync);

/// Reports `seconds` of progress, and fails if the caller has cancelled.
pub(crate) fn advance(progress: Progress, seconds: f64) -> Result<(), Error> {
    progress(seconds).continue_value().ok_or(Error::Cancelled)
}

/// A loaded model.
pub(crate) trait Model: Send + Sync {
    /// Fails if the model cannot time these words. Runs before any audio is read.
    fn check(&self, words: &[Word], language: Option<&Language>) -> Result<(), Error>;

    /// Takes in a recording, and gives the spectra by which its boundaries are refined.
    fn listen<'a>(
        &'a self,
        audio: Audio,
        language: Option<&Language>,
        progress: Progress<'a>,
    ) -> Result<(Box<dyn Recording + 'a>, Spectra), Error>;
}

/// A recording, as one model hears it.
pub(crate) trait Recording: Sync {
    fn duration(&self) -> u64;

    fn habits(&self) -> Habits;

    /// What the model hears without the transcript, in order. Asked for only when the transcript's
    /// own times do not say where to look.
    fn recognise(&self) -> Result<Vec<Recognised>, Error>;

    /// Where there is speech, transcribed or not: in order, about a span a word.
    fn speech(&self) -> Vec<Millis>;

    /// Whether the model is sure of what it hears, as far as it can tell.
    fn is_clear(&self) -> bool {
        true
    }

    /// For each passage, one answer for each of its own words, in order and without overlap.
    fn time(&self, passages: &[Passage], progress: Progress) -> Result<Vec<Vec<Answer>>, Error>;
}

/// What the stages must know of an engine.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Habits {
    /// Past this length, a [`Passage`] is cut where recognised words leave no doubt.
    pub usual_passage: u64,
    pub bias: Bias,
    /// Whether its word edges are good enough to widen a bullet that a person set.
    pub may_widen_bullets: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Recognised {
    pub text: String,
    pub span: Millis,
}

/// Words that follow one another, and where to look for them.
#[derive(Debug, Clone)]
pub(crate) struct Passage<'a> {
    /// Its own words, between those of the neighbouring phrases.
    pub words: Vec<&'a Word>,
    /// Which of `words` are its own. The rest only explain speech at the edges of `window`.
    pub own: Range<usize>,
    /// Surely holds its own words, and perhaps other speech.
    pub window: Millis,
    /// Where its own words are expected.
    pub rough: Millis,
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

/// The evidence for a word.
#[derive(Debug, Clone)]
pub(crate) struct Found {
    pub span: Millis,
    /// How well the sound fits it, from 0 to 1. One that was not said should get well under a half.
    pub fit: f64,
    /// The share of the model's attention that it has in `span`, where its fit says only that it was
    /// said somewhere.
    pub attention: Option<f64>,
    /// Whether the model also wrote it unprompted, where its fit does not already say so.
    pub is_recognised: bool,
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

/// For tests of the stages: a recording whose words are known, and heard wherever they are sought.
#[cfg(test)]
pub(crate) mod planted {
    use super::*;

    /// Each word takes half a second, and `_` is as long a pause.
    pub(crate) struct Planted(pub &'static str);

    impl Found {
        pub(crate) fn clear(text: &str, span: Millis) -> Self {
            Self {
                span,
                fit: 1.0,
                attention: None,
                is_recognised: false,
                spoken: text.into(),
                after_break: false,
            }
        }
    }

    impl Recording for Planted {
        fn duration(&self) -> u64 {
            500 * self.0.split(' ').count() as u64
        }

        fn habits(&self) -> Habits {
            let bias = Bias { late_start: 0.0, early_end: 0.0, slack: 0.0 };
            Habits { usual_passage: 3000, bias, may_widen_bullets: true }
        }

        fn recognise(&self) -> Result<Vec<Recognised>, Error> {
            let words = (0..).step_by(500).zip(self.0.split(' ')).filter(|(_, text)| *text != "_");
            Ok(words
                .map(|(start, text)| Recognised {
                    text: text.into(),
                    span: Millis { start, end: start + 500 },
                })
                .collect())
        }

        fn speech(&self) -> Vec<Millis> {
            self.recognise().into_iter().flatten().map(|word| word.span).collect()
        }

        /// A word in capitals is misheard.
        fn time(&self, passages: &[Passage], _: Progress) -> Result<Vec<Vec<Answer>>, Error> {
            let said = self.recognise()?;
            let answer = |passage: &Passage, word: &Word| {
                let mut inside =
                    said.iter().filter(|it| it.span.union(passage.window) == passage.window);
                inside.find(|it| it.text.eq_ignore_ascii_case(&word.text)).map_or(
                    Answer::Missing,
                    |it| {
                        let fit = if it.text == word.text { 1.0 } else { 0.5 };
                        Answer::Found(Found { fit, ..Found::clear(&word.text, it.span) })
                    },
                )
            };
            Ok(passages
                .iter()
                .map(|it| it.words[it.own.clone()].iter().map(|word| answer(it, word)).collect())
                .collect())
        }
    }
}
