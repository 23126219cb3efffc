//! A transcript as the words to look for, and what is known of their times.

use std::ops::Range;

use model::{Kind, Millis, Status, Timing, Transcript, Utterance};

use crate::error::Error;

#[derive(Debug, Clone)]
pub(crate) struct Word {
    /// As written.
    pub text: String,
    /// Whether the transcript suggests a break before it: a new line, unintelligible speech, or the
    /// edge of a remark in brackets.
    pub after_break: bool,
    pub is_joined: bool,
}

#[derive(Debug)]
pub(crate) struct Line<'a> {
    pub utterance: &'a Utterance,
    pub speaker: &'a str,
    /// Its part of [`Script::words`].
    pub words: Range<usize>,
    /// The time that came with it, unless that was an estimate.
    pub given: Option<Millis>,
}

/// A line for each of the transcript's utterances.
#[derive(Debug)]
pub(crate) struct Script<'a> {
    pub transcript: &'a Transcript,
    pub words: Vec<Word>,
    pub lines: Vec<Line<'a>>,
}

impl<'a> Script<'a> {
    pub fn of(transcript: &'a Transcript) -> Result<Self, Error> {
        let mut recordings =
            transcript.utterances.iter().filter_map(|line| line.recording.as_ref());
        if let Some(first) = recordings.next()
            && let Some(other) = recordings.find(|name| *name != first)
        {
            return Err(Error::SeveralRecordings(first.clone(), other.clone()));
        }
        let mut script = Self { transcript, words: Vec::new(), lines: Vec::new() };
        transcript.utterances.iter().for_each(|utterance| script.add(utterance));
        if script.words.is_empty() { Err(Error::NoWords) } else { Ok(script) }
    }

    fn add(&mut self, utterance: &'a Utterance) {
        let (first, words) = (self.words.len(), utterance.words());
        let mut after_break = true;
        for word in words.iter() {
            after_break |= word.text.starts_with(['[', '(', '<', '{', '*']);
            self.words.push(Word {
                text: word.text.clone(),
                after_break,
                is_joined: word.is_joined,
            });
            after_break = word.text.ends_with([']', ')', '>', '}', '*', ':']);
        }
        let unworded = utterance.marks.iter().flat_map(|marks| &marks.unworded);
        for sound in unworded.filter(|it| it.kind != Kind::Omitted) {
            if let Some(next) = self.words.get_mut(first + sound.words_before) {
                next.after_break = true;
            }
        }
        // Where a file has no way to doubt an utterance's time, doubting all its words does.
        let is_estimate = !self.transcript.has_bullets
            && words.iter().all(|word| word.status() == Status::Estimated);
        let given = match utterance.timing {
            Timing::Given(span) | Timing::Measured(span) if !is_estimate => Some(span.millis()),
            _ => None,
        };
        self.lines.push(Line {
            utterance,
            speaker: utterance.voice().unwrap_or_default(),
            words: first..self.words.len(),
            given: given.filter(|span| span.length() > 0),
        });
    }
}

impl Line<'_> {
    /// Whether it is marked as overlapping an earlier line.
    pub fn overlaps(&self) -> bool {
        self.utterance
            .marks
            .as_ref()
            .is_some_and(|it| it.overlap.starts_early() || it.overlap.precedes)
    }

    /// Whether the transcriber made out anything of it.
    pub fn is_transcribed(&self) -> bool {
        let mut unworded = self.utterance.marks.iter().flat_map(|marks| &marks.unworded);
        !self.words.is_empty() || unworded.any(|it| it.kind.is_transcribed())
    }
}

/// Roughly how much there is to say. Bytes weigh the denser scripts more, as speech does.
pub(crate) fn size(text: &str) -> f64 {
    let bytes: usize = text.chars().filter(|c| c.is_alphanumeric()).map(char::len_utf8).sum();
    bytes.max(1) as f64
}
