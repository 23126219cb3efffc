//! A transcript as the words to look for, and what is known of their times.

use std::ops::Range;

use model::{Kind, Millis, Status, Timing, Transcript, Utterance};

use crate::error::Error;

#[derive(Debug, Clone, Default)]
pub(crate) struct Word {
    /// As written, up to any footnote marks.
    pub text: String,
    pub footnotes: Box<str>,
    /// What is read in its place in English, if its neighbours change that.
    pub in_context: Option<Box<str>>,
    /// Whether the transcript suggests a break before it: a new line, unintelligible speech, or the
    /// edge of a remark in brackets.
    pub after_break: bool,
    pub is_joined: bool,
}

#[derive(Debug, Clone)]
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
        for at in 1..script.words.len() {
            let pair = normalize::read_together(&script.words[at - 1].text, &script.words[at].text);
            for (word, read) in script.words[at - 1..].iter_mut().zip(pair) {
                word.in_context = read.map(Into::into).or(word.in_context.take());
            }
        }
        if script.words.is_empty() { Err(Error::NoWords) } else { Ok(script) }
    }

    /// Some of its lines, as a script of their own.
    pub fn only(&self, lines: &[usize]) -> Self {
        let mut part = Self { transcript: self.transcript, words: Vec::new(), lines: Vec::new() };
        for line in lines.iter().map(|&line| &self.lines[line]) {
            let first = part.words.len();
            part.words.extend_from_slice(&self.words[line.words.clone()]);
            part.lines.push(Line { words: first..part.words.len(), ..line.clone() });
        }
        part
    }

    pub fn has_one_voice(&self) -> bool {
        self.lines.iter().all(|line| line.speaker == self.lines[0].speaker)
    }

    fn add(&mut self, utterance: &'a Utterance) {
        let (first, words) = (self.words.len(), utterance.words());
        let mut after_break = true;
        for word in words.iter() {
            // CHAT's other tiers count its words as they stand.
            let parts = match self.transcript.has_bullets || word.text.is_empty() {
                true => vec![word.text.as_str()],
                false => normalize::at_dashes(&word.text).collect(),
            };
            for (index, part) in parts.into_iter().enumerate() {
                let (text, footnotes) = normalize::split_footnotes(part);
                after_break |= text.starts_with(['[', '(', '<', '{', '*']);
                let is_joined = word.is_joined || index > 0;
                self.words.push(Word {
                    text: text.into(),
                    footnotes: footnotes.into(),
                    in_context: None,
                    after_break,
                    is_joined,
                });
                after_break = text.ends_with([']', ')', '>', '}', '*', ':']);
            }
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

impl Word {
    pub fn written(&self) -> String {
        [&self.text, &*self.footnotes].concat()
    }

    pub fn as_read(&self) -> &str {
        self.in_context.as_deref().unwrap_or(&self.text)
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

#[cfg(test)]
pub(crate) mod tests {
    use model::Span;

    use super::*;

    /// `/` parts lines. One may open with `SPEAKER:`, and then with `START-END` in seconds.
    pub(crate) fn transcript(text: &str) -> Transcript {
        let line = |line: &str| {
            let (speaker, line) =
                line.split_once(": ").map_or((None, line), |it| (Some(it.0.trim().into()), it.1));
            let timed = line.trim().split_once(' ').and_then(|(times, text)| {
                let (start, end) = times.split_once('-')?;
                Some((
                    Timing::Given(Span { start: start.parse().ok()?, end: end.parse().ok()? }),
                    text,
                ))
            });
            let (timing, text) = timed.unwrap_or((Timing::Untimed, line));
            Utterance::from_text(text).with_timing(timing).with_speaker(speaker)
        };
        text.split('/').map(line).collect()
    }

    #[test]
    fn words_are_sought_as_they_are_read_and_kept_as_they_were_typed() {
        let transcript = transcript("wait—come, modern.[1] / $2.5 million for 30 mm");
        let words = Script::of(&transcript).unwrap().words;
        let read = Vec::from_iter(words.iter().map(Word::as_read));
        assert_eq!(
            read,
            ["wait—", "come,", "modern.", "2.5", "million$", "for", "30", "millimeters"]
        );
        assert_eq!((words[1].is_joined, &*words[2].written()), (true, "modern.[1]"));
    }
}
