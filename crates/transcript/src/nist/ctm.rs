//! CTM: `recording channel start duration word [confidence [type speaker]]`.

use std::fmt::Write;

use foldhash::HashMap;
use model::{Doubt, Status, Transcript, Utterance, Word};

use super::fields::{data_lines, next_field, source_fields};
use crate::error::{Malformed, quoted};
use crate::layout::place;
use crate::time::{Seconds, rounded, seconds};

/// One line.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Record<'a> {
    /// Counted from 1.
    pub line: usize,
    /// The recording's name.
    pub recording: &'a str,
    /// Its channel.
    pub channel: &'a str,
    /// What the line holds.
    pub entry: Entry<'a>,
}

/// A word, or a mark of an alternation block.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Entry<'a> {
    /// A timed word.
    Word(TimedWord<'a>),
    /// `@` without times: an alternative with no word.
    Null,
    /// `<ALT_BEGIN>`
    AltBegin,
    /// `<ALT>`, between two alternatives.
    Alt,
    /// `<ALT_END>`
    AltEnd,
}

/// A word of a CTM file.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TimedWord<'a> {
    /// As written.
    pub text: &'a str,
    /// In seconds.
    pub start: f64,
    /// In seconds. Rounding leaves some just below zero.
    pub duration: f64,
    /// As written, so not always from 0 to 1.
    pub confidence: Option<f64>,
    /// The eighth field.
    pub speaker: Option<&'a str>,
}

const SHAPE: &str = "a CTM line is `recording channel start duration word [confidence]`";

/// The lines of a CTM file. Whether its alternation marks pair up is for the caller to check.
pub fn records(text: &str) -> impl Iterator<Item = Result<Record<'_>, Malformed>> {
    data_lines(text)
        .map(|(line, rest)| record(line, rest).map_err(|cause| Malformed::at(line, cause)))
}

fn record(line: usize, mut rest: &str) -> Result<Record<'_>, String> {
    let mut field = || next_field(&mut rest).ok_or(SHAPE);
    let (recording, channel, start, duration, text) =
        (field()?, field()?, field()?, field()?, field()?);
    let marks =
        [("<ALT_BEGIN>", Entry::AltBegin), ("<ALT>", Entry::Alt), ("<ALT_END>", Entry::AltEnd)];
    if let Some(&(_, entry)) = marks.iter().find(|(mark, _)| mark.eq_ignore_ascii_case(text)) {
        return Ok(Record { line, recording, channel, entry });
    }
    if (text, start) == ("@", "*") {
        return Ok(Record { line, recording, channel, entry: Entry::Null });
    }
    let (start, duration) = (seconds(start)?, seconds(duration)?);
    if duration < -0.1 {
        return Err(format!("the duration, {duration} s, is negative"));
    }
    let mut optional = || field().ok().filter(|field| !["NA", "<NA>", "null"].contains(field));
    let (confidence, _kind, speaker) = (optional().map(confidence), optional(), optional());
    let word =
        TimedWord { text, start, duration, confidence: confidence.transpose()?.flatten(), speaker };
    Ok(Record { line, recording, channel, entry: Entry::Word(word) })
}

fn confidence(field: &str) -> Result<Option<f64>, String> {
    let value = field.parse::<f64>().or_else(|_| field.replace(',', ".").parse());
    let value = value.map_err(|_| format!("{} is not a confidence; {SHAPE}", quoted(field)))?;
    Ok(value.is_finite().then_some(value))
}

/// One utterance for each recording and channel, or for each turn where speakers are named.
/// An alternation gives its first alternative.
pub(crate) fn parse(text: &str) -> Result<Transcript, Malformed> {
    let mut sources: Vec<((&str, &str), Vec<TimedWord<'_>>)> = Vec::new();
    let mut positions = HashMap::default();
    // For each open block: its line, and whether this is past the first alternative of any of them.
    let mut blocks: Vec<(usize, bool)> = Vec::new();
    for record in records(text) {
        let Record { line, recording, channel, entry } = record?;
        let unopened = || Malformed::at(line, "no <ALT_BEGIN> opens this alternation");
        let is_skipped = blocks.last().is_some_and(|&(_, skipped)| skipped);
        match entry {
            Entry::AltBegin => blocks.push((line, is_skipped)),
            Entry::Alt => blocks.last_mut().ok_or_else(unopened)?.1 = true,
            Entry::AltEnd => drop(blocks.pop().ok_or_else(unopened)?),
            Entry::Null => {}
            Entry::Word(word) if is_skipped || (word.text == "@" && !blocks.is_empty()) => {}
            Entry::Word(word) => {
                let position = *positions.entry((recording, channel)).or_insert_with(|| {
                    sources.push(((recording, channel), Vec::new()));
                    sources.len() - 1
                });
                sources[position].1.push(word);
            }
        }
    }
    if let Some(&(line, _)) = blocks.last() {
        return Err(Malformed::at(line, "no <ALT_END> closes this alternation"));
    }
    let mut transcript = Transcript::default();
    for ((recording, channel), mut words) in sources {
        words.sort_by(|a, b| a.start.total_cmp(&b.start));
        let turns = words.chunk_by(|a, b| a.speaker == b.speaker);
        transcript.utterances.extend(turns.map(|turn| {
            Utterance::from_words(turn.iter().map(to_word).collect())
                .with_source(Some(recording.to_owned()), Some(channel.to_owned()))
                .with_speaker(turn[0].speaker.map(str::to_owned))
        }));
    }
    Ok(transcript)
}

/// The format has no status, so a confidence of zero marks a word that was not heard there.
fn to_word(timed: &TimedWord<'_>) -> Word {
    let mut word = Word::timed(timed.text, timed.start, rounded(timed.start + timed.duration));
    if timed.confidence == Some(0.0) {
        word.timing = word.timing.doubted(Doubt::Stated);
    }
    word.with_confidence(timed.confidence)
}

/// Sorted by recording, channel and time, as sclite requires.
pub(crate) fn render(transcript: &Transcript, recording: &str) -> Option<String> {
    let placed = place(&transcript.utterances)?;
    let sources: Vec<_> =
        placed.iter().map(|placed| source_fields(placed.utterance, recording)).collect();
    let mut lines = Vec::new();
    for (source, placed) in sources.iter().zip(&placed) {
        lines.extend(placed.words.iter().map(|word| (source, word)));
    }
    lines.sort_by_key(|&(source, word)| (source, word.span.start));
    let mut out = String::new();
    for ((recording, channel), word) in lines {
        let (start, duration) =
            (Seconds(word.span.start), Seconds(word.span.end - word.span.start));
        let confidence = match word.status {
            Status::Aligned => word.confidence.map(|confidence| confidence.max(0.001)),
            Status::Estimated | Status::Unaligned => Some(0.0),
        };
        // A line holds one word, so the parts of `New York` share its times.
        for text in word.text.split_whitespace() {
            let _ = write!(out, "{recording} {channel} {start} {duration} {text}");
            if let Some(confidence) = confidence {
                let _ = write!(out, " {confidence:.3}");
            }
            out.push('\n');
        }
    }
    Some(out)
}
