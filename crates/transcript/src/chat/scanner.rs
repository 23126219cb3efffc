//! The scanner for main tiers, and for `%wor`, which shares their syntax.

use std::ops::Range;

use model::Millis;

use super::bullet::{self, DELIMITER};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    Word,
    Separator,
    /// In square brackets.
    Code,
    Bullet,
    Open,
    Close,
    /// A linker or a terminator.
    Mark,
    Other,
}

pub(super) struct Scanner<'a> {
    source: &'a str,
    rest: Range<usize>,
    /// Known once, so that a run of unclosed brackets costs no repeated search.
    last_bracket: Option<usize>,
}

impl<'a> Scanner<'a> {
    pub fn new(source: &'a str, span: Range<usize>) -> Self {
        let last_bracket = source[span.clone()].rfind(']').map(|at| span.start + at);
        Self { source, rest: span, last_bracket }
    }
}

impl Iterator for Scanner<'_> {
    type Item = (Token, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        let text = self.source[self.rest.clone()].trim_start();
        let start = self.rest.end - text.len();
        let first = text.chars().next()?;
        let through = |closer: char| text[1..].find(closer).map(|at| at + 2);
        let run = |of: &str| text.find(|c| !of.contains(c)).unwrap_or(text.len());
        let (token, length) = match first {
            '[' if self.last_bracket > Some(start) => (Token::Code, through(']')?),
            // An unpaired delimiter must not pair with the start of the next bullet.
            DELIMITER => through(DELIMITER)
                .filter(|&end| !text[end..].starts_with(|c: char| c.is_ascii_digit()))
                .map_or((Token::Other, 1), |end| (Token::Bullet, end)),
            '<' | '“' | '‹' | '〔' => (Token::Open, first.len_utf8()),
            '>' | '”' | '›' | '〕' => (Token::Close, first.len_utf8()),
            ',' | '‡' | '„' => (Token::Separator, first.len_utf8()),
            '+' if text.starts_with("+<") => (Token::Mark, 2),
            '+' => (Token::Mark, run("+^\",≈≋./?!")),
            '.' | '?' | '!' => (Token::Mark, run(".?!")),
            '[' | ']' | ';' => (Token::Other, 1),
            '(' if pause_length(text) > 0 => (Token::Other, pause_length(text)),
            _ => (Token::Word, word_length(text)),
        };
        self.rest.start = start + length;
        Some((token, start..start + length))
    }
}

/// The length of a leading `(..)` or `(1:02.5)`, or 0.
fn pause_length(text: &str) -> usize {
    let inside = text[1..].bytes().take_while(|b| b.is_ascii_digit() || b".:".contains(b)).count();
    if text[1 + inside..].starts_with(')') { inside + 2 } else { 0 }
}

fn word_length(text: &str) -> usize {
    let ends_word = |&(at, c): &(usize, char)| match c {
        'a'..='z' => false,
        // Not valid inside a word, but people do type `p.m` and `1,000`.
        '.' => !text[at + 1..].starts_with(char::is_alphanumeric),
        ',' => !text[at + 1..].starts_with(|next: char| next.is_ascii_digit()),
        '(' => pause_length(&text[at..]) > 0,
        '+' => text[at + 1..].starts_with(['.', '/', '!', '"']),
        _ => c.is_whitespace() || "[]<>“”‹›〔〕‡„;?!\u{15}".contains(c),
    };
    text.char_indices().skip(1).find(ends_word).map_or(text.len(), |(at, _)| at)
}

/// The bullet that follows each word of a `%wor` tier.
pub(super) fn word_times(tier: &str) -> Vec<Option<Millis>> {
    let mut times = Vec::new();
    for (token, span) in Scanner::new(tier, 0..tier.len()) {
        match (token, times.last_mut()) {
            (Token::Word, _) => times.push(None),
            (Token::Bullet, Some(time @ None)) => {
                *time = bullet::parse(tier[span].trim_matches(DELIMITER));
            }
            _ => {}
        }
    }
    times
}
