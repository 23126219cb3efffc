//! Recovery, on small invented conversations.

mod auto;
mod monotonic;
mod validity;

use model::{Millis, Overlap, OverlapMark};
use utr::{Options, Recovered, Strategy, Token, Utterance};

/// `SPEAKER: words`, with `+<` for an overlap.
fn line(text: &str) -> Utterance<'_> {
    let (speaker, words) = text.split_once(": ").unwrap();
    let said = words.split(' ').filter(|word| *word != "+<");
    let overlap = Overlap { is_lazy: words.starts_with("+<"), ..Overlap::default() };
    Utterance { overlap, ..Utterance::new(speaker, said) }
}

/// A `⌈` after so many words.
fn top(words_before: usize) -> Overlap {
    Overlap { top: vec![OverlapMark { index: Some(2), words_before }], ..Overlap::default() }
}

/// The `⌊` that answers it, before the first word.
fn bottom() -> Overlap {
    Overlap { bottom: top(0).top, ..Overlap::default() }
}

/// Each phrase from its start, at 300 ms a word.
fn heard<'a>(phrases: &[(u64, &'a str)]) -> Vec<Token<'a>> {
    let words = |&(start, phrase): &(u64, &'a str)| {
        (start..)
            .step_by(300)
            .zip(phrase.split(' '))
            .map(|(at, word)| Token::new(word, at, at + 300))
    };
    phrases.iter().flat_map(words).collect()
}

fn recover(
    utterances: &[Utterance<'_>],
    tokens: &[Token<'_>],
    strategy: Strategy,
) -> Vec<Recovered> {
    utr::recover(utterances, tokens, &Options { strategy, duration: None }).unwrap()
}

fn times(timings: &[Recovered]) -> Vec<Option<(u64, u64)>> {
    timings
        .iter()
        .map(|timing| timing.timing.span().map(|Millis { start, end }| (start, end)))
        .collect()
}

/// Distinct words of letters alone, the same for the same `range`.
fn vocabulary(range: std::ops::Range<u64>) -> Vec<String> {
    let letter = |bits: u64| char::from(b'a' + (bits % 26) as u8);
    let word = |n: u64| {
        (0..6).map(|i| letter((n + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (9 * i))).collect()
    };
    range.map(word).collect()
}
