//! The one model that every format is read into and written from. Times are in seconds.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// What was said, by whom and when.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Transcript {
    /// In the file's order.
    pub utterances: Vec<Utterance>,
    /// The main language, as the file names it (`en`, `spa`).
    pub language: Option<String>,
}

/// A line, turn, cue or segment.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Utterance {
    /// The key that pairs it with an utterance of another file.
    pub id: Option<String>,
    /// Which recording it is from, in files that hold several.
    pub recording: Option<String>,
    /// Which channel of that recording.
    pub channel: Option<String>,
    /// Who said it.
    pub speaker: Option<String>,
    /// When it starts.
    pub start: Option<f64>,
    /// When it ends.
    pub end: Option<f64>,
    /// What was said.
    pub content: Content,
}

/// An utterance's words. Running text stays one string, so that scoring allocates nothing per word.
#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    /// Words parted by white space, with no times of their own.
    Text(String),
    /// Words that carry their own times or status.
    Words(Vec<Word>),
}

/// One word, as written.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Word {
    /// Its spelling, with case and punctuation.
    pub text: String,
    /// When it starts.
    pub start: Option<f64>,
    /// When it ends.
    pub end: Option<f64>,
    /// From 0 to 1.
    pub confidence: Option<f64>,
    /// How far its times can be trusted.
    pub status: Status,
}

/// Where a word's times come from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Measured in the audio.
    Aligned,
    /// Inferred from its neighbours.
    Estimated,
    /// It has no times.
    #[default]
    Unaligned,
}

impl Default for Content {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

impl Transcript {
    /// Whether anything in it has a time.
    pub fn is_timed(&self) -> bool {
        self.utterances.iter().any(Utterance::is_timed)
    }
}

impl FromIterator<Utterance> for Transcript {
    fn from_iter<I: IntoIterator<Item = Utterance>>(utterances: I) -> Self {
        Self { utterances: utterances.into_iter().collect(), language: None }
    }
}

impl Utterance {
    /// An untimed utterance.
    pub fn from_text(text: impl Into<String>) -> Self {
        Self { content: Content::Text(text.into()), ..Self::default() }
    }

    /// An utterance that spans its timed words.
    pub fn from_words(words: Vec<Word>) -> Self {
        Self {
            start: words.iter().filter_map(|word| word.start).reduce(f64::min),
            end: words.iter().filter_map(|word| word.end).reduce(f64::max),
            content: Content::Words(words),
            ..Self::default()
        }
    }

    /// Whether it, or a word of it, has a time.
    pub fn is_timed(&self) -> bool {
        let timed = |word: &Word| word.start.or(word.end).is_some();
        self.start.or(self.end).is_some()
            || matches!(&self.content, Content::Words(words) if words.iter().any(timed))
    }

    /// Its words as running text.
    pub fn text(&self) -> Cow<'_, str> {
        match &self.content {
            Content::Text(text) => Cow::Borrowed(text),
            Content::Words(words) => {
                let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
                Cow::Owned(texts.join(" "))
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

impl Word {
    /// A word with no times.
    pub fn untimed(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// A word with measured times.
    pub fn timed(text: impl Into<String>, start: f64, end: f64) -> Self {
        Self { start: Some(start), end: Some(end), status: Status::Aligned, ..Self::untimed(text) }
    }
}
