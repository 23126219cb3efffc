//! The reference tables, and snapshots of the tie rule.

use std::collections::HashMap;
use std::fmt::Write;

use dp_align::{Costs, MatchMode, Op, Options, Run, align, align_chars, jaro_winkler};
use serde::Deserialize;

use crate::harness::{ALL_COSTS, assert_optimal, exact, replay};

#[derive(Deserialize)]
struct Distances {
    distances: Vec<Distance>,
    paths: Vec<Path>,
    error_rates: Vec<ErrorRate>,
}

#[derive(Deserialize)]
struct Distance {
    source: String,
    target: String,
    unit: usize,
    two: usize,
    sclite: usize,
}

#[derive(Deserialize)]
struct Path {
    path: String,
    unit: usize,
    two: usize,
}

#[derive(Deserialize)]
struct ErrorRate {
    reference: String,
    hypothesis: String,
    counts: HashMap<String, usize>,
    percent: f64,
}

#[derive(Deserialize)]
struct Similarity {
    a: String,
    b: String,
    similarity: f64,
    matches: bool,
}

const LETTERS: [(char, Op); 4] =
    [('_', Op::Match), ('s', Op::Substitute), ('d', Op::Delete), ('i', Op::Insert)];

fn tables() -> Distances {
    serde_yaml::from_str(include_str!("../../tables/distances.yaml")).unwrap()
}

fn split(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

#[test]
fn distances() {
    for Distance { source, target, unit, two, sclite } in tables().distances {
        for (costs, cost) in ALL_COSTS.into_iter().zip([unit, two, sclite]) {
            assert_eq!(
                align_chars(&source, &target, exact(costs)).cost,
                cost,
                "{source} {costs:?}"
            );
            assert_optimal(source.as_bytes(), target.as_bytes(), exact(costs));
        }
    }
}

#[test]
fn paths() {
    for Path { path, unit, two } in tables().paths {
        let ops: Vec<_> = path.chars().map(|letter| HashMap::from(LETTERS)[&letter]).collect();
        for (costs, cost) in [(Costs::Unit, unit), (Costs::SubstitutionTwo, two)] {
            assert_eq!(replay(b"intention", b"execution", exact(costs), &ops), cost);
            assert_eq!(ops.iter().map(|&op| costs.of(op)).sum::<usize>(), cost);
        }
    }
}

#[test]
fn error_rates() {
    for ErrorRate { reference, hypothesis, counts, percent } in tables().error_rates {
        let found = align(&split(&reference), &split(&hypothesis), Options::default()).counts();
        assert_eq!(
            [found.matches, found.substitutions, found.deletions, found.insertions],
            ["matches", "substitutions", "deletions", "insertions"].map(|name| counts[name])
        );
        let rate = 100.0 * found.errors() as f64 / split(&reference).len() as f64;
        assert!((rate - percent).abs() < 0.05, "{rate}");

        let repeated = align(&split(&reference), &split(&hypothesis), Options::default());
        let repeated = dp_align::Alignment { cost: 0, ops: repeated.ops.repeat(100) }.counts();
        assert_eq!(repeated.errors(), 100 * found.errors());
        assert_eq!(repeated.matches, 100 * found.matches);
    }
}

#[test]
fn similarities() {
    let table = include_str!("../../tables/jaro-winkler.yaml");
    for Similarity { a, b, similarity, matches } in serde_yaml::from_str::<Vec<_>>(table).unwrap() {
        assert!((jaro_winkler(&a, &b) - similarity).abs() < 0.0005, "{a} {b}");
        assert_eq!(MatchMode::FUZZY.matches(&a, &b.to_uppercase()), matches, "{a} {b}");
    }
}

#[test]
fn ties() {
    let mut page = String::new();
    let pairs = [
        ("i n t e n t i o n", "e x e c u t i o n"),
        ("a b", "b a"),
        ("a b", "c"),
        ("a", "b c"),
        ("no no", "no"),
        ("oh no no way", "ah no ways"),
        ("oh no way", "ah no no ways"),
    ];
    for (source, target) in pairs.map(|(source, target)| (split(source), split(target))) {
        for costs in ALL_COSTS {
            let alignment = align(&source, &target, exact(costs));
            let mut rows = [const { String::new() }; 3];
            for step in alignment.steps() {
                let letter = LETTERS.iter().find(|(_, op)| *op == step.op).unwrap().0.to_string();
                let top = step.source.map_or("*", |index| source[index]);
                let bottom = step.target.map_or("*", |index| target[index]);
                for (row, cell) in rows.iter_mut().zip([top, bottom, &letter]) {
                    write!(row, " {cell:>0$}", top.len().max(bottom.len())).unwrap();
                }
            }
            writeln!(page, "{costs:?}, cost {}\n{}\n", alignment.cost, rows.join("\n")).unwrap();
        }
    }
    insta::assert_snapshot!(page);
}

#[test]
fn runs_and_matches_carry_their_indices() {
    let alignment = align_chars("xxabcqde", "abcrdeyyy", Options::default());
    let run = |op, source, target| Run { op, source, target };
    assert_eq!(
        alignment.runs().collect::<Vec<_>>(),
        [
            run(Op::Delete, 0..2, 0..0),
            run(Op::Match, 2..5, 0..3),
            run(Op::Substitute, 5..6, 3..4),
            run(Op::Match, 6..8, 4..6),
            run(Op::Insert, 8..8, 6..9),
        ]
    );
    assert_eq!(alignment.matches().collect::<Vec<_>>(), [(2, 0), (3, 1), (4, 2), (6, 4), (7, 5)]);
}
