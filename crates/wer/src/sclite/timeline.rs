//! The timed words of one channel, and where they are cut into segments.

use std::ops::Range;

use super::{Lexicon, Timing, Token};

/// How many words and marks a side may have in a segment that is cut at a silence.
const WINDOW: usize = 51;
/// Seconds by which a word may start before an earlier one, in a file that is still in order.
const JITTER: f64 = 0.5;

/// A word, or a whole alternation. No cut falls inside one.
#[derive(Debug, Clone)]
struct Unit {
    tokens: Range<usize>,
    /// Its words and marks, as the file has them.
    entries: usize,
    start: f64,
    end: f64,
    /// The latest of its words' midpoints.
    middle: f64,
}

/// The words of one channel of a recording.
#[derive(Debug, Clone, Default)]
pub struct Timeline {
    tokens: Vec<Token>,
    units: Vec<Unit>,
    depth: usize,
}

impl Timeline {
    /// Appends a word.
    pub fn push_word(&mut self, lexicon: &mut Lexicon, word: &str, timing: Timing) {
        self.extend(Some(timing), |tokens| lexicon.read_timed(word, timing, tokens));
    }

    /// Appends a mark of an alternation. An alternative with nothing in it is a null.
    pub fn push_mark(&mut self, mark: Token) {
        self.extend(None, |tokens| {
            let is_empty = matches!(
                (tokens.last(), mark),
                (Some(&(Token::OPEN | Token::OR)), Token::OR | Token::CLOSE)
            );
            tokens.extend(is_empty.then_some(Token::NULL));
            tokens.push(mark);
        });
        match mark {
            Token::OPEN => self.depth += 1,
            Token::CLOSE => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }

    /// Whether an alternation has begun and not ended.
    pub fn is_open(&self) -> bool {
        self.depth > 0
    }

    fn extend(&mut self, timing: Option<Timing>, append: impl FnOnce(&mut Vec<Token>)) {
        if !self.is_open() {
            let (first, unknown) = (self.tokens.len(), f64::NAN);
            self.units.push(Unit {
                tokens: first..first,
                entries: 0,
                start: unknown,
                end: unknown,
                middle: unknown,
            });
        }
        append(&mut self.tokens);
        let Some(unit) = self.units.last_mut() else { return };
        unit.tokens.end = self.tokens.len();
        unit.entries += 1;
        if let Some(Timing { start, duration, .. }) = timing {
            unit.start = unit.start.min(start);
            unit.end = unit.end.max(start + duration);
            unit.middle = unit.middle.max(start + duration / 2.0);
        }
    }

    /// Puts the words in order of their starts, and drops alternations that hold none.
    fn sort(&mut self) {
        self.units.retain(|unit| !unit.start.is_nan());
        let in_order = |latest: f64, unit: &Unit| {
            (unit.start >= latest - JITTER).then_some(latest.max(unit.start))
        };
        if self.units.iter().try_fold(f64::MIN, in_order).is_none() {
            self.units.sort_by(|a, b| a.start.total_cmp(&b.start));
        }
    }

    fn tokens_of(&self, units: &[Unit]) -> Vec<Token> {
        units.iter().flat_map(|unit| &self.tokens[unit.tokens.clone()]).copied().collect()
    }

    /// The words for each of a run of segments that end at `ends`. A segment takes words until
    /// one has its midpoint at or past that end, and the last takes all that remain.
    pub fn cut_at(mut self, ends: &[f64]) -> Vec<Vec<Token>> {
        self.sort();
        let mut rest = &self.units[..];
        let take = |(index, &end): (usize, &f64)| {
            // sclite holds a segment's times in single precision, which decides the exact ties.
            let end = if index + 1 == ends.len() { f64::INFINITY } else { f64::from(end as f32) };
            let taken;
            (taken, rest) = rest.split_at(rest.iter().take_while(|unit| unit.middle < end).count());
            self.tokens_of(taken)
        };
        ends.iter().enumerate().map(take).collect()
    }

    /// Cuts a reference and a hypothesis into short pairs, where both are between words.
    pub fn cut_at_silences(mut self, mut hypothesis: Self) -> Vec<(Vec<Token>, Vec<Token>)> {
        self.sort();
        hypothesis.sort();
        let (mut said, mut heard) = (&self.units[..], &hypothesis.units[..]);
        let mut pairs = Vec::new();
        while !said.is_empty() || !heard.is_empty() {
            let (said_count, heard_count) = next_silence(said, heard);
            let pair = (&said[..said_count], &heard[..heard_count]);
            pairs.push((self.tokens_of(pair.0), hypothesis.tokens_of(pair.1)));
            (said, heard) = (&said[said_count..], &heard[heard_count..]);
        }
        pairs
    }
}

/// How many units of each side come before the last shared silence within the window.
fn next_silence(said: &[Unit], heard: &[Unit]) -> (usize, usize) {
    // How many units start within the window, and whether they leave some of it unfilled.
    let window = |units: &[Unit]| {
        let (mut count, mut entries) = (0, 0);
        while count < units.len() && entries < WINDOW {
            entries += units[count].entries;
            count += 1;
        }
        (count, entries < WINDOW)
    };
    let ((mut r, said_fits), (mut h, heard_fits)) = (window(said), window(heard));
    if r == 0 || h == 0 || (said_fits && heard_fits) {
        return (said.len(), heard.len());
    }
    let starting_by = |units: &[Unit], time: f64| {
        units.iter().rposition(|unit| unit.start <= time).map_or(0, |last| last + 1)
    };
    let pause_after = |units: &[Unit], count: usize| {
        (units[count - 1].end, units.get(count).map_or(f64::INFINITY, |next| next.start))
    };

    loop {
        if said[r - 1].start > heard[h - 1].end {
            r = starting_by(&said[..r], heard[h - 1].end);
        } else {
            h = starting_by(&heard[..h], said[r - 1].end);
        }
        if r <= 1 || h <= 1 {
            return (r, h);
        }
        let (ours, theirs) = (pause_after(said, r), pause_after(heard, h));
        if ours.0.max(theirs.0) <= ours.1.min(theirs.1) {
            return (r, h);
        } else if ours.0 > theirs.0 {
            r -= 1;
        } else {
            h -= 1;
        }
    }
}
