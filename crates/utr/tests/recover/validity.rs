//! Repair and estimates, and that whatever is recovered is valid.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use utr::{Options, Slot, Span, Token, Trust, TwoPass, Utterance, Word, estimate, repair};

fn repaired(slots: &[(&'static str, u64, u64, Trust)]) -> Vec<Option<(u64, u64)>> {
    let slot = |&(speaker, start, end, trust)| Slot {
        speaker,
        span: Some(Span { start, end }),
        trust,
        is_transcribed: true,
    };
    let mut slots: Vec<_> = slots.iter().map(slot).collect();
    repair(&mut slots);
    slots.iter().map(|slot| slot.span.map(|span| (span.start, span.end))).collect()
}

fn is_valid<'a>(slots: impl IntoIterator<Item = &'a Slot<'a>>) -> bool {
    let timed: Vec<_> = slots.into_iter().filter_map(|slot| Some((slot, slot.span?))).collect();
    timed.iter().enumerate().all(|(at, (slot, span))| {
        span.start < span.end
            && timed[..at].iter().all(|(other, earlier)| {
                let is_own =
                    other.speaker == slot.speaker && other.is_transcribed && slot.is_transcribed;
                earlier.start <= span.start
                    && !(is_own && earlier.end.saturating_sub(span.start) > 500)
            })
    })
}

#[test]
fn overlap_is_cut_only_within_one_speaker() {
    let found = repaired(&[
        ("A", 0, 9000, Trust::Measured),
        ("B", 1000, 2000, Trust::Measured),
        ("A", 5000, 6000, Trust::Measured),
    ]);
    assert_eq!(found, [Some((0, 5500)), Some((1000, 2000)), Some((5000, 6000))]);
}

#[test]
fn one_late_bullet_loses_only_itself() {
    let starts = [0, 90_000, 2000, 4000, 6000];
    let found = repaired(&starts.map(|start| ("A", start, start + 1000, Trust::Measured)));
    assert_eq!(found, starts.map(|start| (start < 90_000).then_some((start, start + 1000))));
}

#[test]
fn a_given_bullet_does_not_yield() {
    let found = repaired(&[
        ("A", 0, 3000, Trust::Given),
        ("A", 2000, 5000, Trust::Measured),
        ("B", 100, 400, Trust::Estimated),
    ]);
    assert_eq!(found, [Some((0, 3000)), Some((2500, 5000)), Some((2500, 2800))]);
}

#[test]
fn untimed_runs_share_their_gap_by_word_count() {
    let span = |start, end| Span { start, end };
    let found = estimate(
        &[
            (Some(span(0, 10_000)), 1),
            (None, 3),
            (None, 1),
            (Some(span(18_000, 19_000)), 1),
            (None, 2),
        ],
        20_000,
    );
    assert_eq!(
        found[1..],
        [span(8000, 18_000), span(14_000, 20_000), span(18_000, 19_000), span(17_000, 20_000)]
    );
}

/// Mostly within a minute, and now and then absurd.
fn span() -> impl Strategy<Value = Span> {
    let start = prop_oneof![30 => 0..20_000u64, 1 => any::<u64>()];
    let length = prop_oneof![30 => 0..3000u64, 1 => any::<u64>()];
    (start, length).prop_map(|(start, length)| Span { start, end: start.saturating_add(length) })
}

fn speaker() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["A", "B", "C"][..])
}

fn text() -> impl Strategy<Value = &'static str> {
    prop::sample::select(&["the", "red", "kite", "um", "42", "red-kite", "", "你好"][..])
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 128, ..ProptestConfig::default() })]

    #[test]
    fn repair_gives_valid_spans_and_leaves_those_alone(
        slots in prop::collection::vec((speaker(), prop::option::of(span()), 0..3usize, prop::bool::weighted(0.9)), 0..12),
    ) {
        let trusts = [Trust::Estimated, Trust::Measured, Trust::Given];
        let slot = |(speaker, span, trust, is_transcribed)| Slot { speaker, span, trust: trusts[trust], is_transcribed };
        let before: Vec<Slot<'_>> = slots.into_iter().map(slot).collect();
        let mut after = before.clone();
        repair(&mut after);
        prop_assert!(is_valid(&after), "{after:?}");
        let given = |slots: &[Slot<'static>]| slots.iter().filter(|slot| slot.trust == Trust::Given).copied().collect::<Vec<_>>();
        prop_assert!(!is_valid(&given(&before)) || given(&before) == given(&after));
        let mut again = after.clone();
        repair(&mut again);
        prop_assert_eq!(again, after);
    }

    #[test]
    fn every_strategy_gives_valid_spans(
        lines in prop::collection::vec((speaker(), prop::collection::vec(prop::option::weighted(0.9, text()), 0..8), prop::option::weighted(0.2, span()), any::<bool>()), 0..10),
        tokens in prop::collection::vec((text(), span()), 0..40),
    ) {
        let utterances: Vec<_> = lines.into_iter().map(|(speaker, words, bullet, lazy_overlap)| {
            let words = words.into_iter().map(|word| word.map_or(Word::Unintelligible, Word::Whole)).collect();
            Utterance { speaker, words, bullet, lazy_overlap, ..Utterance::default() }
        }).collect();
        let tokens: Vec<_> = tokens.into_iter().map(|(text, span)| Token { text, span }).collect();
        for strategy in [utr::Strategy::Auto, utr::Strategy::Global, utr::Strategy::TwoPass(TwoPass::default())] {
            let Ok(timings) = utr::recover(&utterances, &tokens, &Options { strategy, duration: None }) else { continue };
            let slots: Vec<_> = utterances.iter().zip(&timings).map(|(utterance, timing)| {
                let is_transcribed = utterance.words.iter().any(|word| *word != Word::Unintelligible);
                Slot { speaker: utterance.speaker, span: timing.span, trust: Trust::Measured, is_transcribed }
            }).collect();
            prop_assert!(is_valid(&slots), "{timings:?}");
            prop_assert!(timings.iter().all(|t| t.span.is_none() == (t.reason.status() == utr::Status::Untimed)));
        }
    }
}
