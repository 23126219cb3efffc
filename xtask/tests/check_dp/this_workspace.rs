//! The policy, applied to this workspace by plain `cargo test`.

use xtask::check_dp::{self, Format};

use crate::support::Fixture;

/// The libraries that hold a recurrence.
const RECURRENCES: [&str; 3] = ["dp_align", "forced_align", "whisper_dtw"];

/// Their public functions that run no DP.
const NOT_DP: &[&str] = &[
    "dp_align::fold_case",
    "dp_align::jaro_winkler",
    "whisper_dtw::attention_share",
    "whisper_dtw::words",
];

#[test]
fn the_policy_holds() {
    let report = check_dp::check(&xtask::workspace_root(), None).unwrap();
    assert!(report.violations.is_empty(), "\n{}", report.render(Format::Human));
    assert_eq!(report.warnings, [""; 0]);
}

#[test]
fn every_site_says_which_commands_reach_it() {
    let text = std::fs::read_to_string(xtask::workspace_root().join("allowlist.yaml")).unwrap();
    let allowlist: serde_yaml::Value = serde_yaml::from_str(&text).unwrap();
    for site in allowlist["sites"].as_sequence().unwrap() {
        assert!(site["commands"].as_sequence().is_some_and(|it| !it.is_empty()), "{site:?}");
    }
}

#[test]
fn every_public_dp_function_is_guarded() {
    let root = xtask::workspace_root();
    let public =
        RECURRENCES.iter().flat_map(|name| check_dp::public_functions(&root, name).unwrap());
    let mut unguarded: Vec<_> = public.filter(|f| !f.guarded).map(|f| f.path).collect();
    unguarded.sort();
    assert_eq!(
        unguarded, NOT_DP,
        "list a function that runs DP under `guarded` in allowlist.yaml, and any other in NOT_DP; \
         a method that runs DP must become a free function"
    );
}

#[test]
fn a_new_public_entry_is_noticed() {
    let fixture = Fixture::new(
        "==> allowlist.yaml
guarded: [dp_align::align]
==> Cargo.toml
package = { name = 'dp-align', edition = '2024' }
==> src/lib.rs
mod inner { pub fn align() {} pub fn banded() {} pub(crate) fn helper() {} }
mod sealed { pub fn unreachable() {} }
pub use inner::*;
pub mod extra { pub fn affine() {} pub const WIDTH: u8 = 0; }
pub struct Aligner;
impl Aligner { pub fn run() { align() } pub fn new() {} fn private() { align() } }",
    );
    let public = check_dp::public_functions(fixture.0.path(), "dp_align").unwrap();
    let public: Vec<_> = public.iter().map(|f| (f.path.as_str(), f.guarded)).collect();
    let expected = [
        ("Aligner::run", false),
        ("dp_align::align", true),
        ("dp_align::banded", false),
        ("dp_align::extra::affine", false),
    ];
    assert_eq!(public, expected);
}
