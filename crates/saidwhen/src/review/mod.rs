//! The review page: one file in which to see and hear an alignment.
//!
//! The page holds its own copy of the sound. A link would break when either file moved, and
//! browsers cannot play every format, nor seek exactly in every one that they can.

mod sound;

use askama::Template;
use serde::Serialize;
use transcript::{Status, Word};

use crate::align::Alignment;
pub use sound::{LONGEST_HOURS, Sound};

#[derive(Template)]
#[template(path = "review.html")]
struct Page<'a> {
    name: &'a str,
    warnings: Vec<String>,
    data: Data<'a>,
    sound: &'a [String],
}

#[derive(Serialize)]
struct Data<'a> {
    lines: Vec<Line<'a>>,
    untranscribed: &'a [(f64, f64)],
}

#[derive(Serialize)]
struct Line<'a> {
    speaker: Option<&'a str>,
    /// Text, start, end, confidence and status.
    words: Vec<(String, Option<f64>, Option<f64>, Option<f64>, Status)>,
}

/// A page that needs no network and no other file. `name` is the recording's.
pub fn page(alignment: &Alignment, sound: &Sound, name: &str) -> String {
    let fields =
        |word: &Word| (word.text.clone(), word.start, word.end, word.confidence, word.status);
    let lines = alignment.transcript.utterances.iter().map(|line| Line {
        speaker: line.speaker.as_deref(),
        words: line.words().iter().map(fields).collect(),
    });
    let data = Data { lines: lines.collect(), untranscribed: &alignment.summary.untranscribed };
    Page { name, warnings: alignment.summary.warnings(), data, sound: &sound.pieces }.to_string()
}
