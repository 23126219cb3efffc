//! Deepgram's response.

use model::Utterance;
use serde::Deserialize;

use super::node::{Node, rows_of};
use super::records::Reply;

#[derive(Deserialize)]
pub(super) struct Response {
    results: Results,
}

#[derive(Deserialize)]
struct Results {
    channels: Vec<Channel>,
    utterances: Option<Vec<Node>>,
}

#[derive(Deserialize)]
struct Channel {
    alternatives: Vec<Node>,
    detected_language: Option<String>,
}

impl Response {
    pub fn read(self) -> Result<Reply, String> {
        let Results { channels, utterances } = self.results;
        let language = channels.iter().find_map(|channel| channel.detected_language.clone());
        let said = |nodes| rows_of(nodes).map(|rows| rows.into_iter().map(|row| row.utterance));
        let is_mono = channels.len() == 1;
        let mut utterances: Vec<Utterance> = said(utterances.unwrap_or_default())?.collect();
        if utterances.is_empty() {
            for (number, mut channel) in channels.into_iter().enumerate() {
                channel.alternatives.truncate(1);
                let on_channel = |it: Utterance| it.with_source(None, Some(number.to_string()));
                utterances.extend(said(channel.alternatives)?.map(on_channel));
            }
        }
        for utterance in &mut utterances {
            utterance.id = None;
            utterance.channel.take_if(|_| is_mono);
        }
        Ok(Reply::new(utterances, language))
    }
}
