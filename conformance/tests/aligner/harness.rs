//! The oracle that nobody optimises, and the one check that every kernel goes through.

use std::fmt::Debug;

use dp_align::{Alignable, Alignment, Costs, Kernel, MatchMode, Op, Options, align, distance};
use proptest::test_runner::{Config, RngSeed};

pub const ALL_COSTS: [Costs; 3] = [Costs::Unit, Costs::SubstitutionTwo, Costs::Sclite];
pub const ALL_MODES: [MatchMode; 3] =
    [MatchMode::Exact, MatchMode::CaseInsensitive, MatchMode::FUZZY];

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn exact(costs: Costs) -> Options {
    Options { costs, mode: MatchMode::Exact }
}

/// What a gap and a substitution cost, stated apart from the crate under test.
pub fn prices(costs: Costs) -> (u32, u32) {
    match costs {
        Costs::Unit => (1, 1),
        Costs::SubstitutionTwo => (1, 2),
        Costs::Sclite => (3, 4),
    }
}

/// Every cell, by the recurrence, with nothing stripped.
pub fn full_table<T: Alignable>(source: &[T], target: &[T], options: Options) -> Vec<Vec<u32>> {
    let (gap, substitution) = prices(options.costs);
    let mut table = vec![(0..=target.len() as u32).map(|j| j * gap).collect::<Vec<_>>()];
    for (i, a) in source.iter().enumerate() {
        let above = &table[i];
        let mut row = vec![above[0] + gap; above.len()];
        for (j, b) in target.iter().enumerate() {
            let diagonal = above[j] + if options.mode.matches(a, b) { 0 } else { substitution };
            row[j + 1] = diagonal.min(row[j] + gap).min(above[j + 1] + gap);
        }
        table.push(row);
    }
    table
}

/// The alignment that the documented tie rule gives.
pub fn oracle<T: Alignable>(source: &[T], target: &[T], options: Options) -> Alignment {
    let same = |&(a, b): &(&T, &T)| options.mode.matches(a, b);
    let prefix = source.iter().zip(target).take_while(same).count();
    let prefix = if options.costs == Costs::Sclite { 0 } else { prefix };
    let (source, target) = (&source[prefix..], &target[prefix..]);
    let suffix = source.iter().rev().zip(target.iter().rev()).take_while(same).count();
    let (mut i, mut j) = (source.len() - suffix, target.len() - suffix);

    let table = full_table(&source[..i], &target[..j], options);
    let (cost, (gap, substitution)) = (table[i][j] as usize, prices(options.costs));
    let order = match options.costs {
        Costs::Unit => [Op::Delete, Op::Substitute, Op::Insert, Op::Match],
        _ => [Op::Match, Op::Substitute, Op::Insert, Op::Delete],
    };
    let mut ops = vec![Op::Match; suffix];
    while i + j > 0 {
        let matching = (i > 0 && j > 0).then(|| same(&(&source[i - 1], &target[j - 1])));
        let is_cheapest = |op: &Op| match op {
            Op::Match => matching == Some(true) && table[i - 1][j - 1] == table[i][j],
            Op::Substitute => {
                matching == Some(false) && table[i - 1][j - 1] + substitution == table[i][j]
            }
            Op::Delete => i > 0 && table[i - 1][j] + gap == table[i][j],
            Op::Insert => j > 0 && table[i][j - 1] + gap == table[i][j],
        };
        let op = order.into_iter().find(is_cheapest).unwrap();
        i -= usize::from(op != Op::Insert);
        j -= usize::from(op != Op::Delete);
        ops.push(op);
    }
    ops.resize(ops.len() + prefix, Op::Match);
    ops.reverse();
    Alignment { cost, ops }
}

/// Walks a path, checks that it uses every item and labels each pair rightly, and prices it.
pub fn replay<T: Alignable>(source: &[T], target: &[T], options: Options, ops: &[Op]) -> usize {
    let (gap, substitution) = prices(options.costs);
    let (mut source, mut target) = (source.iter(), target.iter());
    let mut price = |&op: &Op| match op {
        Op::Delete => source.next().map(|_| gap).unwrap(),
        Op::Insert => target.next().map(|_| gap).unwrap(),
        Op::Match | Op::Substitute => {
            let same = options.mode.matches(source.next().unwrap(), target.next().unwrap());
            assert_eq!(same, op == Op::Match);
            if same { 0 } else { substitution }
        }
    };
    let cost = ops.iter().map(|op| price(op) as usize).sum();
    assert_eq!((source.len(), target.len()), (0, 0), "items left over");
    cost
}

/// Every kernel that this machine runs, vectors off too, gives exactly `expected`.
pub fn assert_kernels_give<T: Alignable + Debug>(
    source: &[T],
    target: &[T],
    options: Options,
    expected: &Alignment,
) {
    assert_eq!(replay(source, target, options, &expected.ops), expected.cost);
    for kernel in Kernel::available() {
        let (found, cost) =
            kernel.install(|| (align(source, target, options), distance(source, target, options)));
        assert!(
            found == *expected && cost == expected.cost,
            "{kernel:?}, {options:?}: align costs {}, distance {cost}, expected {}\n\
             let source = {source:?};\nlet target = {target:?};",
            found.cost,
            expected.cost,
        );
    }
}

/// Every kernel gives the oracle's cost and the oracle's path.
pub fn assert_optimal<T: Alignable + Debug>(source: &[T], target: &[T], options: Options) {
    assert_kernels_give(source, target, options, &oracle(source, target, options));
}
