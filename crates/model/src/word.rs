//! A word, and its phones.

use crate::{Span, Status, Timing};

/// One word, as written.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Word {
    /// Its spelling, with case and punctuation.
    pub text: String,
    /// When it was said.
    pub timing: Timing,
    /// From 0 to 1.
    pub confidence: Option<f64>,
    /// Whether no space parts it from the word before, as for `come` in `wait—come`.
    pub is_joined: bool,
    /// Its sounds, in order, if they were timed.
    pub phones: Vec<Phone>,
}

/// One sound of a word.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Phone {
    /// Its symbol.
    pub text: String,
    /// When it was said.
    pub span: Span,
}

impl Word {
    /// A word with this timing.
    pub fn new(text: impl Into<String>, timing: Timing) -> Self {
        Self { text: text.into(), timing, ..Self::default() }
    }

    /// A word with no times.
    pub fn untimed(text: impl Into<String>) -> Self {
        Self::new(text, Timing::Untimed)
    }

    /// A word with given times.
    pub fn timed(text: impl Into<String>, start: f64, end: f64) -> Self {
        Self::new(text, Timing::given(Some(start), Some(end)))
    }

    /// With this confidence, unless that lies outside 0 to 1.
    pub fn with_confidence(self, confidence: Option<f64>) -> Self {
        Self { confidence: confidence.filter(|it| (0.0..=1.0).contains(it)), ..self }
    }

    /// When it starts.
    pub fn start(&self) -> Option<f64> {
        self.timing.start()
    }

    /// When it ends.
    pub fn end(&self) -> Option<f64> {
        self.timing.end()
    }

    /// How far its times can be trusted.
    pub fn status(&self) -> Status {
        self.timing.status()
    }
}

impl Phone {
    /// A sound at this time.
    pub fn new(text: impl Into<String>, span: Span) -> Self {
        Self { text: text.into(), span }
    }
}
