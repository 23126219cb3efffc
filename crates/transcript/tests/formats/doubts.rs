//! Doubts and corrections in the TextGrid and EAF files that we write.

use transcript::{Document, Format, parse, render};

use crate::{outline, read};

const TIMED: &str = r#"{"format":"saidwhen/1","utterances":[{"speaker":"Ann","words":[
    {"text":"the","start":0,"end":1,"status":"aligned"},{"text":"red","start":1,"end":2,"status":"estimated"},
    {"text":"old","status":"unaligned"},{"text":"wait—","start":3,"end":4},{"text":"come","start":5,"end":6,"joined":true}]},
    {"speaker":"Ann","words":[{"text":"never"},{"text":"said"}]}]}"#;

fn written(format: Format) -> String {
    render(&parse(TIMED, Format::Json).unwrap(), format, "f").unwrap()
}

#[test]
fn doubts_have_a_tier_and_read_back() {
    for format in [Format::TextGrid, Format::Eaf] {
        let text = written(format);
        assert!(text.contains("Ann - doubts") && text.contains("wait—come"), "{text}");
        assert_eq!(parse(&text, format), parse(TIMED, Format::Json), "{format}");
    }
}

#[test]
fn a_correction_of_the_utterance_is_what_is_read() {
    for (correction, expected) in [
        ("The red cold wait—come", "The@0-1 red@1-2? cold wait—@3-4 come@5-6"),
        ("a red old wait—come", "a@0-1? red@1-2? old wait—@3-4 come@5-6"),
        ("the red old wait—come now", "the@0-1 red@1-2? old wait—@3-4 come@5-6 now"),
        ("the red old come", "the@0-1 red@1-2? old come@5-6"),
        ("in a red old wait—come", "in@0-0.5? a@0.5-1? red@1-2? old wait—@3-4 come@5-6"),
    ] {
        for format in [Format::TextGrid, Format::Eaf] {
            let text = written(format).replace("the red old wait—come", correction);
            let document = Document::new(text, format).unwrap();
            assert_eq!(
                outline(document.transcript()),
                format!("Ann 0-6: {expected}\nAnn: never said")
            );
            assert!(document.warnings()[0].cause.contains("`Ann - utterances` differs"));
        }
    }
}

#[test]
fn another_aligners_words_stand_above_its_copy_of_the_text() {
    let grid = r#""ooTextFile" "TextGrid" 0 3 <exists> 2 "IntervalTier" "words" 0 3 2 0 1 "forty" 1 2 "two"
        "IntervalTier" "utterances" 0 3 1 0 2 "42.""#;
    assert_eq!(read(grid, Format::TextGrid), "0-2: forty@0-1 two@1-2");
}

#[test]
fn two_channels_are_two_voices() {
    let call = parse("f A 0 1 hi\nf B 1 1 yes\n", Format::Ctm).unwrap();
    assert_eq!(
        read(&render(&call, Format::Vtt, "f").unwrap(), Format::Vtt),
        "A 0-1: hi\nB 1-2: yes"
    );
}
