//! Every kernel against the full table, at each size where the work changes shape.

use dp_align::{Costs, Kernel, Op, align};
use proptest::prelude::*;

use crate::damage::{ALL_DAMAGE, Damage, Speech};
use crate::harness::{ALL_COSTS, assert_kernels_give, assert_optimal, exact, seeded};

/// Gives the two ends items of their own, so that stripping leaves the lengths as they are.
fn pinned(mut words: Vec<u32>, mark: u32) -> Vec<u32> {
    if let [first, .., last] = &mut words[..] {
        (*first, *last) = (mark, mark);
    }
    words
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn small_alphabets_are_full_of_ties(
        source in prop::collection::vec(0..3_u32, 0..150),
        target in prop::collection::vec(0..3_u32, 0..150),
    ) {
        for costs in ALL_COSTS {
            assert_optimal(&source, &target, exact(costs));
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn damaged_speech(
        seed: u64,
        length in 0..1200_usize,
        vocabulary in prop::sample::select(&[2, 30, 2000][..]),
        damage in prop::sample::select(&ALL_DAMAGE[..]),
        costs in prop::sample::select(&ALL_COSTS[..]),
    ) {
        let mut speech = Speech::new(seed, vocabulary);
        let source = speech.words(length);
        let target = speech.damaged(&source, damage);
        assert_optimal(&source, &target, exact(costs));
        assert_optimal(&target, &source, exact(costs));
    }
}

#[test]
fn lengths_around_every_word_vector_and_stripe() {
    let mut speech = Speech::new(1, 50);
    let mut damage = ALL_DAMAGE.into_iter().cycle();
    for costs in ALL_COSTS {
        let items_per_word = if costs == Costs::Sclite { 21 } else { 64 };
        for words in [1, 2, 3, 4, 8, 16, 32] {
            for length in words * items_per_word - 1..=words * items_per_word + 1 {
                let source = pinned(speech.words(length), 1000);
                let target = speech.damaged(&source, damage.next().unwrap());
                let target = pinned(target, 1001);
                assert_optimal(&source, &target, exact(costs));
                assert_optimal(&target, &source, exact(costs));
            }
        }
    }
}

#[test]
fn stripes_too_wide_to_record_at_once() {
    let mut speech = Speech::new(2, 400);
    for costs in ALL_COSTS {
        let piece = 2048 / costs.gap();
        for width in (piece - 16..piece + 8).chain([2 * piece, 2 * piece + 1, 3 * piece + 9]) {
            let height = [5, 70, 150][width % 3];
            let (source, target) = (speech.words(height), speech.words(width));
            let (source, target) = (pinned(source, 1000), pinned(target, 1001));
            assert_optimal(&source, &target, exact(costs));
            assert_optimal(&target, &source, exact(costs));
        }
    }
}

#[test]
fn a_call_with_more_stripes_than_borders_kept() {
    let mut speech = Speech::new(3, 2000);
    for (costs, length) in ALL_COSTS.into_iter().zip([4400, 4400, 1500]) {
        let source = speech.words(length);
        let target = speech.damaged(&source, Damage::SkippedParagraph);
        assert_optimal(&source, &target, exact(costs));
    }
}

/// Too long for the table. Each kernel cuts it into other stripes and bands, so they check each
/// other.
#[test]
fn kernels_agree_on_long_recordings() {
    let mut speech = Speech::new(4, 5000);
    for (damage, costs) in ALL_DAMAGE.into_iter().zip(ALL_COSTS.into_iter().cycle()) {
        let length = if matches!(damage, Damage::Scattered(..=20)) { 36_000 } else { 12_000 };
        let source = speech.words(length / costs.gap());
        let target = speech.damaged(&source, damage);
        let expected = align(&source, &target, exact(costs));
        assert_kernels_give(&source, &target, exact(costs), &expected);
    }
}

#[test]
fn the_band_widens_for_a_long_insertion() {
    for (length, extra) in [(2000, 300), (20_000, 3000)] {
        let source: Vec<u32> = (0..length).collect();
        let mut target = source.clone();
        target.splice(500..500, length..length + extra);
        // Two more insertions keep stripping from doing the work.
        target.insert(0, 2 * length);
        target.push(2 * length);
        let expected = align(&source, &target, exact(Costs::Unit));
        assert_eq!(expected.cost, extra as usize + 2);
        assert_eq!(expected.counts().matches, source.len());
        assert_kernels_give(&source, &target, exact(Costs::Unit), &expected);
    }
}

#[test]
fn a_long_detour_is_found_when_the_lengths_agree() {
    let source: Vec<u32> = (0..20_000).collect();
    let mut target = source.clone();
    target.drain(19_000..19_600);
    target.splice(100..100, 30_000..30_600);
    for costs in ALL_COSTS {
        let expected = align(&source, &target, exact(costs));
        assert_eq!(expected.cost, 1200 * costs.gap());
        assert!(!expected.ops.contains(&Op::Substitute));
        assert_kernels_give(&source, &target, exact(costs), &expected);
    }
}

#[test]
fn ids_of_any_size() {
    let mut speech = Speech::new(5, 40);
    let source = speech.words(200);
    let target = speech.damaged(&source, Damage::Scattered(20));
    for base in [(1 << 21) - 41, (1 << 21) - 20, u32::MAX - 40] {
        let raised = |ids: &[u32]| ids.iter().map(|id| base + id).collect::<Vec<_>>();
        for costs in ALL_COSTS {
            assert_optimal(&raised(&source), &raised(&target), exact(costs));
        }
    }
}

#[test]
fn the_widest_kernel_is_used_unless_another_is_installed() {
    let name = |kernel: Kernel| format!("{kernel:?}");
    let names: Vec<_> = Kernel::available().map(name).collect();
    assert_eq!(names[0], "scalar");
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    assert!(names.len() > 1);
    for kernel in Kernel::available() {
        assert_eq!(kernel.install(|| name(Kernel::current())), name(kernel));
        assert_eq!(Some(&name(Kernel::current())), names.last());
    }
}
