//! The entries of a list of words or tokens, and how they fit the text and segments beside them.

use serde::Deserialize;

use super::values::{Loose, Offsets, Time};
use crate::assemble::{Piece, Row, attach_tokens, whole_words, word};
use crate::time::ordered;
use crate::{Content, Status, Word};

pub(super) fn pieces(items: Vec<Loose<Item>>) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::with_capacity(items.len());
    for (number, item) in (1..).zip(items) {
        pieces.push(match item {
            Loose::Object(Item { piece: Some(piece), .. }) => piece,
            Loose::Text(text) => Piece { word: Word::untimed(text), ..Piece::default() },
            _ => return Err(format!("word {number} of the list above has no `text` or `word`")),
        });
    }
    Ok(pieces)
}

/// whisper.cpp's tokens, when they have times and are whole characters.
pub(super) fn timed_tokens(tokens: Loose<Item>) -> Option<Vec<Piece>> {
    let Loose::List(tokens) = tokens else { return None };
    let mut pieces: Vec<Piece> =
        tokens.into_iter().map(|token| token.object()?.piece).collect::<Option<_>>()?;
    let is_special = |text: &str| text.starts_with("[_") || text.starts_with("<|");
    pieces.retain(|piece| !is_special(&piece.word.text));
    attach_tokens(&mut pieces);
    let is_usable = |Piece { word, .. }: &Piece| {
        word.start.is_some() && !word.text.contains(char::REPLACEMENT_CHARACTER)
    };
    (!pieces.is_empty() && pieces.iter().all(is_usable)).then_some(pieces)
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
        let next = segments.get(index + 1).and_then(|row| row.utterance.start);
        let is_own = |word: &Word| match (word.start.zip(word.end), next) {
            (Some((start, end)), Some(next)) => start.midpoint(end) < next,
            _ => true,
        };
        let own = std::iter::from_fn(|| words.next_if(is_own)).collect();
        segments[index].utterance.content = Content::Words(own);
    }
    segments
}

/// An entry of a list of words, unless it has no text.
#[derive(Debug, Deserialize)]
#[serde(try_from = "ItemFields")]
pub(super) struct Item {
    piece: Option<Piece>,
    /// Where Vosk lists its words, whisper.cpp has one object that names the language.
    pub language: Option<String>,
}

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
    offsets: Offsets,
    confidence: Loose,
    probability: Loose,
    score: Loose,
    p: Loose,
    conf: Loose,
    language: Loose,
    status: Option<Status>,
    speaker: Loose,
    channel: Loose,
}

impl TryFrom<ItemFields> for Item {
    type Error = String;

    fn try_from(item: ItemFields) -> Result<Self, String> {
        let Some(text) = item.punctuated_word.or(item.text).or(item.word).text() else {
            return Ok(Self { piece: None, language: item.language.text() });
        };
        let [from, to] = item.offsets.seconds();
        let start = item.start.0.or(item.start_time.0).or(from);
        let end = item.end.0.or(item.end_time.0).or(to);
        let confidence =
            item.confidence.or(item.probability).or(item.score).or(item.p).or(item.conf).number();
        let word = match item.status {
            // Only our own JSON has a status. It is held to its rules, and kept as it is.
            Some(status) => {
                start.zip(end).map(|(start, end)| ordered(start, end)).transpose()?;
                Word { text, start, end, confidence, status }
            }
            // whisper-timestamped's mark for a hesitation.
            None if text == "[*]" => Word::default(),
            None => word(text, start, end, confidence),
        };
        let (speaker, channel) = (item.speaker.text(), item.channel.text());
        Ok(Self {
            piece: Some(Piece { word, speaker, channel, is_attached: false }),
            language: None,
        })
    }
}
