//! CHAT as the common transcript model.

use model::{Doubt, Kind, Language, Marks, Span, Timing, Transcript, Unworded, Word};

use super::document::Document;
use super::utterance::Utterance;

impl Document {
    /// One utterance for each main tier, holding its timing words and any times from `%wor`.
    /// Under an estimated bullet, words are estimated too, and without `%wor` share its time. So
    /// are the words that `%xalign` calls doubtful.
    pub fn to_transcript(&self) -> Transcript {
        let mut transcript = Transcript::from_iter(self.utterances().iter().map(export));
        transcript.has_bullets = true;
        transcript.with_language(self.language().map(Language::new))
    }
}

fn export(utterance: &Utterance) -> model::Utterance {
    let texts: Vec<&str> = utterance.timing_words().map(|word| word.text.as_str()).collect();
    let extent = utterance.extent().map(Span::seconds);
    let mut exported = match (utterance.wor_times(), extent) {
        (None, Some(Span { start, end })) if utterance.is_estimated() => {
            let time = |index: usize| start + (end - start) * index as f64 / texts.len() as f64;
            let share = |index| {
                Timing::Estimated(Span { start: time(index), end: time(index + 1) }, Doubt::Stated)
            };
            let words =
                texts.iter().enumerate().map(|(index, text)| Word::new(*text, share(index)));
            model::Utterance::from_words(words.collect())
        }
        (Some(times), _) => {
            let timing = |time: Option<_>| {
                time.map_or(Timing::Untimed, |it| Timing::Given(Span::seconds(it)))
            };
            let mut words: Vec<_> = texts
                .iter()
                .zip(times)
                .map(|(text, time)| Word::new(*text, timing(time)))
                .collect();
            let guessed = 0..if utterance.is_estimated() { words.len() } else { 0 };
            for at in guessed.chain(utterance.doubtful_words()) {
                if let Some(word) = words.get_mut(at) {
                    word.timing = word.timing.doubted(Doubt::Stated);
                }
            }
            model::Utterance::from_words(words)
        }
        (None, _) => model::Utterance::from_text(texts.join(" ")),
    };
    exported.timing = extent.map_or(exported.timing, Timing::Given);
    // Only a bullet is the transcriber's word for where an utterance is.
    if utterance.is_estimated() || extent.is_none() {
        exported.timing = exported.timing.doubted(Doubt::Stated);
    }
    exported.marks = Some(marks(utterance)).filter(|it| *it != Marks::default()).map(Box::new);
    exported.with_speaker(Some(utterance.speaker.clone()))
}

fn marks(utterance: &Utterance) -> Marks {
    let (mut unworded, mut words_before) = (Vec::new(), 0);
    for word in utterance.words.iter().filter(|word| word.kind != Kind::Separator) {
        match word.kind {
            kind if kind.is_word() => words_before += 1,
            kind => unworded.push(Unworded { kind, text: word.text.clone(), words_before }),
        }
    }
    Marks { unworded, overlap: utterance.overlap.clone() }
}
