//! Our timed JSON.

use std::borrow::Cow;

use model::{Content, Doubt, Span, Status, Timing, Transcript, Utterance, Word};
use serde::{Deserialize, Serialize};

use super::records::Reply;
use super::values::{Loose, Time};
use crate::error::quoted;
use crate::time::ordered;

const FORMAT: &str = "saidwhen/1";

#[derive(Deserialize)]
pub(super) struct File {
    #[serde(deserialize_with = "known_format")]
    #[expect(
        dead_code,
        reason = "it is checked as it is read, before keys of another version are"
    )]
    format: (),
    language: Option<String>,
    utterances: Vec<StoredUtterance>,
    untranscribed: Option<Vec<Span>>,
}

/// People edit these files, so all but the words may be left out.
#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredUtterance {
    id: Loose,
    recording: Loose,
    channel: Loose,
    speaker: Loose,
    start: Time,
    end: Time,
    text: String,
    words: Vec<ReadWord>,
}

#[derive(Deserialize)]
#[serde(try_from = "StoredWord")]
struct ReadWord(Word);

#[derive(Serialize, Deserialize)]
struct StoredWord<'a> {
    #[serde(alias = "word")]
    text: Cow<'a, str>,
    #[serde(default)]
    start: Time,
    #[serde(default)]
    end: Time,
    confidence: Option<f64>,
    status: Option<Status>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    joined: bool,
}

fn known_format<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
    match String::deserialize(deserializer)? {
        format if format == FORMAT => Ok(()),
        other => Err(serde::de::Error::custom(format_args!(
            "the format is {}, and this version reads `{FORMAT}`",
            quoted(&other)
        ))),
    }
}

impl File {
    pub fn read(self) -> Result<Reply, String> {
        let utterances = self.utterances.into_iter().map(Utterance::from);
        Ok(Reply { untranscribed: self.untranscribed, ..Reply::new(utterances, self.language) })
    }
}

impl From<StoredUtterance> for Utterance {
    fn from(stored: StoredUtterance) -> Self {
        let mut utterance = Self::from_words(stored.words.into_iter().map(|it| it.0).collect());
        if utterance.words().is_empty() {
            utterance.content = Content::Text(stored.text);
        }
        utterance.id = stored.id.text();
        let timing =
            Timing::given(stored.start.0.or(utterance.start()), stored.end.0.or(utterance.end()));
        utterance
            .with_timing(timing)
            .with_speaker(stored.speaker.text())
            .with_source(stored.recording.text(), stored.channel.text())
    }
}

impl TryFrom<StoredWord<'_>> for ReadWord {
    type Error = String;

    fn try_from(stored: StoredWord<'_>) -> Result<Self, String> {
        let (start, end) = (stored.start.0, stored.end.0);
        start.zip(end).map(|(start, end)| ordered(start, end)).transpose()?;
        let mut word = Word::new(stored.text, Timing::given(start, end));
        if stored.status.is_some_and(|status| status != Status::Aligned) {
            word.timing = word.timing.doubted(Doubt::Stated);
        }
        (word.confidence, word.is_joined) = (stored.confidence, stored.joined);
        Ok(Self(word))
    }
}

impl<'a> From<&'a Word> for StoredWord<'a> {
    fn from(word: &'a Word) -> Self {
        Self {
            text: word.text.as_str().into(),
            start: Time(word.start()),
            end: Time(word.end()),
            confidence: word.confidence,
            status: Some(word.status()),
            joined: word.is_joined,
        }
    }
}

/// Everything of an utterance but its words.
#[derive(Serialize)]
struct Heading<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: &'a Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    recording: &'a Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    channel: &'a Option<String>,
    speaker: &'a Option<String>,
    start: Option<f64>,
    end: Option<f64>,
}

/// One word a line, so that the file can be read, searched and compared.
pub(crate) fn render(transcript: &Transcript) -> String {
    let mut out = format!("{{\"format\":\"{FORMAT}\",");
    if let Some(language) = &transcript.language {
        out += &format!("\"language\":{},", to_json(language));
    }
    out += "\"utterances\":[";
    for (index, utterance) in transcript.utterances.iter().enumerate() {
        let Utterance { id, recording, channel, speaker, .. } = utterance;
        let (start, end) = (utterance.start(), utterance.end());
        out += if index == 0 { "\n " } else { ",\n " };
        out += &to_json(&Heading { id, recording, channel, speaker, start, end });
        // Reopens the object.
        out.pop();
        out += ",\"words\":[";
        for (index, word) in utterance.words().iter().enumerate() {
            out += if index == 0 { "\n  " } else { ",\n  " };
            out += &to_json(&StoredWord::from(word));
        }
        out += "]}";
    }
    out += "\n]";
    if let Some(stretches) = &transcript.untranscribed {
        out += &format!(",\n \"untranscribed\": {}", to_json(stretches));
    }
    out + "}\n"
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("strings and numbers always serialise")
}
