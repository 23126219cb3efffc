//! The pipeline on planted emissions, where every word's true time is known and no model is needed.

use std::ops::ControlFlow;

use aligner::{Aligner, Alignment, Error, Options, Vocabulary, Window};
use model::{Doubt, Timing};
use transcript::{Document, Format, Status, Word};

const LETTERS: &str = "_|abcdefghijklmnopqrstuvwxyz'";
const CLASSES: usize = LETTERS.len();

/// A recording under construction.
struct Speech {
    classes: Vec<usize>,
    samples: usize,
}

impl Speech {
    fn silence(seconds: f64) -> Self {
        Self { classes: vec![0; frame(seconds)], samples: 0 }
    }

    /// Spreads `text` evenly, so that its first and last letters touch the edges.
    fn say(mut self, text: &str, start: f64, end: f64) -> Self {
        let (first, last) = (frame(start), frame(end) - 1);
        for (at, letter) in text.replace(' ', "|").chars().enumerate() {
            let frame = first + (last - first) * at / (text.len() - 1).max(1);
            self.classes[frame] = LETTERS.find(letter).unwrap();
        }
        if let Some(class @ 0) = self.classes.get_mut(last + 1) {
            *class = 1;
        }
        self
    }

    /// Says one line every `pace` seconds, for all but the last second of them.
    fn lines(lines: &[String], pace: f64) -> Self {
        let speech = Self::silence(lines.len() as f64 * pace);
        let timed = (0..).map(|i| f64::from(i) * pace).zip(lines);
        timed.fold(speech, |speech, (at, line)| speech.say(line, at, at + pace - 1.0))
    }

    fn try_align(&self, document: &Document, go_on: bool) -> Result<Alignment, Error> {
        let score =
            |at: usize| if self.classes[at / CLASSES] == at % CLASSES { 0.0 } else { -12.0 };
        let window = Window {
            first_frame: 0,
            frames: self.classes.len(),
            log_probs: (0..self.classes.len() * CLASSES).map(score).collect(),
            samples: (0..self.samples).map(|i| (i as f32).sin()).collect(),
        };
        let vocabulary = Vocabulary::new(&Vec::from_iter(LETTERS.chars().map(String::from)), 0)?;
        let progress = |_| if go_on { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        Aligner::new(Options::default()).align_emissions(
            [Ok(window)],
            &vocabulary,
            document.transcript(),
            &progress,
        )
    }

    fn align(&self, text: &str) -> Alignment {
        self.try_align(&document(text), true).unwrap()
    }

    /// The tiers and `@Media` of a CHAT file with these lines, once aligned, with `•` for bullets.
    fn align_chat(&self, tiers: &str) -> String {
        let source =
            format!("@UTF8\n@Begin\n@Languages:\teng\n{tiers}@End\n").replace('•', "\u{15}");
        let document = Document::new(source, Format::Chat).unwrap();
        let alignment = self.try_align(&document, true).unwrap();
        let text = document
            .retimed(&alignment.transcript, Format::Chat, "tea")
            .unwrap()
            .replace('\u{15}', "•");
        text.split_once("eng\n").unwrap().1.strip_suffix("@End\n").unwrap().to_owned()
    }
}

fn frame(seconds: f64) -> usize {
    (seconds * 50.0).round() as usize
}

fn document(text: &str) -> Document {
    Document::new(text.to_owned(), Format::detect(text).unwrap()).unwrap()
}

fn words(alignment: &Alignment) -> Vec<Word> {
    alignment.transcript.utterances.iter().flat_map(|line| line.words().into_owned()).collect()
}

/// Each word and its times, with `~` before an estimate.
fn shown(alignment: &Alignment) -> String {
    let show = |word: Word| match (word.start().zip(word.end()), word.status()) {
        (Some((start, end)), Status::Aligned) => format!("{} {start}-{end}", word.text),
        (Some((start, end)), Status::Estimated) => format!("{} ~{start}-{end}", word.text),
        (times, status) => {
            assert_eq!((times, status), (None, Status::Unaligned));
            word.text
        }
    };
    Vec::from_iter(words(alignment).into_iter().map(show)).join(" ")
}

/// Lines of eight English words, the same for the same seed.
fn prose(lines: usize, seed: u64) -> Vec<String> {
    let words: Vec<_> = "the of and to that river stone market window garden paper winter morning \
        table candle bridge forest yellow quiet heavy narrow carry follow listen wander under over \
        before with is it you have mountain kitchen engine basket shadow"
        .split_whitespace()
        .collect();
    let mut state = seed;
    let mut word = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        words[(state >> 33) as usize % words.len()]
    };
    (0..lines).map(|_| Vec::from_iter((0..8).map(|_| word())).join(" ")).collect()
}

