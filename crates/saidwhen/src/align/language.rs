//! Which language a transcript is in.

pub(crate) use normalize::is_english;

use super::script::Script;

/// One word in five or six of running English is among these.
const COMMONEST_ENGLISH: [&str; 14] = [
    "the", "of", "and", "to", "that", "it", "you", "is", "with", "this", "what", "have", "are",
    "not",
];
/// Fewer words than this do not tell languages of one script apart.
const ENOUGH_WORDS: usize = 12;

/// The language that the transcript declares, or else that its text plainly is in, if not English.
pub(super) fn of(script: &Script) -> Option<String> {
    let declared = script.document.transcript().language.clone();
    declared.filter(|code| !matches!(code.as_str(), "" | "und")).or_else(|| {
        let sample = script.words.iter().step_by(script.words.len() / 1000 + 1);
        let words: Vec<_> = sample.map(|word| normalize::basic_word(&word.text)).collect();
        let english =
            words.iter().filter(|word| COMMONEST_ENGLISH.contains(&word.as_ref())).count();
        if 14 * english >= words.len() {
            return None;
        }
        let guess = whatlang::detect(&words.join(" "))?;
        let is_plain = guess.script() != whatlang::Script::Latin
            || (guess.is_reliable() && words.len() >= ENOUGH_WORDS);
        (is_plain && guess.lang() != whatlang::Lang::Eng).then(|| guess.lang().code().to_owned())
    })
}
