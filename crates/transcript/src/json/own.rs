//! Writes our timed JSON, which holds everything that the model does.

use serde::Serialize;

use crate::{Transcript, Utterance};

pub(super) const FORMAT: &str = "saidwhen/1";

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
