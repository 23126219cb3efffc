//! A JSON object that holds speech: a whole file, a segment, a manifest's row or a word.

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;

use model::{Content, Timing, Utterance};
use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::values::{IfText, Loose, Time};
use super::words::{Item, complete, pieces, share_out};
use crate::assemble::{Piece, Row, attach_as_in, attach_if_marked, turns, whole_words};
use crate::columns;
use crate::selection::Selection;
use crate::time::{checked, rounded};

/// How deep segments may lie in segments. Each level takes much stack, and no tool writes over 3.
const MAX_DEPTH: usize = 16;

thread_local! {
    static DEPTH: Cell<usize> = const { Cell::new(0) };
}

/// An object's keys, under whichever of their synonyms it uses.
#[derive(Default)]
pub(super) struct Node {
    pub heading: Row,
    /// Each key that may hold words, and its text unless that is null.
    pub texts: Vec<(String, Option<String>)>,
    /// Finer accounts of its speech, if it has keys for them.
    pub segments: Option<Vec<Row>>,
    pub words: Option<Vec<Piece>>,
    pub language: Option<String>,
    pub status: Option<String>,
    pub error: Option<String>,
}

#[derive(Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

/// The value of the synonym that stands first in its list.
struct Best<T>(Option<(usize, T)>);

impl<T> Best<T> {
    fn offer(&mut self, rank: usize, value: Option<T>) {
        if self.0.as_ref().is_none_or(|(best, _)| rank < *best) && value.is_some() {
            self.0 = value.map(|value| (rank, value));
        }
    }

    fn take(&mut self) -> Option<T> {
        self.0.take().map(|(_, value)| value)
    }
}

#[derive(Clone, Copy)]
enum Name {
    Id,
    Recording,
    Audio,
    Channel,
    Speaker,
    Language,
    Status,
    Error,
}

#[derive(Clone, Copy)]
enum Moment {
    Start,
    End,
    Offset,
    Duration,
}

enum Field {
    Name(Name, usize),
    Time(Moment, usize),
    Timestamp,
    Confidence,
    Segments(usize),
    Words,
    Other,
}

/// What a key in lower case stands for, and its rank among its synonyms.
fn field(key: &str) -> Field {
    match key {
        "id" => Field::Name(Name::Id, 0),
        "utt_id" | "utterance_id" => Field::Name(Name::Id, 1),
        "key" => Field::Name(Name::Id, 2),
        "recording" | "recording_id" => Field::Name(Name::Recording, 0),
        "session_id" => Field::Name(Name::Recording, 1),
        "audio_filepath" => Field::Name(Name::Audio, 0),
        "audio" => Field::Name(Name::Audio, 1),
        "path" | "file_name" => Field::Name(Name::Audio, 2),
        "channel" => Field::Name(Name::Channel, 0),
        "speaker" => Field::Name(Name::Speaker, 0),
        "speaker_id" => Field::Name(Name::Speaker, 1),
        "language" => Field::Name(Name::Language, 0),
        "language_code" | "lang" => Field::Name(Name::Language, 1),
        "status" => Field::Name(Name::Status, 0),
        "error" => Field::Name(Name::Error, 0),
        "start" => Field::Time(Moment::Start, 0),
        "start_time" | "starttime" => Field::Time(Moment::Start, 1),
        "end" => Field::Time(Moment::End, 0),
        "end_time" | "endtime" => Field::Time(Moment::End, 1),
        "offset" => Field::Time(Moment::Offset, 0),
        "duration" => Field::Time(Moment::Duration, 0),
        "timestamp" => Field::Timestamp,
        "confidence" => Field::Confidence,
        "utterances" => Field::Segments(0),
        "segments" => Field::Segments(1),
        "chunks" => Field::Segments(2),
        // The second is Vosk's.
        "words" | "result" => Field::Words,
        _ => Field::Other,
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let depth = DEPTH.get();
        if depth == MAX_DEPTH {
            return Err(D::Error::custom(format!("segments nest over {MAX_DEPTH} deep")));
        }
        DEPTH.set(depth + 1);
        let node = deserializer.deserialize_map(Keys { is_outermost: depth == 0 });
        DEPTH.set(depth);
        node
    }
}

struct Keys {
    /// Only there may a user name any key as the one with the words.
    is_outermost: bool,
}

