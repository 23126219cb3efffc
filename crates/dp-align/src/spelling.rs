//! Case folding and Jaro-Winkler similarity.

use std::borrow::Cow;

/// The form that all of a text's letter cases share.
///
/// ```
/// assert_eq!(dp_align::fold_case("Straße"), dp_align::fold_case("STRASSE"));
/// ```
#[inline]
pub fn fold_case(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return Cow::Borrowed(text);
    }
    if text.is_ascii() {
        return Cow::Owned(text.to_ascii_lowercase());
    }
    // The round trip joins letters that share a capital, such as the two Greek sigmas.
    let upper = text.chars().flat_map(char::to_lowercase).flat_map(char::to_uppercase);
    Cow::Owned(upper.flat_map(char::to_lowercase).collect())
}

/// Jaro-Winkler similarity, from 0 to 1. Where Jaro similarity is above 0.7, each of up to four
/// shared first letters closes a tenth of the gap to 1.
pub fn jaro_winkler(a: &str, b: &str) -> f64 {
    strsim::jaro_winkler(a, b)
}
