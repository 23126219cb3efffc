//! Approximate search, against its definition.

use dp_align::search::{Hit, Text, find};
use dp_align::{Kernel, Options};
use proptest::prelude::*;

use crate::damage::{Damage, Speech};
use crate::harness::{full_table, seeded};

/// For each end, the cheapest occurrence that starts at `from` or later, then the one nearest the
/// pattern in length, then the shortest.
fn ending_at(pattern: &[u32], text: &[u32], from: usize, end: usize) -> Hit {
    let reversed = |ids: &[u32]| ids.iter().rev().take(2 * pattern.len()).copied().collect();
    let (source, target): (Vec<_>, Vec<_>) = (reversed(pattern), reversed(&text[from..end]));
    let costs = full_table(&source, &target, Options::default()).pop().unwrap();
    let length = (1..costs.len()).min_by_key(|&n| (costs[n], n.abs_diff(pattern.len()))).unwrap();
    Hit { span: end - length..end, cost: costs[length] as usize }
}

/// Where the first occurrence ends, by the recurrence with a free start.
fn first_end(pattern: &[u32], text: &[u32], from: usize, max_cost: usize) -> Option<usize> {
    let mut column: Vec<usize> = (0..=pattern.len()).collect();
    (from + 1..=text.len()).find(|&end| {
        let mut diagonal = 0;
        for (row, &symbol) in pattern.iter().enumerate() {
            let substituted = diagonal + usize::from(symbol != text[end - 1]);
            diagonal = column[row + 1];
            column[row + 1] = substituted.min(diagonal + 1).min(column[row] + 1);
        }
        column[pattern.len()] <= max_cost
    })
}

fn oracle(pattern: &[u32], text: &[u32], max_cost: usize) -> Vec<Hit> {
    let (mut hits, mut from) = (Vec::new(), 0);
    while let Some(first) = first_end(pattern, text, from, max_cost.min(pattern.len() - 1)) {
        let best = (first..=text.len().min(first + 2 * pattern.len()))
            .map(|end| ending_at(pattern, text, from, end))
            .filter(|hit| hit.span.start < first)
            .min_by_key(|hit| (hit.cost, hit.span.len().abs_diff(pattern.len())))
            .unwrap();
        from = best.span.end;
        hits.push(best);
    }
    hits
}

fn in_pieces(pattern: &[u32], text: &[u32], max_cost: usize, piece: usize) -> Vec<Hit> {
    let (mut hits, mut start) = (Vec::new(), 0);
    let partial = (piece..text.len()).step_by(piece).map(|end| (end, Text::Partial));
    for (end, extent) in partial.chain([(text.len(), Text::Whole)]) {
        let found = find(pattern, &text[start..end], max_cost, extent);
        let shifted = |Hit { span, cost }| Hit { span: start + span.start..start + span.end, cost };
        hits.extend(found.hits.into_iter().map(shifted));
        start += found.consumed;
        assert!(end - start <= 4 * pattern.len());
    }
    hits
}

fn assert_found(pattern: &[u32], text: &[u32], max_cost: usize, piece: usize) -> usize {
    let expected = oracle(pattern, text, max_cost);
    for kernel in Kernel::available() {
        let found = kernel.install(|| find(pattern, text, max_cost, Text::Whole));
        assert_eq!(found.hits, expected, "{kernel:?}");
    }
    assert_eq!(in_pieces(pattern, text, max_cost, piece), expected);
    expected.len()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn crowded_hits(
        pattern in prop::collection::vec(0..3_u32, 1..9),
        text in prop::collection::vec(0..3_u32, 0..120),
        max_cost in 0..5_usize,
        piece in 1..50_usize,
    ) {
        assert_found(&pattern, &text, max_cost, piece);
    }
}

#[test]
fn planted_phrases_of_lengths_around_a_word() {
    let mut speech = Speech::new(7, 5000);
    for (length, plants) in [(4, 150), (12, 100), (63, 4), (64, 4), (65, 4), (129, 2)] {
        let (pattern, mut text) = (speech.words(length), Vec::new());
        for _ in 0..plants {
            let gap = speech.below(12_000 / plants);
            text.extend(speech.words(gap));
            text.extend(speech.damaged(&pattern, Damage::Scattered(20)));
        }
        assert!(assert_found(&pattern, &text, length / 3, 2000) >= plants / 2);
    }
}

/// The longest occurrence that a lane must see whole, ending at every offset from its stretch.
#[test]
fn a_stretched_occurrence_is_found_wherever_it_lies() {
    let pattern: Vec<u32> = (1..=64).collect();
    let stretched = [&pattern[..32], &[0; 30], &pattern[32..]].concat();
    for start in (0..1200).step_by(7) {
        let mut text = vec![0; 1300];
        text[start..start + stretched.len()].copy_from_slice(&stretched);
        let expected = [Hit { span: start..start + stretched.len(), cost: 30 }];
        for kernel in Kernel::available() {
            assert_eq!(kernel.install(|| find(&pattern, &text, 30, Text::Whole)).hits, expected);
        }
    }
}

#[test]
fn an_empty_pattern_has_no_hits() {
    assert_eq!(find(&[], &[1, 2], 1, Text::Partial).hits, []);
}
