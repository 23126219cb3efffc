//! Columns, tiers and encodings: what is taken, and when the caller must say.

use std::path::Path;

use transcript::{Document, Error, Malformed, Reader, Setting, Side};

use crate::outline;

fn open(name: &str, bytes: &[u8], set: impl FnOnce(&mut Reader)) -> Result<Document, Malformed> {
    let (folder, mut reader) = (tempfile::tempdir().unwrap(), Reader::default());
    let path = folder.path().join(Path::new(name));
    std::fs::write(&path, bytes).unwrap();
    set(&mut reader);
    reader.read(path).map_err(|error| match error {
        Error::Malformed { fault, .. } => fault,
        other => panic!("{other}"),
    })
}

fn said(document: Result<Document, Malformed>) -> String {
    outline(document.unwrap().transcript())
}

/// One row, as a table and as a manifest.
fn with_columns(names: [&str; 2], second: &str) -> [(&'static str, String); 2] {
    let [a, b] = names;
    [
        ("t.csv", format!("id,{a},{b}\nu,first,{second}\n")),
        ("t.jsonl", format!(r#"{{"id":"u","{a}":"first","{b}":"{second}"}}"#)),
    ]
}

#[test]
fn each_side_takes_the_column_that_is_named_for_it() {
    for names in [["reference", "transcription"], ["text", "Pred Text"], ["Ground_Truth", "text"]] {
        for (file, text) in with_columns(names, "second") {
            let side = |side| open(file, text.as_bytes(), |it| it.selection.side = side);
            assert_eq!(
                side(Side::Reference).unwrap().part().to_string(),
                format!("column `{}`", names[0])
            );
            assert_eq!(
                [Side::Reference, Side::Prediction].map(side).map(said),
                ["u: first", "u: second"]
            );
        }
    }
}

#[test]
fn columns_of_equal_rank_need_a_choice_if_they_differ() {
    for (file, text) in with_columns(["text", "transcript"], "second") {
        assert_eq!(open(file, text.as_bytes(), |_| {}).unwrap_err().remedy, Some(Setting::Column));
        let named =
            |name: &str| open(file, text.as_bytes(), |it| it.selection.column = Some(name.into()));
        assert_eq!(said(named("Transcript")), "u: second");
        assert!(named("whisper").unwrap_err().cause.contains("no column `whisper`"));
    }
    for (file, text) in with_columns(["text", "transcript"], "first") {
        assert_eq!(said(open(file, text.as_bytes(), |_| {})), "u: first");
    }
    for (file, text) in with_columns(["text", "whisper"], "second") {
        let named = open(file, text.as_bytes(), |it| it.selection.column = Some("whisper".into()));
        assert_eq!(said(named), "u: second");
    }
}

/// A parent tier with two labels, and children whose labels are their names and a letter.
fn eaf(parent: &str, labels: [&str; 2], children: &[&str]) -> String {
    let value = |text: &str| format!("<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>");
    let mut xml = "<ANNOTATION_DOCUMENT>".to_owned();
    (0..3).for_each(|at| xml += &format!("<TIME_SLOT TIME_SLOT_ID='t{at}' TIME_VALUE='{at}000'/>"));
    xml += &format!("<TIER TIER_ID='{parent}'>");
    for (at, label) in labels.map(value).iter().enumerate() {
        let slots = format!("TIME_SLOT_REF1='t{at}' TIME_SLOT_REF2='t{}'", at + 1);
        xml += &format!(
            "<ALIGNABLE_ANNOTATION ANNOTATION_ID='a{at}' {slots}>{label}</ALIGNABLE_ANNOTATION>"
        );
    }
    for child in children {
        xml += &format!("</TIER><TIER TIER_ID='{child}' PARENT_REF='{parent}'>");
        for at in 0..2 {
            let label = value(&format!("{child} {}", ["a", "b"][at]));
            xml += &format!(
                "<REF_ANNOTATION ANNOTATION_ID='{child}{at}' ANNOTATION_REF='a{at}'>{label}</REF_ANNOTATION>"
            );
        }
    }
    xml + "</TIER></ANNOTATION_DOCUMENT>"
}

#[test]
fn a_parent_that_only_divides_gives_way_to_its_child() {
    for (parent, labels, child) in [
        ("ref@X", ["", ""], "orth@X"),
        ("ref@X", ["1", "2"], "Kriol"),
        ("X", ["", ""], "Kriol"),
        ("X", ["1", "2"], "orth"),
        ("id@X", ["story 1", "story 2"], "tx@X"),
    ] {
        let found = said(open("a.eaf", eaf(parent, labels, &["ft@X", child]).as_bytes(), |_| {}));
        assert_eq!(found, format!("X 0-1: {child} a\nX 1-2: {child} b"));
    }
    let spoken = eaf("X", ["red kite", "two of them"], &["Kriol"]);
    assert_eq!(
        said(open("a.eaf", spoken.as_bytes(), |_| {})),
        "X 0-1: red kite\nX 1-2: two of them"
    );

    let two = eaf("X", ["", ""], &["Kriol", "English"]);
    assert_eq!(open("a.eaf", two.as_bytes(), |_| {}).unwrap_err().remedy, Some(Setting::Tiers));
    let named = open("a.eaf", two.as_bytes(), |it| it.selection.tiers = vec!["kriol".into()]);
    assert_eq!(said(named), "X 0-1: Kriol a\nX 1-2: Kriol b");
}

#[test]
fn an_encoding_is_named_or_declared_and_never_guessed() {
    let latin = |reader: &mut Reader| reader.encoding = "latin-1".parse().ok();
    let fault = open("a.csv", b"text\ncaf\xe9\n", |_| {}).unwrap_err();
    assert_eq!((fault.line, fault.remedy), (Some(2), Some(Setting::Encoding)));
    assert_eq!(said(open("a.csv", b"text\ncaf\xe9\n", latin)), ": café");
    assert_eq!(said(open("a.csv", "text\ncafé\n".as_bytes(), latin)), ": café");

    let xml = format!(
        "<?xml version='1.0' encoding='ISO-8859-1'?>{}",
        eaf("X", ["café au lait", ""], &[])
    );
    let bytes: Vec<u8> = xml.chars().map(|c| c as u8).collect();
    assert_eq!(said(open("a.eaf", &bytes, |_| {})), "X 0-1: café au lait");
    let binary = open("a.TextGrid", b"ooBinaryFile\x08TextGrid\0\0\xff", |_| {});
    assert!(binary.unwrap_err().cause.contains("binary TextGrid"));
}

#[test]
fn a_stray_byte_among_whisper_cpps_tokens_costs_no_time() {
    let file = |text: &[u8]| {
        let token = |text: &[u8], at: u32| {
            [
                b"{\"text\":\"",
                text,
                format!("\",\"offsets\":{{\"from\":{at}e3,\"to\":{}e3}}}}", at + 1).as_bytes(),
            ]
            .concat()
        };
        let tokens = [token(b" ok", 0), token(b"\xe3", 1), token(b" then", 2)].join(&b',');
        [
            b"{\"transcription\":[{\"offsets\":{},\"text\":\"",
            text,
            b"\",\"tokens\":[",
            &tokens,
            b"]}]}",
        ]
        .concat()
    };
    assert_eq!(said(open("a.json", &file(b" ok then"), |_| {})), "0-3: ok@0-1 then@2-3");
    assert_eq!(
        said(open("a.json", &file(b" ok\xe3 then"), |_| {})),
        "0-3: ok\u{fffd}@0-1 then@2-3"
    );
}

#[test]
fn a_backward_cue_keeps_its_words_with_a_warning() {
    let vtt = "WEBVTT\n\n00:02.000 --> 00:01.000\nred\n\n00:03.000 --> 00:04.000\nkite\n";
    let document = open("a.vtt", vtt.as_bytes(), |_| {}).unwrap();
    assert_eq!(document.warnings()[0].line, Some(3));
    assert_eq!(outline(document.transcript()), ": red\n3-4: kite");
}
