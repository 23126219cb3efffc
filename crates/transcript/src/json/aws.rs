//! AWS Transcribe's output.

use foldhash::HashMap;
use serde::Deserialize;

use super::records::{Reply, require_finished};
use super::values::{Loose, Time};
use crate::assemble::{Piece, turns, word};
use crate::time::millis;

#[derive(Deserialize)]
pub(super) struct Job {
    status: Option<String>,
    results: Results,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Results {
    items: Vec<Item>,
    speaker_labels: Option<SpeakerLabels>,
    channel_labels: Option<ChannelLabels>,
    language_code: Option<String>,
}

#[derive(Default, Deserialize)]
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

#[derive(Deserialize)]
struct Alternative {
    content: String,
    #[serde(default)]
    confidence: Loose,
}

/// Older jobs name speakers only here, by each word's start.
#[derive(Default, Deserialize)]
#[serde(default)]
struct SpeakerLabels {
    segments: Vec<Group>,
}

/// Older jobs name channels only here, with a second copy of each word.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ChannelLabels {
    channels: Vec<Group>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Group {
    channel_label: Option<String>,
    items: Vec<Item>,
}

impl Job {
    pub fn read(self) -> Result<Reply, String> {
        require_finished(self.status.as_deref(), None)?;
        let Results { mut items, speaker_labels, channel_labels, language_code } = self.results;
        let channels = channel_labels.unwrap_or_default().channels;
        if !channels.is_empty() && items.iter().all(|item| item.channel_label.is_none()) {
            items = in_order_of_time(channels);
        }
        let labelled =
            speaker_labels.unwrap_or_default().segments.into_iter().flat_map(|it| it.items);
        let speakers: HashMap<u64, String> = labelled
            .filter_map(|item| item.start_time.0.map(millis).zip(item.speaker_label))
            .collect();
        let piece = |item: Item| {
            let best = item.alternatives.into_iter().next()?;
            let listed = || speakers.get(&millis(item.start_time.0?)).cloned();
            Some(Piece {
                word: word(
                    best.content,
                    item.start_time.0,
                    item.end_time.0,
                    best.confidence.number(),
                ),
                speaker: item.speaker_label.or_else(listed).or_else(|| item.channel_label.clone()),
                channel: item.channel_label,
                is_attached: item.kind == "punctuation",
            })
        };
        Ok(Reply::new(turns(items.into_iter().filter_map(piece).collect()), language_code))
    }
}

/// Punctuation has no time, and stays behind its word.
fn in_order_of_time(channels: Vec<Group>) -> Vec<Item> {
    let mut timed = Vec::new();
    for Group { channel_label, items } in channels {
        let mut start = 0;
        for item in items {
            start = item.start_time.0.map_or(start, millis);
            timed.push((start, Item { channel_label: channel_label.clone(), ..item }));
        }
    }
    timed.sort_by_key(|(start, _)| *start);
    timed.into_iter().map(|(_, item)| item).collect()
}
