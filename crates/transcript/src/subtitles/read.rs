//! Finds the cues of a subtitle file.

use super::markup::{Passage, passages};
use crate::error::quoted;
use crate::time::{ordered, rounded, seconds};
use crate::{Content, Malformed, Status, Transcript, Utterance, Word};

const TIMES: &str = "expected a cue's times, as in `00:00:01,000 --> 00:00:02,500`";

/// A line that is not blank.
struct Line<'a> {
    number: usize,
    text: &'a str,
    opens_block: bool,
}

struct Cue<'a> {
    start: f64,
    end: f64,
    lines: Vec<&'a str>,
}

pub(crate) fn parse(text: &str) -> Result<Transcript, Malformed> {
    let is_vtt =
        text.trim_start().get(..6).is_some_and(|start| start.eq_ignore_ascii_case("WEBVTT"));
    let mut cues = cues(text, is_vtt)?;
    // YouTube's automatic captions, which time each word like this, scroll.
    if is_vtt && text.contains("><c>") {
        drop_repeated_lines(&mut cues);
    }
    let mut transcript = Transcript::default();
    for cue in cues {
        let utterances = passages(&cue.lines).into_iter().map(|passage| utterance(passage, &cue));
        transcript.utterances.extend(utterances.filter(|utterance| !utterance.text().is_empty()));
    }
    if is_vtt {
        let mut header = text.trim_start().lines().take_while(|line| !line.trim().is_empty());
        let language = header.find_map(|line| line.strip_prefix("Language:"));
        transcript.language = language.map(|language| language.trim().to_owned());
    }
    Ok(transcript)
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

    /// Whether it is meant as a cue's times, however damaged.
    fn is_times(&self) -> bool {
        let is_clock =
            |text: &str| text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(':');
        // Most lines are speech, and end here.
        if !is_clock(self.text) {
            return false;
        }
        let mut fields = self.text.split([' ', '\t', '-', '>']);
        let first = fields.next().unwrap_or_default();
        let is_precise = first.rsplit_once([',', '.']).is_some_and(|(_, ms)| ms.len() == 3);
        // `1:23.456 is a record` is speech.
        let is_precise = is_precise && (self.text.contains("->") || fields.any(is_clock));
        is_clock(first)
            && (is_precise || (first.matches(':').count() == 2 && self.text.contains("-->")))
    }
}

fn cues(text: &str, is_vtt: bool) -> Result<Vec<Cue<'_>>, Malformed> {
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
            let (start, end) = times(line.text).map_err(fault)?;
            cues.push(Cue { start, end, lines: Vec::new() });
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

fn times(line: &str) -> Result<(f64, f64), String> {
    let (start, rest) =
        line.split_once("-->").ok_or_else(|| format!("{TIMES}, not {}", quoted(line)))?;
    let end = rest.split_whitespace().next().ok_or(TIMES)?;
    ordered(seconds(start)?, seconds(end)?)
}

/// Each cue of scrolling captions opens with the last line of the one before.
fn drop_repeated_lines(cues: &mut [Cue<'_>]) {
    let plain = |line: &str| {
        let passages = passages(&[line]);
        let is_timed = passages.iter().any(|passage| !passage.marks.is_empty());
        (
            passages.into_iter().map(|passage| passage.text).collect::<String>().trim().to_owned(),
            is_timed,
        )
    };
    let mut previous = String::new();
    for cue in cues {
        let last = cue.lines.iter().rev().map(|line| plain(line).0).find(|line| !line.is_empty());
        if cue.lines.first().is_some_and(|first| plain(first) == (previous.clone(), false)) {
            cue.lines.remove(0);
        }
        previous = last.unwrap_or_default();
    }
}

fn utterance(passage: Passage, cue: &Cue<'_>) -> Utterance {
    let content = match passage.marks.is_empty() {
        true => Content::Text(crate::layout::one_line(&passage.text)),
        false => Content::Words(timed_words(&passage, cue)),
    };
    let (start, end) = (Some(cue.start), Some(cue.end));
    Utterance { speaker: passage.speaker, start, end, content, ..Utterance::default() }
}

/// A word lasts from the timestamp before it to the one after. Words between the same two share.
fn timed_words(Passage { text, marks, .. }: &Passage, cue: &Cue<'_>) -> Vec<Word> {
    let span = |word: &str| {
        let offset = word.as_ptr() as usize - text.as_ptr() as usize;
        let before = marks[..marks.partition_point(|&(at, _)| at <= offset)].last();
        let after = marks.get(marks.partition_point(|&(at, _)| at < offset + word.len()));
        let start = before.map_or(cue.start, |&(_, time)| time);
        (start, after.map_or(cue.end, |&(_, time)| time).max(start))
    };
    let spans: Vec<_> = text.split_whitespace().map(|word| (word, span(word))).collect();
    let mut words = Vec::with_capacity(spans.len());
    for group in spans.chunk_by(|a, b| a.1 == b.1) {
        let status = if group.len() == 1 { Status::Aligned } else { Status::Estimated };
        for (index, &(text, (start, end))) in group.iter().enumerate() {
            let at =
                |index: usize| rounded(start + (end - start) * index as f64 / group.len() as f64);
            words.push(Word { status, ..Word::timed(text, at(index), at(index + 1)) });
        }
    }
    words
}
