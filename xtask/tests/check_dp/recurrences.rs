//! DP that is written by hand.

use crate::support::Fixture;

const STAIRS: &str = "fn climb(cost: &mut [u32]) {
    for i in 2..cost.len() {
        cost[i] += cost[i - 1].min(cost[i - 2]);
    }
}";

const EXCUSE: &str = "recurrences:
  - file: src/lib.rs
    function: climb
    justification: It climbs stairs, and matches no two sequences.
";

fn workspace(policy: &str, source: &str) -> Fixture {
    Fixture::new(&format!(
        "==> allowlist.yaml\nguarded: [stairs::climb]\n{policy}\n==> Cargo.toml
package = {{ name = 'app', edition = '2024' }}\n==> src/lib.rs\n{source}"
    ))
}

#[test]
fn textbook_recurrences_are_found_at_their_updates_and_their_lookalikes_are_not() {
    let source = include_str!("fixtures/recurrences.txt");
    let report = workspace("recurrences:", source).check();
    let lines = || (1..).zip(source.lines());
    let marked: Vec<_> = lines().filter(|(_, text)| text.ends_with("// here")).collect();
    let is_found = |line| report.violations.iter().any(|violation| violation.at.line == line);
    let found: Vec<_> = lines().filter(|&(line, _)| is_found(line)).collect();
    let missed: Vec<_> = marked.iter().filter(|line| !found.contains(line)).collect();
    let mistaken: Vec<_> = found.iter().filter(|line| !marked.contains(line)).collect();
    assert_eq!((missed, mistaken), (vec![], vec![]));
}

#[test]
fn only_an_allowlist_with_the_key_asks_for_them() {
    assert_eq!(workspace("", STAIRS).violations(), [""; 0]);
    for key in ["recurrences:", "recurrences: []"] {
        assert_eq!(workspace(key, STAIRS).violations(), ["unguarded-recurrence src/lib.rs:3"]);
    }
}

#[test]
fn the_diagnostic_offers_both_ways_out() {
    let (status, output) = workspace("recurrences:", STAIRS).xtask(&["check-dp"]);
    assert_eq!(status, 1);
    insta::assert_snapshot!(output);
}

#[test]
fn a_guarded_module_holds_them_and_its_neighbours_do_not() {
    let source = format!("mod stairs {{ pub {STAIRS}\nmod inner {{ {STAIRS} }} }}\n{STAIRS}");
    let violations = workspace("recurrences:", &source).violations();
    assert_eq!(violations, ["unguarded-recurrence src/lib.rs:13"]);
}

#[test]
fn an_entry_excuses_one_while_it_is_sound() {
    let report = workspace(EXCUSE, STAIRS).check();
    assert!(report.violations.is_empty() && report.recurrences[0].allowed);
    for (old, new, expected) in [
        (
            "It climbs stairs, and matches no two sequences.",
            "''",
            "missing-justification allowlist.yaml:5",
        ),
        ("    just", "    class: intrinsic\n    just", "unknown-key allowlist.yaml:5"),
        (
            "sequences.\n",
            "sequences.\n  - { file: src/lib.rs, function: climb, justification: Again. }",
            "duplicate-entry allowlist.yaml:6",
        ),
        (
            "sequences.\n",
            "sequences.\n  - { file: src/lib.rs, function: gone, justification: Was. }",
            "stale-entry allowlist.yaml:6",
        ),
        ("sequences.\n", "sequences.\n  - { file: src/lib.rs }", "invalid-entry allowlist.yaml:6"),
    ] {
        assert_eq!(workspace(&EXCUSE.replace(old, new), STAIRS).violations(), [expected]);
    }
}

#[test]
fn nesting_and_calls_that_never_end_are_read_in_bounded_time() {
    let nested =
        format!("fn deep() {{ {} {} }}", "loop { a.map(|b| f(b));".repeat(60), "}".repeat(60));
    let circular = "fn a() { let f = |g| g(g); loop { f(f); b() } } fn b() { loop { a(); b() } }";
    assert_eq!(workspace("recurrences:", &(nested + circular)).violations(), [""; 0]);
}
