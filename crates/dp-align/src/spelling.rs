//! Case folding and Jaro-Winkler similarity.

use std::borrow::Cow;

/// The form that all of a text's letter cases share: `Straße` and `STRASSE` both give `strasse`.
pub fn fold_case(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return Cow::Borrowed(text);
    }
    let upper = text.chars().flat_map(char::to_lowercase).flat_map(char::to_uppercase);
    Cow::Owned(upper.flat_map(char::to_lowercase).collect())
}

/// Jaro-Winkler similarity, from 0 to 1.
pub fn jaro_winkler(a: &str, b: &str) -> f64 {
    strsim::jaro_winkler(a, b)
}
