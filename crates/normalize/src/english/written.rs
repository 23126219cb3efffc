//! The pieces of a written word: numbers, titles and accented letters.

use std::borrow::Cow;

use super::number_words::CURRENCIES;

/// The length of the number that starts `text`, with its sign, currency and ending; else 0.
/// Only at the start of a word is a hyphen a minus sign, and a point a decimal point.
pub(super) fn number_length(text: &str, starts_word: bool) -> usize {
    let is_digit = |c: char| c.is_ascii_digit();
    let is_prefix = |c| CURRENCIES.iter().any(|m| m.sign == c) || starts_word && "-.".contains(c);
    let prefix: usize =
        text.chars().take(3).take_while(|c| is_prefix(*c)).map(char::len_utf8).sum();
    let mut rest = &text[prefix..];
    if !rest.starts_with(is_digit) {
        return 0;
    }
    loop {
        rest = rest.trim_start_matches(is_digit);
        match rest.strip_prefix([',', '.', ':', '/']) {
            Some(after) if after.starts_with(is_digit) => rest = after,
            _ => break,
        }
    }
    let endings = ["st", "nd", "rd", "th", "s", "'s"].into_iter();
    let mut after_ending = endings.filter_map(|ending| rest.strip_prefix(ending));
    text.len() - after_ending.find(|r| !r.starts_with(char::is_alphabetic)).unwrap_or(rest).len()
}

pub(super) fn title(word: &str) -> Option<&'static str> {
    Some(match word {
        "mr" => "mister",
        "mrs" => "missus",
        "dr" => "doctor",
        "prof" => "professor",
        "jr" => "junior",
        "vs" => "versus",
        "etc" | "etcetera" => "et cetera",
        _ => return None,
    })
}

/// Latin letters lose their accents; other scripts are left alone.
pub(super) fn without_accents(word: &str) -> Cow<'_, str> {
    if word.is_ascii() {
        return Cow::Borrowed(word);
    }
    let mut plain = String::with_capacity(word.len());
    for c in word.chars() {
        match c {
            'À'..='ɏ' | 'Ḁ'..='ỿ' if c.is_alphabetic() => {
                let letters = deunicode::deunicode_char(c).unwrap_or_default().chars();
                plain.extend(
                    letters.filter(char::is_ascii_alphabetic).map(|c| c.to_ascii_lowercase()),
                );
            }
            '\u{300}'..='\u{36F}' if plain.ends_with(|c: char| c.is_ascii_alphabetic()) => {}
            _ => plain.push(c),
        }
    }
    Cow::Owned(plain)
}
