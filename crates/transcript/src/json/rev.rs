//! Rev AI's transcript.

use serde::Deserialize;

use super::records::Reply;
use super::values::{Loose, Time};
use crate::assemble::{Piece, turns, word};

#[derive(Deserialize)]
pub(super) struct Job {
    monologues: Vec<Monologue>,
}

#[derive(Deserialize)]
struct Monologue {
    #[serde(default)]
    speaker: Loose,
    speaker_name: Option<String>,
    elements: Vec<Element>,
}

/// A word, a mark or a space.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Element {
    #[serde(rename = "type")]
    kind: String,
    value: String,
    #[serde(alias = "timestamp")]
    ts: Time,
    #[serde(alias = "end_timestamp")]
    end_ts: Time,
    confidence: Option<f64>,
}

impl Job {
    pub fn read(self) -> Result<Reply, String> {
        let utterances = self.monologues.into_iter().flat_map(|monologue| {
            let speaker = monologue.speaker_name.or(monologue.speaker.text());
            let piece = |it: Element| Piece {
                is_attached: it.kind == "punct",
                word: word(it.value, it.ts.0, it.end_ts.0, it.confidence),
                speaker: speaker.clone(),
                channel: None,
            };
            turns(monologue.elements.into_iter().map(piece).collect())
        });
        Ok(Reply::new(utterances, None))
    }
}
