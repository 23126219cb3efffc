//! Writes subtitles that are fit to show: at most two lines of 42 columns, for at most 7 s.

use std::fmt::{Display, Write, from_fn};

use model::{Millis, Span, Transcript};
use normalize::is_unspaced;
use quick_xml::escape::partial_escape;

use crate::layout::{Placed, PlacedWord, one_line, place};
use crate::phrases::{cut, within};

const LINE_COLUMNS: usize = 42;
const LONGEST_CUE: u64 = 7000;

/// Cutting a cue without word times means guessing when to, so it is done only beyond this.
const UNCUT_LINES: usize = 4;

/// How long a cue of no length is shown, if the next one allows.
const GLIMPSE: u64 = 300;

struct Cue<'a> {
    span: Millis,
    speaker: Option<&'a str>,
    text: String,
}

pub(crate) fn srt(transcript: &Transcript) -> Option<String> {
    let mut out = String::new();
    for (number, cue) in (1..).zip(cues(transcript)?) {
        let _ = write!(out, "{number}\n{}\n{}\n\n", times(cue.span, ','), cue.text);
    }
    Some(out)
}

pub(crate) fn vtt(transcript: &Transcript) -> Option<String> {
    let mut out = "WEBVTT\n\n".to_owned();
    for cue in cues(transcript)? {
        let name = cue.speaker.map(one_line).filter(|name| !name.is_empty());
        let voice = name.map(|name| format!("<v {}>", partial_escape(name))).unwrap_or_default();
        let _ = write!(out, "{}\n{voice}{}\n\n", times(cue.span, '.'), partial_escape(cue.text));
    }
    Some(out)
}

fn times(span: Millis, point: char) -> impl Display {
    let clock = move |ms: u64| {
        let (hours, minutes, seconds) = (ms / 3_600_000, ms / 60_000 % 60, ms / 1000 % 60);
        from_fn(move |f| write!(f, "{hours:02}:{minutes:02}:{seconds:02}{point}{:03}", ms % 1000))
    };
    from_fn(move |f| write!(f, "{} --> {}", clock(span.start), clock(span.end)))
}

/// In order of time. Cues of speakers who overlap do so too, and players stack them.
fn cues(transcript: &Transcript) -> Option<Vec<Cue<'_>>> {
    let mut cues: Vec<Cue<'_>> = place(&transcript.utterances)?.iter().flat_map(cues_of).collect();
    cues.sort_by_key(|cue| cue.span.start);
    let mut next_start = u64::MAX;
    for Cue { span, .. } in cues.iter_mut().rev() {
        if span.end == span.start {
            span.end = next_start.clamp(span.start + 1, span.start + GLIMPSE);
        }
        next_start = span.start;
    }
    Some(cues)
}

fn cues_of<'a>(placed: &Placed<'a>) -> Vec<Cue<'a>> {
    let Placed { voice, words, span, has_word_times, .. } = placed;
    // Timed pieces of Chinese or Japanese were written without spaces.
    let lines = Lines { closes_up: *has_word_times };
    let cue = |words, span| Cue { span, speaker: *voice, text: lines.wrap(words) };
    if !has_word_times && lines.room(words, UNCUT_LINES, LINE_COLUMNS) == words.len() {
        return (!words.is_empty()).then(|| cue(words, *span)).into_iter().collect();
    }
    let room = |words: &[PlacedWord<'_>]| {
        within(&words[..lines.room(words, 2, LINE_COLUMNS)], LONGEST_CUE)
    };
    let phrases = cut(words, room).into_iter().map(|phrase| &words[phrase]);
    let mut earliest = 0;
    let spanned = phrases.map(|words: &[PlacedWord<'_>]| {
        // A word whose time is out of order must not take its cue out of order.
        let start = words[0].span.start.max(earliest);
        earliest = start;
        cue(
            words,
            Span { start, end: words.iter().map(|word| word.span.end).fold(start, u64::max) },
        )
    });
    spanned.collect()
}

#[derive(Clone, Copy)]
struct Lines {
    closes_up: bool,
}

impl Lines {
    fn space(self, before: &PlacedWord<'_>, after: &PlacedWord<'_>) -> &'static str {
        let is_wide = |c: char| is_unspaced(c) || "、。，！？：；「」『』（）".contains(c);
        let is_closed = || before.text.ends_with(is_wide) && after.text.starts_with(is_wide);
        let is_unspaced = self.closes_up && !before.text.is_ascii() && is_closed();
        if after.is_joined || is_unspaced { "" } else { " " }
    }

    /// How many of `words` fit in `lines` lines. A word too long for any line gets one to itself.
    fn room(self, words: &[PlacedWord<'_>], lines: usize, columns: usize) -> usize {
        let (mut line, mut used) = (0, 0);
        for (index, word) in words.iter().enumerate() {
            let longer = index
                .checked_sub(1)
                .map(|i| used + self.space(&words[i], word).len() + word.columns);
            match longer.filter(|&longer| longer <= columns) {
                Some(longer) => used = longer,
                None if line == lines => return index,
                None => (line, used) = (line + 1, word.columns),
            }
        }
        words.len()
    }

    /// On as few lines as will do, as even as they can be.
    fn wrap(self, mut words: &[PlacedWord<'_>]) -> String {
        let fit = |lines, columns| self.room(words, lines, columns) == words.len();
        let lines = (1..UNCUT_LINES).find(|&lines| fit(lines, LINE_COLUMNS)).unwrap_or(UNCUT_LINES);
        let widths: [usize; LINE_COLUMNS] = std::array::from_fn(|columns| columns);
        let columns = if lines == 1 {
            LINE_COLUMNS
        } else {
            widths.partition_point(|&columns| !fit(lines, columns))
        };
        let mut text = String::with_capacity(lines * LINE_COLUMNS);
        while !words.is_empty() {
            let (line, rest) = words.split_at(self.room(words, 1, columns));
            for (index, word) in line.iter().enumerate() {
                text += index.checked_sub(1).map_or("", |before| self.space(&line[before], word));
                if !word.text.bytes().all(|byte| byte.is_ascii_graphic())
                    && word.text.contains(char::is_whitespace)
                {
                    text += &one_line(word.text);
                } else {
                    text += word.text;
                }
            }
            text += if rest.is_empty() { "" } else { "\n" };
            words = rest;
        }
        text
    }
}
