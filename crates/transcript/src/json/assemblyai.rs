//! AssemblyAI's transcript. Its times are milliseconds.

use model::{Timing, Utterance};
use serde::Deserialize;

use super::records::{Reply, require_finished};
use super::values::{Loose, Time};
use crate::assemble::{Piece, turns, word};
use crate::time::rounded;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Job {
    status: Option<String>,
    error: Option<String>,
    language_code: Option<String>,
    text: Option<String>,
    words: Option<Vec<Said>>,
    utterances: Option<Vec<Said>>,
}

/// A word or an utterance.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Said {
    text: String,
    start: Time,
    end: Time,
    confidence: Option<f64>,
    speaker: Loose,
    channel: Loose,
    words: Option<Vec<Self>>,
}

impl Job {
    pub fn read(self) -> Result<Reply, String> {
        require_finished(self.status.as_deref(), self.error.as_deref())?;
        let utterances = match (self.utterances.unwrap_or_default(), self.words.unwrap_or_default())
        {
            (listed, _) if !listed.is_empty() => listed.into_iter().map(Said::utterance).collect(),
            (_, words) if !words.is_empty() => turns(words.into_iter().map(Said::piece).collect()),
            _ => vec![Utterance::from_text(self.text.unwrap_or_default())],
        };
        Ok(Reply::new(utterances, self.language_code))
    }
}

impl Said {
    fn seconds(&self) -> [Option<f64>; 2] {
        [self.start, self.end].map(|Time(millis)| millis.map(|millis| rounded(millis / 1e3)))
    }

    fn piece(self) -> Piece {
        let [start, end] = self.seconds();
        let (speaker, channel) = (self.speaker.text(), self.channel.text());
        Piece {
            word: word(self.text, start, end, self.confidence),
            speaker,
            channel,
            is_attached: false,
        }
    }

    fn utterance(self) -> Utterance {
        let [start, end] = self.seconds();
        let said = match self.words.filter(|words| !words.is_empty()) {
            Some(words) => {
                Utterance::from_words(words.into_iter().map(|it| it.piece().word).collect())
            }
            None => Utterance::from_text(self.text),
        };
        let timing = Timing::given(start.or(said.start()), end.or(said.end()));
        said.with_timing(timing)
            .with_speaker(self.speaker.text())
            .with_source(None, self.channel.text())
    }
}
