//! `saidwhen retokenize`.

use crate::compare::chat;
use crate::support::Folder;

/// The new body, with `•` for a bullet's delimiter, and the report.
fn retokenized(body: &str, tokens: &str, options: &[&str]) -> (String, serde_json::Value) {
    let folder =
        Folder::with(&[("in.cha", &chat(&body.replace('•', "\u{15}"))), ("tokens", tokens)]);
    let report = folder
        .run(["retokenize", "in.cha", "tokens", "-o", "out.cha", "--json"].iter().chain(options))
        .json();
    let frame = chat("\0");
    let (head, tail) = frame.split_once('\0').unwrap();
    let text = folder.read("out.cha");
    (text.strip_prefix(head).unwrap().strip_suffix(tail).unwrap().replace('\u{15}', "•"), report)
}

#[test]
fn words_change_and_everything_around_them_stays() {
    for (before, tokens, after) in [
        ("I don't go .", "i do n't go .", "I do n't go ."),
        (
            "<don't> [/] &-um don't , (be)cause +...",
            "do n't , because",
            "<don't> [/] &-um do n't , (be)cause +...",
        ),
        ("ice cream , please !", "icecream please !", "icecream , please !"),
        ("<an ice cream> [!] .", "an icecream", "<an icecream> [!] ."),
        ("ice &-um cream now .", "icecream now", "icecream &-um now ."),
        ("he don't [*] .", "he do n't", "he <do n't> [*] ."),
        ("dunno [: don't know] .", "do n't know", "dunno [: do n't know] ."),
        ("⌈2don't⌉2 l'eau@s:fra .", "do n't l' eau", "⌈2do n't⌉2 l'@s:fra eau@s:fra ."),
    ] {
        let (text, report) = retokenized(&format!("*PAR:\t{before}"), tokens, &[]);
        assert_eq!(text, format!("*PAR:\t{after}"));
        assert_eq!(report["diagnostics"], serde_json::json!([]), "{before}");
    }
}

#[test]
fn the_fallback_warns_and_does_not_taint() {
    let (text, report) = retokenized("*PAR:\tgonna go .", "going to go .", &[]);
    assert_eq!(text, "*PAR:\tgoing to go .");
    assert_eq!(report["diagnostics"][0]["tainted"], false);
}

#[test]
fn an_invalid_mapping_keeps_the_utterance_and_taints_it() {
    for (body, tokens, why) in [
        ("*PAR:\tdon't go .", "do n[t go", "not a valid word"),
        ("*PAR:\tdon't go .", "do n't go ?", "end in `?`"),
        ("*PAR:\tdon't go .", ".", "has no token"),
        ("*PAR:\tice <cream> [!] .", "icecream", "losing its markup"),
        ("*PAR:\tdon't .\n%pho:\tdoʊnt", "do n't", "%pho"),
    ] {
        let (text, report) = retokenized(body, tokens, &[]);
        let diagnostic = &report["diagnostics"][0];
        assert_eq!(
            (&*text, &diagnostic["tainted"], &diagnostic["line"]),
            (body, &true.into(), &6.into())
        );
        assert!(diagnostic["message"].as_str().unwrap().contains(why), "{diagnostic}");
    }
}

#[test]
fn word_times_are_divided_and_joined() {
    let body =
        "*PAR:\tdon't ice cream . •0_900•\n%wor:\tdon't •0_500• ice •500_700• cream •700_900• .";
    assert_eq!(
        retokenized(body, "do n't icecream", &[]).0,
        "*PAR:\tdo n't icecream . •0_900•\n%wor:\tdo •0_200• n't •200_500• icecream •500_900• ."
    );
}

const CONLLU: &str = "# text = du pain\n1-2\tdu\t_\t_\t_\t_\t_\t_\t_\t_\n1\tde\tde\tADP\t_\t_\t3\tcase\t_\t_\n\
    2\tle\tle\tDET\t_\tNumber=Sing\t3\tdet\t_\t_\n3\tpain\tpain\tNOUN\t_\t_\t0\troot\t_\t_\n";

#[test]
fn conllu_replaces_a_stale_analysis_and_plain_tokens_remove_it() {
    let body = "*PAR:\txxx .\n*PAR:\tdu pa:in .\n%mor:\tdet|du noun|pain .\n%com:\tkept";
    assert_eq!(
        retokenized(body, CONLLU, &[]).0,
        "*PAR:\txxx .\n*PAR:\tde le pa:in .\n%mor:\tadp|de det|le-Sing noun|pain .\n%com:\tkept"
    );
    assert!(
        retokenized(body, CONLLU, &["--mor"])
            .0
            .ends_with("%gra:\t1|3|CASE 2|3|DET 3|0|ROOT 4|3|PUNCT")
    );
    for tokens in ["d u pain\n", "d u pain\n\n", "\nd u pain\n"] {
        let (text, report) = retokenized(body, tokens, &[]);
        assert_eq!(text, "*PAR:\txxx .\n*PAR:\td u pa:in .\n%com:\tkept");
        assert!(report["diagnostics"][0]["message"].as_str().unwrap().contains("%mor"));
    }
}

#[test]
fn tokens_for_another_file_are_refused() {
    let cut_short = &CONLLU[..CONLLU.find("2\tle").unwrap()];
    let folder =
        Folder::with(&[("in.cha", &chat("*PAR:\thi .")), ("two", "a\nb\n"), ("cut", cut_short)]);
    folder
        .run(["retokenize", "in.cha", "two", "-o", "out.cha"])
        .failed(2, &["for 1 utterances", "found 2"]);
    folder
        .run(["retokenize", "in.cha", "cut", "-o", "out.cha"])
        .failed(2, &["cut, line 2", "multiword"]);
    folder.run(["retokenize", "in.cha", "two", "-o", "in.cha"]).failed(2, &["also an input"]);
    assert!(!folder.path("out.cha").exists());
}
