//! A transcript of any format, as the words to look for and what is known of their times.

use std::ops::Range;

use transcript::chat::{self, Kind};
use transcript::{Document, Status, Utterance};
use utr::Span;

use super::Error;

#[derive(Debug, Clone)]
pub(crate) struct Word {
    /// As written.
    pub text: String,
    /// Whether the transcript suggests a break before it: a new line, unintelligible speech, or the
    /// edge of a remark in brackets.
    pub after_break: bool,
}

#[derive(Debug)]
pub(super) struct Line<'a> {
    pub speaker: &'a str,
    /// Its part of [`Script::words`].
    pub words: Range<usize>,
    /// The time that came with it, unless that was an estimate.
    pub given: Option<Span>,
    /// Whether it is marked as overlapping an earlier line.
    pub overlaps: bool,
}

/// A line for each of the document's utterances.
#[derive(Debug)]
pub(super) struct Script<'a> {
    pub document: &'a Document,
    pub words: Vec<Word>,
    pub lines: Vec<Line<'a>>,
}

impl<'a> Script<'a> {
    pub fn of(document: &'a Document) -> Result<Self, Error> {
        let utterances = &document.transcript().utterances;
        let mut recordings = utterances.iter().filter_map(|line| line.recording.as_ref());
        if let Some(first) = recordings.next()
            && let Some(other) = recordings.find(|name| *name != first)
        {
            return Err(Error::SeveralRecordings(first.clone(), other.clone()));
        }
        let mut script = Self { document, words: Vec::new(), lines: Vec::new() };
        match document.chat() {
            Some(chat) => chat.utterances().iter().for_each(|line| script.add_chat(line)),
            None => utterances.iter().for_each(|line| script.add(line)),
        }
        if script.words.is_empty() { Err(Error::NoWords) } else { Ok(script) }
    }

    fn add(&mut self, utterance: &'a Utterance) {
        let (first, words) = (self.words.len(), utterance.words());
        let mut after_break = true;
        for word in words.iter() {
            after_break |= word.text.starts_with(['[', '(', '<', '{', '*']);
            self.words.push(Word { text: word.text.clone(), after_break });
            after_break = word.text.ends_with([']', ')', '>', '}', '*', ':']);
        }
        let is_estimate = words.iter().all(|word| word.status == Status::Estimated);
        let span = utterance.start.zip(utterance.end).filter(|_| !is_estimate);
        let given = span.map(|(start, end)| Span { start: ms(start), end: ms(end) });
        self.lines.push(Line {
            speaker: utterance.speaker.as_deref().or(utterance.channel.as_deref()).unwrap_or(""),
            words: first..self.words.len(),
            given: given.filter(|span| span.length() > 0),
            overlaps: false,
        });
    }

    fn add_chat(&mut self, utterance: &'a chat::Utterance) {
        let first = self.words.len();
        let mut after_break = true;
        for word in &utterance.words {
            if word.is_timed() {
                self.words.push(Word { text: word.text.clone(), after_break });
                after_break = false;
            }
            after_break |=
                matches!(word.kind, Kind::Fragment | Kind::Untranscribed | Kind::Interposed);
        }
        let bullet = utterance.extent().filter(|_| !utterance.is_estimated());
        let given = bullet.map(|bullet| Span { start: bullet.start, end: bullet.end });
        self.lines.push(Line {
            speaker: &utterance.speaker,
            words: first..self.words.len(),
            given: given.filter(|span| span.length() > 0),
            overlaps: utterance.is_overlap() || utterance.overlap_precedes,
        });
    }
}

pub(super) fn ms(seconds: f64) -> u64 {
    (seconds * 1000.0).round() as u64
}

pub(super) fn seconds(ms: u64) -> f64 {
    ms as f64 / 1000.0
}

pub(super) fn union(spans: impl IntoIterator<Item = Span>) -> Option<Span> {
    spans.into_iter().reduce(|a, b| Span { start: a.start.min(b.start), end: a.end.max(b.end) })
}
