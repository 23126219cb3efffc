//! `saidwhen align --engine whisper`.

use serde_json::Value;

use super::{align, harbour};
use crate::support::{Folder, corpus, wav};

const TINY: &str = "--engine whisper --model openai/whisper-tiny";

fn lines(result: &Value) -> Vec<&[Value]> {
    let lines = result["utterances"].as_array().unwrap();
    lines.iter().map(|line| line["words"].as_array().unwrap().as_slice()).collect()
}

/// In seconds.
fn span(word: &Value) -> Option<[f64; 2]> {
    Some([word["start"].as_f64()?, word["end"].as_f64()?])
}

fn copy(folder: &Folder, from: &str, to: &str) {
    folder.write(to, std::fs::read(corpus(from)).unwrap());
}

#[test]
#[ignore = "downloads a model"]
fn plain_text_and_subtitles_give_the_same_times() {
    let folder = harbour();
    let result = align(&folder, &format!("talk.mp3 talk.txt {TINY}")).json();
    let (whole, text) = (lines(&result), folder.read("talk.txt"));
    let words = || whole.iter().copied().flatten();
    assert!(words().map(|word| &word["text"]).eq(text.split_whitespace()));
    assert!(words().flat_map(|word| span(word).unwrap()).is_sorted());
    // The synthesiser put half a second of silence between sentences.
    for pair in whole.windows(2) {
        let pause = span(&pair[1][0]).unwrap()[0] - span(pair[0].last().unwrap()).unwrap()[1];
        assert!((0.4..1.0).contains(&pause), "{pause}");
    }

    folder.write("timed.json", result.to_string());
    folder.run(["convert", "timed.json", "cues.srt"]).succeeded();
    let again = align(&folder, &format!("talk.mp3 cues.srt {TINY} --language English")).json();
    for (cued, plain) in lines(&again).into_iter().flatten().zip(words()) {
        assert!((span(cued).unwrap()[0] - span(plain).unwrap()[0]).abs() < 0.1, "{cued} {plain}");
    }
}

#[test]
#[ignore = "downloads a model"]
fn speech_that_a_short_transcript_lacks_is_skipped_and_reported() {
    let folder = harbour();
    let whole = align(&folder, &format!("talk.mp3 talk.txt {TINY}")).json();
    folder.write("last.txt", folder.read("talk.txt").lines().last().unwrap());
    let run = align(&folder, &format!("talk.mp3 last.txt {TINY}"));
    run.failed(0, &["leaves out"]);
    let start = |result: &Value| span(&lines(result).last().unwrap()[0]).unwrap()[0];
    assert!((start(&run.json()) - start(&whole)).abs() < 0.1);
}

#[test]
#[ignore = "downloads a model"]
fn the_wrong_recording_and_an_unknown_language_are_refused() {
    let folder = harbour();
    folder.write("other.txt", "My grandmother kept bees behind the station for thirty years.");
    align(&folder, &format!("talk.mp3 other.txt {TINY}")).failed(1, &["right recording"]);
    align(&folder, &format!("talk.mp3 talk.txt {TINY} --language tlh")).failed(2, &["`tlh`"]);
}

#[test]
#[ignore = "needs SAIDWHEN_CORPUS"]
fn corpus_spanish_goes_to_whisper_and_stays_in_its_bullets() {
    let folder = Folder::with(&[]);
    copy(&folder, "talkbank-clips/spa_marrero_clip.mp3", "clip.mp3");
    copy(&folder, "talkbank-clips/spa_marrero_timed.cha", "clip.cha");
    align(&folder, "clip.mp3 clip.cha -o out.cha").failed(0, &["with Whisper"]);
    let read = |name| saidwhen::transcript::read(folder.path(name)).unwrap();
    let (given, timed) = (read("clip.cha"), read("out.cha"));
    // Another speaker says much the same sound a second before this line.
    let [start, end] = timed.transcript().utterances[2]
        .words()
        .first()
        .map(|mira| [mira.start(), mira.end()])
        .unwrap();
    assert!(start < Some(6.55) && end > Some(6.7), "{start:?} {end:?}");
    let pairs = given.transcript().utterances.iter().zip(&timed.transcript().utterances);
    for (given, timed) in pairs.filter(|(given, _)| given.start().is_some()) {
        assert_eq!((timed.start(), timed.end()), (given.start(), given.end()));
        let words = timed.words();
        let times = words.iter().flat_map(|word| [word.start(), word.end()]);
        assert!(
            [given.start()].into_iter().chain(times).chain([given.end()]).is_sorted(),
            "{timed:?}"
        );
    }
}

