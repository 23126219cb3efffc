//! The laws of edit distance. Each says where it holds, and has a counterexample where it does not.

use dp_align::{Costs, MatchMode, Op, Options, align, distance};
use proptest::prelude::*;

use crate::harness::{ALL_COSTS, ALL_MODES, exact, full_table, prices, replay, seeded};

fn words(most: usize) -> impl Strategy<Value = Vec<&'static str>> {
    let vocabulary = &["the", "The", "they", "there", "no", "not", "note", "gate"][..];
    prop::collection::vec(prop::sample::select(vocabulary), 0..=most)
}

fn options(modes: &'static [MatchMode]) -> impl Strategy<Value = Options> {
    let choices = (prop::sample::select(&ALL_COSTS[..]), prop::sample::select(modes));
    choices.prop_map(|(costs, mode)| Options { costs, mode })
}

/// The length of a longest common subsequence, by its own recurrence.
fn common_length(source: &[&str], target: &[&str], mode: MatchMode) -> usize {
    let mut table = vec![vec![0; target.len() + 1]; source.len() + 1];
    for (i, a) in source.iter().enumerate() {
        for (j, b) in target.iter().enumerate() {
            let diagonal = table[i][j] + usize::from(mode.matches(a, b));
            table[i + 1][j + 1] = diagonal.max(table[i][j + 1]).max(table[i + 1][j]);
        }
    }
    table[source.len()][target.len()]
}

proptest! {
    #![proptest_config(seeded(100))]

    /// All costs and modes.
    #[test]
    fn each_cell_obeys_the_recurrence(a in words(8), b in words(8), options in options(&ALL_MODES)) {
        let (gap, substitution) = prices(options.costs);
        let cell = |i: usize, j: usize| distance(&a[..i], &b[..j], options) as u32;
        for i in 1..=a.len() {
            for j in 1..=b.len() {
                let same = options.mode.matches(&a[i - 1], &b[j - 1]);
                let diagonal = cell(i - 1, j - 1) + if same { 0 } else { substitution };
                let least = diagonal.min(cell(i - 1, j) + gap).min(cell(i, j - 1) + gap);
                prop_assert_eq!(cell(i, j), least);
            }
        }
    }

    /// All costs and modes.
    #[test]
    fn borders_are_sums_of_gaps(a in words(80), options in options(&ALL_MODES)) {
        let cost = a.len() * prices(options.costs).0 as usize;
        for (source, target, op) in [(&a[..], &[][..], Op::Delete), (&[], &a, Op::Insert)] {
            let alignment = align(source, target, options);
            prop_assert_eq!((alignment.cost, alignment.ops), (cost, vec![op; a.len()]));
            prop_assert_eq!(distance(source, target, options), cost);
        }
    }

    /// All costs and modes, for the cost. The path is another matter: see below.
    #[test]
    fn distance_is_symmetric(a in words(80), b in words(80), options in options(&ALL_MODES)) {
        prop_assert_eq!(distance(&a, &b, options), distance(&b, &a, options));
    }

    /// All costs, where matching is transitive: not `Fuzzy`.
    #[test]
    fn triangle_inequality(
        [a, b, c] in [words(70), words(70), words(70)],
        options in options(&[MatchMode::Exact, MatchMode::CaseInsensitive]),
    ) {
        let direct = distance(&a, &c, options);
        prop_assert!(direct <= distance(&a, &b, options) + distance(&b, &c, options));
    }

    /// All costs and modes. Only under `Exact` does zero mean equal.
    #[test]
    fn distance_is_bounded(a in words(80), b in words(80), options in options(&ALL_MODES)) {
        let (gap, substitution) = prices(options.costs);
        let least = a.len().abs_diff(b.len()) * gap as usize;
        let most = least + a.len().min(b.len()) * substitution as usize;
        prop_assert!((least..=most).contains(&distance(&a, &b, options)));
        prop_assert_eq!(distance(&a, &a, options), 0);
        prop_assert_eq!(distance(&a, &b, exact(options.costs)) == 0, a == b);
    }

    /// All costs and modes.
    #[test]
    fn a_path_costs_the_distance(a in words(80), b in words(80), options in options(&ALL_MODES)) {
        let alignment = align(&a, &b, options);
        prop_assert_eq!(replay(&a, &b, options, &alignment.ops), alignment.cost);
        prop_assert_eq!(distance(&a, &b, options), alignment.cost);
    }

    /// `SubstitutionTwo` alone, in all modes.
    #[test]
    fn substitution_two_counts_a_longest_common_subsequence(
        a in words(80), b in words(80), mode in prop::sample::select(&ALL_MODES[..]),
    ) {
        let common = common_length(&a, &b, mode);
        let alignment = align(&a, &b, Options { costs: Costs::SubstitutionTwo, mode });
        prop_assert_eq!(alignment.cost, a.len() + b.len() - 2 * common);
        prop_assert_eq!(alignment.counts().matches, common);
    }

    /// All costs and modes, since every gap costs the same.
    #[test]
    fn stripping_keeps_the_cost(
        [prefix, a, b, suffix] in [words(8), words(20), words(20), words(8)],
        options in options(&ALL_MODES),
    ) {
        let wrapped = |middle: &[&'static str]| [&prefix[..], middle, &suffix[..]].concat();
        let (source, target) = (wrapped(&a), wrapped(&b));
        let unstripped = full_table(&source, &target, options)[source.len()][target.len()];
        prop_assert_eq!(distance(&source, &target, options), unstripped as usize);
        prop_assert_eq!(distance(&a, &b, options), unstripped as usize);
    }

    /// All costs.
    #[test]
    fn a_looser_mode_never_costs_more(
        a in words(80), b in words(80), costs in prop::sample::select(&ALL_COSTS[..]),
    ) {
        let [exact, folded, fuzzy] = ALL_MODES.map(|mode| distance(&a, &b, Options { costs, mode }));
        prop_assert!(exact >= folded && folded >= fuzzy);
    }
}

#[test]
fn fuzzy_matching_breaks_the_triangle_inequality() {
    let options = Options { costs: Costs::Unit, mode: MatchMode::FUZZY };
    let between = |a, b| distance(&[a], &[b], options);
    assert_eq!((between("his", "this"), between("this", "thin")), (0, 0));
    assert_eq!(between("his", "thin"), 1);
}

#[test]
fn swapping_the_sides_need_not_mirror_the_path() {
    let options = exact(Costs::SubstitutionTwo);
    assert_eq!(align(b"ab", b"ba", options).ops, [Op::Delete, Op::Match, Op::Insert]);
    assert_eq!(align(b"ba", b"ab", options).ops, [Op::Delete, Op::Match, Op::Insert]);
}

#[test]
fn unit_costs_need_not_keep_a_longest_common_subsequence() {
    assert_eq!(align(b"abx", b"xcd", exact(Costs::Unit)).counts().matches, 0);
    assert_eq!(align(b"abx", b"xcd", exact(Costs::SubstitutionTwo)).counts().matches, 1);
}

#[test]
fn sclite_costs_need_not_give_the_fewest_errors() {
    let errors = |costs| align(b"abcxy", b"xydef", exact(costs)).counts().errors();
    assert_eq!((errors(Costs::Unit), errors(Costs::Sclite)), (5, 6));
}
