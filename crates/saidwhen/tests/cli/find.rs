//! `saidwhen find`.

use serde_json::{Value, json};

use crate::support::Folder;

const NOTES: &str =
    "The colour of the kite.\n\nA color chart, and Colour\n   charts for the café.\n";

fn lines(folder: &Folder, args: &[&str]) -> Vec<String> {
    let run = folder.run([&["find"], args].concat()).succeeded();
    run.stdout.lines().map(str::to_owned).collect()
}

fn hits(folder: &Folder, args: &[&str]) -> Vec<Value> {
    folder.run([&["find", "--json"], args].concat()).json()["hits"].as_array().unwrap().clone()
}

#[test]
fn each_hit_has_its_place_its_edits_and_its_line() {
    let folder = Folder::with(&[("notes.txt", NOTES)]);
    assert_eq!(
        lines(&folder, &["colour", "notes.txt", "-k", "1"]),
        [
            "1:5\t0\tThe [colour] of the kite.",
            "3:3\t1\tA [color] chart, and Colour",
            "3:20\t1\tA color chart, and [Colour]",
        ]
    );
    assert_eq!(
        hits(&folder, &["-i", "CAFÉ", "notes.txt", "-k", "0"]),
        [json!({"line": 4, "column": 19, "edits": 0, "text": "café",
                "before": "charts for the ", "after": "."})]
    );
}

#[test]
fn a_phrase_is_found_across_a_line_break() {
    let folder = Folder::with(&[("notes.txt", NOTES)]);
    assert_eq!(
        lines(&folder, &["Colour charts", "notes.txt", "-k", "0"]),
        ["3:20\t0\tA color chart, and [Colour charts] for the café."]
    );
}

#[test]
fn words_are_compared_without_case_or_punctuation() {
    let folder = Folder::with(&[("notes.txt", NOTES)]);
    assert_eq!(
        lines(&folder, &["a colour CHART and", "notes.txt", "-k", "1", "--unit", "word"]),
        ["3:1\t1\t[A color chart, and] Colour"]
    );
}

#[test]
fn a_file_gives_the_same_hits_however_it_was_saved() {
    let folder = Folder::with(&[("notes.txt", NOTES)]);
    let args = ["colour chart", "notes.txt", "-k", "2"];
    let expected = lines(&folder, &args);
    assert_eq!(expected.len(), 2);
    let marked = format!("\u{feff}{}", NOTES.replace('\n', "\r\n"));
    let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [marked.into_bytes(), NOTES.replace('\n', "\r").into_bytes(), utf16] {
        folder.write("notes.txt", bytes);
        assert_eq!(lines(&folder, &args), expected);
    }
}

#[test]
fn nothing_is_lost_or_repeated_where_a_long_file_is_cut() {
    const LINES: usize = 4000;
    let text = "é so—the  red kite\tflew, ещё\r\n".repeat(LINES);
    let one_line = text.replace("\r\n", " ");
    let folder = Folder::with(&[("long.txt", &text), ("wide.txt", &one_line)]);
    let query = |pattern, unit| saidwhen::find::Query::new(pattern, unit, Some(1)).unwrap();
    let by_char = query("the rad kite flew", saidwhen::find::Unit::Char { ignore_case: false });
    let by_word = query("ещё e so", saidwhen::find::Unit::Word);
    for (query, column, text, count) in
        [(&by_char, 6, "the red kite flew", LINES), (&by_word, 26, "ещё é so—the", LINES - 1)]
    {
        for (name, lines_on, columns_on) in [("long.txt", 1, 0), ("wide.txt", 0, 29)] {
            let hits =
                saidwhen::find::in_file(&folder.path(name), query, &Default::default()).unwrap();
            let hits: Vec<_> = hits.map(Result::unwrap).collect();
            assert_eq!(hits.len(), count);
            for (index, hit) in hits.iter().enumerate() {
                let (line, column) = (1 + index * lines_on, column + index * columns_on);
                assert_eq!(hit.place, saidwhen::find::Place::Written { line, column });
                assert_eq!(hit.text, text);
            }
            let context = |hit: &saidwhen::find::Hit| (hit.before.clone(), hit.after.clone());
            assert!(hits[3..count - 3].iter().all(|hit| context(hit) == context(&hits[3])));
        }
    }
}

