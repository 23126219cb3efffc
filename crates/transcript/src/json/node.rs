//! A JSON object that holds speech: a whole file, a segment, a manifest's row or a word.

use std::cell::Cell;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::own::FORMAT;
use super::services::Results;
use super::values::{Loose, Offsets, Time};
use crate::assemble::{
    Piece, Row, attach_as_in, attach_if_marked, attach_tokens, turns, whole_words, word,
};
use crate::error::quoted;
use crate::time::{ordered, rounded};
use crate::{Content, Status, Utterance, Word};

/// An object, and the speech in it if any of its keys hold some.
#[derive(Debug)]
pub(super) struct Node(pub Option<Found>);

/// How deep segments may lie in segments. Each level takes much stack, and no tool writes over 3.
const MAX_DEPTH: usize = 16;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let depth = DEPTH.get();
        if depth == MAX_DEPTH {
            return Err(D::Error::custom(format!("segments nest over {MAX_DEPTH} deep")));
        }
        DEPTH.set(depth + 1);
        let fields = Fields::deserialize(deserializer);
        DEPTH.set(depth);
        Self::try_from(fields?).map_err(D::Error::custom)
    }
}

#[derive(Debug, Default)]
pub(super) struct Found {
    pub rows: Vec<Row>,
    pub language: Option<String>,
    /// A manifest's `text`, where `rows` has its `pred_text`.
    pub reference: Option<String>,
    pub is_own: bool,
    pub says_millis: bool,
}

/// Synonyms have a field each, since one object may use several.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "an object")]
struct Fields {
    format: Loose,
    language: Loose,
    language_code: Loose,
    lang: Loose,
    /// whisper.cpp keeps the language here.
    result: Loose<Language>,
    /// AssemblyAI's, whose times are milliseconds.
    acoustic_model: Loose,

    utterances: Option<Vec<Node>>,
    segments: Option<Vec<Node>>,
    chunks: Option<Vec<Node>>,
    transcription: Loose<Node>,
    results: Loose<Box<Results>>,

    words: Loose<Item>,
    tokens: Loose<Item>,
    pred_text: Loose,
    text: Loose,
    transcript: Loose,
    sentence: Loose,
    word: Loose,

    id: Loose,
    utt_id: Loose,
    utterance_id: Loose,
    key: Loose,
    recording: Loose,
    recording_id: Loose,
    session_id: Loose,
    audio_filepath: Loose,
    audio: Loose,
    path: Loose,
    file_name: Loose,
    channel: Loose,
    speaker: Loose,
    speaker_id: Loose,

    start: Time,
    start_time: Time,
    offset: Time,
    end: Time,
    end_time: Time,
    duration: Time,
    timestamp: Loose,
    offsets: Loose<Offsets>,
    confidence: Loose,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Language {
    language: Loose,
}

impl TryFrom<Fields> for Node {
    type Error = String;

