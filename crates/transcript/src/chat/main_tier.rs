//! The scanner for main tiers, and for `%wor`, which shares their syntax.

use std::ops::Range;

use super::bullet::DELIMITER;
use super::{Bullet, Kind, OverlapMark, Utterance, Word, spelling};

const LINKERS: [&str; 5] = ["+<", "++", "+^", "+\"", "+,"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Token {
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

struct Scanner<'a> {
    source: &'a str,
    rest: Range<usize>,
    /// Known once, so that a run of unclosed brackets costs no repeated search.
    last_bracket: Option<usize>,
}

impl<'a> Scanner<'a> {
    fn new(source: &'a str, span: Range<usize>) -> Self {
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

fn word(source: &str, span: Range<usize>, conversation_analysis: bool) -> Option<Word> {
    let (kind, text) = spelling::clean(&source[span.clone()], conversation_analysis)?;
    Some(Word { text, span, kind, excluded: false, annotated: false, replacement: vec![] })
}

/// Fills in `utterance` from the part of its main tier that follows the colon.
pub(super) fn read(
    source: &str,
    body: Range<usize>,
    conversation_analysis: bool,
    utterance: &mut Utterance,
) {
    let mut open_groups = Vec::new();
    // The first word that a code would apply to, and whether the words from there are a group.
    let mut scope = (0, false);
    let mut timed = 0;
    for (token, span) in Scanner::new(source, body) {
        let text = &source[span.clone()];
        let count = utterance.words.len();
        match token {
            Token::Word => {
                note_overlap_marks(text, timed, utterance);
                if let Some(word) = word(source, span, conversation_analysis) {
                    timed += usize::from(word.is_timed());
                    utterance.words.push(word);
                    demote_bullet(utterance);
                    utterance.terminator = None;
                }
                scope = (count, false);
            }
            Token::Separator => {
                let (text, kind) = (text.to_owned(), Kind::Separator);
                let (excluded, annotated, replacement) = (false, false, vec![]);
                utterance.words.push(Word { text, span, kind, excluded, annotated, replacement });
            }
            Token::Open => open_groups.push(count),
            Token::Close => scope = (open_groups.pop().unwrap_or(scope.0), true),
            Token::Code => apply_code(source, span, scope, utterance),
            Token::Bullet => {
                if let Some(bullet) = Bullet::parse(text.trim_matches(DELIMITER)) {
                    demote_bullet(utterance);
                    (utterance.bullet, utterance.bullet_span) = (Some(bullet), Some(span));
                }
            }
            Token::Mark if LINKERS.contains(&text) => utterance.lazy_overlap |= text == "+<",
            Token::Mark if text.ends_with(['.', '?', '!']) => {
                demote_bullet(utterance);
                utterance.terminator = Some(text.to_owned());
            }
            Token::Mark | Token::Other => {}
        }
    }
}

/// More of the utterance has followed the latest bullet, so that one does not close it.
fn demote_bullet(utterance: &mut Utterance) {
    utterance.inner_bullets.extend(utterance.bullet.take().zip(utterance.bullet_span.take()));
}

fn note_overlap_marks(text: &str, words_before: usize, utterance: &mut Utterance) {
    if text.is_ascii() {
        return;
    }
    for (at, mark) in text.match_indices(['⌈', '⌊']) {
        let digit = text[at + mark.len()..].bytes().next().filter(u8::is_ascii_digit);
        let marks =
            if mark == "⌈" { &mut utterance.top_marks } else { &mut utterance.bottom_marks };
        marks.push(OverlapMark { index: digit.map(|digit| digit - b'0'), words_before });
    }
}

fn apply_code(
    source: &str,
    span: Range<usize>,
    (first, is_group): (usize, bool),
    utterance: &mut Utterance,
) {
    let code = &source[span.start + 1..span.end - 1];
    let scope = &mut utterance.words[first..];
    if code.starts_with('+') {
        return;
    }
    if let (false, Some(word)) = (is_group, scope.first_mut()) {
        word.annotated = true;
    }
    if matches!(code, "/" | "//" | "///" | "/-" | "/?" | "e") {
        scope.iter_mut().for_each(|word| word.excluded = true);
    } else if let Some(language) = code.strip_prefix("- ") {
        utterance.language = Some(language.trim().to_owned());
    } else if code.starts_with('<') {
        utterance.overlap_precedes = true;
    } else if let (true, [replaced]) = (code.starts_with(": "), scope) {
        let words = Scanner::new(source, span.start + 2..span.end - 1)
            .filter(|(token, _)| *token == Token::Word)
            .filter_map(|(_, span)| word(source, span, false));
        replaced.replacement = words.map(|word| Word { annotated: true, ..word }).collect();
    }
}

/// The bullet that follows each word of a `%wor` tier.
pub(super) fn word_times(tier: &str) -> Vec<Option<Bullet>> {
    let mut times = Vec::new();
    for (token, span) in Scanner::new(tier, 0..tier.len()) {
        match (token, times.last_mut()) {
            (Token::Word, _) => times.push(None),
            (Token::Bullet, Some(time @ None)) => {
                *time = Bullet::parse(tier[span].trim_matches(DELIMITER));
            }
            _ => {}
        }
    }
    times
}
