use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn ranges(words: &str, tokens: &str) -> (Method, Vec<(usize, usize)>) {
    let mapping = map(&Vec::from_iter(words.split(' ')), &Vec::from_iter(tokens.split(' ')));
    (mapping.method, mapping.tokens.iter().map(|range| (range.start, range.end)).collect())
}

#[test]
fn span_join_splits_merges_and_straddles() {
    assert_eq!(ranges("ice cream", "icecream"), (Method::SpanJoin, vec![(0, 1), (0, 1)]));
    assert_eq!(ranges("ab cd", "a bc d"), (Method::SpanJoin, vec![(0, 2), (1, 3)]));
    assert_eq!(ranges("ΟΔΟΣ İki", "οδος İ ki"), (Method::SpanJoin, vec![(0, 1), (1, 3)]));
}

#[test]
fn different_texts_are_dealt_by_count() {
    assert_eq!(ranges("gonna go", "going to go"), (Method::Fallback, vec![(0, 1), (1, 3)]));
    assert_eq!(ranges("a b c", "x y"), (Method::Fallback, vec![(0, 1), (0, 1), (1, 2)]));
    assert_eq!(ranges("a b", "a  b").0, Method::Fallback);
    assert_eq!(ranges("a b", "a b c").0, Method::Fallback);
}

#[test]
fn parts_follow_their_token() {
    let mapping = map(&["du", "pain"], &["du", "pain"]).expanded([2, 1]);
    assert_eq!(mapping.tokens, [0..2, 2..3]);
}

#[test]
fn an_invalid_mapping_keeps_every_word_and_taints() {
    let check = |words: &[&str], tokens: &[&str], expected: Diagnostic| {
        let rewritten = rewrite(words, tokens, &map(words, tokens), |token| token != "$");
        assert_eq!(rewritten.changes, vec![Change::Keep; words.len()]);
        assert_eq!(rewritten.diagnostic, Some(expected));
        assert!(rewritten.is_tainted());
    };
    check(&["don't", "$5"], &["do", "n't", "$", "5"], Diagnostic::InvalidToken("$".into()));
    check(&["hi"], &[], Diagnostic::UnmappedWord("hi".into()));
    check(&[], &["hi"], Diagnostic::UnusedToken("hi".into()));
}

/// The characters, cut after each one that is marked.
fn cut(marked: impl Iterator<Item = (char, bool)>) -> Vec<String> {
    let marked: Vec<_> = marked.collect();
    marked
        .split_inclusive(|&(_, cut)| cut)
        .map(|run| run.iter().map(|&(c, _)| c).collect())
        .collect()
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_token_is_written_once_in_order_and_every_word_has_one(
        words in vec("[abé]{1,3}", 1..12),
        tokens in vec("[abé]{1,3}", 1..12),
    ) {
        let mapping = map(&words, &tokens);
        prop_assert_eq!(mapping.tokens.len(), words.len());
        prop_assert!(mapping.tokens.iter().all(|range| !range.is_empty()));
        let rewritten = rewrite(&words, &tokens, &mapping, |_| true);
        let written = rewritten.changes.into_iter().zip(&words).flat_map(|(change, word)| match change {
            Change::Keep => std::slice::from_ref(word),
            Change::Replace(range) => &tokens[range],
            Change::Merge => &[],
        });
        prop_assert!(written.eq(&tokens));
    }

    #[test]
    fn span_join_equals_comparing_every_pair_of_ranges(
        text in vec((prop::sample::select(&['a', 'B', 'é', '語'][..]), any::<bool>(), any::<bool>()), 0..40),
    ) {
        let words = cut(text.iter().map(|&(c, cut, _)| (c, cut)));
        let tokens = cut(text.iter().map(|&(c, _, cut)| (c.to_ascii_lowercase(), cut)));
        let span = |items: &[String], index: usize| items[..index].concat().len()..items[..=index].concat().len();
        let mapping = map(&words, &tokens);
        prop_assert_eq!(mapping.method, Method::SpanJoin);
        for (word, range) in mapping.tokens.into_iter().enumerate() {
            let own = span(&words, word);
            let shared = (0..tokens.len()).filter(|&t| span(&tokens, t).start < own.end && own.start < span(&tokens, t).end);
            prop_assert!(shared.eq(range));
        }
    }
}
