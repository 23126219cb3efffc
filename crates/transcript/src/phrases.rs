//! Cuts a long run of timed words at its pauses and sentence ends.

use std::borrow::Cow;
use std::ops::Range;

use model::{Content, Transcript, Utterance, Word};

use crate::layout::{PlacedWord, place};
use crate::time::millis;

/// A pause of this many milliseconds always ends a phrase.
const LONG_PAUSE: u64 = 1000;

/// The longest word-timed utterance that is written as one segment, in milliseconds.
const LONGEST_SEGMENT: u64 = 30_000;

/// What a longer one is cut down to.
const SEGMENT_MILLIS: u64 = 15_000;
const SEGMENT_WORDS: usize = 50;

/// Cuts `words` into phrases. `room` tells how many of the words at hand fit in one.
pub(crate) fn cut(
    words: &[PlacedWord<'_>],
    room: impl Fn(&[PlacedWord<'_>]) -> usize,
) -> Vec<Range<usize>> {
    let mut phrases = Vec::new();
    let mut start = 0;
    for mut run in words.chunk_by(|a, b| pause(a, b) < LONG_PAUSE) {
        while !run.is_empty() {
            let room = room(run).clamp(1, run.len());
            // Fuller is better, unless it strands a word or two.
            let merit = |&taken: &usize| {
                let stranded = if run.len() - taken < 3 || taken < 2 { 400 } else { 0 };
                break_merit(&run[taken - 1], &run[taken]) + (600 * taken / room) as i64 - stranded
            };
            let taken =
                if room == run.len() { room } else { (1..=room).max_by_key(merit).unwrap_or(room) };
            phrases.push(start..start + taken);
            start += taken;
            run = &run[taken..];
        }
    }
    phrases
}

/// How many of the first words end within `millis` of the start.
pub(crate) fn within(words: &[PlacedWord<'_>], millis: u64) -> usize {
    words.iter().take_while(|word| word.span.end <= words[0].span.start + millis).count()
}

fn pause(before: &PlacedWord<'_>, after: &PlacedWord<'_>) -> u64 {
    after.span.start.saturating_sub(before.span.end)
}

/// How natural a break between two words is, on the scale of a pause's milliseconds.
fn break_merit(before: &PlacedWord<'_>, after: &PlacedWord<'_>) -> i64 {
    let text = before.text.trim_end_matches(['"', '\'', '”', '’', ')', '」', '»']);
    let is_title = ["Mr.", "Mrs.", "Ms.", "Dr.", "St."].contains(&text);
    let mark = match text.chars().next_back() {
        Some('.' | '?' | '!' | '…' | '。' | '？' | '！' | '।' | '؟') if !is_title => 1000,
        Some(',' | ';' | ':' | '—' | '、' | '，' | '،') => 350,
        _ => 0,
    };
    let parts_from_its_mark = !after.text.contains(char::is_alphanumeric);
    mark + pause(before, after) as i64 - if parts_from_its_mark { 2000 } else { 0 }
}

/// The transcript with each word-timed utterance of over 30 s cut into phrases. A CTM file or a
/// recogniser's list of words is one such utterance, too long to be a segment or a CHAT line.
pub(crate) fn in_segments(transcript: &Transcript) -> Cow<'_, Transcript> {
    fn is_long(utterance: &Utterance) -> bool {
        let length = utterance.timing.span().map(|span| millis(span.length()));
        let is_timed = |word: &Word| word.start().is_some() && !word.text.trim().is_empty();
        length > Some(LONGEST_SEGMENT)
            && matches!(&utterance.content, Content::Words(words) if words.iter().any(is_timed))
    }
    if !transcript.utterances.iter().any(is_long) {
        return Cow::Borrowed(transcript);
    }
    let mut segments = Vec::new();
    for utterance in &transcript.utterances {
        if !is_long(utterance) {
            segments.push(utterance.clone());
            continue;
        }
        let placed = place(std::slice::from_ref(utterance)).unwrap_or_default();
        let words = utterance.words();
        let mut words = words.iter().filter(|word| !word.text.trim().is_empty()).cloned();
        let room = |words: &[PlacedWord<'_>]| {
            within(&words[..words.len().min(SEGMENT_WORDS)], SEGMENT_MILLIS)
        };
        for phrase in placed.iter().flat_map(|placed| cut(&placed.words, room)) {
            segments.push(
                utterance.continued().with_words(words.by_ref().take(phrase.len()).collect()),
            );
        }
    }
    Cow::Owned(transcript.with_utterances(segments))
}