    fn try_from(mut fields: Fields) -> Result<Self, String> {
        use std::mem::take;
        let format = take(&mut fields.format).text().filter(|name| name.starts_with("saidwhen/"));
        if let Some(format) = format.as_deref().filter(|&format| format != FORMAT) {
            return Err(format!(
                "the format is {}, and this version reads `{FORMAT}`",
                quoted(format)
            ));
        }
        let nested = take(&mut fields.result).object().unwrap_or_default().language;
        let named = [&mut fields.language, &mut fields.language_code, &mut fields.lang].map(take);
        let mut found = Found {
            language: named.into_iter().chain([nested]).find_map(Loose::text),
            is_own: format.is_some(),
            says_millis: !fields.acoustic_model.is_nothing(),
            ..Found::default()
        };
        let heading = fields.heading();
        let has_speech = fields.read_speech(heading, &mut found)?;
        Ok(Self(has_speech.then_some(found)))
    }
}

impl Fields {
    /// Everything but what was said.
    fn heading(&mut self) -> Row {
        fn first<const N: usize>(fields: [&mut Loose; N]) -> Option<String> {
            fields.into_iter().find_map(|field| std::mem::take(field).text())
        }
        let [from, to] = match (std::mem::take(&mut self.timestamp), &self.offsets) {
            (Loose::List(pair), _) => {
                let mut times =
                    pair.into_iter().map(|time| crate::time::checked(time.number()?).ok());
                [times.next().flatten(), times.next().flatten()]
            }
            (_, Loose::Object(offsets)) => offsets.seconds(),
            _ => [None; 2],
        };
        let audio =
            first([&mut self.audio_filepath, &mut self.audio, &mut self.path, &mut self.file_name]);
        let whole_file = audio.as_ref().and(self.duration.0).map(|_| 0.0);
        let stated_start = self.start.0.or(self.start_time.0).or(from);
        let start = stated_start.or(self.offset.0).or(whole_file);
        let after_duration =
            start.zip(self.duration.0).map(|(start, length)| rounded(start + length));
        let end = self.end.0.or(self.end_time.0).or(to).or(after_duration);
        let recording = first([&mut self.recording, &mut self.recording_id, &mut self.session_id]);
        // Whisper numbers its segments; those numbers pair with nothing in another file.
        if matches!(self.id, Loose::Integer(_)) && stated_start.is_some() {
            self.id = Loose::Nothing;
        }
        let utterance = Utterance {
            id: first([&mut self.id, &mut self.utt_id, &mut self.utterance_id, &mut self.key]),
            recording,
            channel: first([&mut self.channel]),
            speaker: first([&mut self.speaker, &mut self.speaker_id]),
            start,
            end: end.map(|end| start.map_or(end, |start| end.max(start))),
            content: Content::default(),
        };
        let confidence = std::mem::take(&mut self.confidence).number();
        Row { utterance, audio, is_excerpt: self.offset.0.is_some(), confidence }
    }

