//! Finds the cues of a subtitle file.

use model::Span;

use crate::error::{Malformed, quoted};
use crate::time::{ordered, seconds};

const TIMES: &str = "expected a cue's times, as in `00:00:01,000 --> 00:00:02,500`";

/// A line that is not blank.
struct Line<'a> {
    number: usize,
    text: &'a str,
    opens_block: bool,
}

pub(super) struct Cue<'a> {
    /// As written, so in WebVTT it may run backwards.
    pub span: Span,
    /// The line of its times.
    pub line: usize,
    pub lines: Vec<&'a str>,
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut after_blank = true;
    (1..).zip(text.lines().map(str::trim)).filter_map(move |(number, text)| {
        let opens_block = std::mem::replace(&mut after_blank, text.is_empty());
        (!text.is_empty()).then_some(Line { number, text, opens_block })
    })
}

impl Line<'_> {
    fn is_number(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    fn is_times(&self) -> bool {
        is_times(self.text)
    }
}

/// Whether a line is meant as a cue's times, however damaged.
pub(crate) fn is_times(line: &str) -> bool {
    let is_clock =
        |text: &str| text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(':');
    // Most lines are speech, and end here.
    if !is_clock(line) {
        return false;
    }
    let mut fields = line.split([' ', '\t', '-', '>']);
    let first = fields.next().unwrap_or_default();
    let is_precise = first.rsplit_once([',', '.']).is_some_and(|(_, ms)| ms.len() == 3);
    // `1:23.456 is a record` is speech.
    let is_precise = is_precise && (line.contains("->") || fields.any(is_clock));
    is_clock(first) && (is_precise || (first.matches(':').count() == 2 && line.contains("-->")))
}

pub(super) fn cues(text: &str, is_vtt: bool) -> Result<Vec<Cue<'_>>, Malformed> {
    let mut cues: Vec<Cue<'_>> = Vec::new();
    let mut lines = lines(text).peekable();
    let mut in_comment = false;
    while let Some(line) = lines.next() {
        let fault = |cause| Malformed::at(line.number, cause);
        let keyword = line.text.split([' ', '\t']).next().unwrap_or_default();
        if line.opens_block {
            let is_header = cues.is_empty() && keyword.eq_ignore_ascii_case("WEBVTT");
            in_comment = is_vtt && (is_header || ["NOTE", "STYLE", "REGION"].contains(&keyword));
        }
        let has_arrow = line.text.contains("-->");
        if (line.is_times() && (has_arrow || !in_comment)) || (is_vtt && has_arrow && !in_comment) {
            let span = times(line.text).map_err(fault)?;
            // WebVTT's own parser takes such a cue.
            if !is_vtt {
                ordered(span.start, span.end).map_err(fault)?;
            }
            cues.push(Cue { span, line: line.number, lines: Vec::new() });
            in_comment = false;
            continue;
        }
        let next = lines.peek();
        let is_identifier = next.is_some_and(|next| match next.opens_block {
            true => next.is_times() && line.opens_block && line.is_number(),
            false if is_vtt => next.is_times() && line.opens_block,
            false => next.is_times() && line.is_number(),
        });
        if in_comment || is_identifier {
            continue;
        }
        let has_text = cues.last().is_none_or(|cue| !cue.lines.is_empty());
        if line.opens_block && line.is_number() && has_text {
            return Err(Malformed::at(next.map_or(line.number, |next| next.number), TIMES));
        }
        match cues.last_mut() {
            Some(cue) => cue.lines.push(line.text),
            // A title above the first cue is no part of the speech.
            None if next.is_some() && !has_arrow => {}
            None => return Err(fault(TIMES.to_owned())),
        }
    }
    Ok(cues)
}

fn times(line: &str) -> Result<Span, String> {
    let (start, rest) =
        line.split_once("-->").ok_or_else(|| format!("{TIMES}, not {}", quoted(line)))?;
    let end = rest.split_whitespace().next().ok_or(TIMES)?;
    Ok(Span { start: seconds(start)?, end: seconds(end)? })
}
