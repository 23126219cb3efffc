//! English: the `english` normaliser, and how written words are read aloud.

mod amounts;
mod number_words;
pub(crate) mod spoken;
mod tokens;

pub(crate) fn for_each_word(text: &str, visit: &mut dyn FnMut(&str)) {
    let tokens = tokens::tokens(text);
    let tokens: Vec<&str> = tokens.iter().map(AsRef::as_ref).collect();
    let mut rest = tokens.as_slice();
    let mut follows_number = false;
    while let Some(first) = rest.first() {
        let amount = amounts::read(rest, follows_number);
        match &amount {
            Some((digits, _)) => visit(digits),
            None if *first == tokens::PAUSE => {}
            None => visit(first),
        }
        follows_number = amount.is_some();
        rest = amount.map_or(&rest[1..], |(_, after)| after);
    }
}

/// Whether a code or name, such as `en`, `eng`, `en-GB` or `English`, means English.
pub fn is_english(language: &str) -> bool {
    let code = language.split(['-', '_']).next().unwrap_or(language);
    ["en", "eng", "english"].iter().any(|name| code.eq_ignore_ascii_case(name))
}
