//! Valid CHAT from any transcript.

mod speakers;
mod words;

use std::fmt::Write;

use model::{Language, Millis, Span, Status, Transcript, Utterance, Word};

use self::speakers::Speakers;
use self::words::MainTier;
use super::bullet::bullet;
use super::document::Document;

/// How far CHAT lets a speaker's utterance run into their next, in milliseconds.
const SELF_OVERLAP_LIMIT: u64 = 500;

struct Line {
    speaker: usize,
    tier: MainTier,
    bullet: Option<Millis>,
    is_estimated: bool,
}

/// Writes `transcript` as CHAT that TalkBank's validator accepts. `media` names the recording,
/// and should be the file's stem.
///
/// Timed utterances are put in order of their starts, and one that overlaps its speaker's next is
/// shortened. A word that CHAT cannot hold is respelled, and kept as it was in `[= …]`.
pub fn from_transcript(transcript: &Transcript, media: &str) -> String {
    let language = transcript.language.as_ref().and_then(Language::three_letter_code);
    let mut speakers = Speakers::default();
    let utterances = transcript.utterances.iter();
    let mut lines: Vec<Line> = utterances.map(|u| line(u, language, &mut speakers)).collect();
    sort_by_start(&mut lines);
    cut_self_overlap(&mut lines, speakers.len());

    let mut text = speakers.headers(language.unwrap_or("und"));
    let mut ends = vec![0; speakers.len()];
    let mut last_to_end = 0;
    for line in &lines {
        let mut linker = "";
        if let Some(bullet) = line.bullet {
            if last_to_end != line.speaker && bullet.start < ends[last_to_end] {
                linker = "+< ";
            }
            ends[line.speaker] = bullet.end;
            if bullet.end >= ends[last_to_end] {
                last_to_end = line.speaker;
            }
        }
        let _ = writeln!(text, "*{}:\t{linker}{}", speakers.code(line.speaker), line.tier.text);
    }

    let document = Document::parse(text + "@End\n").expect("each line above is well formed");
    let mut editor = document.edit();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| line.bullet.is_some()) {
        editor.set_bullet(index, line.bullet);
        if line.tier.times.iter().any(Option::is_some) {
            editor.set_wor(index, &line.tier.times);
        }
        editor.mark_estimated(index, line.is_estimated.then_some("convert:words"));
    }
    if lines.iter().any(|line| line.bullet.is_some()) {
        editor.link_media(media);
    }
    editor.finish()
}

fn line(utterance: &Utterance, language: Option<&str>, speakers: &mut Speakers) -> Line {
    let words = utterance.words();
    let start = utterance.start().or_else(|| words.iter().filter_map(Word::start).reduce(f64::min));
    let end = utterance.end().or_else(|| words.iter().filter_map(Word::end).reduce(f64::max));
    let has = |status| words.iter().any(|word| word.status() == status);
    Line {
        speaker: speakers.index(utterance.voice()),
        tier: MainTier::new(&words, language),
        bullet: start.zip(end).map(|(start, end)| bullet(Span { start, end })),
        is_estimated: has(Status::Estimated) && !has(Status::Aligned),
    }
}

/// An untimed line stays below the line above it.
fn sort_by_start(lines: &mut Vec<Line>) {
    let mut start = 0;
    let keyed = lines.drain(..).map(|line| {
        start = line.bullet.map_or(start, |bullet| bullet.start);
        (start, line)
    });
    let mut keyed: Vec<_> = keyed.collect();
    keyed.sort_by_key(|(start, _)| *start);
    lines.extend(keyed.into_iter().map(|(_, line)| line));
}

fn cut_self_overlap(lines: &mut [Line], speakers: usize) {
    let mut next_starts = vec![u64::MAX; speakers];
    for line in lines.iter_mut().rev().filter(|line| !line.tier.times.is_empty()) {
        if let Some(bullet) = &mut line.bullet {
            let next_start = std::mem::replace(&mut next_starts[line.speaker], bullet.start);
            bullet.end = bullet.end.min(next_start.saturating_add(SELF_OVERLAP_LIMIT));
        }
    }
}
