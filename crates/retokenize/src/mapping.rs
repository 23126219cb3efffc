//! Which tokens belong to which word.

use std::ops::Range;

/// How a [`Mapping`] was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Both sides spell the same text, letter case aside, and are joined by character ranges.
    SpanJoin,
    /// They do not, so the tokens are dealt out to the words in order, as evenly as they go.
    Fallback,
}

/// The tokens of each word. Ranges never move backwards, and between them they cover every token.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mapping {
    /// One range for each word, empty only if there is no token at all. Neighbours share a token
    /// that straddles them.
    pub tokens: Vec<Range<usize>>,
    /// How it was found.
    pub method: Method,
}

/// Maps each word to its tokens.
pub fn map(words: &[impl AsRef<str>], tokens: &[impl AsRef<str>]) -> Mapping {
    match span_join(words, tokens) {
        Some(tokens) => Mapping { tokens, method: Method::SpanJoin },
        None => Mapping { tokens: dealt(words.len(), tokens.len()), method: Method::Fallback },
    }
}

/// Lower case, one character at a time, so that where a text is cut cannot change it.
pub(crate) fn folded(text: &str) -> impl Iterator<Item = char> + '_ {
    text.chars().flat_map(char::to_lowercase).map(|c| if c == 'ς' { 'σ' } else { c })
}

/// Each character of the concatenated items, with the index of its item.
fn characters(items: &[impl AsRef<str>]) -> impl Iterator<Item = (usize, char)> + '_ {
    let items = items.iter().enumerate();
    items.flat_map(|(index, item)| folded(item.as_ref()).map(move |c| (index, c)))
}

fn span_join(words: &[impl AsRef<str>], tokens: &[impl AsRef<str>]) -> Option<Vec<Range<usize>>> {
    if words.iter().map(AsRef::as_ref).chain(tokens.iter().map(AsRef::as_ref)).any(str::is_empty) {
        return None;
    }
    let mut ranges: Vec<Range<usize>> = Vec::with_capacity(words.len());
    let mut in_tokens = characters(tokens);
    for (word, expected) in characters(words) {
        let (token, _) = in_tokens.next().filter(|&(_, found)| found == expected)?;
        match ranges.get_mut(word) {
            Some(range) => range.end = token + 1,
            None => ranges.push(token..token + 1),
        }
    }
    in_tokens.next().is_none().then_some(ranges)
}

/// Word `i` of `W` takes the tokens from `⌊iT/W⌋` up to `⌊(i+1)T/W⌋`, and at least one.
fn dealt(words: usize, tokens: usize) -> Vec<Range<usize>> {
    let first = |word: usize| (word as u128 * tokens as u128 / words as u128) as usize;
    (0..words).map(|word| first(word)..first(word + 1).max(first(word) + 1).min(tokens)).collect()
}

impl Mapping {
    /// The mapping onto the tokens' parts, where token `i` has `parts[i]` of them, as French `du`
    /// has `de` and `le`.
    ///
    /// # Panics
    ///
    /// If `parts` is shorter than the list of tokens.
    pub fn expanded(self, parts: impl IntoIterator<Item = usize>) -> Self {
        let mut starts = vec![0];
        for count in parts {
            starts.push(starts[starts.len() - 1] + count);
        }
        let tokens = self.tokens.into_iter().map(|range| starts[range.start]..starts[range.end]);
        Self { tokens: tokens.collect(), ..self }
    }
}