#[test]
fn a_hit_in_timed_words_says_when_they_were_said() {
    let ctm = "call1 A 0.5 0.25 red\ncall1 A 3661.0 0.5 kite\ncall1 A 3662.0 0.25 flies\n\
               call2 A 1.0 1.0 away\n";
    let folder = Folder::with(&[("words.ctm", ctm), ("words.txt", ctm)]);
    for name in ["words.ctm", "words.txt"] {
        let [hit] = &hits(&folder, &["kyte flies", name, "-k", "1"])[..] else { panic!() };
        assert_eq!([&hit["start"], &hit["end"]], [3661.0, 3662.25]);
    }
    assert_eq!(
        lines(&folder, &["kyte", "words.ctm", "-k", "1"]),
        ["call1 1:01:01.000-1:01:01.500\t1\tred [kite] flies"]
    );
    assert!(hits(&folder, &["flies away", "words.ctm", "-k", "0"]).is_empty());
}

#[test]
fn a_hit_across_cues_spans_both() {
    let srt = "1\n00:00:01,000 --> 00:00:02,000\nLook, a red\n\n\
               2\n00:00:02,500 --> 00:00:04,000\nkite!\n";
    let folder = Folder::with(&[("talk.srt", srt)]);
    assert_eq!(
        lines(&folder, &["red kite", "talk.srt", "--unit", "word"]),
        ["0:00:01.000-0:00:04.000\t0\tLook, a [red kite!]"]
    );
}

#[test]
fn a_hit_in_chat_names_the_speaker() {
    let chat = "@UTF8\n@Begin\n@Languages:\teng\n@Participants:\tCHI Target_Child, MOT Mother\n\
                *CHI:\tmore juice . \u{15}100_900\u{15}\n%com:\tmore juice\n\
                *MOT:\tno more juice .\n@End\n";
    let folder = Folder::with(&[("snack.cha", chat)]);
    assert_eq!(
        lines(&folder, &["more joice", "snack.cha"]),
        ["0:00:00.100-0:00:00.900 CHI\t1\t[more juice]", "utterance 2 MOT\t1\tno [more juice]"]
    );
}

#[test]
fn no_match_is_not_a_failure() {
    let folder = Folder::with(&[("notes.txt", NOTES), ("empty.txt", "")]);
    for name in ["notes.txt", "empty.txt"] {
        let run = folder.run(["find", "zebra", name]);
        run.failed(0, &["no match with -k 1"]);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn control_characters_stay_out_of_the_terminal() {
    let folder = Folder::with(&[("log.txt", "\u{1b}[2J kite")]);
    assert_eq!(lines(&folder, &["kite", "log.txt"]), ["1:6\t0\t\u{fffd}[2J [kite]"]);
}

#[test]
fn what_cannot_be_searched_is_refused() {
    let folder = Folder::with(&[("notes.txt", NOTES)]);
    folder.run(["find", "", "notes.txt"]).failed(2, &["no characters"]);
    folder.run(["find", "?!", "notes.txt", "--unit", "word"]).failed(2, &["no words"]);
    folder.run(["find", "kite", "notes.txt", "-k", "4"]).failed(2, &["fewer", "characters (4)"]);
    folder.run(["find", &"a".repeat(10_001), "notes.txt"]).failed(2, &["limit is 10000"]);
    folder.run(["find", "kite", "gone.txt"]).failed(2, &["gone.txt"]);
    folder.write("latin.txt", [b"plain\n".repeat(50_000), b"caf\xe9\n".to_vec()].concat());
    folder.run(["find", "kite", "latin.txt"]).failed(2, &["latin.txt, line 50001", "UTF-8"]);
}
