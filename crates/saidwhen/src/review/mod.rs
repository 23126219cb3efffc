//! The review page: one file in which to see and hear an alignment.
//!
//! The page holds its own copy of the sound. A link would break when either file moved, and
//! browsers cannot play every format, nor seek exactly in every one that they can.

mod sound;

use askama::Template;
use serde::Serialize;
use transcript::{Status, Transcript, Word};

use crate::align::Summary;
pub use sound::{LONGEST_HOURS, Sound};

/// What a page tells beside the transcript.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Notes {
    /// A sentence each.
    pub warnings: Vec<String>,
    /// The start and end, in seconds, of each stretch of speech that the transcript leaves out.
    pub untranscribed: Vec<(f64, f64)>,
}

impl From<&Summary> for Notes {
    fn from(summary: &Summary) -> Self {
        Self { warnings: summary.warnings(), untranscribed: summary.untranscribed.clone() }
    }
}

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
    untranscribed: &'a [(f64, f64)],
}

#[derive(Serialize)]
struct Line<'a> {
    speaker: Option<&'a str>,
    words: Vec<Fields>,
}

/// A word's text, start, end, confidence and status.
type Fields = (String, Option<f64>, Option<f64>, Option<f64>, Status);

/// A page that needs no network and no other file. `name` is the recording's.
pub fn page(transcript: &Transcript, notes: &Notes, sound: &Sound, name: &str) -> String {
    let fields =
        |word: &Word| (word.text.clone(), word.start, word.end, word.confidence, word.status);
    let lines = transcript.utterances.iter().map(|line| Line {
        speaker: line.speaker.as_deref(),
        words: line.words().iter().map(fields).collect(),
    });
    let data = Data { lines: lines.collect(), untranscribed: &notes.untranscribed };
    Page { name, warnings: &notes.warnings, data, sound: &sound.pieces }.to_string()
}
