//! Errors in the words of an interface. The errors themselves name no flags or keywords.

use std::error::Error;

use transcript::{Setting, Unwritable};

use crate::{compare, convert, files, find, retokenize, sclite, score, utr};

/// How an interface spells its options.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Dialect {
    /// `--pair lines`.
    CommandLine,
    /// `pair="lines"`.
    Python,
}

/// Text in which `{name}` stands for a switch, and `{name value}` for an option.
type Advice = &'static str;

/// An error with all its causes, and then the option that would settle it.
pub fn explain(error: &(dyn Error + 'static), dialect: Dialect) -> String {
    let causes = std::iter::successors(Some(error), |&error| error.source());
    let story = Vec::from_iter(causes.clone().map(ToString::to_string)).join(": ");
    with_advice(story, causes.filter_map(advice_for).next(), dialect)
}

/// A warning of scoring, and the option that would answer it.
pub fn explain_warning(warning: &score::Warning, dialect: Dialect) -> String {
    let advice = (*warning == score::Warning::Unspaced)
        .then_some("score characters with {unit char}, or {unit mixed}");
    with_advice(warning.to_string(), advice, dialect)
}

fn with_advice(story: String, advice: Option<Advice>, dialect: Dialect) -> String {
    let Some(advice) = advice else { return story };
    let spell = |option: &str| match (dialect, option.split_once(' ')) {
        (Dialect::CommandLine, _) => format!("`--{option}`"),
        (Dialect::Python, Some((name, value))) => {
            format!("`{}=\"{value}\"`", name.replace('-', "_"))
        }
        (Dialect::Python, None) => format!("`{}=True`", option.replace('-', "_")),
    };
    let parts = advice.split(['{', '}']).enumerate();
    let advice = String::from_iter(
        parts.map(|(index, part)| if index % 2 == 1 { spell(part) } else { part.to_owned() }),
    );
    match story.ends_with('?') {
        true => format!("{story} {}{}", advice[..1].to_uppercase(), &advice[1..]),
        false => format!("{story}; {advice}"),
    }
}

/// A transparent error hides the one that it wraps from `source`, so each is opened here.
fn advice_for(error: &(dyn Error + 'static)) -> Option<Advice> {
    macro_rules! open {
        ($($wrapper:ty: $($variant:ident)|+,)+) => {$(
            if let Some(wrapper) = error.downcast_ref::<$wrapper>() {
                type Wrapper = $wrapper;
                $(if let Wrapper::$variant(inner) = wrapper {
                    return advice_for(inner);
                })+
            }
        )+};
    }
    open! {
        compare::Error: Read | Files,
        convert::Error: Read | Files,
        find::Error: Read,
        retokenize::Error: Transcript | Tokens,
        utr::Error: Read | Unwritable,
    }
    #[cfg(feature = "audio")]
    open! { crate::align::Error: Aligner | Transcript | File, }
    #[cfg(feature = "audio")]
    if let Some(error) = error.downcast_ref() {
        return for_aligning(error);
    }
    if let Some(sclite::Error::Input(error)) = error.downcast_ref() {
        return match setting(error)? {
            Setting::Format => {
                Some("to score plain lines, name the files .txt and use `saidwhen wer`")
            }
            _ => advice_for(error),
        };
    }
    if let Some(error) = error.downcast_ref() {
        return for_scoring(error);
    }
    if let Some(files::Error::NotOurs(_)) = error.downcast_ref() {
        return Some("{overwrite} replaces it");
    }
    match error.downcast_ref() {
        Some(Unwritable::SeveralRecordings(..)) => return Some("choose one with {recording NAME}"),
        Some(Unwritable::Untimed(_)) => return Some("`saidwhen align` times it to a recording"),
        _ => {}
    }
    Some(match setting(error.downcast_ref()?)? {
        Setting::Encoding => "name its encoding, as in {encoding windows-1252}",
        Setting::Column => "name the column with {column NAME}",
        Setting::Tiers => "name the tiers that hold speech with {tiers NAME}",
        _ => "if it is plain text, name it .txt",
    })
}

fn setting(error: &transcript::Error) -> Option<Setting> {
    let transcript::Error::Malformed { fault, .. } = error else { return None };
    fault.remedy
}

fn for_scoring(error: &score::Error) -> Option<Advice> {
    use score::Error::*;
    Some(match error {
        Read(error) => match setting(error)? {
            Setting::Column => "name the columns with {ref-column NAME} and {hyp-column NAME}",
            Setting::Format => "to score plain lines, name the files .txt and use {pair lines}",
            _ => return advice_for(error),
        },
        SameColumn { .. } => "name the columns with {ref-column NAME} and {hyp-column NAME}",
        LineCounts { .. } => {
            "choose {pair ids} if each line opens with an id, {pair whole} to score each file as \
             one text, or make the counts agree for {pair lines}"
        }
        NoIds(_) => "score it against one file, with {pair lines} or {pair whole}",
        NothingShared { .. } => "for two files, {pair lines} and {pair whole} need none",
        SeveralRecordings(_) => "{pair whole} joins them",
        IdsOrWords { .. } => "choose {pair ids}, or {pair lines} to score them as words",
        OneSidedIds { .. } => {
            "give both sides ids, or choose {pair whole} to score each as one text, or \
             {pair lines} if they are words"
        }
        LineWithoutId { .. } => {
            "choose {pair ids} if it is one, or {pair lines} if they are all words"
        }
        RepeatedId(_) => "{pair lines} pairs by order instead",
        _ => return None,
    })
}

#[cfg(feature = "audio")]
fn for_aligning(error: &aligner::Error) -> Option<Advice> {
    use aligner::Error::*;
    Some(match error {
        Language(_) | Script(_) => "use {engine whisper}, or give {model NAME} for that language",
        Acoustic(
            acoustic::Error::Offline { model, .. } | acoustic::Error::Download { url: model, .. },
        ) if model.contains(aligner::Aligner::CTC_MODEL) => {
            "{model facebook/wav2vec2-base-960h} is smaller, and may be here already"
        }
        WrongRecording { is_language_assumed: true, .. } => {
            "if it is not English, say {language CODE}; {allow-mismatch} gives the result anyway"
        }
        WrongRecording { .. } => "{allow-mismatch} gives the result anyway",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_interface_is_advised_in_its_own_words() {
        let error = convert::Error::from(files::Error::NotOurs("a.srt".into()));
        assert!(!error.to_string().contains("overwrite"));
        assert!(
            explain(&error, Dialect::CommandLine).ends_with("as it is; `--overwrite` replaces it")
        );
        let error = score::Error::SeveralRecordings("a.ctm".into());
        assert!(explain(&error, Dialect::Python).ends_with("; `pair=\"whole\"` joins them"));
    }
}
