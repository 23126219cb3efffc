//! The `results` object of Deepgram and of AWS Transcribe.

use foldhash::HashMap;
use serde::Deserialize;

use super::node::{Node, rows_of};
use super::values::{Loose, Time};
use crate::Utterance;
use crate::assemble::{Piece, turns, word};
use crate::time::millis;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Results {
    // Deepgram
    utterances: Option<Vec<Node>>,
    channels: Option<Vec<Channel>>,
    // AWS
    items: Option<Vec<Item>>,
    speaker_labels: Option<SpeakerLabels>,
    language_code: Option<String>,
}

#[derive(Debug, Deserialize)]
struct Channel {
    alternatives: Vec<Node>,
    detected_language: Option<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Item {
    #[serde(rename = "type")]
    kind: String,
    start_time: Time,
    end_time: Time,
    alternatives: Vec<Alternative>,
    speaker_label: Option<String>,
    channel_label: Option<String>,
}

#[derive(Debug, Deserialize)]
struct Alternative {
    content: String,
    #[serde(default)]
    confidence: Loose,
}

/// Older jobs name speakers only here, by each word's start.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct SpeakerLabels {
    segments: Vec<SpeakerSegment>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct SpeakerSegment {
    items: Vec<Item>,
}

impl Results {
    /// `None` if they are neither service's.
    pub fn read(self, language: &mut Option<String>) -> Result<Option<Vec<Utterance>>, String> {
        let detected = self.channels.iter().flatten().find_map(|c| c.detected_language.clone());
        *language = language.take().or(detected).or(self.language_code);
        if let Some(items) = self.items {
            return Ok(Some(aws(items, self.speaker_labels.unwrap_or_default())));
        }
        self.channels
            .map(|channels| deepgram(channels, self.utterances.unwrap_or_default()))
            .transpose()
    }
}

fn deepgram(channels: Vec<Channel>, listed: Vec<Node>) -> Result<Vec<Utterance>, String> {
    let is_mono = channels.len() == 1;
    let mut utterances: Vec<Utterance> =
        rows_of(listed)?.into_iter().map(|row| row.utterance).collect();
    if utterances.is_empty() {
        for (number, mut channel) in channels.into_iter().enumerate() {
            channel.alternatives.truncate(1);
            let on_channel =
                |utterance| Utterance { channel: Some(number.to_string()), ..utterance };
            utterances.extend(
                rows_of(channel.alternatives)?.into_iter().map(|row| on_channel(row.utterance)),
            );
        }
    }
    if is_mono {
        utterances.iter_mut().for_each(|utterance| utterance.channel = None);
    }
    Ok(utterances)
}

fn aws(items: Vec<Item>, labels: SpeakerLabels) -> Vec<Utterance> {
    let labelled = labels.segments.into_iter().flat_map(|segment| segment.items);
    let speakers: HashMap<u64, String> =
        labelled.filter_map(|item| item.start_time.0.map(millis).zip(item.speaker_label)).collect();
    let piece = |item: Item| {
        let best = item.alternatives.into_iter().next()?;
        let listed = || speakers.get(&millis(item.start_time.0?)).cloned();
        Some(Piece {
            word: word(best.content, item.start_time.0, item.end_time.0, best.confidence.number()),
            speaker: item.speaker_label.or_else(listed),
            channel: item.channel_label,
            is_attached: item.kind == "punctuation",
        })
    };
    turns(items.into_iter().filter_map(piece).collect())
}
