//! Takes a main tier apart.

use std::ops::Range;

use model::{Kind, OverlapMark};

use super::bullet::{self, DELIMITER};
use super::scanner::{Scanner, Token};
use super::spelling;
use super::utterance::{Utterance, Word};

const LINKERS: [&str; 5] = ["+<", "++", "+^", "+\"", "+,"];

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
                if let Some(bullet) = bullet::parse(text.trim_matches(DELIMITER)) {
                    demote_bullet(utterance);
                    (utterance.bullet, utterance.bullet_span) = (Some(bullet), Some(span));
                }
            }
            Token::Mark if LINKERS.contains(&text) => utterance.overlap.is_lazy |= text == "+<",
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
            if mark == "⌈" { &mut utterance.overlap.top } else { &mut utterance.overlap.bottom };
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
        utterance.overlap.precedes = true;
    } else if let (true, [replaced]) = (code.starts_with(": "), scope) {
        let words = Scanner::new(source, span.start + 2..span.end - 1)
            .filter(|(token, _)| *token == Token::Word)
            .filter_map(|(_, span)| word(source, span, false));
        replaced.replacement = words.map(|word| Word { annotated: true, ..word }).collect();
    }
}
