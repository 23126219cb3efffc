//! Which column of a table, or key of a manifest, holds the words.

use crate::error::{Malformed, Setting, listed, quoted};
use crate::selection::{Selection, Side};

/// What a column's name says of its words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Holds {
    Reference,
    Prediction,
    Words,
    /// It may as well be a count or an id.
    PerhapsWords,
}

/// A name in lower case, without spaces or punctuation.
pub(crate) fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(crate) fn holds(name: &str) -> Option<Holds> {
    let known = |name: &str| {
        Some(match name {
            "reference" | "ref" | "groundtruth" | "truth" | "reftext" | "referencetext" => {
                Holds::Reference
            }
            "pred_text" | "predtext" | "hypothesis" | "hyp" | "prediction" | "predicted"
            | "pred" | "hyptext" | "hypothesistext" => Holds::Prediction,
            "text" | "transcript" | "transcription" | "sentence" | "word" => Holds::Words,
            "words" | "wrd" | "token" | "content" | "utterance" => Holds::PerhapsWords,
            _ => return None,
        })
    };
    let is_plain = || name.bytes().all(|byte| byte.is_ascii_lowercase());
    known(name).or_else(|| if is_plain() { None } else { known(&plain(name)) })
}

/// How well a name fits: the lower, the better.
fn rank(name: &str, selection: &Selection) -> Option<u8> {
    if let Some(wanted) = &selection.column {
        return if name.trim() == wanted {
            Some(0)
        } else {
            (plain(name) == plain(wanted)).then_some(1)
        };
    }
    Some(match (holds(name)?, selection.side) {
        (Holds::Reference, Side::Reference) | (Holds::Prediction, Side::Prediction) => 0,
        (Holds::Words, _) => 1,
        (Holds::Reference, Side::Prediction) => 2,
        (Holds::PerhapsWords, Side::Prediction) | (Holds::Prediction, Side::Reference) => 3,
        // Beside a prediction, it is what was predicted.
        (Holds::PerhapsWords, Side::Reference) => 2,
    })
}

/// The places of the names that fit best.
pub(crate) fn best<'a>(
    names: impl Iterator<Item = &'a str> + Clone,
    selection: &Selection,
) -> impl Iterator<Item = usize> {
    let best = names.clone().filter_map(|name| rank(name, selection)).min();
    let fitting =
        names.enumerate().filter(move |(_, name)| best.is_some() && rank(name, selection) == best);
    fitting.map(|(place, _)| place)
}

/// Two columns fit equally well, and say different things.
pub(crate) fn tie(line: usize, first: &str, second: &str) -> Malformed {
    let cause = format!("either {} or {} may hold the words", quoted(first), quoted(second));
    Malformed::at(line, cause).settled_by(Setting::Column)
}

/// The column that was asked for is not among `names`.
pub(crate) fn missing(wanted: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> Malformed {
    let cause = format!("there is no column {}, only {}", quoted(wanted), listed(names));
    Malformed::whole(cause).settled_by(Setting::Column)
}
