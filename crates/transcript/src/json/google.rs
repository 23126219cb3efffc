//! Google Speech-to-Text's response, in either version and either spelling of its keys.

use model::Utterance;
use serde::Deserialize;

use super::records::Reply;
use super::values::Loose;
use crate::assemble::{Piece, turns, word};
use crate::time::{checked, rounded, seconds};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Response {
    results: Vec<Recognised>,
    /// A long-running operation wraps it.
    response: Option<Box<Self>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Recognised {
    alternatives: Vec<Alternative>,
    #[serde(alias = "channelTag")]
    channel_tag: u32,
    #[serde(alias = "languageCode")]
    language_code: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Alternative {
    transcript: String,
    words: Vec<WordInfo>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WordInfo {
    word: String,
    #[serde(alias = "startTime", alias = "start_offset", alias = "startOffset")]
    start_time: Loose<Duration>,
    #[serde(alias = "endTime", alias = "end_offset", alias = "endOffset")]
    end_time: Loose<Duration>,
    confidence: f64,
    #[serde(alias = "speakerTag")]
    speaker_tag: u32,
    #[serde(alias = "speakerLabel")]
    speaker_label: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Duration {
    seconds: Loose,
    nanos: f64,
}

impl Response {
    pub fn read(self) -> Result<Reply, String> {
        if let Some(inner) = self.response {
            return inner.read();
        }
        let mut results = self.results;
        let language =
            results.iter().find_map(|it| it.language_code.clone().filter(|it| !it.is_empty()));
        let has_channels = results.iter().any(|it| it.channel_tag != results[0].channel_tag);
        // With diarisation, a last result gives every word of its channel again, with its speaker.
        let mut kept = Vec::<Recognised>::new();
        for result in results.drain(..).filter(|it| !it.alternatives.is_empty()) {
            let own = |earlier: &Recognised| earlier.channel_tag == result.channel_tag;
            if kept.iter().find(|it| own(it)).is_some_and(|first| result.repeats(first)) {
                kept.retain(|earlier| !own(earlier));
            }
            kept.push(result);
        }
        let mut utterances = Vec::new();
        for mut result in kept {
            let channel = has_channels.then(|| result.channel_tag.to_string());
            let best = result.alternatives.swap_remove(0);
            if best.words.is_empty() {
                utterances
                    .push(Utterance::from_text(best.transcript.trim()).with_source(None, channel));
                continue;
            }
            let pieces = best.words.into_iter().map(|word| word.piece(channel.clone()));
            utterances.extend(turns(pieces.collect::<Result<_, _>>()?));
        }
        Ok(Reply::new(utterances, language))
    }
}

impl Recognised {
    /// Whether it names speakers, and goes back to the `first` result of its channel.
    fn repeats(&self, first: &Self) -> bool {
        let (own, earlier) = (&self.alternatives[0], &first.alternatives[0]);
        let end = |word: &WordInfo| time(&word.end_time).ok().flatten();
        own.words.first().is_some_and(|word| {
            let same_opening = |it: &WordInfo| it.word == word.word && end(it) == end(word);
            word.speaker().is_some()
                && (own.transcript.is_empty() || earlier.words.first().is_some_and(same_opening))
        })
    }
}

impl WordInfo {
    fn speaker(&self) -> Option<String> {
        let label = Some(self.speaker_label.clone()).filter(|label| !label.is_empty());
        label.or_else(|| (self.speaker_tag > 0).then(|| self.speaker_tag.to_string()))
    }

    /// Protocol buffers leave out whatever is zero.
    fn piece(self, channel: Option<String>) -> Result<Piece, String> {
        let (speaker, end) = (self.speaker(), time(&self.end_time)?);
        let start = time(&self.start_time)?.or(end.map(|_| 0.0));
        let confidence = (self.confidence > 0.0).then_some(self.confidence);
        Ok(Piece {
            word: word(self.word, start, end, confidence),
            speaker,
            channel,
            is_attached: false,
        })
    }
}

fn time(value: &Loose<Duration>) -> Result<Option<f64>, String> {
    match value {
        Loose::Text(text) => Some(seconds(text)),
        Loose::Object(it) => {
            Some(checked(rounded(it.seconds.number().unwrap_or(0.0) + it.nanos / 1e9)))
        }
        other => other.number().map(checked),
    }
    .transpose()
}
