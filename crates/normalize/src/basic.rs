//! The `basic` normaliser: NFC, case folding, and no punctuation around words.

use std::borrow::Cow;

use caseless::Caseless;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::split::is_unspaced;

/// One word under the `basic` normaliser. It is empty when the word was only punctuation.
pub fn basic_word(word: &str) -> Cow<'_, str> {
    if is_plain(word) {
        return Cow::Borrowed(word);
    }
    let mut folded = String::new();
    fold(word, &mut folded);
    Cow::Owned(trim(&folded).to_owned())
}

/// The words in a field that has no white space. `buffer` is scratch space.
#[inline]
pub(crate) fn for_each_word(field: &str, buffer: &mut String, visit: &mut impl FnMut(&str)) {
    if is_plain(field) {
        return visit(field);
    }
    fold(field, buffer);
    parts(buffer).map(trim).filter(|word| !word.is_empty()).for_each(visit);
}

#[inline]
pub(crate) fn is_plain(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// Long dashes and ellipses are typed between words with no space.
pub(crate) fn parts(field: &str) -> impl Iterator<Item = &str> {
    let mut rest = Some(field);
    std::iter::from_fn(move || {
        let text = rest.take()?;
        let is_break = |at: usize| {
            let ends_with = |mark| text[at..].starts_with(mark);
            ["—", "…", "--", "..."].into_iter().find(|mark| ends_with(*mark))
        };
        let mut candidates = text.match_indices(['—', '…', '-', '.']);
        let Some((at, mark)) = candidates.find_map(|(at, _)| Some((at, is_break(at)?))) else {
            return Some(text);
        };
        let repeated = mark.chars().next()?;
        rest = Some(text[at..].trim_start_matches(repeated));
        Some(&text[..at])
    })
}

/// Replaces `out` with `word` in folded case and NFC, typographic variants made plain.
pub(crate) fn fold(word: &str, out: &mut String) {
    out.clear();
    if word.is_ascii() {
        out.push_str(word);
        return out.make_ascii_lowercase();
    }
    let plain = word.chars().filter_map(|c| match c {
        '’' | 'ʼ' => Some('\''),
        '‐' | '‑' | '–' | '−' => Some('-'),
        // Soft hyphen, zero-width space, direction marks and a stray byte order mark.
        '\u{AD}' | '\u{200B}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202E}' => None,
        '\u{2060}' | '\u{FEFF}' => None,
        other => Some(other),
    });
    out.extend(folded(plain));
    if out.contains(is_unspaced) {
        *out = without_inner_punctuation(out);
    }
}

/// `text` in folded case and NFC, so that names which look alike compare equal.
pub fn fold_case(text: &str) -> String {
    folded(text.chars()).collect()
}

fn folded(text: impl Iterator<Item = char>) -> impl Iterator<Item = char> {
    // Unicode folds `İ` to `i` and a second dot, which nobody types.
    let mut previous = ' ';
    let is_kept = move |&c: &char| (std::mem::replace(&mut previous, c), c) != ('i', '\u{307}');
    text.nfd().default_case_fold().filter(is_kept).nfc()
}

/// Where `İ` is the capital of `i`, `I` is that of `ı`.
pub(crate) fn with_dotless_i(text: &str) -> String {
    text.nfc().map(|c| if c == 'I' { 'ı' } else { c }).collect()
}

/// In an unspaced script, punctuation stands inside the field rather than around it.
fn without_inner_punctuation(field: &str) -> String {
    let mut kept = String::with_capacity(field.len());
    let mut rest = field;
    while !rest.is_empty() {
        let is_letter = |c| is_unspaced(c) && !is_droppable(c);
        let (other, after) = rest.split_at(rest.find(is_letter).unwrap_or(rest.len()));
        let (letters, after) = after.split_at(after.find(|c| !is_letter(c)).unwrap_or(after.len()));
        kept.push_str(trim(other));
        kept.push_str(letters);
        rest = after;
    }
    kept
}

/// Drops the punctuation at both ends, but not a number's sign or leading point.
pub(crate) fn trim(word: &str) -> &str {
    let word = word.trim_end_matches(is_droppable);
    let body = word.trim_start_matches(is_droppable);
    let mut lead = &word[..word.len() - body.len()];
    if body.trim_start_matches(['$', '€', '£', '¥']).starts_with(|c: char| c.is_ascii_digit()) {
        lead = lead.strip_suffix('.').filter(|lead| !lead.ends_with('.')).unwrap_or(lead);
        lead = lead.strip_suffix('-').filter(|lead| !lead.ends_with('-')).unwrap_or(lead);
    }
    &word[lead.len()..]
}

/// Punctuation, but for the signs that are read aloud.
pub(crate) fn is_droppable(c: char) -> bool {
    match c {
        'a'..='z' | '0'..='9' | '%' | '‰' | '&' | '#' | '@' | '§' | '％' => false,
        '`' => true,
        _ => c.general_category_group() == GeneralCategoryGroup::Punctuation,
    }
}
