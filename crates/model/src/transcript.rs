//! A whole transcript.

use crate::{Language, Span, Utterance};

/// What was said, by whom and when.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Transcript {
    /// In the file's order.
    pub utterances: Vec<Utterance>,
    /// The main language.
    pub language: Option<Language>,
    /// The stretches of speech that it leaves out, if anyone has listened for them.
    pub untranscribed: Option<Vec<Span>>,
    /// Whether its utterances' times are TalkBank's bullets. Those cover all that the transcriber
    /// heard, words or not, and must stay in order.
    pub has_bullets: bool,
}

impl Transcript {
    /// In this language.
    pub fn with_language(self, language: Option<Language>) -> Self {
        Self { language, ..self }
    }

    /// A copy that has other utterances.
    pub fn with_utterances(&self, utterances: impl IntoIterator<Item = Utterance>) -> Self {
        Self {
            utterances: utterances.into_iter().collect(),
            language: self.language.clone(),
            untranscribed: self.untranscribed.clone(),
            has_bullets: self.has_bullets,
        }
    }

    /// Whether anything in it has a time.
    pub fn is_timed(&self) -> bool {
        self.utterances.iter().any(Utterance::is_timed)
    }
}

impl FromIterator<Utterance> for Transcript {
    fn from_iter<I: IntoIterator<Item = Utterance>>(utterances: I) -> Self {
        Self::default().with_utterances(utterances)
    }
}
