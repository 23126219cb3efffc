//! The review page: one file in which to see and hear an alignment.
//!
//! The page holds its own copy of the sound. A link would break when either file moved, and
//! browsers cannot play every format, nor seek exactly in every one that they can.

mod sound;

use askama::Template;
use serde::Serialize;
use transcript::{Status, Transcript, Word};

pub use sound::{Error, LONGEST_HOURS, Sound};

#[derive(Template)]
#[template(path = "review.html")]
struct Page<'a> {
    name: &'a str,
    warnings: &'a [String],
    data: Data<'a>,
    sound: &'a [String],
}

#[derive(Serialize)]
struct Data<'a> {
    lines: Vec<Line<'a>>,
    untranscribed: Vec<(f64, f64)>,
}

#[derive(Serialize)]
struct Line<'a> {
    speaker: Option<&'a str>,
    words: Vec<Fields>,
}

/// A word's text, start, end, confidence and status.
type Fields = (String, Option<f64>, Option<f64>, Option<f64>, Status);

/// A page that needs no network and no other file. `name` is the recording's, and each of
/// `warnings` a sentence to show above it.
pub fn page(transcript: &Transcript, warnings: &[String], sound: &Sound, name: &str) -> String {
    let fields =
        |word: &Word| (word.text.clone(), word.start(), word.end(), word.confidence, word.status());
    let lines = transcript.utterances.iter().map(|line| Line {
        speaker: line.speaker.as_deref(),
        words: line.words().iter().map(fields).collect(),
    });
    let untranscribed =
        transcript.untranscribed.iter().flatten().map(|it| (it.start, it.end)).collect();
    let data = Data { lines: lines.collect(), untranscribed };
    Page { name, warnings, data, sound: &sound.pieces }.to_string()
}
