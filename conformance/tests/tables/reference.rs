//! Known values.

use dp_align::table::{self, Edit, Error, Transposition, Uniform};
use serde::Deserialize;

use crate::letters;

#[test]
fn every_cell_of_the_full_tables() {
    #[derive(Deserialize)]
    struct Case {
        source: String,
        target: String,
        substitution: f64,
        cells: Vec<Vec<f64>>,
    }
    let cases: Vec<Case> =
        serde_yaml::from_str(include_str!("../../tables/full-tables.yaml")).unwrap();
    assert_eq!(cases.len(), 2);
    for Case { source, target, substitution, cells } in cases {
        let weights = Uniform { substitution, ..Uniform::UNIT };
        let table =
            table::fill(&letters(&source), &letters(&target), &weights, Transposition::None)
                .unwrap();
        assert_eq!(table.rows(), cells);
        assert_eq!((table.cost(10, 0), table.cost(0, 10)), (None, None));
        assert_eq!(table.backpointers(10, 10).count(), 0);

        let cell =
            |i, j| format!("{:>4}", String::from_iter(table.backpointers(i, j).map(Edit::letter)));
        let rows = (0..10).map(|i| String::from_iter((0..10).map(|j| cell(i, j))) + "\n");
        let shown = format!("path {}\n{}", table.script().letters(), String::from_iter(rows));
        insta::assert_snapshot!(format!("backpointers_substitution_{substitution}"), shown);
    }
}

#[test]
fn distances_with_transposition() {
    #[derive(Debug, Deserialize)]
    struct Case {
        source: String,
        target: String,
        levenshtein: f64,
        osa: f64,
        damerau: f64,
    }
    let cases: Vec<Case> =
        serde_yaml::from_str(include_str!("../../tables/transpositions.yaml")).unwrap();
    for case in cases {
        let (source, target) = (letters(&case.source), letters(&case.target));
        let found = [Transposition::None, Transposition::Adjacent, Transposition::Damerau]
            .map(|rule| table::align(&source, &target, &Uniform::UNIT, rule).unwrap().cost);
        assert_eq!(found, [case.levenshtein, case.osa, case.damerau], "{case:?}");
    }
}

#[test]
fn a_table_too_large_to_hold_is_refused_with_its_size() {
    let (long, longer) = (vec![0; 19_999], vec![1; 499_999]);
    let refusal = table::fill(&long, &long, &Uniform::UNIT, Transposition::None).unwrap_err();
    assert_eq!(refusal, Error::TooLarge { rows: 20_000, columns: 20_000, bytes: 3_600_000_000 });
    assert!(refusal.to_string().ends_with("it would take 3434 MiB, and the limit is 1024 MiB"));
    // Damerau's recurrence also keeps a row of costs for each distinct symbol.
    let refusal = table::fill(&long, &long, &Uniform::UNIT, Transposition::Damerau).unwrap_err();
    assert!(matches!(refusal, Error::TooLarge { bytes: 3_600_160_000, .. }));
    let refusal = table::align(&long, &longer, &Uniform::UNIT, Transposition::None).unwrap_err();
    assert!(matches!(refusal, Error::TooLarge { rows: 20_000, columns: 500_000, .. }));
}

#[test]
fn similar_sequences_need_only_a_band() {
    let source: Vec<_> = (0..40_000).map(|n| n % 251).collect();
    let target = [&source[30..20_000], &[7; 30], &source[20_000..]].concat();
    let script = table::align(&source, &target, &Uniform::UNIT, Transposition::None).unwrap();
    assert_eq!(script.cost, 60.0);
}

#[test]
fn unusable_costs_are_errors() {
    for gap in [f64::NAN, f64::INFINITY, -1.0] {
        let weights = Uniform { gap, ..Uniform::UNIT };
        assert_eq!(
            table::align(b"abc", b"a", &weights, Transposition::Damerau),
            Err(Error::InvalidCost)
        );
    }
}
