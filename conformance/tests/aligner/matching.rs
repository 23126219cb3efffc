//! The match modes, the kinds of item, and the interner.

use std::collections::HashMap;

use dp_align::{Costs, Interner, Kernel, MatchMode, Options};
use dp_align::{align, align_chars, distance, fold_case, jaro_winkler};
use proptest::prelude::*;

use crate::damage::{Damage, Speech};
use crate::harness::{ALL_COSTS, ALL_MODES, assert_optimal, oracle, seeded};

/// Words of few letters, so that many are alike. `a`, `á` and `š` fall in one class of the filter.
fn word() -> impl Strategy<Value = String> {
    "[abcABáÁš]{0,7}"
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn words_in_every_mode(
        source in prop::collection::vec(word(), 0..80),
        target in prop::collection::vec(word(), 0..80),
        costs in prop::sample::select(&ALL_COSTS[..]),
        threshold in 0.0..1.1,
    ) {
        for mode in ALL_MODES.into_iter().chain([MatchMode::Fuzzy { threshold }]) {
            assert_optimal(&source, &target, Options { costs, mode });
        }
    }

    #[test]
    fn characters_in_every_mode(source in "[abAσςΣß]{0,90}|[abA]{0,90}", target in "[abB]{0,90}|[aBσΣẞ]{0,90}") {
        let letters = |text: &str| text.chars().collect::<Vec<_>>();
        for (mode, costs) in ALL_MODES.into_iter().zip(ALL_COSTS) {
            let options = Options { costs, mode };
            let expected = oracle(&letters(&source), &letters(&target), options);
            prop_assert_eq!(align_chars(&source, &target, options), expected);
        }
    }
}

proptest! {
    #![proptest_config(seeded(1500))]

    /// At a threshold of exactly their similarity, the filter has no slack to lose a pair in.
    #[test]
    fn the_filter_passes_every_pair_that_matches(a in "[a-dáš]{1,12}", b in "[a-dáš]{1,12}") {
        let similarity = jaro_winkler(&a, &b);
        prop_assume!(similarity > 0.0 && a != b);
        let (source, target) = (["1", &a, "2"], ["3", &b, "4"]);
        for kernel in Kernel::available() {
            for (threshold, cost) in [(similarity, 2), (similarity + 1e-9, 3)] {
                let options = Options { costs: Costs::Unit, mode: MatchMode::Fuzzy { threshold } };
                prop_assert_eq!(kernel.install(|| distance(&source, &target, options)), cost);
            }
        }
    }
}

#[test]
fn fuzzy_words_across_many_stripes() {
    let mut speech = Speech::new(6, 3000);
    let source = speech.words(600);
    let target = speech.damaged(&source, Damage::Scattered(55));
    let spell = |ids: &[u32]| ids.iter().map(|id| format!("{id:o}")).collect::<Vec<_>>();
    let options = Options { costs: Costs::SubstitutionTwo, mode: MatchMode::FUZZY };
    assert_optimal(&spell(&source), &spell(&target), options);
}

#[test]
fn case_is_folded_in_every_script() {
    let folded = MatchMode::CaseInsensitive;
    for (a, b) in [("Hello", "hELLO"), ("ÉCOLE", "école"), ("ΟΔΟΣ", "οδος"), ("Straße", "STRASSE")]
    {
        assert!(folded.matches(&a, &b) && MatchMode::FUZZY.matches(&a, &b), "{a}");
        assert!(!MatchMode::Exact.matches(&a, &b), "{a}");
    }
    assert_eq!(fold_case("ЁЛКА Tree"), "ёлка tree");
    assert!(!folded.matches(&"école", &"ecole"));
    assert!(!folded.matches(&"gonna", &"gona"));
    assert!(folded.matches(&'Ж', &'ж') && !folded.matches(&'ж', &'з'));
}

#[test]
fn ids_and_characters_never_match_fuzzily() {
    let anything = Options { costs: Costs::Unit, mode: MatchMode::Fuzzy { threshold: 0.0 } };
    assert_eq!(distance(&["a", "b"], &["c", "d"], anything), 0);
    assert_eq!(distance(&['a', 'b'], &['c', 'd'], anything), 2);
    assert_eq!(distance(&[65_u32, u32::MAX], &[97, 7], anything), 2);
    assert_eq!(distance(b"ab", b"AB", anything), 2);
}

#[test]
fn every_kind_of_word_aligns_alike() {
    let (source, target) = (["a", "b", "c"], ["b", "x", "c"]);
    let expected = align(&source, &target, Options::default());
    let (source, target) = (source.map(String::from), target.map(String::from));
    assert_eq!(align(&source, &target, Options::default()), expected);
    assert_eq!(align(&source.each_ref(), &target.each_ref(), Options::default()), expected);
}

#[test]
fn the_interner_tells_apart_texts_that_differ_in_any_one_byte() {
    let mut texts = Vec::new();
    for length in 0..20 {
        for filler in ["a", "\0"] {
            texts.push(filler.repeat(length));
            for place in 0..length {
                texts.push(filler.repeat(place) + "b" + &filler.repeat(length - place - 1));
            }
        }
    }
    let mut interner = Interner::with_capacity(10);
    for _ in 0..2 {
        let mut expected = HashMap::new();
        assert!(interner.is_empty());
        for text in texts.iter().chain(&texts) {
            assert_eq!(interner.get(text), expected.get(text).copied(), "{text:?}");
            let next = expected.len() as u32;
            let id = *expected.entry(text).or_insert(next);
            assert_eq!(interner.intern(text), id);
            assert_eq!(interner.resolve(id), text);
        }
        assert!(interner.len() == expected.len() && !interner.is_empty());
        assert_eq!(interner.resolve(expected.len() as u32), "");
        interner.clear();
    }
}
