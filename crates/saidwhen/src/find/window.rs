//! Searching a text that arrives in pieces, while keeping only its unsettled end.

use std::ops::Range;

use dp_align::search::{self, Text};

use super::coder::{Coded, Spaces};
use super::query::{Hit, Place, Query};

/// The most characters that are shown on either side of a hit.
const CONTEXT: usize = 40;
/// Enough for one character more, which tells whether the last word shown is whole.
const CONTEXT_BYTES: usize = 4 * (CONTEXT + 1);

pub(super) struct Window<'a> {
    query: &'a Query,
    text: String,
    /// How many bytes came before `text`.
    dropped: usize,
    /// Where coding starts again, and how many of its first symbols are done with.
    resume: (usize, usize),
    /// How long `text` was after the last search.
    kept: usize,
    position: Position,
    coded: Coded,
}

/// A byte of the window, with its line and column counted from 0.
#[derive(Default)]
struct Position {
    byte: usize,
    line: usize,
    column: usize,
}

impl Position {
    fn advance(&mut self, text: &str, to: usize) {
        let mut passed = &text[self.byte..to];
        if let Some(last) = memchr::memrchr(b'\n', passed.as_bytes()) {
            self.line += memchr::memchr_iter(b'\n', passed.as_bytes()).count();
            (self.column, passed) = (0, &passed[last + 1..]);
        }
        self.column += passed.chars().count();
        self.byte = to;
    }
}

impl<'a> Window<'a> {
    pub fn new(query: &'a Query) -> Self {
        let (text, position, coded) = Default::default();
        Self { query, text, dropped: 0, resume: (0, 0), kept: 0, position, coded }
    }

    /// Takes more text. `visit` gets each hit that is now certain, and its bytes in the whole.
    pub fn push(&mut self, piece: &str, visit: impl FnMut(Hit, Range<usize>)) {
        self.text.push_str(piece);
        // What was kept is coded again, so wait for as much that is new.
        if self.text.len() >= 2 * self.kept {
            self.search(Text::Partial, visit);
            self.kept = self.text.len();
        }
    }

    /// Takes the last piece, and visits the remaining hits.
    pub fn finish(&mut self, piece: &str, visit: impl FnMut(Hit, Range<usize>)) {
        self.text.push_str(piece);
        self.search(Text::Whole, visit);
    }

    fn search(&mut self, extent: Text, mut visit: impl FnMut(Hit, Range<usize>)) {
        let Query { coder, pattern, max_edits } = self.query;
        let (offset, done) = self.resume;
        let mut text = &self.text[offset..];
        if extent == Text::Partial {
            let end = text.floor_char_boundary(text.len().saturating_sub(CONTEXT_BYTES));
            text = coder.settled(&text[..end]);
        }
        coder.encode(text, &mut self.coded);
        let locate = |symbol| coder.locate(text, &self.coded, done + symbol);
        let symbols = self.coded.symbols.get(done..).unwrap_or_default();

        let found = search::find(pattern, symbols, *max_edits, extent);
        for search::Hit { span, cost } in found.hits {
            let bytes = offset + locate(span.start).0.start..offset + locate(span.end - 1).0.end;
            let shown = without_outer_space(&self.text, bytes);
            self.position.advance(&self.text, shown.start);
            let Position { line, column, .. } = self.position;
            let hit = Hit {
                place: Place::Written { line: line + 1, column: column + 1 },
                edits: cost,
                text: one_line(&self.text[shown.clone()]),
                before: one_line(before(&self.text[..shown.start])),
                after: one_line(after(&self.text[shown.end..])),
            };
            visit(hit, self.dropped + shown.start..self.dropped + shown.end);
        }
        if let Some(last) = found.consumed.checked_sub(1) {
            let (bytes, earlier) = locate(last);
            self.forget_before(offset + bytes.start, earlier + 1);
        }
    }

    fn forget_before(&mut self, resume: usize, done: usize) {
        let cut = self.text.floor_char_boundary(resume.saturating_sub(CONTEXT_BYTES));
        self.position.advance(&self.text, cut.max(self.position.byte));
        self.position.byte -= cut;
        self.text.drain(..cut);
        self.dropped += cut;
        self.resume = (resume - cut, done);
    }
}

/// A hit that opens with a line break belongs to the next line.
fn without_outer_space(text: &str, bytes: Range<usize>) -> Range<usize> {
    let hit = text[bytes.clone()].trim_end();
    bytes.start + hit.len() - hit.trim_start().len()..bytes.start + hit.len()
}

/// The end of the text's last line, from the start of a word where there is one.
fn before(text: &str) -> &str {
    let start = text.char_indices().nth_back(CONTEXT).map(|(at, _)| at);
    let near = &text[start.unwrap_or(0)..];
    let cut = near.rsplit_once('\n').or(start.and(near.split_once(char::is_whitespace)));
    cut.map_or(near, |(_, rest)| rest).trim_start()
}

/// The start of the text's first line, up to the end of a word where there is one.
fn after(text: &str) -> &str {
    let end = text.char_indices().nth(CONTEXT).map(|(at, _)| at);
    let near = &text[..end.unwrap_or(text.len())];
    let cut = near.split_once('\n').or(end.and(near.rsplit_once(char::is_whitespace)));
    cut.map_or(near, |(first, _)| first).trim_end()
}

fn one_line(text: &str) -> String {
    let mut spaces = Spaces::after("");
    let kept = text.chars().filter(|&letter| spaces.keeps(letter));
    kept.map(|letter| if letter.is_whitespace() { ' ' } else { letter }).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::Unit;
    use super::*;

    fn hits(query: &Query, text: &str, piece: usize) -> Vec<(Hit, Range<usize>)> {
        let (mut window, mut hits) = (Window::new(query), Vec::new());
        let letters: Vec<char> = text.chars().collect();
        for piece in letters.chunks(piece) {
            window.push(&String::from_iter(piece), |hit, bytes| hits.push((hit, bytes)));
        }
        window.finish("", |hit, bytes| hits.push((hit, bytes)));
        hits
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 40,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn pieces_give_the_hits_of_the_whole(
            pattern in " ?[abé]{1,2}( [abé]{1,2}){1,2} ?",
            text in "([abéÉ😀]{1,2}[ \n\u{a0}—]{1,2}){0,300}",
            piece in 1..90_usize,
            max_edits in 0..2_usize,
        ) {
            for unit in [Unit::Word, Unit::Char { ignore_case: true }] {
                let query = Query::new(&pattern, unit, Some(max_edits)).unwrap();
                prop_assert_eq!(hits(&query, &text, piece), hits(&query, &text, usize::MAX));
            }
        }
    }
}
