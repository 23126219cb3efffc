//! Marked overlaps are left out of the global alignment, then sought near what they overlap.

use std::borrow::Cow;
use std::ops::Range;

use dp_align::MatchMode;

use crate::estimate::count_groups;
use crate::global::{self, Spellings};
use crate::input::{Token, TwoPass, Utterance};
use crate::overlap::top_mark;
use crate::recovered::Recovered;
use model::Millis;

pub(crate) fn place(
    utterances: &[Utterance<'_>],
    given: &[Option<Millis>],
    tokens: &[Token<'_>],
    tuning: &TwoPass,
    duration: Option<u64>,
) -> Vec<Recovered> {
    let spellings = Spellings::new(utterances, tokens);
    let mode = if tuning.fuzzy < 1.0 {
        MatchMode::Fuzzy { threshold: tuning.fuzzy }
    } else {
        MatchMode::Exact
    };
    let is_overlap = |index: usize| {
        if tuning.ca_markers {
            utterances[index].is_overlap()
        } else {
            utterances[index].overlap.is_lazy
        }
    };
    let pass = |with_overlaps: bool| {
        let mut spans = spellings.align(|index| with_overlaps || !is_overlap(index), mode);
        global::sequence(utterances, given, &mut spans);
        spans
    };
    let overlaps = (0..utterances.len()).filter(|&index| is_overlap(index)).count();
    let is_dense = overlaps as f64 > tuning.density_threshold * utterances.len() as f64;
    let whole = pass(true);
    let first = if is_dense || overlaps == 0 { whole.clone() } else { pass(false) };

    let search = Search::new(&spellings, mode, tuning.tight_buffer);
    let mut second = first.clone();
    let mut host = None;
    for (index, span) in second.iter_mut().enumerate() {
        host = span.or(host);
        if let Some(host) = host.filter(|_| span.is_none() && is_overlap(index)) {
            let mark = top_mark(utterances, index, |earlier| first[earlier].is_some());
            let onset = mark.filter(|_| tuning.ca_markers).map(|(marked, mark)| {
                let all = utterances[marked].whole_words().count();
                host.part(0, mark.words_before.min(all), all).end
            });
            *span = search.near(&spellings.words[index], host, onset);
        }
    }

    let duration = duration.or(tokens.iter().map(|token| token.span.end).max()).unwrap_or(0);
    let merit =
        |spans: &[_]| (count_groups(utterances, spans, duration), spans.iter().flatten().count());
    global::timings(utterances, if merit(&whole) > merit(&second) { whole } else { second })
}

struct Search<'a> {
    spellings: &'a Spellings<'a>,
    /// The latest end among the tokens up to each one.
    reaches: Vec<u64>,
    mode: MatchMode,
    tight_buffer: u64,
}

impl<'a> Search<'a> {
    fn new(spellings: &'a Spellings<'a>, mode: MatchMode, tight_buffer: u64) -> Self {
        let reaches = spellings.spans.iter().scan(0, |reach, span| {
            *reach = span.end.max(*reach);
            Some(*reach)
        });
        Self { spellings, reaches: reaches.collect(), mode, tight_buffer }
    }

    /// Tries the onset, then ever wider windows around the host.
    fn near(&self, words: &[Cow<'a, str>], host: Millis, onset: Option<u64>) -> Option<Millis> {
        let from_onset = || {
            let (onset, first_word) = (onset?, words.first()?);
            let candidates = self.window(Millis { start: onset, end: onset }, self.tight_buffer);
            let first = candidates
                .filter(|&token| self.mode.matches(first_word, &self.spellings.tokens[token]))
                .min_by_key(|&token| self.spellings.spans[token].start.abs_diff(onset))?;
            let rest = first + 1..self.window(host, self.tight_buffer).end.max(first + 1);
            let span = self.spellings.spans[first];
            Some(self.matched(&words[1..], rest).map_or(span, |rest| span.union(rest)))
        };
        let rest_of_host = Millis { start: onset.unwrap_or(host.start), end: host.end };
        let margins =
            [self.tight_buffer, host.length().max(2000), host.length().saturating_mul(2).max(5000)];
        from_onset().or_else(|| {
            margins
                .into_iter()
                .find_map(|margin| self.matched(words, self.window(rest_of_host, margin)))
        })
    }

    /// The tokens that reach into `span` widened by `margin`.
    fn window(&self, span: Millis, margin: u64) -> Range<usize> {
        let first = self.reaches.partition_point(|&end| end <= span.start.saturating_sub(margin));
        let limit = span.end.saturating_add(margin);
        first..self.spellings.spans.partition_point(|token| token.start < limit).max(first)
    }

    fn matched(&self, words: &[Cow<'a, str>], tokens: Range<usize>) -> Option<Millis> {
        let pairs =
            crate::subsequence::matches(words, &self.spellings.tokens[tokens.clone()], self.mode);
        pairs
            .iter()
            .map(|(_, token)| self.spellings.spans[tokens.start + token])
            .reduce(Millis::union)
    }
}