fn gate() -> Speech {
    Speech::silence(2.0).say("gate", 0.2, 0.5).say("closes", 1.1, 1.6)
}

#[test]
fn a_word_that_cannot_be_spelt_gets_the_gap() {
    assert_eq!(shown(&gate().align("gate ☃ closes")), "gate 0.2-0.5 ☃ ~0.5-1.1 closes 1.1-1.6");
}

#[test]
fn words_come_back_as_written_and_pauses_stay_out() {
    assert_eq!(shown(&gate().align("“Gâte,”\r\n\r\nCLOSES!")), "“Gâte,” 0.2-0.5 CLOSES! 1.1-1.6");
}

#[test]
fn numbers_are_timed_as_they_were_read() {
    let said = gate().say("forty two", 0.6, 1.0).align("gate 42 closes");
    assert_eq!(shown(&said), "gate 0.2-0.5 42 0.6-1 closes 1.1-1.6");
    for reading in ["nineteen eighty four", "one thousand nine hundred eighty four"] {
        let speech = Speech::silence(5.0).say("in", 0.2, 0.4).say(reading, 0.5, 3.5);
        let said = speech.say("it rained", 3.6, 4.4).align("in 1984 it rained");
        assert!(shown(&said).contains(" 1984 0.5-3.5 it 3.6"), "{}", shown(&said));
    }
}

#[test]
fn a_word_past_the_end_is_clipped_and_marked() {
    let mut speech = Speech::silence(1.02).say("please", 0.2, 0.7).say("sit", 0.8, 1.02);
    speech.samples = 15_920;
    let words = words(&speech.align("please sit"));
    let is_cut_off = |word: &Word| matches!(word.timing, Timing::Estimated(_, Doubt::CutOff));
    assert_eq!([is_cut_off(&words[0]), is_cut_off(&words[1])], [false, true]);
    for word in words {
        let (start, end) = word.start().zip(word.end()).unwrap();
        assert!(0.0 <= start && start <= end && end <= 0.995, "{word:?}");
    }
}

