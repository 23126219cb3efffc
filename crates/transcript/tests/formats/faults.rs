//! A malformed file is refused with its line and cause.

use transcript::{Format, parse};

const CUE: &str = "1\n00:00:01,000 --> 00:00:02,000\nred\n\n2\n";
const GRID: &str = "\"ooTextFile\" \"TextGrid\" 0 3 <exists> 1\n\"IntervalTier\" \"words\" 0 3 1\n";

#[test]
fn each_fault_has_its_line_and_cause() {
    let cue = |rest: &str| format!("{CUE}{rest}\nkite\n");
    let grid = |rest: &str| format!("{GRID}{rest}");
    let deep = "[".repeat(100_000);
    for (format, text, line, cause) in [
        (Format::Trn, "good night\nsleep well\n", 1, "(speaker-utterance)"),
        (Format::Stm, ";; note\nf A ann 1.0\n", 2, "recording channel speaker"),
        (Format::Stm, "f A ann 2 1 red\n", 1, "before the start"),
        (Format::Stm, "f A ann nan 1 red\n", 1, "not a time"),
        (Format::Ctm, "f A 0 1 red\n\nf A x 1 kite\n", 3, "`x` is not a time"),
        (Format::Ctm, "f A 0 -0.5 red\n", 1, "negative"),
        (Format::Ctm, "f A 0 1 red kite\n", 1, "not a confidence"),
        (Format::Ctm, "f A * * <ALT_BEGIN>\nf A 0 1 red\n", 1, "no <ALT_END>"),
        (Format::Ctm, "f A * * <ALT>\n", 1, "no <ALT_BEGIN>"),
        (Format::Nlp, "token|speaker|ts|endTs\nred|1|soon|2\n", 2, "`soon` is not a time"),
        (Format::Csv, "a,b,c\nx,y,z\n", 1, "call it `text`"),
        (Format::Csv, "id,text\nu1,red\n\nu2,red, white\n", 4, "needs quotation marks"),
        (Format::Csv, "id,text\nu1,\"red\nu2,blue\n", 2, "not closed"),
        (Format::Json, "{\"segments\": [\n{\"text\": \"red\",", 2, "stops in the middle"),
        (
            Format::Json,
            "{\"segments\": [\n{\"text\": \"red\", \"start\": \"soon\"}\n]}",
            2,
            "not a time",
        ),
        (Format::Json, "{\"segments\": [{\"start\": 1}]}", 1, "segment 1"),
        (Format::Json, "{\"format\": \"saidwhen/2\"}", 1, "saidwhen/2"),
        (Format::Json, r#"{"status":"error","error":"no audio","text":null}"#, 1, "`no audio`"),
        (Format::Json, r#"{"acoustic_model":"x","status":"queued","words":null}"#, 1, "`queued`"),
        (Format::Json, r#"{"id":"x","status":"processing","text":""}"#, 1, "`processing`"),
        (Format::Json, r#"{"status":"FAILED","results":{"items":[]}}"#, 1, "`FAILED`"),
        (Format::Json, &deep, 1, "128 deep"),
        (Format::JsonLines, "{\"text\": \"red\"}\n{\"txt\": \"kite\"}\n", 2, "no known transcript"),
        (Format::Srt, &cue("00:00:03,000 -> 00:00:04,000"), 6, "a cue's times"),
        (Format::Srt, &cue("00:00:xx,000 --> 00:00:04,000"), 6, "not a time"),
        (Format::Srt, &cue("00:00:05,000 --> 00:00:04,000"), 6, "before the start"),
        (Format::Srt, &cue("blue"), 6, "a cue's times"),
        (Format::Srt, "just\nprose\n", 2, "a cue's times"),
        (Format::Vtt, "WEBVTT\n\nsoon --> 00:02.000\nred\n", 3, "not a time"),
        (Format::TextGrid, "red kite", 1, "ooTextFile"),
        (Format::TextGrid, &grid("0 3"), 3, "ends before"),
        (Format::TextGrid, &grid("xmin = 0\nxmax = soon"), 4, "`soon` is not a time"),
        (Format::TextGrid, &grid("0 3 \"red"), 3, "not closed"),
        (Format::TextGrid, &grid("0 1 \"red\"\n1 3 \"kite\""), 4, "more here"),
        (Format::Eaf, "<html/>", 1, "ANNOTATION_DOCUMENT"),
        (Format::Eaf, "<ANNOTATION_DOCUMENT>\n<HEADER>", 2, "ends inside"),
        (
            Format::Eaf,
            "<ANNOTATION_DOCUMENT>\n<ALIGNABLE_ANNOTATION TIME_SLOT_REF1=\"t\"/>",
            2,
            "no time slot",
        ),
        (
            Format::Eaf,
            "<!DOCTYPE x [<!ENTITY e \"red\">]>\n<ANNOTATION_DOCUMENT><ANNOTATION_VALUE>&e;",
            2,
            "entities",
        ),
    ] {
        let fault = parse(text, format).expect_err(text);
        assert!(
            fault.line == Some(line) && fault.cause.contains(cause),
            "{fault}, for {text:.200}"
        );
    }
}

#[test]
fn deep_nesting_in_what_is_skipped_costs_no_stack() {
    let json = format!("{{\"text\":\"red\",\"x\":{}{}}}", "[".repeat(100_000), "]".repeat(100_000));
    assert_eq!(crate::read(&json, Format::Json), ": red");
    let xml = format!(
        "<ANNOTATION_DOCUMENT>{}{}</ANNOTATION_DOCUMENT>",
        "<a>".repeat(100_000),
        "</a>".repeat(100_000)
    );
    assert_eq!(crate::read(&xml, Format::Eaf), "");
    assert!(parse(&"{\"transcription\":".repeat(1000), Format::Json).is_err());
}

#[test]
fn markup_that_would_pass_for_words_is_refused() {
    let rttm = "SPEAKER f 1 0.50 1.25 <NA> <NA> ann <NA> <NA>\n";
    assert!(parse(rttm, Format::Stm).unwrap_err().cause.contains("holds no words"));
    for (text, name) in
        [(rttm, "RTTM"), ("[Script Info]\n", "ASS"), ("0:00:01.000,0:00:02.000\nred\n", "SBV")]
    {
        assert!(Format::detect(text).unwrap_err().cause.contains(name));
    }
}

#[test]
fn a_tier_that_may_be_speech_or_notes_is_named() {
    let grid = r#""ooTextFile" "TextGrid" 0 3 <exists> 2 "IntervalTier" "text" 0 3 1 0 3 "red kite"
        "IntervalTier" "Bo" 0 3 1 1 2 "mhm""#;
    assert!(parse(grid, Format::TextGrid).unwrap_err().cause.contains("`Bo` may be a speaker's"));
    let renamed = grid.replace("Bo", "Bo - utterances");
    assert_eq!(crate::read(&renamed, Format::TextGrid), "0-3: red kite\nBo 1-2: mhm");
}

#[test]
fn an_empty_json_file_is_no_silent_recording() {
    assert!(
        transcript::parse(" \n", transcript::Format::Json).unwrap_err().cause.contains("empty")
    );
}