#[test]
#[ignore = "needs SAIDWHEN_CORPUS"]
fn corpus_long_recording_survives_missing_and_invented_lines() {
    let folder = Folder::with(&[]);
    copy(&folder, "long-speech/librispeech.mp3", "long.mp3");
    let read = |name| std::fs::read_to_string(corpus(name)).unwrap();
    let (text, table) =
        (read("long-speech/librispeech.txt"), read("long-speech/librispeech.lines.tsv"));
    let extents = table.lines().skip(1).map(|row| {
        let ms: Vec<f64> = row.split('\t').skip(2).map(|ms| ms.parse().unwrap()).collect();
        Some(ms[0] / 1000.0..=ms[1] / 1000.0)
    });
    let mut given: Vec<_> = text.lines().zip(extents).collect();
    for line in [30, 18, 17, 16, 7, 0] {
        given.remove(line);
    }
    given.insert(20, ("my grandmother kept seven hives of bees behind the railway station", None));
    folder.write("long.txt", Vec::from_iter(given.iter().map(|line| line.0)).join("\n"));

    let result = align(&folder, &format!("long.mp3 long.txt {TINY}")).json();
    let (mut inside, mut spoken) = (0, 0);
    for (words, (_, extent)) in lines(&result).into_iter().zip(given) {
        let Some(extent) = extent else {
            assert!(words.iter().all(|word| word["status"] != "aligned"));
            continue;
        };
        spoken += words.len();
        inside += words
            .iter()
            .filter_map(span)
            .filter(|ends| ends.iter().all(|end| extent.contains(end)))
            .count();
    }
    assert!(100 * inside >= 98 * spoken, "{inside} of {spoken}");
    assert!(lines(&result).into_iter().flatten().filter_map(span).flatten().is_sorted());
}

#[test]
#[ignore = "downloads a model"]
fn words_at_another_cues_time_are_not_aligned() {
    let folder = harbour();
    let text = folder.read("talk.txt");
    let (said, times) = (Vec::from_iter(text.lines()), [(0.0, 3.6), (4.2, 8.05), (8.6, 12.45)]);
    let order = [1, 0, 2];
    let rows = order
        .iter()
        .zip(times)
        .map(|(&line, (start, end))| format!("{start}\t{end}\t{}\n", said[line]));
    folder.write("swapped.tsv", format!("start\tend\ttext\n{}", String::from_iter(rows)));
    let result = align(&folder, &format!("talk.mp3 swapped.tsv {TINY}")).json();
    let aligned = lines(&result).into_iter().zip(order).flat_map(|(words, line)| {
        words
            .iter()
            .filter(|word| word["status"] == "aligned")
            .map(move |word| (span(word).unwrap(), times[line]))
    });
    let aligned = Vec::from_iter(aligned);
    assert!(aligned.len() >= 10);
    assert!(
        aligned
            .iter()
            .all(|&([start, end], line)| line.0 <= start && start < end && end <= line.1 + 0.1),
        "{aligned:?}"
    );
}

#[test]
#[ignore = "downloads a model"]
fn a_word_that_the_recording_cuts_off_is_an_estimate() {
    let folder = harbour();
    let samples =
        saidwhen::align::Audio::open(folder.path("talk.mp3")).unwrap().read_all().unwrap();
    folder.write("cut.wav", wav(samples[..15_920].iter().map(|it| (it * 32767.0) as i16)));
    folder.write("cut.txt", "The harbour gate closes");
    let result = align(&folder, &format!("cut.wav cut.txt {TINY}")).json();
    let statuses = Vec::from_iter(lines(&result)[0].iter().map(|word| &word["status"]));
    assert_eq!(statuses, ["aligned", "aligned", "aligned", "estimated"]);
}
