//! A line, turn, cue or segment.

use std::borrow::Cow;

use crate::{Marks, Timing, Word};

/// A line, turn, cue or segment.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Utterance {
    /// The key that pairs it with an utterance of another file.
    pub id: Option<String>,
    /// Which recording it is from, in files that hold several.
    pub recording: Option<String>,
    /// Which channel of that recording.
    pub channel: Option<String>,
    /// Who said it.
    pub speaker: Option<String>,
    /// When it was said.
    pub timing: Timing,
    /// What was said.
    pub content: Content,
    /// What the transcriber noted besides. Most formats have none.
    pub marks: Option<Box<Marks>>,
}

/// An utterance's words. Running text stays one string, so that scoring allocates nothing per word.
#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    /// Words parted by white space, with no times of their own.
    Text(String),
    /// Words that carry their own timing.
    Words(Vec<Word>),
}

impl Default for Content {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

impl Utterance {
    /// An untimed utterance.
    pub fn from_text(text: impl Into<String>) -> Self {
        Self { content: Content::Text(text.into()), ..Self::default() }
    }

    /// An utterance that spans its timed words.
    pub fn from_words(words: Vec<Word>) -> Self {
        Self::default().with_words(words)
    }

    /// With these words in place of its own, and their span in place of its timing.
    pub fn with_words(self, words: Vec<Word>) -> Self {
        let start = words.iter().filter_map(Word::start).reduce(f64::min);
        let end = words.iter().filter_map(Word::end).reduce(f64::max);
        Self { timing: Timing::given(start, end), content: Content::Words(words), ..self }
    }

    /// At this time.
    pub fn with_timing(self, timing: Timing) -> Self {
        Self { timing, ..self }
    }

    /// By this speaker.
    pub fn with_speaker(self, speaker: Option<String>) -> Self {
        Self { speaker, ..self }
    }

    /// From this recording and channel.
    pub fn with_source(self, recording: Option<String>, channel: Option<String>) -> Self {
        Self { recording, channel, ..self }
    }

    /// An empty utterance by the same speaker, from the same recording and channel.
    pub fn continued(&self) -> Self {
        let source = Self::default().with_source(self.recording.clone(), self.channel.clone());
        source.with_speaker(self.speaker.clone())
    }

    /// When it starts.
    pub fn start(&self) -> Option<f64> {
        self.timing.start()
    }

    /// When it ends.
    pub fn end(&self) -> Option<f64> {
        self.timing.end()
    }

    /// Its speaker, or else its channel.
    pub fn voice(&self) -> Option<&str> {
        self.speaker.as_deref().or(self.channel.as_deref())
    }

    /// Whether it, or a word of it, has a time.
    pub fn is_timed(&self) -> bool {
        self.timing.is_timed() || self.has_word_times()
    }

    /// Whether a word of it has a time.
    pub fn has_word_times(&self) -> bool {
        matches!(&self.content, Content::Words(words) if words.iter().any(|it| it.timing.is_timed()))
    }

    /// Its words as running text, spaced as they were typed.
    pub fn text(&self) -> Cow<'_, str> {
        match &self.content {
            Content::Text(text) => Cow::Borrowed(text),
            Content::Words(words) => {
                let spaced = words.iter().enumerate().flat_map(|(index, word)| {
                    [if index == 0 || word.is_joined { "" } else { " " }, &word.text]
                });
                Cow::Owned(spaced.collect())
            }
        }
    }

    /// Its words one by one.
    pub fn words(&self) -> Cow<'_, [Word]> {
        match &self.content {
            Content::Text(text) => text.split_whitespace().map(Word::untimed).collect(),
            Content::Words(words) => Cow::Borrowed(words),
        }
    }
}
