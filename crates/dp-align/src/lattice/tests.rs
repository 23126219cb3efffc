//! The bounded, vectorised search against a whole table.

use fearless_simd::Level;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::graph::SUBSTITUTION;
use super::{Element, Lattice, search};
use crate::{Op, Step};

fn by_whole_table(source: &Lattice, target: &Lattice, also: &[Vec<usize>]) -> Vec<Step> {
    let mut table = vec![vec![(0.0, (0, 0), Op::Match); target.end()]; source.end()];
    let cheapest = |table: &[Vec<(f32, _, _)>], rows: &[usize], columns: &[usize]| {
        let cells = rows.iter().flat_map(|&i| columns.iter().map(move |&j| (i, j)));
        cells.map(|(i, j)| (table[i][j].0, (i, j))).min_by(|a, b| a.0.total_cmp(&b.0))
    };
    for (i, a) in source.arcs[..source.end()].iter().enumerate() {
        for (j, b) in target.arcs[..target.end()].iter().enumerate().skip(usize::from(i == 0)) {
            let (above, left) = (source.predecessors(i), target.predecessors(j));
            let same = a.symbol.and(b.symbol).is_some()
                && (a.symbol == b.symbol || also[a.position].contains(&b.position));
            let (pair, cost) = if same { (Op::Match, 0.0) } else { (Op::Substitute, SUBSTITUTION) };
            let moves = [
                (cheapest(&table, above, left), cost, pair),
                (cheapest(&table, &[i], left), b.gap, Op::Insert),
                (cheapest(&table, above, &[j]), a.gap, Op::Delete),
            ];
            table[i][j] = (moves.into_iter())
                .filter_map(|(from, cost, op)| from.map(|(sum, cell)| (sum + cost, cell, op)))
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .unwrap();
        }
    }
    let ends = (source.predecessors(source.end()), target.predecessors(target.end()));
    let (mut i, mut j) = cheapest(&table, ends.0, ends.1).unwrap().1;
    let mut steps = Vec::new();
    while (i, j) != (0, 0) {
        let (a, b, (_, before, op)) = (&source.arcs[i], &target.arcs[j], table[i][j]);
        let source = (op.has_source() && a.symbol.is_some()).then_some(a.position);
        let target = (op.has_target() && b.symbol.is_some()).then_some(b.position);
        steps.extend(source.or(target).map(|_| Step { op, source, target }));
        (i, j) = before;
    }
    steps.reverse();
    steps
}

/// Marks need not pair up, so that long and nested alternatives arise.
fn element(symbols: u32, plain: u32) -> impl Strategy<Value = Element> {
    prop_oneof![
        plain => (0..symbols).prop_map(Element::Required),
        2 => (0..symbols).prop_map(Element::Optional),
        2 => Just(Element::Null),
        2 => Just(Element::Open),
        3 => Just(Element::Or),
        3 => Just(Element::Close),
    ]
}

/// Stretches that both sides share, between stretches of their own.
fn sides() -> impl Strategy<Value = (Vec<Element>, Vec<Element>)> {
    (1..30u32, prop_oneof![Just(6), Just(60), Just(2000)]).prop_flat_map(|(symbols, plain)| {
        let stretch = move |longest| prop::collection::vec(element(symbols, plain), 0..longest);
        let own = move || prop_oneof![4 => stretch(4), 1 => stretch(90)];
        prop::collection::vec((own(), own(), stretch(30)), 0..7).prop_map(|parts| {
            let source = parts.iter().flat_map(|(own, _, shared)| own.iter().chain(shared));
            let target = parts.iter().flat_map(|(_, own, shared)| own.iter().chain(shared));
            (source.copied().collect(), target.copied().collect())
        })
    })
}

proptest! {
    #![proptest_config(Config {
        cases: 1500,
        rng_seed: RngSeed::Fixed(334),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_path_is_that_of_the_whole_table((source, target) in sides(), every in 2..200usize) {
        let also: Vec<Vec<usize>> = (0..source.len())
            .map(|i| (0..target.len()).filter(|j| i % 5 == 0 && (i + j) % every == 0).collect())
            .collect();
        let (source, target) = (Lattice::new(source), Lattice::new(target));
        let expected = by_whole_table(&source, &target, &also);
        for level in [Level::new(), Level::baseline()] {
            let found = search::cheapest_path(level, &source, &target, &|i| &also[i]);
            prop_assert_eq!(&found, &expected);
        }
    }
}

/// Every path through a lattice, in order of preference.
fn readings(lattice: &Lattice, arc: usize) -> Vec<String> {
    let letter = lattice.arcs[arc].symbol.and_then(char::from_u32);
    let before = lattice.predecessors(arc).iter().flat_map(|&before| readings(lattice, before));
    let paths = before.map(|path| path.chars().chain(letter).collect());
    if arc == 0 { vec![String::new()] } else { paths.collect() }
}

#[test]
fn marks_give_the_paths_that_they_describe() {
    for (text, expected) in [
        ("a{b/cd/@}e", "abe acde ae"),
        ("{a/{b/c}}{d/e}", "ad bd cd ae be ce"),
        ("{/a/}{}b", "ab"),
        ("{a{}/b}", "a b"),
        ("a/}b{c/d", "abc abd"),
    ] {
        let lattice = Lattice::new(text.chars().map(|c| match c {
            '{' => Element::Open,
            '/' => Element::Or,
            '}' => Element::Close,
            '@' => Element::Null,
            _ => Element::Required(c.into()),
        }));
        assert_eq!(readings(&lattice, lattice.end()).join(" "), expected, "{text}");
    }
}
