//! `saidwhen convert`, and the reading of files that every command shares.

use saidwhen::transcript;

use crate::support::{Folder, corpus};

const CTM: &str = "call A 0.5 0.25 red\ncall A 0.75 0.5 café\n";
const SRT: &str = "1\n00:00:00,500 --> 00:00:01,250\nred café\n\n";

#[test]
fn the_extension_or_an_option_chooses_the_format() {
    let folder = Folder::with(&[("in.CTM", CTM), ("words", CTM)]);
    folder.run(["convert", "in.CTM", "new/out.SRT"]).succeeded();
    assert_eq!(folder.read("new/out.SRT"), SRT);
    assert_eq!(folder.run(["convert", "words", "-", "--to", "srt"]).succeeded().stdout, SRT);
    assert_eq!(folder.run(["convert", "words", "-", "--from", "txt", "--to", "txt"]).stdout, CTM);
    folder.run(["convert", "in.CTM", "out.doc"]).failed(2, &["out.doc", "TextGrid"]);
}

#[test]
fn another_encoding_is_named_and_never_guessed() {
    let folder = Folder::with(&[]);
    folder.write("a.srt", b"1\n00:00:00,500 --> 00:00:01,250\nred caf\xe9\n");
    folder.run(["convert", "a.srt", "b.srt"]).failed(2, &["line 3", "--encoding windows-1252"]);
    folder.run(["convert", "a.srt", "b.srt", "--encoding", "cp1252"]).succeeded();
    assert_eq!(folder.read("b.srt"), SRT);
}

#[test]
fn a_dash_is_standard_input_or_output() {
    let folder = Folder::with(&[("ref.txt", "red café")]);
    assert_eq!(folder.run_on(CTM.as_bytes(), ["convert", "-", "-", "--to", "srt"]).stdout, SRT);
    assert_eq!(
        folder.run_on(b"red", ["wer", "ref.txt", "-", "--json", "-o", "-"]).json()["deletions"],
        1
    );
    folder.run(["wer", "-", "-"]).failed(2, &["only one input"]);
    assert!(!folder.path("-").exists());
}

