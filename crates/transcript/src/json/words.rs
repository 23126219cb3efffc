//! The entries of a list of words or tokens, and how they fit the text and segments beside them.

use model::{Content, Doubt, Word};
use serde::Deserialize;

use super::values::{Loose, Time};
use crate::assemble::{Piece, Row, whole_words, word};

pub(super) fn pieces(items: Vec<Loose<Item>>) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::with_capacity(items.len());
    for (number, item) in (1..).zip(items) {
        pieces.push(match item {
            Loose::Object(Item(Some(piece))) => piece,
            Loose::Text(text) => Word::untimed(text).into(),
            _ => return Err(format!("word {number} of the list above has no `text` or `word`")),
        });
    }
    Ok(pieces)
}

/// Adds, untimed, the words of `text` that the list leaves out. Aligners skip what they cannot spell.
pub(super) fn complete(pieces: &mut Vec<Piece>, text: &str) {
    let mut written = text.split_whitespace();
    let is_written = |piece: &Piece| written.any(|word| word == piece.word.text.trim());
    if !pieces.iter().all(is_written) {
        return;
    }
    let (speaker, channel) = pieces.first().map(|p| (p.speaker.clone(), p.channel.clone())).unzip();
    let (mut speaker, mut channel) = (speaker.flatten(), channel.flatten());
    let mut listed = std::mem::take(pieces).into_iter().peekable();
    for word in text.split_whitespace() {
        if let Some(piece) = listed.next_if(|piece| piece.word.text.trim() == word) {
            speaker.clone_from(&piece.speaker);
            channel.clone_from(&piece.channel);
            pieces.push(Piece { is_attached: false, ..piece });
        } else if word.contains(char::is_alphanumeric) {
            let (speaker, channel) = (speaker.clone(), channel.clone());
            pieces.push(Piece { word: Word::untimed(word), speaker, channel, is_attached: false });
        }
    }
}

/// Gives each segment the words whose middles come before the next one starts.
pub(super) fn share_out(words: Vec<Piece>, mut segments: Vec<Row>) -> Vec<Row> {
    let mut words = whole_words(words).into_iter().map(|piece| piece.word).peekable();
    for index in 0..segments.len() {
        let next = segments.get(index + 1).and_then(|row| row.utterance.start());
        let is_own = |word: &Word| {
            word.timing.span().zip(next).is_none_or(|(span, next)| span.middle() < next)
        };
        let own = std::iter::from_fn(|| words.next_if(is_own)).collect();
        segments[index].utterance.content = Content::Words(own);
    }
    segments
}

/// An entry of a list of words, unless it has no text.
#[derive(Debug, Deserialize)]
#[serde(from = "ItemFields")]
pub(super) struct Item(Option<Piece>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct ItemFields {
    punctuated_word: Loose,
    text: Loose,
    word: Loose,
    start: Time,
    #[serde(alias = "startTime")]
    start_time: Time,
    end: Time,
    #[serde(alias = "endTime")]
    end_time: Time,
    confidence: Loose,
    probability: Loose,
    score: Loose,
    p: Loose,
    conf: Loose,
    status: Loose,
    speaker: Loose,
    channel: Loose,
}

impl From<ItemFields> for Item {
    fn from(item: ItemFields) -> Self {
        let Some(text) = item.punctuated_word.or(item.text).or(item.word).text() else {
            return Self(None);
        };
        let (start, end) = (item.start.0.or(item.start_time.0), item.end.0.or(item.end_time.0));
        let confidence =
            item.confidence.or(item.probability).or(item.score).or(item.p).or(item.conf).number();
        // whisper-timestamped's mark for a hesitation.
        let mut word =
            if text == "[*]" { Word::default() } else { word(text, start, end, confidence) };
        // A part of one of our own files, without its `format`.
        if matches!(item.status.text().as_deref(), Some("estimated" | "unaligned")) {
            word.timing = word.timing.doubted(Doubt::Stated);
        }
        let (speaker, channel) = (item.speaker.text(), item.channel.text());
        Self(Some(Piece { word, speaker, channel, is_attached: false }))
    }
}
