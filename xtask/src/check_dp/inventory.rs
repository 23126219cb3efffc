//! The page that lists every use of DP, generated from the allowlist.

use std::fmt::Write;
use std::path::Path;

use anyhow::{Context, Result};

use super::allowlist::{ALLOWLIST, Allowlist, Entry, Excuse};
use super::report::{Code, Location, Violation};

const PAGE: &str = "docs/dp-inventory.md";
const MARK: &str = "<!-- Generated from allowlist.yaml by `cargo xtask dp-inventory`. -->";

fn cell(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}

fn page(allowlist: &Allowlist) -> String {
    let mut page = format!(
        "{MARK}\n\n# DP inventory\n\nEvery place where dynamic programming may run, and why. \
         [The DP policy](dp-policy.md) explains the rules.\n"
    );
    let has_commands = allowlist.entries.iter().any(|site| !site.commands.is_empty());
    let (heading, rule) = if has_commands { (" Commands |", "---|") } else { ("", "") };
    let _ = writeln!(
        page,
        "\n## Sites\n\n| File | Function | Calls | Count |{heading} Class | Justification |"
    );
    let _ = writeln!(page, "|---|---|---|---|---|---|{rule}");
    for site in &allowlist.entries {
        let Entry { file, function, calls, count, class, .. } = site;
        let commands: Vec<_> = site.commands.iter().map(|name| format!("`{name}`")).collect();
        let commands =
            if has_commands { format!(" {} |", commands.join(", ")) } else { String::new() };
        let why = cell(&site.justification);
        let _ = writeln!(
            page,
            "| `{file}` | `{function}` | `{calls}` | {count} |{commands} {class} | {why} |"
        );
    }
    if let Some(excuses @ [_, ..]) = allowlist.recurrences.as_deref() {
        page += "\n## Recurrences that align nothing\n\n| File | Function | Justification |\n|---|---|---|\n";
        for Excuse { file, function, justification, .. } in excuses {
            let _ = writeln!(page, "| `{file}` | `{function}` | {} |", cell(justification));
        }
    }
    for (title, names) in [
        ("Guarded functions", &allowlist.guarded),
        ("Packages free of DP", &allowlist.dp_free),
        ("Files that include unchecked generated code", &allowlist.generated),
    ] {
        if !names.is_empty() {
            let _ = writeln!(page, "\n## {title}\n");
            page.extend(names.iter().map(|name| format!("- `{name}`\n")));
        }
    }
    page
}

pub fn write(root: &Path, allowlist: &Allowlist) -> Result<()> {
    std::fs::create_dir_all(root.join("docs"))?;
    std::fs::write(root.join(PAGE), page(allowlist)).with_context(|| format!("cannot write {PAGE}"))
}

/// This workspace must have the page. Another's is checked only if it was generated.
pub fn staleness(root: &Path, allowlist: &Allowlist) -> Option<Violation> {
    let found = std::fs::read_to_string(root.join(PAGE)).unwrap_or_default();
    let is_ours = crate::workspace_root().canonicalize().is_ok_and(|ours| ours == root);
    if allowlist.file != ALLOWLIST || !(is_ours || found.contains(MARK)) {
        return None;
    }
    let wanted = page(allowlist);
    let agreeing = found.lines().zip(wanted.lines()).take_while(|(a, b)| a == b).count();
    let at = Location::from(PAGE, agreeing + 1, 1);
    let message = format!("{PAGE} does not match {ALLOWLIST}");
    found.lines().ne(wanted.lines()).then(|| Violation::new(Code::StaleInventory, at, message))
}
