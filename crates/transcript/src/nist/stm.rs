//! STM: `recording channel speaker start end [<labels>] words`.

use model::{Timing, Transcript, Utterance};

use super::fields::{RTTM, data_lines, field_or, is_rttm, next_field, source_fields};
use crate::error::Malformed;
use crate::layout::{one_line, place};
use crate::time::{Seconds, ordered, seconds};

/// The text of a segment that marks a stretch as not to be scored.
pub const EXCLUDED: &str = "IGNORE_TIME_SEGMENT_IN_SCORING";

/// One segment.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Record<'a> {
    /// Counted from 1.
    pub line: usize,
    /// The recording's name.
    pub recording: &'a str,
    /// Its channel.
    pub channel: &'a str,
    /// Who speaks.
    pub speaker: &'a str,
    /// In seconds.
    pub start: f64,
    /// In seconds.
    pub end: f64,
    /// The sixth field without its brackets (`O,F0,male`), if it is a closed `<…>`.
    pub labels: Option<&'a str>,
    /// The rest of the line.
    pub text: &'a str,
}

/// A comment that defines a subset: `;; LABEL "id" "title" "description"`, or `;; CATEGORY …`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Definition<'a> {
    /// Whether it heads the labels that follow it.
    pub is_category: bool,
    /// What segments call it.
    pub id: &'a str,
    /// Its column's heading.
    pub title: &'a str,
    /// What it means.
    pub description: &'a str,
}

/// The segments of an STM file.
pub fn records(text: &str) -> impl Iterator<Item = Result<Record<'_>, Malformed>> {
    data_lines(text)
        .map(|(line, rest)| record(line, rest).map_err(|cause| Malformed::at(line, cause)))
}

/// The labels and categories that an STM file defines.
pub fn definitions(text: &str) -> impl Iterator<Item = Definition<'_>> {
    text.lines().filter_map(|line| {
        let mut parts = line.trim_start().strip_prefix(";;")?.split('"');
        let kind =
            parts.next().map(str::trim).filter(|kind| ["LABEL", "CATEGORY"].contains(kind))?;
        let (id, title, description) = (parts.next()?, parts.nth(1)?, parts.nth(1)?);
        Some(Definition { is_category: kind == "CATEGORY", id, title, description })
    })
}

fn record(line: usize, mut text: &str) -> Result<Record<'_>, String> {
    if is_rttm(text) {
        return Err(RTTM.to_owned());
    }
    let mut field = || {
        next_field(&mut text).ok_or("an STM line is `recording channel speaker start end words`")
    };
    let (recording, channel, speaker) = (field()?, field()?, field()?);
    let (start, end) = ordered(seconds(field()?)?, seconds(field()?)?)?;
    let mut after_labels = text;
    let labels = next_field(&mut after_labels).and_then(|f| f.strip_prefix('<')?.strip_suffix('>'));
    let text = if labels.is_some() { after_labels } else { text };
    Ok(Record { line, recording, channel, speaker, start, end, labels, text })
}

pub(crate) fn parse(text: &str) -> Result<Transcript, Malformed> {
    let utterance = |record: Record<'_>| {
        Utterance::from_text(record.text)
            .with_source(Some(record.recording.to_owned()), Some(record.channel.to_owned()))
            .with_speaker(Some(record.speaker.to_owned()))
            .with_timing(Timing::given(Some(record.start), Some(record.end)))
    };
    records(text).map(|record| record.map(utterance)).collect()
}

/// Sorted by recording, channel and time, as sclite requires.
pub(crate) fn render(transcript: &Transcript, recording: &str) -> Option<String> {
    let mut segments = place(&transcript.utterances)?;
    segments.sort_by_cached_key(|placed| {
        (source_fields(placed.utterance, recording), placed.span.start)
    });
    let mut out = String::new();
    for placed in segments {
        let (recording, channel) = source_fields(placed.utterance, recording);
        let speaker = field_or(placed.utterance.speaker.as_deref(), &recording);
        let (start, end) = (Seconds(placed.span.start), Seconds(placed.span.end));
        let text = one_line(&placed.utterance.text());
        // Without a label before it, a first word such as `<unk>` would be taken for one.
        let label = if text.starts_with('<') { "<O> " } else { "" };
        out += format!("{recording} {channel} {speaker} {start} {end} {label}{text}").trim_end();
        out.push('\n');
    }
    Some(out)
}
