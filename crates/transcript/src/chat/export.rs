//! CHAT as the common transcript model.

use super::{Bullet, Document, Utterance};
use crate::{Content, Status, Transcript, Word};

impl Document {
    /// One utterance for each main tier, holding its timing words and any times from `%wor`.
    /// Under an estimated bullet, words have the status [`Status::Estimated`], and without `%wor`
    /// share its time. Words that `%xalign` calls doubtful have that status too.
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
        (None, Some((start, end))) if utterance.is_estimated() => {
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
            let mut words: Vec<_> = words.collect();
            let guessed = 0..if utterance.is_estimated() { words.len() } else { 0 };
            for at in guessed.chain(utterance.doubtful_words()) {
                if let Some(word) = words.get_mut(at).filter(|word| word.start.is_some()) {
                    word.status = Status::Estimated;
                }
            }
            crate::Utterance::from_words(words)
        }
        (None, _) => crate::Utterance::from_text(texts.join(" ")),
    };
    exported.speaker = Some(utterance.speaker.clone());
    if let Some((start, end)) = extent {
        (exported.start, exported.end) = (Some(start), Some(end));
    }
    exported
}
