//! Searching a transcript, and saying when each hit was said.

use std::ops::Range;

use transcript::{Transcript, Utterance};

use super::query::{Hit, Place, Query};
use super::window::Window;

/// Text is searched this many bytes at a time.
const PIECE_BYTES: usize = 1 << 16;

/// A word of the text that is searched.
struct Entry {
    byte: usize,
    utterance: usize,
    start: Option<f64>,
    end: Option<f64>,
}

/// The hits in a transcript's words. One may run on into the next utterance, but not into another
/// recording or channel.
pub fn in_transcript(transcript: &Transcript, query: &Query) -> Vec<Hit> {
    let together = |a: &Utterance, b: &Utterance| {
        // Untimed utterances with keys of their own are separate clips.
        (&a.recording, &a.channel) == (&b.recording, &b.channel) && (a.id == b.id || a.is_timed())
    };
    let (mut hits, mut first) = (Vec::new(), 0);
    for stretch in transcript.utterances.chunk_by(together) {
        let (text, entries) = running_text(stretch);
        let entry_at = |byte| &entries[entries.partition_point(|entry| entry.byte <= byte) - 1];
        let mut visit = |hit, bytes: Range<usize>| {
            let opening = entry_at(bytes.start);
            let closing = entry_at(bytes.end.saturating_sub(1).max(bytes.start));
            let Utterance { id, recording, speaker, .. } = &stretch[opening.utterance];
            let place = Place::Spoken {
                utterance: first + opening.utterance + 1,
                id: id.clone(),
                recording: recording.clone(),
                speaker: speaker.clone(),
                start: opening.start,
                end: closing.end,
            };
            hits.push(Hit { place, ..hit });
        };
        let (mut window, mut rest) = (Window::new(query), &text[..]);
        while rest.len() > PIECE_BYTES {
            let piece;
            (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE_BYTES));
            window.push(piece, &mut visit);
        }
        window.finish(rest, visit);
        first += stretch.len();
    }
    hits
}

/// The words, with a line for each utterance, and where each word starts.
fn running_text(utterances: &[Utterance]) -> (String, Vec<Entry>) {
    let (mut text, mut entries) = (String::new(), Vec::new());
    for (index, utterance) in utterances.iter().enumerate() {
        for (place, word) in utterance.words().iter().enumerate() {
            if !entries.is_empty() && (place == 0 || !word.is_joined) {
                text.push(if place == 0 { '\n' } else { ' ' });
            }
            let (start, end) = (word.start().or(utterance.start()), word.end().or(utterance.end()));
            entries.push(Entry { byte: text.len(), utterance: index, start, end });
            text.push_str(&word.text);
        }
    }
    (text, entries)
}
