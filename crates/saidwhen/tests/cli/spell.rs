//! `saidwhen spell`.

use crate::support::{Folder, Run};

const COUNTS: &str =
    "actress 90\ncress 2\ncaress 7\naccess 370\nacross 1200\nacres 130\nan 9000\nLondon 50\n";

fn spell(folder: &Folder, text: &str, more: &[&str]) -> Run {
    folder.run(["spell", text, "--vocabulary", "words"].iter().chain(more))
}

fn corrected(folder: &Folder, text: &str, more: &[&str]) -> serde_json::Value {
    spell(folder, text, &[more, &["--json"]].concat()).json()["corrected"].clone()
}

#[test]
fn candidates_are_ranked_under_the_corrected_text() {
    let folder = Folder::with(&[("words", COUNTS)]);
    insta::assert_snapshot!(spell(&folder, "an acress, zzz", &[]).succeeded().stdout);
    assert_eq!(
        corrected(&folder, "AN Acrosss,  ACROS londn 42nd!", &[]),
        "AN Across,  ACROSS London 42nd!"
    );
}

#[test]
fn counts_mean_the_same_however_they_are_saved() {
    let folder = Folder::with(&[("words", COUNTS)]);
    let clean = spell(&folder, "acress", &["--json"]).json();
    let count_first =
        COUNTS.lines().map(|row| row.rsplit(' ').collect::<Vec<_>>().join(" ") + "\n");
    for saved in [
        format!(
            "\u{feff}Word counts,\r\nword,count\r\n{}",
            COUNTS.replace(' ', ",").replace('\n', "\r\n\r\n")
        ),
        COUNTS.replace(' ', "\t").to_uppercase(),
        COUNTS.replace(' ', ";"),
        count_first.collect(),
    ] {
        folder.write("words", &saved);
        assert_eq!(spell(&folder, "acress", &["--json"]).json(), clean, "{saved}");
    }
}

#[test]
fn words_without_counts_are_counted() {
    let folder = Folder::with(&[("words", "A bat, a mat.\nThe mat!\n")]);
    assert_eq!(corrected(&folder, "the qat", &[]), "the mat");
}

#[test]
fn typos_overrule_the_keyboard() {
    let folder = Folder::with(&[("words", "cat\ncut\n")]);
    assert_eq!(corrected(&folder, "cst", &[]), "cat");
    for typos in ["typo,correction\nbst,but\n", "bst->but\n", "bst but 3\n"] {
        folder.write("typos", typos);
        assert_eq!(corrected(&folder, "cst", &["--typos", "typos"]), "cut", "{typos}");
    }
}

#[test]
fn unusable_files_are_named() {
    let folder = Folder::with(&[("words", "a 1\nb 2\nc many\n"), ("typos", "cat elephant\n")]);
    spell(&folder, "x", &[]).failed(2, &["words", "3", "a word and its count"]);
    for ambiguous in ["the 1,234\nof 999\n", "the\t1,234\nof\t1,000\n", "1 the 50\n2 of 40\n"] {
        folder.write("words", ambiguous);
        spell(&folder, "x", &[]).failed(2, &["words", "a word and its count"]);
    }
    folder.write("words", "\n");
    spell(&folder, "x", &[]).failed(2, &["words", "no words"]);
    folder.write("words", "cat\n");
    spell(&folder, "x", &["--typos", "typos"]).failed(2, &["typos", "within two edits"]);
}
