//! A JSON object that holds speech: a whole file, a segment, a manifest's row or a word.

use std::cell::Cell;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::own::FORMAT;
use super::services::Results;
use super::values::{Loose, Offsets, Time};
use super::words::{Item, complete, pieces, share_out, timed_tokens};
use crate::assemble::{Piece, Row, attach_as_in, attach_if_marked, turns, whole_words};
use crate::error::quoted;
use crate::time::rounded;
use crate::{Content, Utterance};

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
    /// Whether it has a key for a prediction.
    pub is_predicted: bool,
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
    /// Vosk's words, or whisper.cpp's language.
    result: Loose<Item>,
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
    #[serde(alias = "hyp")]
    hypothesis: Loose,
    #[serde(alias = "pred")]
    prediction: Loose,
    #[serde(alias = "Text", alias = "TEXT")]
    text: Loose,
    #[serde(alias = "Transcript")]
    transcript: Loose,
    sentence: Loose,
    #[serde(alias = "ref")]
    reference: Loose,
    word: Loose,

    #[serde(alias = "ID", alias = "Id")]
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
    #[serde(alias = "Speaker")]
    speaker: Loose,
    speaker_id: Loose,

    #[serde(alias = "Start")]
    start: Time,
    #[serde(alias = "startTime")]
    start_time: Time,
    offset: Time,
    #[serde(alias = "End")]
    end: Time,
    #[serde(alias = "endTime")]
    end_time: Time,
    duration: Time,
    timestamp: Loose,
    offsets: Loose<Offsets>,
    confidence: Loose,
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
        let nested = match take(&mut fields.result) {
            words @ Loose::List(_) if fields.words.is_nothing() => {
                fields.words = words;
                None
            }
            other => other.object().and_then(|result| result.language),
        };
        let named = [&mut fields.language, &mut fields.language_code, &mut fields.lang].map(take);
        let mut found = Found {
            language: named.into_iter().find_map(Loose::text).or(nested),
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
            Loose::Nothing | Loose::Null => (timed_tokens(self.tokens), None),
            _ => return Err("`words` should be a list".to_owned()),
        };
        let texts = [self.text, self.transcript, self.sentence, self.word, self.reference];
        let predictions = [self.pred_text, self.hypothesis, self.prediction];
        // A recogniser that heard nothing may leave `null`.
        let is_null = texts.iter().any(|text| matches!(text, Loose::Null));
        found.is_predicted = predictions
            .iter()
            .any(|text| matches!(text, Loose::Null | Loose::Text(_) | Loose::Integer(_)));
        let mut text = texts.into_iter().find_map(Loose::text).or(transcription).or(words_as_text);
        if found.is_predicted {
            let prediction = predictions.into_iter().find_map(Loose::text);
            found.reference = text.replace(prediction.unwrap_or_default());
        }
        let has_speech = has_list || words.is_some() || text.is_some() || is_null;
        let mut words = words.filter(|words| !words.is_empty());
        // Tokens have been attached already.
        if let Some(words) =
            words.as_mut().filter(|words| !words.iter().any(|word| word.is_attached))
            && !text.as_ref().is_some_and(|text| attach_as_in(text, words))
        {
            attach_if_marked(words);
            text.iter().for_each(|text| complete(words, text));
        }
        let has_words = |row: &Row| matches!(row.utterance.content, Content::Words(_));

        let parts = match (segments, words, self.results.object()) {
            (Some(rows), words, _) if words.is_none() || rows.iter().any(has_words) => rows,
            (Some(rows), Some(words), _)
                if has_one_voice(&words)
                    && rows.iter().all(|row| row.utterance.start.is_some()) =>
            {
                share_out(words, rows)
            }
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