impl<'de> Visitor<'de> for Keys {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Node, A::Error> {
        let mut node = Node::default();
        let (mut names, mut times) = ([(); 8].map(|()| Best(None)), [(); 4].map(|()| Best(None)));
        let (mut segments, mut is_numbered) = (Best(None), false);
        while let Some(Key(key)) = object.next_key()? {
            let is_lower = !key.contains(|c: char| c.is_ascii_uppercase());
            match if is_lower { field(&key) } else { field(&key.to_ascii_lowercase()) } {
                Field::Name(name, rank) => {
                    let value: Loose = object.next_value()?;
                    is_numbered |= matches!((name, rank, &value), (Name::Id, 0, Loose::Integer(_)));
                    names[name as usize].offer(rank, value.text());
                }
                Field::Time(moment, rank) => {
                    times[moment as usize].offer(rank, object.next_value::<Time>()?.0);
                }
                Field::Timestamp => {
                    let Loose::List(pair) = object.next_value::<Loose>()? else { continue };
                    for (moment, time) in [Moment::Start, Moment::End].into_iter().zip(pair) {
                        times[moment as usize]
                            .offer(2, time.number().and_then(|it| checked(it).ok()));
                    }
                }
                Field::Confidence => {
                    node.heading.confidence = object.next_value::<Loose>()?.number()
                }
                Field::Segments(rank) => {
                    let Some(nodes) = object.next_value()? else { continue };
                    let rows = rows_of(nodes).map_err(A::Error::custom)?;
                    segments.offer(if rows.is_empty() { usize::MAX } else { rank }, Some(rows));
                }
                Field::Words => match object.next_value::<Loose<Item>>()? {
                    Loose::List(items) => {
                        node.words = Some(pieces(items).map_err(A::Error::custom)?)
                    }
                    Loose::Text(text) => node.texts.push((key.into_owned(), Some(text))),
                    _ => {}
                },
                Field::Other if columns::holds(&key).is_some() => {
                    match object.next_value::<Loose>()? {
                        Loose::List(_) | Loose::Object(_) => {}
                        text => node.texts.push((key.into_owned(), text.text())),
                    }
                }
                Field::Other if self.is_outermost => {
                    let IfText(text) = object.next_value()?;
                    node.texts.extend(text.map(|text| (key.into_owned(), Some(text))));
                }
                Field::Other => drop(object.next_value::<IgnoredAny>()?),
            }
        }
        let [id, recording, audio, channel, speaker, language, status, error] =
            names.map(|mut it| it.take());
        let [stated_start, end, offset, duration] = times.map(|mut it| it.take());
        let start = stated_start.or(offset).or(audio.as_ref().and(duration).map(|_| 0.0));
        let end = end.or(start.zip(duration).map(|(start, length)| rounded(start + length)));
        let mut utterance = Utterance::default()
            .with_source(recording, channel)
            .with_speaker(speaker)
            .with_timing(Timing::given(start, end));
        // Whisper numbers its segments; those numbers pair with nothing in another file.
        utterance.id = id.filter(|_| !(is_numbered && stated_start.is_some()));
        let heading = Row { utterance, audio, is_excerpt: offset.is_some(), ..node.heading };
        Ok(Node { heading, segments: segments.take(), language, status, error, ..node })
    }
}

impl Node {
    /// The places in `texts` that fit best.
    pub fn best(&self, selection: &Selection) -> impl Iterator<Item = usize> {
        columns::best(self.texts.iter().map(|(key, _)| key.as_str()), selection)
    }

    pub fn has_lists(&self) -> bool {
        self.segments.is_some() || self.words.is_some()
    }

    /// Adds the finest account of its speech to `rows`. `text` is the one of its texts that goes with them.
    pub fn read_into(self, text: Option<String>, rows: &mut Vec<Row>) {
        let Self { mut heading, segments, words, .. } = self;
        let is_empty_list = segments.as_ref().is_some_and(Vec::is_empty);
        let mut words = words.filter(|words| !words.is_empty());
        if let Some(words) = &mut words
            && !text.as_ref().is_some_and(|text| attach_as_in(text, words))
        {
            attach_if_marked(words);
            text.iter().for_each(|text| complete(words, text));
        }
        let has_words = |row: &Row| matches!(row.utterance.content, Content::Words(_));
        let parts = match (segments.filter(|_| !is_empty_list), words) {
            (Some(parts), words) if words.is_none() || parts.iter().any(has_words) => parts,
            (Some(parts), Some(words))
                if has_one_voice(&words)
                    && parts.iter().all(|row| row.utterance.start().is_some()) =>
            {
                share_out(words, parts)
            }
            (_, Some(words)) if heading.utterance.speaker.is_some() || has_one_voice(&words) => {
                return rows.push(with_words(heading, words));
            }
            (_, Some(words)) => turns(words).into_iter().map(Row::from).collect(),
            _ if is_empty_list && text.is_none() => Vec::new(),
            _ => {
                heading.utterance.content = Content::Text(text.unwrap_or_default());
                return rows.push(heading);
            }
        };
        rows.extend(parts.into_iter().map(|mut part| {
            part.utterance.id = None;
            part.utterance.recording =
                part.utterance.recording.or(heading.utterance.recording.clone());
            Row { audio: part.audio.or(heading.audio.clone()), ..part }
        }));
    }
}

/// The speech of a list of segments.
pub(super) fn rows_of(nodes: Vec<Node>) -> Result<Vec<Row>, String> {
    let mut rows = Vec::with_capacity(nodes.len());
    for (number, mut node) in (1..).zip(nodes) {
        let best = node.best(&Selection::default()).next();
        if best.is_none() && !node.has_lists() {
            return Err(format!("segment {number} of the list above has no `text` or `words`"));
        }
        let text = best.and_then(|at| node.texts[at].1.take());
        node.read_into(text, &mut rows);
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
    let mut utterance = heading.utterance;
    utterance.speaker = utterance.speaker.or(speaker);
    utterance.channel = utterance.channel.or(channel);
    utterance.timing = Timing::given(
        utterance.timing.start().or(spoken.start()),
        utterance.timing.end().or(spoken.end()),
    );
    utterance.content = spoken.content;
    Row { utterance, ..heading }
}
