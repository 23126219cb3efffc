//! CHAT as the common transcript model.

use super::{Bullet, Document, Utterance};
use crate::{Content, Status, Transcript, Word};

impl Document {
    /// One utterance for each main tier, holding its timing words and any times from `%wor`.
    /// Under an estimated bullet, words have the status [`Status::Estimated`] and share its time.
    pub fn to_transcript(&self) -> Transcript {
        Transcript {
            utterances: self.utterances().iter().map(export).collect(),
            language: self.language().map(str::to_owned),
        }
    }
}

fn export(utterance: &Utterance) -> crate::Utterance {
    let texts: Vec<&str> = utterance.timing_words().map(|word| word.text.as_str()).collect();
    let extent = utterance.extent().map(Bullet::seconds);
    let mut exported = match (utterance.wor_times(), extent) {
        (_, Some((start, end))) if utterance.is_estimated() => {
            let time = |index: usize| start + (end - start) * index as f64 / texts.len() as f64;
            let words = texts.iter().enumerate().map(|(index, text)| Word {
                status: Status::Estimated,
                ..Word::timed(*text, time(index), time(index + 1))
            });
            crate::Utterance { content: Content::Words(words.collect()), ..Default::default() }
        }
        (Some(times), _) => {
            let words =
                texts.iter().zip(times).map(|(text, time)| match time.map(Bullet::seconds) {
                    Some((start, end)) => Word::timed(*text, start, end),
                    None => Word::untimed(*text),
                });
            crate::Utterance::from_words(words.collect())
        }
        (None, _) => crate::Utterance::from_text(texts.join(" ")),
    };
    exported.speaker = Some(utterance.speaker.clone());
    if let Some((start, end)) = extent {
        (exported.start, exported.end) = (Some(start), Some(end));
    }
    exported
}
