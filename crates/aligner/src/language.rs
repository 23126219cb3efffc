//! Which language a transcript is in.

use model::Language;

use crate::script::Script;
use crate::tuning::place::{SAMPLE_WORDS, WORDS_TO_ONE_COMMON, WORDS_TO_TELL_LANGUAGE};

const COMMONEST_ENGLISH: [&str; 14] = [
    "the", "of", "and", "to", "that", "it", "you", "is", "with", "this", "what", "have", "are",
    "not",
];

/// The language that the transcript declares, or else that its text plainly is in, if not English.
pub(crate) fn of(script: &Script) -> Option<Language> {
    let declared = script.transcript.language.clone();
    declared.filter(|language| !language.is_undetermined()).or_else(|| {
        let sample = script.words.iter().step_by(script.words.len() / SAMPLE_WORDS + 1);
        let words: Vec<_> = sample.map(|word| normalize::basic_word(&word.text)).collect();
        let english =
            words.iter().filter(|word| COMMONEST_ENGLISH.contains(&word.as_ref())).count();
        if WORDS_TO_ONE_COMMON * english >= words.len() {
            return None;
        }
        let guess = whatlang::detect(&words.join(" "))?;
        let is_plain = guess.script() != whatlang::Script::Latin
            || (guess.is_reliable() && words.len() >= WORDS_TO_TELL_LANGUAGE);
        (is_plain && guess.lang() != whatlang::Lang::Eng).then(|| guess.lang().code().into())
    })
}
