//! What fails, and what is printed.

use crate::support::Fixture;

const ALLOWLIST: &str = "==> allowlist.yaml
guarded: [dp_align::align]
dp_free: [plain]
sites:
  - file: app/src/lib.rs
    function: score
    calls: dp_align::align
    class: intrinsic
    justification: Scoring is edit distance.
";

fn passing() -> Fixture {
    let workspace = "==> Cargo.toml
workspace.members = ['app', 'plain']
==> dp/Cargo.toml
package = { name = 'dp-align', edition = '2024' }
==> dp/src/lib.rs
pub fn align() {}
==> app/Cargo.toml
package = { name = 'app', edition = '2024' }
dependencies.dp-align.path = '../dp'
==> app/src/lib.rs
fn score() { dp_align::align(); }
==> plain/Cargo.toml
package = { name = 'plain', edition = '2024' }
dev-dependencies.app.path = '../app'
==> plain/src/lib.rs
include!(concat!(env!(\"OUT_DIR\"), \"/tables.rs\"));
";
    Fixture::new(workspace).and(ALLOWLIST)
}

fn with_source(source: &str) -> Fixture {
    passing().and(&format!("==> app/src/lib.rs\n{source}"))
}

#[test]
fn a_listed_site_passes_wherever_its_lines_move() {
    assert_eq!(
        passing().xtask(&["check-dp"]),
        (0, "check-dp: 1 site, 1 allowed; 0 violations\n".into())
    );
    let moved = with_source("\u{feff}\r\nfn score() {\r\n\r\n    dp_align::align();\r\n}");
    assert_eq!(moved.violations(), [""; 0]);
    assert_eq!(moved.sites(), ["app/src/lib.rs:4 score"]);
}

#[test]
fn each_fault_in_the_allowlist_is_found_on_its_line() {
    for (old, new, expected) in [
        ("Scoring is edit distance.", "' '", "missing-justification allowlist.yaml:8"),
        (
            "    justification: Scoring is edit distance.\n",
            "",
            "missing-justification allowlist.yaml:4",
        ),
        ("intrinsic", "avoidable", "invalid-class allowlist.yaml:7"),
        ("    class: intrinsic\n", "", "invalid-class allowlist.yaml:4"),
        ("    class", "    line: 1\n    class", "unknown-key allowlist.yaml:7"),
        ("dp_free", "dp-free", "unknown-key allowlist.yaml:2"),
        ("    class", "    count: 0\n    class", "invalid-entry allowlist.yaml:7"),
        ("    class", "    count: 2\n    class", "wrong-count app/src/lib.rs:1"),
        ("[plain]", "plain", "invalid-entry allowlist.yaml:2"),
        ("[plain]", "[plane]", "stale-entry allowlist.yaml:2"),
        ("[plain]", "[dp-align]", "dp-free allowlist.yaml:2"),
        ("align]", "align, dp_align::*]", "invalid-entry allowlist.yaml:1"),
        ("sites:", "generated: [app/src/lib.rs]\nsites:", "stale-entry allowlist.yaml:3"),
    ] {
        assert_eq!(passing().and(&ALLOWLIST.replace(old, new)).violations(), [expected], "{new}");
    }
    let twice = ALLOWLIST.to_owned() + ALLOWLIST.split_once("sites:\n").unwrap().1;
    assert_eq!(passing().and(&twice).violations(), ["duplicate-entry allowlist.yaml:9"]);
}

#[test]
fn a_dp_free_package_may_reach_dp_by_no_route() {
    for dependency in [
        "[dependencies]\napp.path = '../app'",
        "[build-dependencies]\nother = { package = 'app', path = '../app', optional = true }",
        "[target.'cfg(windows)'.dependencies]\napp.path = '../app'",
        "[dependencies]\ndp-align = '1'",
        "\n[dependencies.app]\nversion = '1'",
    ] {
        let fixture = passing().and(&format!(
            "==> plain/src/lib.rs\n==> plain/Cargo.toml\npackage.name = 'plain'\n{dependency}
==> Cargo.toml\nworkspace.members = ['app', 'plain']\npatch.crates-io.app.path = 'app'"
        ));
        assert_eq!(fixture.violations(), ["dp-free plain/Cargo.toml:3"], "{dependency}");
    }
}

#[test]
fn unread_code_fails_and_hides_no_other_site() {
    let fixture = with_source(
        "mod broken;
mod absent;
include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));
include!(\"absent.in\");
fn score() { dp_align::align(); }
==> app/src/broken.rs
fn fine() {}
fn broken( {}
==> app/tests/broken.rs
let",
    );
    assert_eq!(fixture.sites(), ["app/src/lib.rs:5 score"]);
    let mut expected = vec![
        "parse-error app/src/broken.rs:2",
        "missing-file app/src/lib.rs:2",
        "unresolved-include app/src/lib.rs:3",
        "missing-file app/src/lib.rs:4",
        "parse-error app/tests/broken.rs:1",
    ];
    assert_eq!(fixture.violations(), expected);
    expected.remove(2);
    assert_eq!(
        fixture.and(&format!("{ALLOWLIST}generated: [app/src/lib.rs]")).violations(),
        expected
    );
}

#[test]
fn the_printed_entry_passes_once_it_is_justified() {
    let fixture = with_source(
        "fn score() { dp_align::align(); }
impl Run for [u8] { fn run() { dp_align::align(); dp_align::align(); } }",
    );
    let entry = fixture.check().violations[0].entry.clone().unwrap();
    let fixture = fixture.and(&format!("{ALLOWLIST}{entry}"));
    assert_eq!(fixture.violations(), ["missing-justification allowlist.yaml:14"]);
    let fixture = fixture.and(&format!("{ALLOWLIST}{}", entry.replace("\"\"", "Needed.")));
    assert_eq!(fixture.violations(), [""; 0]);
}

#[test]
fn a_generated_inventory_must_stay_fresh() {
    let fixture = passing().and("==> docs/dp-inventory.md\nSomeone's own notes.");
    assert_eq!(fixture.violations(), [""; 0]);
    assert_eq!(fixture.xtask(&["dp-inventory"]).0, 0);
    assert_eq!(fixture.violations(), [""; 0]);
    let reworded = ALLOWLIST.replace("Scoring", "WER");
    let fixture = fixture.and(&reworded).and(&reworded.replace("allowlist", "other"));
    assert_eq!(fixture.violations(), ["stale-inventory docs/dp-inventory.md:11"]);
    assert_eq!(fixture.xtask(&["check-dp", "--allowlist", "other.yaml"]).0, 0);
}

#[test]
fn a_check_that_cannot_run_exits_2() {
    assert_eq!(passing().xtask(&["check-dp", "--allowlist", "absent.yaml"]).0, 2);
    assert_eq!(passing().and("==> allowlist.yaml\nguarded: [").xtask(&["check-dp"]).0, 2);
    assert_eq!(passing().and("==> app/Cargo.toml\n[package").xtask(&["check-dp"]).0, 2);
}

#[test]
fn diagnostics() {
    let fixture = with_source(
        "use dp_align::align as pair_up;
mod broken;
impl Tier {
    fn retime(&self) { let é = pair_up(); }
}
==> app/src/broken.rs
fn broken() { let = 1; }
==> plain/src/lib.rs
==> plain/Cargo.toml
package.name = 'plain'
[dependencies]
app.path = '../app'",
    );
    let fixture = fixture.and(&ALLOWLIST.replace("intrinsic", "avoidable"));
    for format in ["human", "json", "github"] {
        let (status, printed) = fixture.xtask(&["check-dp", "--format", format]);
        assert_eq!(status, 1);
        insta::assert_snapshot!(format, printed);
    }
}

#[test]
fn a_broken_file_hides_neither_its_other_items_nor_its_modules() {
    let fixture =
        with_source("mod child;\nfn broken( {\n}\nfn later() {\n    dp_align::align();\n}")
            .and("==> app/src/child.rs\nfn f() { dp_align::align(); }");
    assert_eq!(fixture.sites(), ["app/src/child.rs:1 f", "app/src/lib.rs:5 later"]);
}

#[test]
fn an_import_that_a_macro_assembles_is_a_site() {
    for (import, argument) in [
        ("dp_align::align as $n", "go"),
        ("dp_align::$n", "align"),
        ("$n::align", "dp_align"),
        ("$n::*", "dp_align"),
    ] {
        let with = |argument| {
            with_source(&format!(
                "macro_rules! m {{ ($n:ident) => {{ use {import}; }} }} m!({argument});"
            ))
        };
        assert_eq!(with(argument).sites(), ["app/src/lib.rs:1 m!"], "{import}");
        assert_eq!(with("other").sites().len(), usize::from(argument == "go"), "{import}");
    }
}

#[test]
fn a_call_deep_in_an_attribute_is_a_site() {
    let fixture = with_source("#[instrument(fields(cost = dp_align::align()))] fn f() {}");
    assert_eq!(fixture.sites().len(), 1);
}
