//! Which mentions are sites.

use std::collections::BTreeSet;
use std::process::Command;

use crate::support::{Fixture, files};

const NAMES: &str = include_str!("fixtures/names.txt");

/// Asserts that the sites are exactly the lines marked `// site: function`.
#[track_caller]
fn assert_marked_sites(text: &str) {
    let mut marked = Vec::new();
    for (path, contents) in files(text) {
        for (line, number) in contents.lines().zip(1..) {
            marked
                .extend(line.split_once("// site: ").map(|(_, f)| format!("{path}:{number} {f}")));
        }
    }
    let fixture = Fixture::new(text);
    let found = fixture.sites();
    let missed: Vec<_> = marked.iter().filter(|site| !found.contains(site)).collect();
    let invented: Vec<_> = found.iter().filter(|site| !marked.contains(site)).collect();
    assert_eq!((missed, invented), (vec![], vec![]), "(missed, invented)");
    assert_eq!(found.len(), marked.len());
    let mut violations = fixture.violations();
    violations.retain(|violation| !violation.starts_with("unlisted-call"));
    assert_eq!(violations, [""; 0]);
}

#[test]
fn every_way_of_naming_a_function_is_followed() {
    assert_marked_sites(NAMES);
}

#[test]
fn clippy_finds_the_same_sites() {
    let config = "==> clippy.toml\ndisallowed-methods = [\"dp_align::align\"]";
    let fixture = Fixture::new(NAMES).and(config);
    let root = fixture.0.path().canonicalize().unwrap();
    let clippy = Command::new(env!("CARGO"))
        .args(["clippy", "--offline", "--workspace", "--message-format=json", "--"])
        .args(["--cap-lints=warn", "-Wclippy::disallowed_methods"])
        .env("CARGO_TARGET_DIR", root.join("target"))
        .env("CLIPPY_CONF_DIR", &root)
        .current_dir(&root)
        .output()
        .unwrap();
    let mut flagged = BTreeSet::new();
    for line in String::from_utf8(clippy.stdout).unwrap().lines() {
        let message = &serde_json::from_str::<serde_json::Value>(line).unwrap()["message"];
        assert_ne!(message["level"], "error", "{}", message["rendered"].as_str().unwrap());
        if message["code"]["code"] == "clippy::disallowed_methods" {
            let span = &message["spans"][0];
            let file = root.join(span["file_name"].as_str().unwrap()).canonicalize().unwrap();
            flagged.insert((file, span["line_start"].as_u64().unwrap() as usize));
        }
    }
    assert!(clippy.status.success(), "{}", String::from_utf8_lossy(&clippy.stderr));
    let sites = fixture.check().sites;
    let found: BTreeSet<_> = sites.iter().map(|site| (root.join(&site.file), site.line)).collect();
    let disputed = Vec::from_iter(found.symmetric_difference(&flagged));
    assert!(disputed.is_empty(), "only one of the two finds {disputed:?}");
}

#[test]
fn a_guarded_module_exempts_itself_and_not_its_crate() {
    assert_marked_sites(
        "==> allowlist.yaml
guarded: [dp_align::align]
==> Cargo.toml
package = { name = 'big', edition = '2021' }
==> src/lib.rs
pub mod text { pub mod dp_align; }
use text::dp_align;
fn outside() { dp_align::align(); } // site: outside
fn by_definition() { dp_align::core::run(); } // site: by_definition
fn by_macro() { twice!(); } // site: by_macro
==> src/text/dp_align/mod.rs
pub mod core { pub fn run() {} fn inside() { super::align(); } }
pub use self::core::run as align;
#[macro_export] macro_rules! once { () => { $crate::text::dp_align::align() } }
#[macro_export] macro_rules! twice { () => { $crate::once!() } }
fn inside() { align(); once!(); }
",
    );
}

#[test]
fn a_binary_is_not_inside_the_library_of_the_same_name() {
    assert_marked_sites(
        "==> allowlist.yaml
guarded: [dp_align::align]
==> Cargo.toml
package = { name = 'dp-align', edition = '2021' }
==> src/lib.rs
pub fn align() { align() }
==> src/main.rs
use dp_align::align;
fn main() { align(); } // site: main
",
    );
}

#[test]
fn a_dependency_without_source_is_matched_by_path() {
    assert_marked_sites(
        "==> allowlist.yaml
guarded: [dp_align::align]
==> Cargo.toml
package = { name = 'user', edition = '2021' }
dependencies.dp = { package = 'saidwhen-dp-align', version = '1' }
dependencies.toolkit = '1'
==> build.rs
fn main() { toolkit::dp_align::align(); } // site: main
==> src/lib.rs
fn renamed() { dp::align(); } // site: renamed
mod a { use toolkit::*; fn f() { dp_align::align(); } } // site: f
mod b { pub use toolkit::dp_align::*; fn f() { align(); other(); } } // site: f
mod c { use toolkit::*; fn f() { align(); toolkit::align(); not_dp_align::align(); } }
fn through_glob() { b::align(); } // site: through_glob
#[derive(Parser)] struct Args { #[arg(value_parser = dp::align)] a: u8 } // site: Args
#[tokio::test] async fn checked() { dp::align(); }
proptest! { #[test] fn property(a in 0..3) { dp::align(); } }
macro_rules! stringify { ($e:expr) => { $e } }
fn redefined() { stringify!(dp::align()); } // site: redefined
lazy_static! { static ref TABLE: u8 = dp::align(); } // site: <module>
",
    );
}

#[test]
fn a_function_that_a_macro_defines_is_still_guarded() {
    assert_marked_sites(
        "==> allowlist.yaml
guarded: [dp_align::align]
==> Cargo.toml
package = { name = 'user', edition = '2021' }
==> src/lib.rs
mod dp_align { use std::cmp::*; generate!(align); }
mod a { use crate::dp_align::*; fn f() { align(); } } // site: f
fn g() { dp_align::align(); } // site: g
",
    );
}

#[test]
fn cycles_end() {
    assert_marked_sites(
        "==> allowlist.yaml
guarded: [dp_align::align]
==> Cargo.toml
package = { name = 'user', edition = '2021' }
==> src/lib.rs
#[path = \"lib.rs\"] mod again;
include!(\"lib.rs\");
mod a { pub use crate::b::align; pub use x::y as z; pub use z::w as x; fn f() { x::align(); } }
mod b { pub use crate::a::align; }
macro_rules! forever { () => { forever!(); a::align(); } }
fn f() { forever!(); dp_align::align(); } // site: f
",
    );
}
