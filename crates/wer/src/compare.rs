//! A transcript against a gold one, word by word, with counts for each part of speech.
//!
//! One alignment of the two whole texts decides everything, so the utterances need not agree.

use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::sync::Arc;

use serde::Serialize;

use crate::{Costs, Counts, Interner, Op, score_pair};

/// A word to compare. Equal words can share their strings.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    /// Normalised.
    pub text: Arc<str>,
    /// Its part of speech.
    pub tag: Arc<str>,
    /// The index of its utterance. It never decreases along a text.
    pub utterance: usize,
}

/// Which side has a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    /// Both do.
    Both,
    /// Only the gold text does.
    Gold,
    /// Only the hypothesis does.
    Hypothesis,
}

/// A word of either text, in its place in the gold one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Marked<'a> {
    /// Which side has it.
    pub mark: Mark,
    /// The gold one, if both do.
    pub token: &'a Token,
    /// The gold utterance that it belongs with.
    pub utterance: usize,
}

/// Marks, counted. A substitution is a deletion of one word and an insertion of another.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub struct MarkCounts {
    /// Words of both texts.
    pub matches: usize,
    /// Words of the hypothesis alone.
    pub insertions: usize,
    /// Words of the gold text alone.
    pub deletions: usize,
}

/// The figures of one comparison or of many.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Metrics {
    /// The standard counts, in which a substitution is one error.
    #[serde(flatten)]
    pub counts: Counts,
    /// The marks on the words of each part of speech.
    pub tags: BTreeMap<String, MarkCounts>,
}

impl AddAssign<&Self> for Metrics {
    fn add_assign(&mut self, other: &Self) {
        self.counts = self.counts + other.counts;
        for (tag, counts) in &other.tags {
            let sum = self.tags.entry(tag.clone()).or_default();
            sum.matches += counts.matches;
            sum.insertions += counts.insertions;
            sum.deletions += counts.deletions;
        }
    }
}

/// Every word of both texts, marked and in order of gold utterance, and the figures.
pub fn compare<'a>(gold: &'a [Token], hypothesis: &'a [Token]) -> (Vec<Marked<'a>>, Metrics) {
    let mut interner = Interner::new();
    let mut ids = |tokens: &[Token]| -> Vec<u32> {
        tokens.iter().map(|t| interner.intern(&t.text)).collect()
    };
    let alignment = score_pair(&ids(gold), &ids(hypothesis), Costs::Unit);

    let mut marked = Vec::with_capacity(alignment.ops.len());
    let (mut g, mut h) = (0, 0);
    for run in alignment.ops.chunk_by(|a, b| (*a == Op::Match) == (*b == Op::Match)) {
        let is_match = run[0] == Op::Match;
        let next_g = g + run.iter().filter(|op| op.has_source()).count();
        let next_h = h + run.iter().filter(|op| op.has_target()).count();
        let mark = if is_match { Mark::Both } else { Mark::Gold };
        marked.extend(gold[g..next_g].iter().map(|token| Marked {
            mark,
            token,
            utterance: token.utterance,
        }));
        if !is_match {
            let matched =
                |g: usize, h: usize| Some((gold.get(g)?.utterance, hypothesis.get(h)?.utterance));
            let before = g.checked_sub(1).zip(h.checked_sub(1)).and_then(|(g, h)| matched(g, h));
            let gap = Gap { before, after: matched(next_g, next_h), gold: &gold[g..next_g] };
            gap.place(&hypothesis[h..next_h], &mut marked);
        }
        (g, h) = (next_g, next_h);
    }
    // Stable, so a gap's gold words stay ahead of the hypothesis's in each utterance.
    marked.sort_by_key(|marked| marked.utterance);

    let mut tags = BTreeMap::<&str, MarkCounts>::new();
    for Marked { mark, token, .. } in &marked {
        let counts = tags.entry(&token.tag).or_default();
        *match mark {
            Mark::Both => &mut counts.matches,
            Mark::Gold => &mut counts.deletions,
            Mark::Hypothesis => &mut counts.insertions,
        } += 1;
    }
    let tags = tags.into_iter().map(|(tag, counts)| (tag.to_owned(), counts)).collect();
    (marked, Metrics { counts: Counts::from(&alignment), tags })
}

/// A stretch without a match. The matches around it are given as (gold, hypothesis) utterances.
struct Gap<'a> {
    before: Option<(usize, usize)>,
    after: Option<(usize, usize)>,
    gold: &'a [Token],
}

impl<'a> Gap<'a> {
    /// A word goes where the rest of its own utterance went, if only one end of the gap has that.
    /// Otherwise it goes with the gold word that is as far through the gap.
    fn place(&self, words: &'a [Token], marked: &mut Vec<Marked<'a>>) {
        let mut earliest = 0;
        for (index, token) in words.iter().enumerate() {
            let shared =
                |end: Option<(usize, usize)>| end.filter(|&(_, own)| own == token.utterance);
            let opposite = self.gold.get(index * self.gold.len() / words.len());
            let utterance = match (shared(self.before), shared(self.after)) {
                (Some((utterance, _)), None) | (None, Some((utterance, _))) => utterance,
                _ => opposite
                    .map(|gold| gold.utterance)
                    .or(self.before.or(self.after).map(|end| end.0))
                    .unwrap_or(0),
            };
            earliest = utterance.max(earliest);
            marked.push(Marked { mark: Mark::Hypothesis, token, utterance: earliest });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tokens(text: &str) -> Vec<Token> {
        let utterances = text.split('|').enumerate();
        let token = |utterance, text: &str| Token { text: text.into(), tag: "X".into(), utterance };
        utterances
            .flat_map(|(i, line)| line.split_whitespace().map(move |word| token(i, word)))
            .collect()
    }

    fn shown(gold: &str, hypothesis: &str) -> String {
        let (gold, hypothesis) = (tokens(gold), tokens(hypothesis));
        let (marked, _) = compare(&gold, &hypothesis);
        let word = |marked: &Marked<'_>| {
            format!("{}{}", ["", "-", "+"][marked.mark as usize], marked.token.text)
        };
        let lines = marked.chunk_by(|a, b| a.utterance == b.utterance);
        lines
            .map(|line| line.iter().map(word).collect::<Vec<_>>().join(" "))
            .collect::<Vec<_>>()
            .join(" | ")
    }

    #[test]
    fn utterance_boundaries_are_no_errors() {
        assert_eq!(shown("a | b c", "a b | c"), "a | b c");
    }

    #[test]
    fn an_extra_word_stays_with_its_own_utterance() {
        assert_eq!(shown("a b | c d", "a b x | c d"), "a b +x | c d");
        assert_eq!(shown("a b | c d", "a b | x c d"), "a b | +x c d");
        assert_eq!(shown("a b | c d", "a | x d"), "a -b | -c +x d");
        assert_eq!(shown("a | b | c", "a | x | c"), "a | -b +x | c");
        assert_eq!(shown("", "x y"), "+x +y");
    }

    #[test]
    fn a_substitution_is_one_error_and_two_marks() {
        let (_, metrics) = compare(&tokens("the dog ran"), &tokens("the frog ran"));
        assert_eq!(metrics.counts.wer(), 1.0 / 3.0);
        assert_eq!(metrics.tags["X"], MarkCounts { matches: 2, insertions: 1, deletions: 1 });
    }
}