#[test]
fn untranscribed_speech_is_absorbed_and_reported() {
    let mut speech = Speech::silence(123.0).say("please", 1.0, 1.4).say("sit", 1.5, 1.8);
    for (at, line) in (0..).zip(prose(30, 1)) {
        let start = 2.0 + 4.0 * f64::from(at);
        speech = speech.say(&(line + " sit"), start, start + 3.9);
    }
    let alignment = speech.align("please sit");
    assert_eq!(shown(&alignment), "please 1-1.4 sit 1.5-1.8");
    assert_eq!(alignment.summary.untranscribed, [(2.0, 121.9)]);
    let json = transcript::render(&alignment.transcript, Format::Json, "").unwrap();
    assert!(json.contains(r#""untranscribed": [{"start":2.0,"end":121.9}]"#), "{json}");
}

#[test]
fn unspoken_text_moves_no_neighbour() {
    let speech = Speech::silence(2.0).say("gate", 0.2, 0.5).say("closes", 0.56, 1.1);
    let between = speech.align("gate unexpectedly closes");
    assert_eq!(shown(&between), "gate 0.2-0.5 unexpectedly closes 0.56-1.1");
    let around = speech.align("[music]\ngate closes\nand that is all for today");
    assert_eq!(shown(&around), "[music] gate 0.2-0.5 closes 0.56-1.1 and that is all for today");
}

#[test]
fn a_long_recording_survives_missing_and_invented_lines_with_or_without_line_breaks() {
    let (spoken, invented) = (prose(200, 2), prose(200, 3));
    let speech = Speech::lines(&spoken, 5.0);
    let mut lines = Vec::new();
    for (at, line) in spoken.iter().enumerate().filter(|(at, _)| !(60..75).contains(at)) {
        lines.extend((at % 17 != 3 && at % 29 != 5).then_some((line, Some(5.0 * at as f64))));
        lines.extend((at % 29 == 5 || at % 41 == 7).then_some((&invented[at], None)));
    }
    for separator in ["\n", " "] {
        let text = Vec::from_iter(lines.iter().map(|(line, _)| line.as_str())).join(separator);
        let words = words(&speech.align(&text));
        let mut strays = Vec::new();
        for (words, (_, start)) in words.chunks(8).zip(&lines) {
            strays.extend(words.iter().filter(|word| match (start, word.start()) {
                (Some(line), Some(word)) => !(*line..line + 4.0).contains(&word),
                (Some(_), None) => true,
                (None, _) => word.status() == Status::Aligned,
            }));
        }
        // With no line breaks, nothing says which of two equal words at a seam was spoken.
        assert!(strays.len() <= if separator == " " { 4 } else { 0 }, "{strays:?}");
    }
}

#[test]
fn the_wrong_recording_fails() {
    for lines in [1, 60] {
        let result = Speech::lines(&prose(lines, 4), 5.0)
            .try_align(&document(&prose(lines, 5).join("\n")), true);
        assert!(matches!(result, Err(Error::WrongRecording { .. })), "{result:?}");
    }
    let result = Speech::silence(3.0).try_align(&document("gate closes"), true);
    assert!(matches!(result, Err(Error::WrongRecording { aligned: 0, words: 2, .. })));
}

#[test]
fn a_recording_of_part_of_the_transcript_is_not_wrong() {
    let lines = prose(100, 6);
    let alignment = Speech::lines(&lines[40..43], 5.0).align(&lines.join("\n"));
    assert_eq!((alignment.summary.aligned, alignment.summary.unaligned), (24, 776));
}

#[test]
fn subtitles_for_another_cut_are_timed_afresh() {
    let lines = prose(6, 7);
    let cue = |(at, line)| {
        format!("1\n00:00:{:02},000 --> 00:00:{:02},000\n{line}\n\n", 5 * at + 7, 5 * at + 11)
    };
    let alignment =
        Speech::lines(&lines, 5.0).align(&String::from_iter(lines.iter().enumerate().map(cue)));
    assert!(alignment.summary.retimed);
    assert_eq!(alignment.summary.aligned, 48);
    assert_eq!(alignment.transcript.utterances[1].start(), Some(5.0));
}

#[test]
fn what_cannot_be_aligned_is_refused() {
    let error = |text: &str, go_on| gate().try_align(&document(text), go_on).unwrap_err();
    assert!(matches!(error(" \n", true), Error::NoWords));
    assert!(matches!(error("ворота закрываются", true), Error::Script(_)));
    assert!(matches!(error("gate closes", false), Error::Cancelled));
    let two = "a 1 0.2 0.3 gate\nb 1 1.1 0.5 closes\n";
    let result = gate().try_align(&Document::new(two.into(), Format::Ctm).unwrap(), true);
    assert!(matches!(result, Err(Error::SeveralRecordings(..))));
}

#[test]
fn chat_gains_bullets_and_wor_and_keeps_the_rest() {
    let speech = Speech::silence(4.0).say("bye", 0.0, 0.3).say("bye", 0.9, 1.2);
    let speech = speech.say("blah", 1.3, 1.6).say("mummy", 1.7, 2.2).say("um", 3.0, 3.2);
    let given = "*MOT:\tbye  .\n%mor:\tco|bye co|bye .\n*CHI:\tbye: xxx mummy .\n*MOT:\t&-um .\n";
    let timed = "@Media:\ttea, audio\n\
        *MOT:\tbye  . •0_300•\n%mor:\tco|bye co|bye .\n%wor:\tbye •0_300• .\n\
        *CHI:\tbye: xxx mummy . •900_2200•\n%wor:\tbye •900_1200• mummy •1700_2200• .\n\
        *MOT:\t&-um . •3000_3200•\n%wor:\tum •3000_3200• .\n";
    assert_eq!(speech.align_chat(given), timed);
    assert_eq!(speech.align_chat(timed), timed);
}

#[test]
fn a_given_bullet_grows_to_hold_its_words_and_never_shrinks() {
    let timed = gate().align_chat("*MOT:\tgate closes . •50_1200•\n");
    assert!(timed.contains("closes . •50_1600•\n"), "{timed}");
}

#[test]
fn a_backchannel_is_timed_inside_the_turn_that_it_overlaps() {
    let speech =
        Speech::silence(8.0).say("we walked to the river", 0.2, 2.0).say("really", 2.2, 2.6);
    let speech = speech.say("and then home again", 2.8, 4.6).say("how lovely", 5.0, 6.0);
    for [first, second] in [["", ""], [" •200_4600•", " •2200_2600•"]] {
        let timed = speech.align_chat(&format!(
            "*MOT:\twe walked to the river and then home again .{first}\n\
             *CHI:\t+< really .{second}\n*CHI:\thow lovely .\n"
        ));
        for expected in ["again . •200_4600•", "really •2200_2600• .", "lovely . •5000_6000•"]
        {
            assert!(timed.contains(expected), "{timed}");
        }
    }
}

#[test]
fn a_misheard_word_keeps_its_time_in_chat_and_reads_back_as_doubtful() {
    let speech = Speech::silence(4.0).say("the harbour", 0.2, 1.0).say("gxte", 1.1, 1.4);
    let mut speech = speech.say("closes at seven", 1.5, 3.0);
    speech.classes[frame(1.4) - 1] = 0;
    let timed = speech.align_chat("*MOT:\tthe harbour gate closes at seven .\n");
    assert!(
        timed.contains(" gate •1100_") && timed.ends_with("%xalign:\talign:words doubtful 3\n"),
        "{timed}"
    );
    assert_eq!(speech.align_chat(&timed), timed);
    let read = Document::new(timed.replace('•', "\u{15}"), Format::Chat).unwrap();
    let words = read.transcript().utterances[0].words();
    assert_eq!([words[1].status(), words[2].status()], [Status::Aligned, Status::Estimated]);
}

#[test]
fn two_speakers_do_not_both_get_one_sound() {
    let speech = Speech::silence(4.0).say("yeah we walked to the river", 0.2, 3.0);
    let timed = speech.align_chat("*MOT:\tyeah we walked to the river .\n*CHI:\t+< yeah .\n");
    let (mother, child) = timed.split_once("*CHI").unwrap();
    assert!(!mother.contains("%xalign") && child.contains("estimated"), "{timed}");
}

#[test]
fn all_that_is_said_for_a_word_is_timed_with_it() {
    let speech =
        Speech::silence(9.0).say("two point five", 0.2, 1.2).say("million dollars", 1.3, 2.3);
    let speech =
        speech.say("at", 2.4, 2.6).say("double u double u double u dot example dot com", 3.0, 6.0);
    assert_eq!(
        shown(&speech.align("$2.5M at www.example.com")),
        "$2.5M 0.2-2.3 at 2.4-2.6 www.example.com 3-6"
    );
    assert!(
        shown(&speech.align("$2.5 million at www.example.com"))
            .starts_with("$2.5 0.2-1.2 million 1.3-2.3")
    );
}

#[test]
fn a_dash_parts_words_and_a_footnote_mark_is_not_speech() {
    let speech =
        Speech::silence(4.0).say("wait", 1.2, 1.6).say("come", 2.0, 2.4).say("modern", 2.5, 3.0);
    let alignment = speech.align("wait—come modern.[1]");
    assert_eq!(shown(&alignment), "wait— 1.2-1.6 come 2-2.4 modern.[1] 2.5-3");
    assert_eq!(words(&alignment)[2].confidence, Some(1.0));
    for format in [Format::Text, Format::Srt, Format::Json] {
        let written = transcript::render(&alignment.transcript, format, "a").unwrap();
        let read =
            transcript::render(&transcript::parse(&written, format).unwrap(), Format::Text, "a");
        assert_eq!(Vec::from_iter(read.unwrap().split_whitespace()), ["wait—come", "modern.[1]"]);
    }
}
