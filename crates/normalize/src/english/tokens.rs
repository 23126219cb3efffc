//! The first stage of `english`: words one at a time, before numbers are read across them.

use std::borrow::Cow;

use super::amounts;
use super::number_words::CURRENCIES;
use super::written::{number_length, title, without_accents};
use crate::basic;
use crate::split::for_each_field;

/// Stands where punctuation parted two words, so that `twenty, one` is not read as 21.
pub(super) const PAUSE: &str = ",";
/// A bracket that stays open for longer than this many bytes is not a tag.
const LONGEST_TAG: usize = 40;

type Tokens<'a> = Vec<Cow<'a, str>>;

pub(super) fn tokens(text: &str) -> Tokens<'_> {
    let mut tokens = Vec::with_capacity(text.len() / 5);
    let mut folded = String::new();
    let has_small_letters = text.contains(char::is_lowercase);
    for untagged in between_tags(text) {
        for_each_field(untagged, |field| {
            if basic::is_plain(field) {
                return push_word(Cow::Borrowed(field), &mut tokens);
            }
            basic::fold(field, &mut folded);
            for part in basic::parts(&without_accents(&folded)) {
                let word = basic::trim(part);
                // `ER` and `UM` stand for something.
                if has_small_letters
                    && is_filler(word)
                    && field.contains(&word.to_ascii_uppercase())
                {
                    tokens.push(Cow::Owned(word.to_owned()));
                } else {
                    push_pieces(word, &mut tokens);
                }
                if part.ends_with([',', '.', ';', ':', '?', '!']) {
                    tokens.push(Cow::Borrowed(PAUSE));
                }
            }
        });
    }
    tokens
}

/// The text around tags such as `<unk>` and `[door slams]`.
fn between_tags(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut from = 0;
    for (at, open) in text.match_indices(['<', '[']) {
        let close = if open == "<" { b'>' } else { b']' };
        let inside = &text[at + 1..];
        let length = inside.bytes().take(LONGEST_TAG).position(|byte| byte == close);
        if let Some(length) = length
            && at >= from
            && inside.starts_with(char::is_alphabetic)
        {
            pieces.push(&text[from..at]);
            from = at + length + 2;
        }
    }
    pieces.push(&text[from..]);
    pieces
}

/// Splits a word at hyphens and other inner marks, and between letters and digits.
fn push_pieces(word: &str, tokens: &mut Tokens<'_>) {
    if let Some(replacement) = replacement(word) {
        return push_phrase(replacement, tokens);
    }
    let mut rest = word;
    while let Some(first) = rest.chars().next() {
        let number = number_length(rest, rest.len() == word.len());
        let is_letter = |c: char| c == '\'' || !(c.is_ascii_digit() || is_mark(c));
        let letters = rest.find(|c| !is_letter(c)).unwrap_or(rest.len());
        let (piece, after) = rest.split_at(number.max(letters).max(first.len_utf8()));
        match piece.trim_matches('\'') {
            "&" => push_phrase("and", tokens),
            "%" => push_phrase("percent", tokens),
            "" => {}
            _ if number == 0 && letters == 0 && basic::is_droppable(first) => {}
            piece => push_word(Cow::Owned(piece.to_owned()), tokens),
        }
        rest = after;
    }
}

fn is_mark(c: char) -> bool {
    c.is_ascii_punctuation() || basic::is_droppable(c) || CURRENCIES.iter().any(|m| m.sign == c)
}

fn push_word<'a>(word: Cow<'a, str>, tokens: &mut Tokens<'a>) {
    if is_filler(&word) {
        return tokens
            .extend(is_meant(&word, tokens.last().map_or("", AsRef::as_ref)).then_some(word));
    }
    if let Some(replacement) = replacement(&word) {
        return push_phrase(replacement, tokens);
    }
    let mut stem = word.as_ref();
    let mut endings = Vec::new();
    while let Some((shorter, ending)) = split_contraction(stem) {
        stem = shorter;
        endings.push(ending);
        if replacement(stem).is_some() {
            break;
        }
    }
    match replacement(stem) {
        _ if endings.is_empty() => tokens.push(word),
        Some(replacement) => push_phrase(replacement, tokens),
        None => tokens.push(Cow::Owned(stem.to_owned())),
    }
    tokens.extend(endings.into_iter().rev().map(Cow::Borrowed));
}

fn push_phrase(phrase: &'static str, tokens: &mut Tokens<'_>) {
    tokens.extend(phrase.split_whitespace().map(Cow::Borrowed));
}

fn split_contraction(word: &str) -> Option<(&str, &'static str)> {
    let (stem, ending) = word.rsplit_once('\'')?;
    let (stem, full) = match ending {
        "t" => (stem.strip_suffix('n')?, "not"),
        "re" => (stem, "are"),
        "ve" => (stem, "have"),
        "ll" => (stem, "will"),
        "d" => (stem, "would"),
        "m" => (stem, "am"),
        // After other words it is mostly a possessive.
        "s" if "it he she that there here what who where when why how"
            .split(' ')
            .any(|w| w == stem) =>
        {
            (stem, "is")
        }
        _ => return None,
    };
    (!stem.is_empty()).then_some((stem, full))
}

fn is_filler(word: &str) -> bool {
    matches!(
        word,
        "um" | "umm" | "uh" | "uhh" | "uhm" | "er" | "erm" | "hm" | "hmm" | "mm" | "mmm" | "mhm"
    )
}

/// Whether a filler is a word where it stands: `30 mm`, or `the er` from a recogniser that writes
/// no capitals.
fn is_meant(filler: &str, previous: &str) -> bool {
    match filler {
        "mm" => amounts::read(&[previous], false).is_some(),
        "er" => matches!(previous, "the" | "an"),
        _ => false,
    }
}

fn replacement(word: &str) -> Option<&'static str> {
    Some(match word {
        "%hesitation" | "mm-hmm" | "mm-hm" | "mm-mm" => "",
        "won't" => "will not",
        "can't" | "cannot" => "can not",
        "shan't" => "shall not",
        "ain't" => "aint",
        "let's" => "let us",
        "y'all" => "you all",
        "gonna" => "going to",
        "wanna" => "want to",
        "gotta" => "got to",
        "kinda" => "kind of",
        "sorta" => "sort of",
        "gimme" => "give me",
        "lemme" => "let me",
        "dunno" => "do not know",
        "ok" | "o.k" => "okay",
        "alright" => "all right",
        "oclock" => "o'clock",
        _ => return title(word),
    })
}
