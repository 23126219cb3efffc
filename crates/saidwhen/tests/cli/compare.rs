//! `saidwhen compare`.

use crate::support::Folder;

pub fn chat(body: &str) -> String {
    format!(
        "@UTF8\n@Begin\n@Languages:\teng\n@Participants:\tPAR Participant\n\
        @ID:\teng|test|PAR|||||Participant|||\n{body}\n@End\n"
    )
}

const GOLD: &str = "*PAR:\tthe dog ran .\n%mor:\tdet|the noun|dog verb|run-Past .";
const HYPOTHESIS: &str = "*PAR:\tThe frog ran .\n%mor:\tpron|the noun|frog verb|run-Past .";

fn compared(gold: &str, hypothesis: &str, options: &[&str]) -> (String, serde_json::Value) {
    let folder = Folder::with(&[("gold.cha", gold), ("hyp.cha", hypothesis)]);
    let figures = folder
        .run(["compare", "gold.cha", "hyp.cha", "-o", "out.cha", "--json"].iter().chain(options))
        .json();
    (folder.read("out.cha"), figures)
}

#[test]
fn adds_two_tiers_and_writes_the_figures() {
    let folder = Folder::with(&[("gold.cha", &chat(GOLD)), ("hyp.cha", &chat(HYPOTHESIS))]);
    let run = folder.run(["compare", "gold.cha", "hyp.cha", "-o", "out.cha"]).succeeded();
    assert!(run.stdout.contains("WER 33.33%"), "{}", run.stdout);
    let tiers = "%xsrep:\tthe -dog +frog ran .\n%xsmor:\tDET -NOUN +NOUN VERB .";
    assert_eq!(folder.read("out.cha"), chat(&format!("{GOLD}\n{tiers}")));
    let table = folder.read("out.compare.csv");
    assert!(table.starts_with(
        "metric,value\nwer,0.3333\naccuracy,0.6667\nmatches,2\ninsertions,1\ndeletions,1\n\
        total_gold_words,3\ntotal_main_words,3\nsubstituted_pairs,1\nDET:matches,1\n"
    ));
    assert!(table.contains("NOUN:matches,0\nNOUN:insertions,1\nNOUN:deletions,1\nNOUN:total,1\n"));

    // Running again on the result replaces the tiers.
    folder.run(["compare", "out.cha", "hyp.cha", "-o", "out.cha"]).succeeded();
    assert_eq!(folder.read("out.cha"), chat(&format!("{GOLD}\n{tiers}")));
    folder.run(["compare", "gold.cha", "hyp.cha", "-o", "hyp.cha"]).failed(2, &["also an input"]);
}

#[test]
fn habits_of_spelling_are_no_errors_unless_exact() {
    let gold = chat("*PAR:\tum , <I'm not> [//] I'm gonna get ice_cream OK ?");
    let hypothesis = chat("*PAR:\tI am going to .\n*PAR:\tget ice-cream okay .");
    let (text, figures) = compared(&gold, &hypothesis, &[]);
    assert!(text.contains("%xsrep:\ti am going to get ice cream okay ?\n"), "{text}");
    assert_eq!(figures["wer"], 0.0);
    assert_eq!(compared(&gold, &hypothesis, &["--exact"]).1["hits"], 1);
}

#[test]
fn english_fillers_are_words_in_other_languages() {
    let portuguese = |body| chat(body).replace("eng", "por");
    let (_, figures) = compared(&portuguese("*PAR:\tum gato ."), &portuguese("*PAR:\tgato ."), &[]);
    assert_eq!(figures["wer"], 0.5);
}

#[test]
fn words_far_from_any_gold_utterance_count() {
    let hypothesis = chat("*PAR:\tone two three four five six .\n*PAR:\tthe dog ran .");
    let (text, figures) = compared(&chat(GOLD), &hypothesis, &[]);
    assert!(text.contains("%xsmor:\t+? +? +? +? +? +? DET NOUN VERB ."), "{text}");
    assert_eq!(figures["wer"], 2.0);
}

#[test]
fn the_hypothesis_may_be_in_any_format() {
    let folder = Folder::with(&[("gold.cha", &chat(GOLD)), ("hyp.txt", "The dog, ran.")]);
    let run = folder.run(["compare", "gold.cha", "hyp.txt", "-o", "out.cha", "--json"]);
    assert_eq!(run.json()["hits"], 3);
}

#[test]
fn one_folder_pairs_by_gold_suffix_then_template() {
    let (gold, hypothesis) = (chat(GOLD), chat(HYPOTHESIS));
    let folder = Folder::with(&[
        ("in/=a.cha", &hypothesis),
        ("in/=a.gold.cha", &hypothesis),
        ("in/b.cha", &hypothesis),
        ("in/template.gold.cha", &gold),
        ("in/notes.txt", "not a transcript"),
        ("in/sub/c.cha", &hypothesis),
    ]);
    for _ in 0..2 {
        folder.run(["compare", "in", "-o", "in/out"]).failed(1, &["c.cha has no gold"]);
        let summary = folder.read("in/out/compare.csv");
        let rows: Vec<_> =
            summary.lines().map(|row| row.split(',').take(2).collect::<Vec<_>>()).collect();
        assert_eq!(rows, [["file", "wer"], ["'=a", "0.0000"], ["b", "0.3333"]]);
    }
    assert!(folder.read("in/out/b.cha").contains("-dog +frog"));
}

#[test]
fn two_folders_pair_by_name_and_report_what_is_missing() {
    let (gold, hypothesis) = (chat(GOLD), chat(HYPOTHESIS));
    let folder =
        Folder::with(&[("gold/a.cha", &gold), ("gold/b.cha", &gold), ("hyp/a.cha", &hypothesis)]);
    folder.run(["compare", "gold", "hyp", "-o", "out"]).failed(1, &["b.cha has no hypothesis"]);
    assert!(folder.read("out/a.compare.csv").contains("wer,0.3333"));
}