#[test]
fn utf16_is_read_and_other_encodings_are_refused_with_their_line() {
    let folder = Folder::with(&[]);
    let units = || "\u{feff}".encode_utf16().chain(CTM.encode_utf16());
    folder.write("le.ctm", units().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    folder.write("be.ctm", units().flat_map(u16::to_be_bytes).collect::<Vec<_>>());
    for name in ["le.ctm", "be.ctm"] {
        assert_eq!(folder.run(["convert", name, "-", "--to", "srt"]).succeeded().stdout, SRT);
    }
    folder.write("latin.txt", b"red\ncaf\xe9\n");
    folder.run(["convert", "latin.txt", "out.json"]).failed(2, &["latin.txt, line 2", "UTF-8"]);
}

#[test]
fn chat_to_chat_changes_no_byte() {
    let chat = "\u{feff}@UTF8\r\n@Begin\r\n*CHI:\tmore  juice\r\n\t[?] .\r\n%xodd:\t<\r\n@End";
    let folder = Folder::with(&[("in.cha", chat)]);
    folder.run(["convert", "in.cha", "out.cha"]).succeeded();
    assert_eq!(folder.read("out.cha"), chat);
}

#[test]
fn a_failure_touches_no_file() {
    let folder = Folder::with(&[
        ("in.srt", SRT),
        ("plain.txt", "red"),
        ("bad.ctm", "f A 0 1 a\nf A x 1 b\n"),
    ]);
    folder.run(["convert", "in.srt", "./in.srt"]).failed(2, &["also an input"]);
    folder.run(["convert", "plain.txt", "in.srt"]).failed(2, &["plain.txt", "needs times"]);
    folder.run(["convert", "bad.ctm", "in.srt"]).failed(2, &["bad.ctm, line 2: `x` is not a time"]);
    assert_eq!(folder.read("in.srt"), SRT);
}

#[test]
fn a_file_over_the_limit_is_refused_unread() {
    let folder = Folder::with(&[]);
    let sparse = std::fs::File::create(folder.path("huge.txt")).unwrap();
    sparse.set_len(transcript::MAX_FILE_BYTES + 1).unwrap();
    folder.run(["convert", "huge.txt", "out.json"]).failed(2, &["over 2 GiB"]);
}

#[test]
fn one_recording_is_chosen_by_name() {
    let folder = Folder::with(&[("in.ctm", &format!("other A 0 1 blue\n{CTM}"))]);
    folder.run(["convert", "in.ctm", "out.srt"]).failed(2, &["`other` and `call`", "--recording"]);
    folder
        .run(["convert", "in.ctm", "out.srt", "--recording", "x"])
        .failed(2, &["no recording named"]);
    folder.run(["convert", "in.ctm", "out.srt", "--recording", "call"]).succeeded();
    assert_eq!(folder.read("out.srt"), SRT);
}

#[test]
fn one_bad_file_does_not_stop_a_folder() {
    let folder =
        Folder::with(&[("in/bad.ctm", "red"), ("in/day/a.1.ctm", CTM), ("in/day/a.1.wav", "")]);
    folder.run(["convert", "in", "out", "--to", "srt"]).failed(1, &["bad.ctm, line 1", "1 of 2"]);
    assert_eq!(folder.read("out/day/a.1.srt"), SRT);
}

#[test]
fn a_row_with_both_texts_gives_each_side_its_own() {
    let manifest = r#"{"audio_filepath": "a.wav", "text": "red", "pred_text": "read"}"#;
    let folder =
        Folder::with(&[("m.json", manifest), ("t.csv", "id,reference,hypothesis\na,red,read\n")]);
    for path in ["m.json", "t.csv"].map(|name| folder.path(name)) {
        let sides = [
            transcript::Reader::default().for_side(transcript::Side::Reference).read(&path),
            transcript::read(&path),
        ];
        let texts = sides.map(|side| side.unwrap().transcript().utterances[0].text().into_owned());
        assert_eq!(texts, ["red", "read"]);
    }
}

#[test]
#[ignore = "needs SAIDWHEN_CORPUS"]
fn corpus_files_have_the_right_words_and_times() {
    for (name, words, start, end) in [
        ("formats/assemblyai.json", 60, 0.17, 25.14),
        ("formats/aws-transcribe.json", 1791, 13.03, 705.995),
        ("formats/deepgram.json", 62, 0.08, 25.44),
        ("formats/deepgram-utterances.json", 62, 0.08, 25.44),
        ("formats/elan-export.TextGrid", 4, 0.065, 1.117),
        ("formats/faster-whisper-wscribe.json", 1356, 0.0, 700.42),
        ("formats/faster-whisper-wscribe.srt", 1356, 0.0, 700.42),
        ("formats/faster-whisper-wscribe.vtt", 1356, 0.0, 700.42),
        ("formats/mfa-long.TextGrid", 3, 0.0, 1.359),
        ("formats/openai-whisper.json", 22, 0.0, 11.0),
        ("formats/praat-long-utf16.TextGrid", 4, 0.315, 1.518),
        ("formats/praat-short-crlf.TextGrid", 4, 0.315, 1.518),
        ("formats/whisper-cpp-full.json", 22, 0.0, 10.5),
        ("formats/whisper-timestamped.json", 59, 0.12, 25.32),
        ("formats/whisperx.json", 8, 0.151, 8.318),
        ("formats/whisperx-numerals.json", 127, 0.61, 44.641),
        ("formats/youtube.vtt", 8, 286.07, 305.069),
        ("earnings21/original/4386541.google.nlp", 2704, 1.0, 1096.9),
        ("earnings21/original/4386541.rev-kaldi.ctm", 2855, 0.99, 1096.43),
    ] {
        let utterances = transcript::read(corpus(name)).unwrap().into_transcript().utterances;
        assert_eq!(utterances.iter().map(|u| u.words().len()).sum::<usize>(), words, "{name}");
        let (first, last) =
            (utterances[0].start().unwrap(), utterances.last().unwrap().end().unwrap());
        assert!((first - start).abs().max((last - end).abs()) < 1e-3, "{name}: {first} {last}");
    }
}

#[test]
fn characters_that_whisper_cpp_splits_between_tokens_are_mended() {
    let token = |text: &[u8], from: u32| {
        let times = format!("\",\"offsets\":{{\"from\":{from},\"to\":{}}}}}", from + 100);
        [b"{\"text\":\"", text, times.as_bytes()].concat()
    };
    let pieces: [&[u8]; 6] = [b" caf\xc3", b"\xa9", b" \xe8", b"\xaa", b"\x9e", b" ok"];
    let tokens: Vec<_> =
        pieces.into_iter().zip(0..).map(|(text, n)| token(text, 100 * n)).collect();
    let opening = r#"{"systeminfo":"","transcription":[{"offsets":{"from":0,"to":600},"text":" café 語 ok","tokens":["#;
    let folder = Folder::with(&[]);
    folder.write("a.json", [opening.as_bytes(), &tokens.join(&b','), b"]}]}"].concat());
    folder.run(["convert", "a.json", "a.ctm"]).succeeded();
    assert_eq!(
        folder.read("a.ctm"),
        "a 1 0.000 0.200 café\na 1 0.200 0.300 語\na 1 0.500 0.100 ok\n"
    );
}

#[test]
fn tables_saved_as_text_are_tables_and_an_unscored_stretch_is_no_word() {
    for text in [
        "ID\tText\nu1\tred kite\n",
        "0.500000\t1.250000\tred kite\n",
        "f A ann 0.0 1.0 IGNORE_TIME_SEGMENT_IN_SCORING\nf A bo 1.0 2.0 red kite\n",
    ] {
        let folder = Folder::with(&[("in.txt", text)]);
        folder.run(["convert", "in.txt", "out/", "--to", "txt"]).succeeded();
        assert_eq!(folder.read("out/in.txt"), "red kite\n");
    }
}

#[test]
fn a_second_run_does_not_convert_the_results_of_the_first() {
    let folder = Folder::with(&[("a.ctm", "f 1 0 1 red\n")]);
    for _ in 0..2 {
        folder.run(["convert", ".", "out", "--to", "srt"]).succeeded();
    }
    assert!(folder.path("out/a.srt").exists() && !folder.path("out/out").exists());
}