    /// Takes the finest account that the object gives. False if it gives none.
    fn read_speech(self, mut heading: Row, found: &mut Found) -> Result<bool, String> {
        let (listed, transcription) = match self.transcription {
            Loose::List(list) => (
                Some(list.into_iter().map(|node| node.object().unwrap_or(Node(None))).collect()),
                None,
            ),
            other => (None, other.text()),
        };
        let lists = [self.utterances, self.segments, self.chunks, listed];
        let has_list = lists.iter().any(Option::is_some);
        let segments = lists.into_iter().flatten().find(|list| !list.is_empty());
        let segments = segments.map(rows_of).transpose()?;
        let (words, words_as_text) = match self.words {
            Loose::List(items) => (Some(pieces(items)?), None),
            Loose::Text(text) => (None, Some(text)),
            Loose::Nothing => (timed_tokens(self.tokens), None),
            _ => return Err("`words` should be a list".to_owned()),
        };
        let texts = [self.text, self.transcript, self.sentence, self.word];
        let mut text = texts.into_iter().find_map(Loose::text).or(transcription).or(words_as_text);
        if let Some(prediction) = self.pred_text.text() {
            found.reference = text.replace(prediction);
        }
        let has_speech = has_list || words.is_some() || text.is_some();
        let mut words = words.filter(|words| !words.is_empty());
        // Tokens have been attached already.
        if let Some(words) =
            words.as_mut().filter(|words| !words.iter().any(|word| word.is_attached))
            && !text.as_ref().is_some_and(|text| attach_as_in(text, words))
        {
            attach_if_marked(words);
        }
        let has_words = |row: &Row| matches!(row.utterance.content, Content::Words(_));

        let parts = match (segments, words, self.results.object()) {
            (Some(rows), words, _) if words.is_none() || rows.iter().any(has_words) => rows,
            (_, Some(words), _) if heading.utterance.speaker.is_some() || has_one_voice(&words) => {
                found.rows.push(with_words(heading, words));
                return Ok(true);
            }
            (_, Some(words), _) => turns(words).into_iter().map(Row::from).collect(),
            (_, None, Some(results)) => match results.read(&mut found.language)? {
                Some(utterances) => utterances.into_iter().map(Row::from).collect(),
                None => return Ok(false),
            },
            _ if has_list && text.is_none() => Vec::new(),
            _ => {
                heading.utterance.content = Content::Text(text.unwrap_or_default());
                found.rows.push(heading);
                return Ok(has_speech);
            }
        };
        found.rows = parts;
        if !found.is_own {
            for Row { utterance, audio, .. } in &mut found.rows {
                utterance.id = None;
                utterance.recording =
                    utterance.recording.take().or(heading.utterance.recording.clone());
                *audio = audio.take().or(heading.audio.clone());
            }
        }
        Ok(true)
    }
}

pub(super) fn rows_of(nodes: Vec<Node>) -> Result<Vec<Row>, String> {
    let mut rows = Vec::with_capacity(nodes.len());
    for (number, Node(found)) in (1..).zip(nodes) {
        let missing = || format!("segment {number} of the list above has no `text` or `words`");
        rows.append(&mut found.ok_or_else(missing)?.rows);
    }
    Ok(rows)
}

fn has_one_voice(words: &[Piece]) -> bool {
    words
        .windows(2)
        .all(|pair| pair[0].speaker == pair[1].speaker && pair[0].channel == pair[1].channel)
}

fn with_words(heading: Row, mut pieces: Vec<Piece>) -> Row {
    let (speaker, channel) = (pieces[0].speaker.take(), pieces[0].channel.take());
    let spoken =
        Utterance::from_words(whole_words(pieces).into_iter().map(|piece| piece.word).collect());
    let stated = heading.utterance;
    let utterance = Utterance {
        speaker: stated.speaker.or(speaker),
        channel: stated.channel.or(channel),
        start: stated.start.or(spoken.start),
        end: stated.end.or(spoken.end),
        content: spoken.content,
        ..stated
    };
    Row { utterance, ..heading }
}

fn pieces(items: Vec<Loose<Item>>) -> Result<Vec<Piece>, String> {
    let mut pieces = Vec::with_capacity(items.len());
    for (number, item) in (1..).zip(items) {
        pieces.push(match item {
            Loose::Object(Item(Some(piece))) => piece,
            Loose::Text(text) => Piece { word: Word::untimed(text), ..Piece::default() },
            _ => return Err(format!("word {number} of the list above has no `text` or `word`")),
        });
    }
    Ok(pieces)
}

/// whisper.cpp's tokens, when they have times and are whole characters.
fn timed_tokens(tokens: Loose<Item>) -> Option<Vec<Piece>> {
    let Loose::List(tokens) = tokens else { return None };
    let mut pieces: Vec<Piece> =
        tokens.into_iter().map(|token| token.object()?.0).collect::<Option<_>>()?;
    let is_special = |text: &str| text.starts_with("[_") || text.starts_with("<|");
    pieces.retain(|piece| !is_special(&piece.word.text));
    attach_tokens(&mut pieces);
    let is_usable = |Piece { word, .. }: &Piece| {
        word.start.is_some() && !word.text.contains(char::REPLACEMENT_CHARACTER)
    };
    (!pieces.is_empty() && pieces.iter().all(is_usable)).then_some(pieces)
}

/// An entry of a list of words, unless it has no text.
#[derive(Debug, Deserialize)]
#[serde(try_from = "ItemFields")]
struct Item(Option<Piece>);

#[derive(Default, Deserialize)]
#[serde(default)]
struct ItemFields {
    punctuated_word: Loose,
    text: Loose,
    word: Loose,
    start: Time,
    start_time: Time,
    end: Time,
    end_time: Time,
    offsets: Offsets,
    confidence: Loose,
    probability: Loose,
    score: Loose,
    p: Loose,
    status: Option<Status>,
    speaker: Loose,
    channel: Loose,
}

impl TryFrom<ItemFields> for Item {
    type Error = String;

    fn try_from(item: ItemFields) -> Result<Self, String> {
        let Some(text) = item.punctuated_word.or(item.text).or(item.word).text() else {
            return Ok(Self(None));
        };
        let [from, to] = item.offsets.seconds();
        let start = item.start.0.or(item.start_time.0).or(from);
        let end = item.end.0.or(item.end_time.0).or(to);
        let confidence = item.confidence.or(item.probability).or(item.score).or(item.p).number();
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
        Ok(Self(Some(Piece { word, speaker, channel, is_attached: false })))
    }
}
