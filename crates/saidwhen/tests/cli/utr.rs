//! `saidwhen utr`.

use saidwhen::transcript;

use crate::support::{Folder, corpus};

const HEAD: &str = "@UTF8\n@Begin\n@Languages:\teng\n@Participants:\tCHI Child, MOT Mother\n\
    @ID:\teng|demo|CHI|||||Child|||\n@ID:\teng|demo|MOT|||||Mother|||\n";
const JUICE: &str = "tea A 0.1 0.3 more\ntea A 0.4 0.5 juice\n";

fn file(body: &str) -> String {
    format!("{HEAD}{body}@End\n").replace('•', "\u{15}")
}

fn folder(body: &str, words: &str) -> Folder {
    Folder::with(&[("tea.cha", &file(body)), ("tea.ctm", words)])
}

fn utr(folder: &Folder, options: &str) -> crate::support::Run {
    folder.run(["utr", "tea.cha", "tea.ctm"].into_iter().chain(options.split_whitespace()))
}

#[test]
fn a_faulty_dependent_tier_stops_nothing() {
    let folder =
        folder("@Media:\ttea, audio, unlinked\n*CHI:\tmore  juice .\n%mor:\tqn|more .\n", JUICE);
    for strategy in ["auto", "global", "two-pass"] {
        let run = utr(&folder, &format!("--utr-strategy {strategy}")).succeeded();
        assert_eq!(
            run.stdout,
            file("@Media:\ttea, audio\n*CHI:\tmore  juice . •100_900•\n%mor:\tqn|more .\n")
        );
        assert!(run.stderr.contains("1 matched, 0 estimated, 0 untimed"), "{run:?}");
    }
}

#[test]
fn an_echoed_word_is_not_used_twice() {
    let words = "tea A 0 0.3 bye\ntea A 0.9 0.3 bye\ntea A 1.2 0.5 mummy\n";
    let folder = folder("*MOT:\tbye .\n*CHI:\tbye mummy .\n", words);
    for strategy in ["auto", "global", "two-pass"] {
        utr(&folder, &format!("-o out.cha --utr-strategy {strategy}")).succeeded();
        let expected = "@Media:\tout, audio\n*MOT:\tbye . •0_300•\n*CHI:\tbye mummy . •900_1700•\n";
        assert_eq!(folder.read("out.cha"), file(expected));
    }
}

#[test]
fn an_estimate_is_marked_and_gives_way_to_a_later_match() {
    let folder = folder("*CHI:\tmore juice .\n*MOT:\there you are .\n*CHI:\t0 .\n", JUICE);
    let report = utr(&folder, "-o tea.cha --json").json();
    let reasons: Vec<_> = (0..3).map(|index| &report["utterances"][index]["reason"]).collect();
    assert_eq!(reasons, ["recognised", "between-neighbours", "no-words"]);
    assert!(folder.read("tea.cha").contains("\u{15}\n%xalign:\tutr:auto estimated\n*CHI:\t0 .\n"));

    folder.write(
        "tea.ctm",
        format!("{JUICE}tea A 2 0.2 here\ntea A 2.2 0.2 you\ntea A 2.4 0.2 are\n"),
    );
    let expected = "@Media:\ttea, audio\n*CHI:\tmore juice . •100_900•\n*MOT:\there you are . •2000_2600•\n*CHI:\t0 .\n";
    assert_eq!(utr(&folder, "").succeeded().stdout, file(expected));
}

#[test]
fn a_windows_file_stays_one() {
    let windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let folder = folder("", JUICE);
    folder.write("tea.cha", windows(file("*CHI:\tmore\n\tjuice .\n")));
    let expected = file("@Media:\ttea, audio\n*CHI:\tmore\n\tjuice . •100_900•\n");
    assert_eq!(utr(&folder, "").succeeded().stdout, windows(expected));
}

#[test]
fn subtitles_serve_as_recognised_words_and_as_output() {
    let folder = folder("*CHI:\tmore juice .\n", "");
    folder.write("tea.srt", "1\n00:00:01,000 --> 00:00:01,800\nMore juice!\n");
    folder.run(["utr", "tea.cha", "tea.srt", "-o", "out.vtt"]).succeeded();
    assert!(folder.read("out.vtt").contains("01.000 --> 00:00:01.800"));
}

