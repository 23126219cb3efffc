//! Our timed JSON, which holds everything that the model does.

use serde::{Deserialize, Serialize};

use crate::{Content, Malformed, Transcript, Utterance, Word};

const FORMAT: &str = "saidwhen/1";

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

#[derive(Deserialize)]
struct File {
    language: Option<String>,
    utterances: Vec<Entry>,
}
#[derive(Deserialize)]
struct Entry {
    id: Option<String>,
    recording: Option<String>,
    channel: Option<String>,
    speaker: Option<String>,
    start: Option<f64>,
    end: Option<f64>,
    words: Vec<Word>,
}

pub(crate) fn parse(text: &str) -> Result<Transcript, Malformed> {
    let file: File =
        serde_json::from_str(text).map_err(|error| Malformed::at(error.line(), error))?;
    let utterance = |Entry { id, recording, channel, speaker, start, end, words }| Utterance {
        id,
        recording,
        channel,
        speaker,
        start,
        end,
        content: Content::Words(words),
    };
    Ok(Transcript {
        language: file.language,
        utterances: file.utterances.into_iter().map(utterance).collect(),
    })
}

/// One word a line, so that the file can be read, searched and compared.
pub(crate) fn render(transcript: &Transcript) -> String {
    let mut out = format!("{{\"format\":\"{FORMAT}\",");
    if let Some(language) = &transcript.language {
        out += &format!("\"language\":{},", to_json(language));
    }
    out += "\"utterances\":[";
    for (index, utterance) in transcript.utterances.iter().enumerate() {
        let Utterance { id, recording, channel, speaker, start, end, content: _ } = utterance;
        out += if index == 0 { "\n " } else { ",\n " };
        out += &to_json(&Heading { id, recording, channel, speaker, start: *start, end: *end });
        // Reopens the object.
        out.pop();
        out += ",\"words\":[";
        for (index, word) in utterance.words().iter().enumerate() {
            out += if index == 0 { "\n  " } else { ",\n  " };
            out += &to_json(word);
        }
        out += "]}";
    }
    out + "\n]}\n"
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("strings and numbers always serialise")
}
