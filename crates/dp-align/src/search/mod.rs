//! Where a pattern occurs in a text, give or take a few edits.
//!
//! Time is linear in the text. Vectors screen it many stretches at a time, and only what
//! passes is read again, at one word operation per 64 pattern symbols.
//!
//! ```
//! use dp_align::search::{Hit, Text, find};
//!
//! let ids = |text: &str| text.chars().map(u32::from).collect::<Vec<_>>();
//! let found = find(&ids("colour"), &ids("a color, a colour"), 1, Text::Whole);
//! assert_eq!(found.hits, [Hit { span: 2..7, cost: 1 }, Hit { span: 11..17, cost: 0 }]);
//! ```

mod scanner;
mod screen;

use std::ops::Range;

use scanner::{Scanner, Start};

/// One occurrence of the pattern.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hit {
    /// The symbols of the text.
    pub span: Range<usize>,
    /// Their Levenshtein distance from the pattern.
    pub cost: usize,
}

/// Whether the text is all there.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Text {
    /// It ends here.
    Whole,
    /// More will follow.
    Partial,
}

/// The hits in a text, or in as much of it as has come.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    /// In order, and not overlapping.
    pub hits: Vec<Hit>,
    /// Drop this many symbols, append the next piece and search again: the hits will be those of
    /// the whole text. What is left is at most four times the pattern's length.
    pub consumed: usize,
}

/// The occurrences of `pattern` that take at most `max_cost` insertions, deletions and
/// substitutions. A hit keeps at least one symbol of the pattern, so `max_cost` counts as less
/// than its length.
///
/// Every such occurrence overlaps a hit. From left to right, the occurrence that ends first
/// competes with those that start before its end. The cheapest wins, then the one nearest the
/// pattern in length, then the first.
pub fn find(pattern: &[u32], text: &[u32], max_cost: usize, extent: Text) -> Found {
    let mut found = Found { hits: Vec::new(), consumed: text.len() };
    let Some(most) = pattern.len().checked_sub(1) else { return found };
    let max_cost = max_cost.min(most);
    let longest = pattern.len() + max_cost;
    // An occurrence that ends later may have a rival in the text to come.
    let settled = match extent {
        Text::Whole => text.len(),
        Text::Partial => text.len().saturating_sub(longest),
    };

    let mut search = Search::new(pattern, text, max_cost);
    let mut from = 0;
    for ends in screen::likely_ends(pattern, &text[..settled], max_cost) {
        loop {
            let start = from.max(ends.start.saturating_sub(longest));
            let Some(hit) = search.first_hit(start, ends.end) else { break };
            from = hit.span.end;
            found.hits.push(hit);
        }
    }
    if extent == Text::Partial {
        found.consumed = from.max(settled.saturating_sub(longest));
    }
    found
}

struct Search<'a> {
    text: &'a [u32],
    length: usize,
    max_cost: usize,
    forward: Scanner,
    backward: Scanner,
}

impl<'a> Search<'a> {
    fn new(pattern: &[u32], text: &'a [u32], max_cost: usize) -> Self {
        let forward = Scanner::new(pattern.iter().copied(), Start::Anywhere);
        let backward = Scanner::new(pattern.iter().rev().copied(), Start::AtFirstSymbol);
        Self { text, length: pattern.len(), max_cost, forward, backward }
    }

    /// The winner against the first occurrence that lies within `from..to`.
    fn first_hit(&mut self, from: usize, to: usize) -> Option<Hit> {
        self.forward.restart();
        let (first_end, cost) = (from..to)
            .map(|at| (at + 1, self.forward.push(self.text[at])))
            .find(|&(_, cost)| cost <= self.max_cost)?;
        let mut best = self.ending_at(from..first_end, cost)?;
        let length = self.length;
        let rank = |hit: &Hit| (hit.cost, hit.span.len().abs_diff(length));
        for at in first_end..self.text.len().min(first_end + length + self.max_cost) {
            if best.cost == 0 {
                break;
            }
            let cost = self.forward.push(self.text[at]);
            if (cost, 0) < rank(&best)
                && let Some(rival) = self.ending_at(from..at + 1, cost)
                && rival.span.start < first_end
                && rank(&rival) < rank(&best)
            {
                best = rival;
            }
        }
        Some(best)
    }

    /// The occurrence of this cost that ends `within`, and is nearest the pattern in length.
    fn ending_at(&mut self, within: Range<usize>, cost: usize) -> Option<Hit> {
        self.backward.restart();
        let end = within.end;
        let start = within
            .rev()
            .take(self.length + cost)
            .filter(|&start| self.backward.push(self.text[start]) == cost)
            .min_by_key(|start| (end - start).abs_diff(self.length))?;
        Some(Hit { span: start..end, cost })
    }
}