#[test]
fn the_recording_is_chosen_by_name() {
    let folder = folder("*CHI:\tmore juice .\n", &format!("other A 5 1 more\n{JUICE}"));
    assert!(utr(&folder, "").succeeded().stdout.contains("100_900"));
    folder.write("tea.ctm", "a A 0 1 more\nb A 0 1 juice\n");
    utr(&folder, "").failed(2, &["several recordings", "`tea`"]);
}

#[test]
fn an_invalid_bullet_is_repaired_but_never_in_place() {
    let body =
        |end| format!("@Media:\ttea, audio\n*CHI:\tmore . •100_{end}•\n*CHI:\tjuice . •400_900•\n");
    let folder = folder(&body(5000), JUICE);
    let run = utr(&folder, "").succeeded();
    assert_eq!(run.stdout, file(&body(900)));
    assert!(run.stderr.contains("line 8: its bullet, 0.1 s to 5 s, was invalid"), "{run:?}");
    utr(&folder, "-o tea.cha").failed(2, &["choose another output"]);
    assert_eq!(folder.read("tea.cha"), file(&body(5000)));
}

#[test]
fn the_wrong_recording_fails_and_writes_nothing() {
    let folder = folder("*MOT:\tthe kettle is boiling .\n", JUICE);
    utr(&folder, "-o out.cha").failed(1, &["tea.cha", "tea.ctm", "same recording"]);
    assert!(!folder.path("out.cha").exists());
}

#[test]
fn chat_under_another_name_stays_chat() {
    let folder = folder("*CHI:\tmore juice .\n", JUICE);
    folder.write("v.cha.txt", folder.read("tea.cha"));
    folder.run(["utr", "v.cha.txt", "tea.ctm", "-o", "v.cha.txt"]).succeeded();
    assert!(folder.read("v.cha.txt").contains("*CHI:\tmore juice . \u{15}100_900\u{15}"));
}

#[test]
fn a_malformed_line_is_named_and_the_rest_is_timed() {
    let folder = folder("*CHI:\tmore .\n*MOT what [ now\n*CHI:\tjuice .\n", JUICE);
    utr(&folder, "-o tea.cha").failed(1, &["tea.cha, line 8"]);
    let timed = folder.read("tea.cha");
    assert!(
        timed.contains("\n*MOT what [ now\n") && timed.matches('\u{15}').count() == 4,
        "{timed}"
    );
}

#[test]
fn a_file_that_declines_is_passed_through() {
    let body = "@Options:\tNoAlign\n*CHI:\tmore juice .\n";
    assert_eq!(utr(&folder(body, JUICE), "").succeeded().stdout, file(body));
}

#[test]
fn mistakes_in_the_command_are_named() {
    let folder = folder("*CHI:\tmore juice .\n", JUICE);
    for flag in ["ca-markers enabled", "density-threshold 0.3", "tight-buffer 500", "fuzzy 0.9"] {
        utr(&folder, &format!("--utr-{flag}")).failed(2, &["only to --utr-strategy two-pass"]);
        utr(&folder, &format!("--utr-{flag} --utr-strategy two-pass")).succeeded();
    }
    utr(&folder, "--utr-strategy two-pass --utr-fuzzy 85").failed(2, &["from 0 to 1"]);
    utr(&folder, "-o tea.ctm").failed(2, &["also an input"]);
    folder.run(["utr", "tea.ctm", "tea.cha"]).failed(2, &["tea.ctm is not a CHAT file"]);
    folder.write("words.txt", "more juice\n");
    folder.run(["utr", "tea.cha", "words.txt"]).failed(2, &["words.txt has no times"]);
}

fn chat_files(set: &str) -> Vec<std::path::PathBuf> {
    let files = saidwhen::batch::by_stem(&corpus(set)).unwrap().into_values().flatten();
    files.filter(|path| path.extension().is_some_and(|extension| extension == "cha")).collect()
}

#[test]
#[ignore = "needs SAIDWHEN_CORPUS"]
fn corpus_files_come_back_byte_for_byte() {
    let files = ["chat-reference", "sbcsae", "talkbank-clips"].map(chat_files).concat();
    assert!(!files.is_empty());
    for path in files {
        let document = transcript::read(&path).unwrap().into_chat().unwrap();
        assert!(document.edit().finish().as_bytes() == std::fs::read(&path).unwrap(), "{path:?}");
    }
}
