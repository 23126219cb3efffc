//! `saidwhen distance`.

use serde_json::json;

use crate::support::{Folder, Run};

fn run(folder: &Folder, line: &str) -> Run {
    folder.run(["distance"].into_iter().chain(line.split(' ')))
}

fn distance(folder: &Folder, line: &str) -> serde_json::Value {
    run(folder, &format!("{line} --json")).json()["distance"].clone()
}

#[test]
fn options_choose_the_costs() {
    let folder = Folder::with(&[("a", "\u{feff}one two\r\nthree\r\n"), ("b", "one too\nthree")]);
    for (line, expected) in [
        ("intention execution", json!(5)),
        ("intention execution --sub-cost 2", json!(8)),
        ("intention execution --sub-cost 3", json!(8)),
        ("cat cut --sub-cost 1.5", json!(1.5)),
        ("abc xyz --sub-cost 0.1", json!(0.3)),
        ("int ", json!(3)),
        (" ", json!(0)),
        ("teh the --transpose osa", json!(1)),
        ("ca abc --transpose osa", json!(3)),
        ("ca abc --transpose damerau", json!(2)),
        ("cat cst --keyboard", json!(0.5)),
        ("cat cut --keyboard", json!(1)),
        ("naïve naive", json!(1)),
        ("--files a b", json!(1)),
        ("--files a b --unit word --sub-cost 2", json!(2)),
    ] {
        assert_eq!(distance(&folder, line), expected, "{line}");
    }
}

#[test]
fn tables_and_columns_are_printed() {
    let folder = Folder::with(&[]);
    for (name, line) in [
        ("unit", "intention execution --table"),
        ("substitution_two", "intention execution --table --sub-cost 2"),
        ("damerau", "ca abc --table --transpose damerau"),
        ("wide_and_invisible", "日本\t語e\u{301} 日本の語e"),
        ("json", "teh the --table --transpose osa --json"),
    ] {
        insta::assert_snapshot!(name, run(&folder, line).succeeded().stdout);
    }
}

#[test]
fn confusion_counts_give_the_log_probability_however_they_are_saved() {
    let folder = Folder::with(&[
        ("plain", "a a 6\na e 2\nb b 7\nb <eps> 1\n<eps> c 4\nba ab 2\n"),
        (
            "sheet",
            "\u{feff}Slips,,\r\nfrom,to,count\r\n\"a\",a,6\r\na,e,2\r\n,,\r\nb,b,7\r\nb,,1\r\n,c,4\r\nba,ab,2\r\n",
        ),
    ]);
    for file in ["plain", "sheet"] {
        for (pair, probability) in [
            ("ab eb", 2.0 / 8.0 * 7.0 / 10.0),
            ("ab a", 6.0 / 8.0 * 1.0 / 10.0),
            ("a ac", 6.0 / 8.0 * 4.0 / 22.0),
            ("ba ab --transpose osa", 2.0 / 10.0),
            ("zx zy", 0.5 / 22.0_f64),
        ] {
            let found = distance(&folder, &format!("{pair} --confusions {file}"));
            assert!((found.as_f64().unwrap() + probability.ln()).abs() < 1e-8, "{pair}: {found}");
        }
    }
}

#[test]
fn what_cannot_be_done_is_refused_with_the_cause() {
    let (long, longer) = ("a".repeat(300), "b".repeat(400));
    let folder = Folder::with(&[("bad", "a e 2\na o lots\n"), ("rates", "a e 0.2\na a 1\n")]);
    folder.write("a", "a".repeat(40_000));
    folder.write("b", "b".repeat(80_000));
    run(&folder, &format!("{long} {longer} --table"))
        .failed(2, &["301 × 401", "too large to print"]);
    run(&folder, "--files a b --keyboard").failed(2, &["40001 × 80001", "too large to hold"]);
    run(&folder, "a b --sub-cost -1").failed(2, &["from 0"]);
    run(&folder, "a b --sub-cost nan").failed(2, &["from 0"]);
    run(&folder, "a b --confusions bad").failed(2, &["bad", "2", "whole count"]);
    run(&folder, "a b --confusions rates").failed(2, &["rates", "1", "whole count"]);
}

#[test]
fn long_similar_texts_need_no_whole_table() {
    let text = "the quick brown fox ".repeat(2_500);
    let folder = Folder::with(&[("a", &text), ("b", &text.replacen("quick", "qiuck", 3))]);
    assert_eq!(distance(&folder, "--files a b --transpose damerau"), 3);
}

#[test]
fn files_are_compared_by_what_they_say() {
    let folder = Folder::with(&[
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nred kite\n"),
        ("b.txt", "red kit\n"),
    ]);
    assert_eq!(
        folder.run(["distance", "--files", "a.srt", "b.txt", "--json"]).json()["distance"],
        1
    );
    assert_eq!(folder.run(["distance", "-4", "4", "--json"]).json()["distance"], 1);
}
