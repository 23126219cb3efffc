//! Repair and estimates, and that whatever is recovered is valid.

use model::{Doubt, Kind, Millis, Overlap, Timing};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use utr::{Options, Slot, Token, TwoPass, Utterance, Word, estimate, repair};

type Trust = fn(Millis) -> Timing<u64>;

fn estimated(span: Millis) -> Timing<u64> {
    Timing::Estimated(span, Doubt::BetweenNeighbours)
}

fn repaired(slots: &[(&'static str, u64, u64, Trust)]) -> Vec<Option<(u64, u64)>> {
    let slot = |&(speaker, start, end, trust): &(_, _, _, Trust)| Slot {
        speaker,
        timing: trust(Millis { start, end }),
        is_transcribed: true,
    };
    let mut slots: Vec<_> = slots.iter().map(slot).collect();
    repair(&mut slots);
    slots.iter().map(|slot| slot.timing.span().map(|span| (span.start, span.end))).collect()
}

fn is_valid<'a>(slots: impl IntoIterator<Item = &'a Slot<'a>>) -> bool {
    let timed: Vec<_> =
        slots.into_iter().filter_map(|slot| Some((slot, slot.timing.span()?))).collect();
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
        ("A", 0, 9000, Timing::Measured),
        ("B", 1000, 2000, Timing::Measured),
        ("A", 5000, 6000, Timing::Measured),
    ]);
    assert_eq!(found, [Some((0, 5500)), Some((1000, 2000)), Some((5000, 6000))]);
}

#[test]
fn one_late_bullet_loses_only_itself() {
    let starts = [0, 90_000, 2000, 4000, 6000];
    let found =
        repaired(&starts.map(|start| ("A", start, start + 1000, Timing::Measured as Trust)));
    assert_eq!(found, starts.map(|start| (start < 90_000).then_some((start, start + 1000))));
}

#[test]
fn a_given_bullet_does_not_yield() {
    let found = repaired(&[
        ("A", 0, 3000, Timing::Given),
        ("A", 2000, 5000, Timing::Measured),
        ("B", 100, 400, estimated),
    ]);
    assert_eq!(found, [Some((0, 3000)), Some((2500, 5000)), Some((2500, 2800))]);
}

#[test]
fn untimed_runs_share_their_gap_by_word_count() {
    let span = |start, end| Millis { start, end };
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
fn span() -> impl Strategy<Value = Millis> {
    let start = prop_oneof![30 => 0..20_000u64, 1 => any::<u64>()];
    let length = prop_oneof![30 => 0..3000u64, 1 => any::<u64>()];
    (start, length).prop_map(|(start, length)| Millis { start, end: start.saturating_add(length) })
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
        let trusts: [Trust; 3] = [estimated, Timing::Measured, Timing::Given];
        let slot = |(speaker, span, trust, is_transcribed): (_, Option<_>, usize, _)| Slot { speaker, timing: span.map_or(Timing::Untimed, trusts[trust]), is_transcribed };
        let before: Vec<Slot<'_>> = slots.into_iter().map(slot).collect();
        let mut after = before.clone();
        repair(&mut after);
        prop_assert!(is_valid(&after), "{after:?}");
        let given = |slots: &[Slot<'static>]| slots.iter().filter(|slot| matches!(slot.timing, Timing::Given(_))).copied().collect::<Vec<_>>();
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
        let utterances: Vec<_> = lines.into_iter().map(|(speaker, words, bullet, is_lazy)| {
            let words = words.into_iter().map(|word| word.map_or(Word { kind: Kind::Untranscribed, text: "xxx" }, |text| Word { kind: Kind::Plain, text })).collect();
            Utterance { speaker, words, bullet, overlap: Overlap { is_lazy, ..Overlap::default() } }
        }).collect();
        let tokens: Vec<_> = tokens.into_iter().map(|(text, span)| Token { text, span }).collect();
        for strategy in [utr::Strategy::Auto, utr::Strategy::Global, utr::Strategy::TwoPass(TwoPass::default())] {
            let Ok(timings) = utr::recover(&utterances, &tokens, &Options { strategy, duration: None }) else { continue };
            let slots: Vec<_> = utterances.iter().zip(&timings).map(|(utterance, timing)| {
                let is_transcribed = utterance.words.iter().any(|word| word.kind.is_transcribed());
                Slot { speaker: utterance.speaker, timing: timing.timing, is_transcribed }
            }).collect();
            prop_assert!(is_valid(&slots), "{timings:?}");
            prop_assert!(timings.iter().all(|t| t.timing.is_timed() == t.miss.is_none()));
        }
    }
}
