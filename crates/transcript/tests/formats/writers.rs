//! What the writers do with long, untimed and overlapping speech.

use transcript::{Format, Transcript, Unwritable, Utterance, Word, parse, render};

use crate::read;

/// Words of 0.25 s, one after another. Each `|` is a pause of 1.5 s.
fn spoken(text: &str) -> Transcript {
    let (mut words, mut time) = (Vec::new(), 0.0);
    for word in text.split_whitespace() {
        words.extend((word != "|").then(|| Word::timed(word, time, time + 0.25)));
        time += if word == "|" { 1.5 } else { 0.25 };
    }
    [Utterance::from_words(words)].into_iter().collect()
}

#[test]
fn cues_break_at_sentence_ends_and_pauses() {
    let text = "We met Dr. Gray at the gate and then walked down to the river. \
        It had rained all night, so the water stood high. | Nobody swam.";
    assert_eq!(
        render(&spoken(text), Format::Srt, "").unwrap(),
        "1\n00:00:00,000 --> 00:00:03,500\nWe met Dr. Gray at the gate and\nthen walked down to the river.\n\n\
        2\n00:00:03,500 --> 00:00:06,000\nIt had rained all night,\nso the water stood high.\n\n\
        3\n00:00:07,500 --> 00:00:08,000\nNobody swam.\n\n"
    );
}

#[test]
fn speech_without_a_break_is_still_cut() {
    let written = render(&spoken(&"on and ".repeat(500)), Format::Vtt, "").unwrap();
    assert!(written.lines().all(|line| line.len() <= 42));
    assert!(written.split("\n\n").all(|cue| cue.lines().count() <= 3));
    let cues = parse(&written, Format::Vtt).unwrap().utterances;
    assert!(cues.iter().all(|cue| cue.timing.span().unwrap().length() <= 7.0));
    assert_eq!(cues.iter().map(|cue| cue.words().len()).sum::<usize>(), 1000);
}

#[test]
fn a_cue_without_word_times_keeps_its_own() {
    let srt = format!("1\n00:00:01,000 --> 00:00:12,000\n{}\n", "a slow word ".repeat(9));
    let vtt = render(&parse(&srt, Format::Srt).unwrap(), Format::Vtt, "").unwrap();
    assert_eq!(read(&vtt, Format::Vtt), read(&srt, Format::Srt));
}

#[test]
fn timed_pieces_of_japanese_are_shown_without_spaces() {
    assert!(
        render(&spoken("はい。 次 です OK"), Format::Srt, "").unwrap().contains("はい。次です OK")
    );
}

#[test]
fn untimed_words_and_utterances_share_the_gap_around_them() {
    let words = vec![
        Word::timed("gate", 0.2, 0.5),
        Word::untimed("4"),
        Word::untimed("2"),
        Word::timed("closes", 1.1, 1.6),
    ];
    let last = Utterance::from_words(vec![Word::timed("now", 2.0, 2.5)]);
    let transcript =
        [Utterance::from_words(words), Utterance::from_text("right"), last].into_iter().collect();
    assert_eq!(
        render(&transcript, Format::Ctm, "my talk").unwrap(),
        "my_talk 1 0.200 0.300 gate\nmy_talk 1 0.500 0.300 4 0.000\nmy_talk 1 0.800 0.300 2 0.000\n\
        my_talk 1 1.100 0.500 closes\nmy_talk 1 1.600 0.400 right 0.000\nmy_talk 1 2.000 0.500 now\n"
    );
}

#[test]
fn overlapping_speech_keeps_its_times_on_tiers() {
    let stm = "f 1 ann 0 2 red kite\nf 1 bo 0.5 1 yes\nf 1 ann 1.5 3 blue jay\n";
    for format in [Format::TextGrid, Format::Eaf, Format::Vtt] {
        let written = render(&parse(stm, Format::Stm).unwrap(), format, "f").unwrap();
        assert_eq!(read(&written, format), read(stm, Format::Stm), "{format}");
    }
}

#[test]
fn a_long_list_of_words_becomes_segments() {
    let stm = render(&spoken(&"one two three four. | ".repeat(20)), Format::Stm, "f").unwrap();
    assert_eq!(stm.lines().count(), 20);
    assert!(stm.starts_with("f 1 f 0.000 1.000 one two three four.\n"));
}

#[test]
fn what_a_format_cannot_hold_is_refused() {
    let untimed = parse("red kite", Format::Text).unwrap();
    assert_eq!(render(&untimed, Format::Srt, ""), Err(Unwritable::Untimed(Format::Srt)));
    assert_eq!(render(&untimed, Format::Nlp, ""), Err(Unwritable::ReadOnly(Format::Nlp)));
    let two = parse("a 1 0 1 red\nb 1 0 1 kite\n", Format::Ctm).unwrap();
    let several = Unwritable::SeveralRecordings(Format::Eaf, ["a".into(), "b".into()]);
    assert_eq!(render(&two, Format::Eaf, ""), Err(several));
}
