//! `saidwhen transcribe`, with the smallest model.

use std::ffi::OsStr;

use crate::support::{Folder, Run, corpus};

const HARBOUR: &[u8] = include_bytes!("../../../../examples/harbour.mp3");

fn transcribe(folder: &Folder, args: &str) -> Run {
    folder.run(["transcribe", "--model", "openai/whisper-tiny"].into_iter().chain(args.split(' ')))
}

/// Ten seconds.
fn wav(sample: impl FnMut(u32) -> i16) -> Vec<u8> {
    crate::support::wav((0..160_000).map(sample))
}

#[test]
fn mistakes_are_refused_before_a_model_is_loaded() {
    let folder = Folder::with(&[("notes.wav", "not audio"), ("empty/readme.txt", "")]);
    folder.write("a.mp3", HARBOUR);
    let run = |args: &str| {
        folder.run(["transcribe", "--model", "./none"].into_iter().chain(args.split(' ')))
    };
    run("missing.wav").failed(2, &["cannot read missing.wav"]);
    run("notes.wav").failed(2, &["notes.wav is not audio"]);
    run("a.mp3 -o a.docx").failed(2, &["a.docx", "srt"]);
    run("a.mp3 -o a.mp3 --to txt").failed(2, &["also an input"]);
    run("empty -o out").failed(2, &["no recording"]);
    run("a.mp3").failed(2, &["neither a folder nor a Hugging Face name"]);
}

#[test]
#[ignore = "downloads a model"]
fn words_come_in_order_with_times_on_any_number_of_threads() {
    let folder = Folder::with(&[]);
    folder.write("a.mp3", HARBOUR);
    let heard = transcribe(&folder, "a.mp3 --to json --threads 1").json();
    assert_eq!(heard, transcribe(&folder, "a.mp3 --to json --threads 3").json());

    let lines = heard["utterances"].as_array().unwrap();
    let words: Vec<_> = lines.iter().flat_map(|line| line["words"].as_array().unwrap()).collect();
    let time = |word: &serde_json::Value, edge: &str| word[edge].as_f64().unwrap();
    let times: Vec<_> = words.iter().flat_map(|w| [time(w, "start"), time(w, "end")]).collect();
    assert!(times.is_sorted() && words.len() > 25, "{heard}");
    let coat = words.iter().find(|word| word["text"].as_str().unwrap().starts_with("warm"));
    assert!((5.7..6.9).contains(&time(coat.unwrap(), "start")), "{heard}");

    transcribe(&folder, "a.mp3 -o a.cha").succeeded();
    assert!(
        folder.read("a.cha").contains("@Languages:\teng") && folder.read("a.cha").contains("%wor")
    );
    transcribe(&folder, "a.mp3 --language klingon").failed(2, &["klingon"]);
}

#[test]
#[ignore = "downloads a model"]
fn silence_noise_and_a_tone_give_no_text() {
    let folder = Folder::with(&[]);
    let mut state = 1u32;
    let noise = |_| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 16) as i16 / 64
    };
    let tone = |at| ((f64::from(at) * 0.17).sin() * 4000.0) as i16;
    for audio in [wav(|_| 0), wav(noise), wav(tone)] {
        folder.write("a.wav", audio);
        let run = transcribe(&folder, "a.wav").succeeded();
        assert!(run.stdout.trim().is_empty() && run.stderr.contains("no speech"), "{run:?}");
    }
}

#[test]
#[ignore = "downloads a model"]
fn a_folder_outlasts_a_bad_file_and_keeps_what_is_there() {
    let folder = Folder::with(&[("in/bad.wav", "not audio"), ("in/kept.txt", "typed by hand")]);
    folder.write("in/kept.mp3", HARBOUR);
    folder.write("in/new.mp3", HARBOUR);
    transcribe(&folder, "in -o in --to txt").failed(1, &["bad.wav", "kept", "--overwrite"]);
    assert_eq!(folder.read("in/kept.txt"), "typed by hand");
    assert!(folder.read("in/new.txt").contains("warm"));
}

#[test]
#[ignore = "needs SAIDWHEN_CORPUS"]
fn corpus_long_recording_is_heard_to_its_end() {
    let folder = Folder::with(&[]);
    let (audio, text) = (corpus("long-speech/ljspeech.mp3"), corpus("long-speech/ljspeech.txt"));
    let words = |line: &'static str| line.split(' ').map(OsStr::new);
    let command = words("transcribe --model openai/whisper-tiny -o a.json");
    folder.run(command.chain([audio.as_os_str()])).failed(0, &["language en"]);
    let options = words("a.json --pair whole --normalize english --json");
    let score = folder.run(words("wer").chain([text.as_os_str()]).chain(options)).json();
    assert!(score["wer"].as_f64().unwrap() < 0.1, "{}", score["wer"]);
}
