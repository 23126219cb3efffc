//! The text of one item on one side, and the ways to cut a document into such items.

use std::borrow::Cow;
use std::collections::BTreeMap;

use transcript::nist::stm::EXCLUDED;
use transcript::{Content, Document, Format, Utterance};

/// What one speaker said without a break.
#[derive(Debug, Clone)]
pub(super) struct Turn<'a> {
    pub speaker: Option<&'a str>,
    pub start: Option<f64>,
    pub text: Cow<'a, str>,
    /// Whether `{ a / b }` in it is a choice, as in NIST's formats.
    pub has_markup: bool,
}

#[derive(Debug, Clone)]
pub(super) enum Passage<'a> {
    /// Borrowed whole, so that a line of plain text allocates nothing.
    Plain(&'a str),
    Turns(Vec<Turn<'a>>),
}

impl Default for Passage<'_> {
    fn default() -> Self {
        Self::Plain("")
    }
}

impl<'a> Passage<'a> {
    /// Everything in a document.
    pub fn whole(document: &'a Document) -> Self {
        match document.format() {
            Format::Text => Self::Plain(document.source()),
            Format::Stm | Format::Ctm => {
                let recordings = recordings(document, false).into_values();
                Self::joined(recordings.flat_map(|recording| recording.turns(&[])))
            }
            format => {
                let utterances = document.transcript().utterances.iter();
                Self::joined(utterances.map(|utterance| turn(utterance, format)))
            }
        }
    }

    /// Each line or utterance of a document.
    pub fn each(document: &'a Document) -> Vec<Self> {
        if document.format() == Format::Text {
            return document.source().lines().map(Self::Plain).collect();
        }
        let utterances = document.transcript().utterances.iter();
        utterances.map(|utterance| Self::Turns(vec![turn(utterance, document.format())])).collect()
    }

    /// Runs one speaker's pieces together: a number or a phrase may straddle two cues.
    pub fn joined(pieces: impl IntoIterator<Item = Turn<'a>>) -> Self {
        let mut turns: Vec<Turn<'a>> = Vec::new();
        for piece in pieces.into_iter().filter(|piece| !piece.text.is_empty()) {
            match turns.last_mut().filter(|last| last.speaker == piece.speaker) {
                Some(last) => last.text.to_mut().extend([" ", &piece.text]),
                None => turns.push(piece),
            }
        }
        Self::Turns(turns)
    }

    pub fn into_turns(self) -> Vec<Turn<'a>> {
        match self {
            Self::Plain(text) => {
                vec![Turn { speaker: None, start: None, text: text.into(), has_markup: false }]
            }
            Self::Turns(turns) => turns,
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Plain(text) => text.len(),
            Self::Turns(turns) => turns.iter().map(|turn| turn.text.len()).sum(),
        }
    }

    pub fn is_blank(&self) -> bool {
        match self {
            Self::Plain(text) => text.trim_start().is_empty(),
            Self::Turns(turns) => turns.iter().all(|turn| turn.text.trim_start().is_empty()),
        }
    }
}

fn turn(utterance: &Utterance, format: Format) -> Turn<'_> {
    Turn {
        speaker: utterance.speaker.as_deref(),
        start: utterance.start(),
        text: if is_excluded(utterance) { "".into() } else { utterance.text() },
        has_markup: matches!(format, Format::Trn | Format::Stm),
    }
}

fn is_excluded(utterance: &Utterance) -> bool {
    matches!(&utterance.content, Content::Text(text) if text.eq_ignore_ascii_case(EXCLUDED))
}

/// The utterances of one recording, or of one of its channels.
pub(super) struct Recording<'a> {
    format: Format,
    utterances: Vec<&'a Utterance>,
}

/// A stretch of time that is not scored.
pub(super) type Excluded = (f64, f64);

impl<'a> Recording<'a> {
    /// As the file spells it.
    pub fn channel(&self) -> Option<&'a str> {
        self.utterances.first()?.channel.as_deref()
    }

    /// The stretches that the reference asks not to score: in order, and apart.
    pub fn excluded(&self) -> Vec<Excluded> {
        let marked = self.utterances.iter().filter(|utterance| is_excluded(utterance));
        let mut spans: Vec<Excluded> = marked.filter_map(|it| it.start().zip(it.end())).collect();
        spans.sort_by(|a, b| a.0.total_cmp(&b.0));
        spans.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1;
            kept.1 = if touches { kept.1.max(next.1) } else { kept.1 };
            touches
        });
        spans
    }

    /// What is said, in order of time, less whatever has its middle in an `excluded` stretch.
    pub fn turns(&self, excluded: &[Excluded]) -> Vec<Turn<'a>> {
        let is_scored = |start: Option<f64>, end: Option<f64>| {
            let Some(middle) = start.zip(end).map(|(start, end)| start.midpoint(end)) else {
                return true;
            };
            let next = excluded.get(excluded.partition_point(|span| span.1 <= middle));
            next.is_none_or(|span| middle < span.0)
        };
        let has_channels = self.utterances.iter().any(|it| it.channel.as_deref() != self.channel());
        let mut turns = Vec::new();
        for utterance in &self.utterances {
            let channel = utterance.channel.as_deref().filter(|_| has_channels);
            let speaker = utterance.speaker.as_deref().or(channel);
            match &utterance.content {
                // A CTM's utterance is a whole channel, so its words are placed one by one.
                Content::Words(words) if self.format == Format::Ctm => {
                    let scored = words.iter().filter(|word| is_scored(word.start(), word.end()));
                    turns.extend(scored.map(|word| Turn {
                        speaker,
                        start: word.start(),
                        text: word.text.as_str().into(),
                        has_markup: false,
                    }));
                }
                _ if is_scored(utterance.start(), utterance.end()) => {
                    turns.push(Turn { speaker, ..turn(utterance, self.format) });
                }
                _ => {}
            }
        }
        if turns.iter().all(|turn| turn.start.is_some()) {
            turns.sort_by(|a, b| a.start.unwrap_or(0.0).total_cmp(&b.start.unwrap_or(0.0)));
        }
        turns
    }
}

/// A document's recordings by name and, if `by_channel`, channel. Empty unless it names them all.
pub(super) fn recordings(
    document: &Document,
    by_channel: bool,
) -> BTreeMap<(&str, String), Recording<'_>> {
    let (format, mut found) = (document.format(), BTreeMap::new());
    if format == Format::Text {
        return found;
    }
    for utterance in &document.transcript().utterances {
        let Some(name) = utterance.recording.as_deref() else { return BTreeMap::new() };
        let channel = utterance.channel.as_deref().filter(|_| by_channel).unwrap_or("1");
        // NIST's files call the two sides of a call 1 and 2, or A and B.
        let channel = match channel {
            "1" => "a".to_owned(),
            "2" => "b".to_owned(),
            other => other.to_lowercase(),
        };
        let empty = || Recording { format, utterances: Vec::new() };
        found.entry((name, channel)).or_insert_with(empty).utterances.push(utterance);
    }
    found
}
