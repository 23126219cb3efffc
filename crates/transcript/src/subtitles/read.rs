//! A subtitle file's cues as utterances.

use model::{Content, Doubt, Language, Span, Timing, Transcript, Utterance, Word};

use super::cues::{Cue, cues};
use super::highlights;
use super::markup::{Passage, passages};
use crate::error::Malformed;
use crate::layout::one_line;
use crate::selection::Parsed;
use crate::time::{ordered, rounded};

pub(crate) fn parse(text: &str) -> Result<Parsed, Malformed> {
    let is_vtt =
        text.trim_start().get(..6).is_some_and(|start| start.eq_ignore_ascii_case("WEBVTT"));
    let mut cues = cues(text, is_vtt)?;
    if is_vtt && text.contains("><c>") {
        drop_scrolled_lines(&mut cues);
    }
    let backward = |cue: &Cue<'_>| {
        let cause = ordered(cue.span.start, cue.span.end).err()?;
        Some(Malformed::at(cue.line, format!("{cause}, so this cue has no end")))
    };
    let warnings = cues.iter().filter_map(backward).collect();
    let said =
        cues.iter().flat_map(|cue| passages(&cue.lines).into_iter().map(|it| (cue.span, it)));
    let said: Vec<_> = said.filter(|(_, passage)| !passage.text.trim().is_empty()).collect();
    let (mut transcript, mut rest) = (Transcript::default(), &said[..]);
    let is_highlighted = highlights::are_used(&said);
    while let [(span, passage), ..] = rest {
        let line = is_highlighted.then(|| highlights::line(rest, 1)).flatten();
        let (utterance, taken) = line.unwrap_or_else(|| (utterance(passage, *span), 1));
        transcript.utterances.push(utterance);
        rest = &rest[taken..];
    }
    if is_vtt {
        let mut header = text.trim_start().lines().take_while(|line| !line.trim().is_empty());
        let language = header.find_map(|line| line.strip_prefix("Language:"));
        transcript.language = language.map(|language| Language::new(language.trim()));
    }
    Ok(Parsed { warnings, ..transcript.into() })
}

/// YouTube's automatic captions scroll: a line comes with word times, and then opens the next cue
/// without them.
fn drop_scrolled_lines(cues: &mut [Cue<'_>]) {
    let plain = |line: &str| {
        let passages = passages(&[line]);
        let is_timed = passages.iter().any(|passage| !passage.marks.is_empty());
        (
            passages.into_iter().map(|passage| passage.text).collect::<String>().trim().to_owned(),
            is_timed,
        )
    };
    let scrolls = |pair: &[Cue<'_>]| match (pair[0].lines.last(), pair[1].lines.first()) {
        (Some(last), Some(first)) => {
            matches!((plain(last), plain(first)), ((a, true), (b, false)) if a == b)
        }
        _ => false,
    };
    if !cues.windows(2).any(scrolls) {
        return;
    }
    let mut previous = String::new();
    for cue in cues {
        let last = cue.lines.iter().rev().map(|line| plain(line).0).find(|line| !line.is_empty());
        // Someone may have corrected a word in one copy alone.
        let repeats = |(line, is_timed): (String, bool)| {
            let same =
                line.split_whitespace().zip(previous.split_whitespace()).filter(|(a, b)| a == b);
            !is_timed && (line == previous || 2 * same.count() > line.split_whitespace().count())
        };
        if cue.lines.first().is_some_and(|first| repeats(plain(first))) {
            cue.lines.remove(0);
        }
        previous = last.unwrap_or_default();
    }
}

fn utterance(passage: &Passage, cue: Span) -> Utterance {
    let mut utterance = Utterance::default().with_speaker(passage.speaker.clone());
    utterance.timing =
        Timing::given(Some(cue.start), Some(cue.end).filter(|&end| end >= cue.start));
    utterance.content = match passage.marks.is_empty() {
        true => Content::Text(one_line(&passage.text)),
        false => Content::Words(timed_words(passage, cue)),
    };
    utterance
}

/// A word lasts from the timestamp before it to the one after. Words between the same two share.
fn timed_words(Passage { text, marks, .. }: &Passage, cue: Span) -> Vec<Word> {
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
        for (index, &(text, (start, end))) in group.iter().enumerate() {
            let at =
                |index: usize| rounded(start + (end - start) * index as f64 / group.len() as f64);
            let timing = Timing::given(Some(at(index)), Some(at(index + 1)));
            let is_shared = group.len() > 1;
            words.push(Word::new(
                text,
                if is_shared { timing.doubted(Doubt::BetweenNeighbours) } else { timing },
            ));
        }
    }
    words
}
