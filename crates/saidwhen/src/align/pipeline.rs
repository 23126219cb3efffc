//! From a script and a recording that a model has heard to the time of every word.

use transcript::{Content, Status, Transcript, Utterance, Word};
use utr::Span;

use super::engine::{Progress, Recording, advance};
use super::script::{Script, ms, seconds, union};
use super::search::{Search, search};
use super::verdict::{CLEAR, Timing};
use super::{Error, gaps};
use crate::sharpen::{Features, SpokenWord, sharpen};

/// With less than this share of the text and of the speech matched, they do not belong together.
const MATCHED: f64 = 0.2;

pub(super) struct Timed {
    pub transcript: Transcript,
    pub untranscribed: Vec<Span>,
    /// Whether the transcript's own times were set aside, because its words are elsewhere.
    pub retimed: bool,
}

pub(super) struct Settings<'a> {
    pub language: Option<&'a str>,
    pub allow_mismatch: bool,
    pub progress: Progress<'a>,
}

pub(super) fn run(
    mut script: Script,
    recording: &dyn Recording,
    features: Option<&Features>,
    settings: &Settings,
) -> Result<Timed, Error> {
    let mut best = search(&script, recording, settings.progress)?;
    let sought = best.timings.iter().filter(|timing| !timing.is_unspellable).count();
    let mut retimed = false;
    // Subtitles are often made for another cut, or another frame rate.
    if 10 * best.clear() < 8 * sought && script.lines.iter().any(|line| line.given.is_some()) {
        let given: Vec<_> = script.lines.iter_mut().map(|line| line.given.take()).collect();
        let afresh = search(&script, recording, settings.progress)?;
        retimed =
            2 * afresh.clear() > sought && afresh.clear() > best.clear() + (sought / 6).max(3);
        if retimed {
            best = afresh;
        } else {
            script.lines.iter_mut().zip(given).for_each(|(line, given)| line.given = given);
        }
    }

    let Search { mut timings, sequences, bounds } = best;
    let heard = timings.iter().filter(|timing| timing.is_plausible).count();
    let (speech, duration) = (recording.speech(), recording.duration());
    let could_match = if speech.is_empty() { sought } else { sought.min(speech.len()) };
    if (heard as f64) < MATCHED * could_match as f64 && !settings.allow_mismatch {
        return Err(Error::WrongRecording { aligned: heard, words: script.words.len() });
    }
    if let Some(features) = features {
        second_pass(&script, &mut timings, recording, features, settings.language);
    }
    advance(settings.progress, 0.0)?;
    hold_to_given_times(&script, &mut timings);
    if recording.defers_to_bullets() && script.document.chat().is_some() {
        confine_to_given_times(&script, &mut timings);
    }
    for lines in &sequences {
        gaps::estimate(&script, lines, &bounds, &mut timings, &speech, duration);
    }
    Ok(Timed {
        untranscribed: gaps::untranscribed(&timings, &speech, duration),
        transcript: transcript(&script, &timings, settings.language),
        retimed,
    })
}

/// The words that were found, dealt by whole lines into a few runs that have no overlap.
fn lanes(script: &Script, timings: &[Timing]) -> Vec<Vec<usize>> {
    let extent = |words: std::ops::Range<usize>| union(words.filter_map(|i| timings[i].span));
    let mut lines: Vec<_> =
        script.lines.iter().filter_map(|line| Some((extent(line.words.clone())?, line))).collect();
    lines.sort_by_key(|(span, _)| span.start);
    let mut lanes = Vec::<(u64, Vec<usize>)>::new();
    for (span, line) in lines {
        let free = lanes.iter().position(|(end, _)| *end <= span.start).unwrap_or(lanes.len());
        lanes.resize_with(lanes.len().max(free + 1), Default::default);
        lanes[free].0 = span.end;
        lanes[free].1.extend(line.words.clone().filter(|&i| timings[i].span.is_some()));
    }
    lanes.into_iter().map(|(_, words)| words).collect()
}

fn second_pass(
    script: &Script,
    timings: &mut [Timing],
    recording: &dyn Recording,
    features: &Features,
    language: Option<&str>,
) {
    let lanes = lanes(script, timings);
    let spoken = |&index: &usize| {
        let (span, text) = (timings[index].span.unwrap_or_default(), timings[index].spoken.clone());
        SpokenWord { text, start: seconds(span.start), end: seconds(span.end) }
    };
    let mut runs: Vec<Vec<_>> =
        lanes.iter().map(|lane| lane.iter().map(spoken).collect()).collect();
    sharpen(features, language, recording.first_pass(), &mut runs);
    let time = |seconds| ms(seconds).min(recording.duration());
    for (&index, word) in lanes.iter().flatten().zip(runs.iter().flatten()) {
        timings[index].span = Some(Span { start: time(word.start), end: time(word.end) });
    }
}

/// A doubtful word is no reason to widen the time that came with its line.
fn hold_to_given_times(script: &Script, timings: &mut [Timing]) {
    for line in &script.lines {
        let Some(given) = line.given else { continue };
        let timings = &mut timings[line.words.clone()];
        let sure =
            timings.iter().filter(|word| word.confidence >= CLEAR).filter_map(|word| word.span);
        let limits = union(sure.chain([given])).unwrap_or(given);
        for span in timings.iter_mut().filter_map(|word| word.span.as_mut()) {
            let held = Span { start: span.start.max(limits.start), end: span.end.min(limits.end) };
            *span = if held.length() > 0 { held } else { *span };
        }
    }
}

/// Every word keeps a little time. One that loses half of its own is only an estimate.
fn confine_to_given_times(script: &Script, timings: &mut [Timing]) {
    const LEAST: u64 = 40;
    for line in &script.lines {
        let Some(given) = line.given else { continue };
        let count = line.words.len() as u64;
        let least = LEAST.min(given.length() / count.max(1));
        let confine = |time: u64, words_before: u64| {
            time.clamp(
                given.start + words_before * least,
                given.end - (count - words_before) * least,
            )
        };
        for (at, word) in (0..).zip(&mut timings[line.words.clone()]) {
            let Some(span) = word.span else { continue };
            let held = Span { start: confine(span.start, at), end: confine(span.end, at + 1) };
            let kept = held.end.min(span.end).saturating_sub(held.start.max(span.start));
            word.is_aligned &= 2 * kept > span.length();
            word.span = Some(held);
        }
    }
}

fn transcript(script: &Script, timings: &[Timing], language: Option<&str>) -> Transcript {
    let original = script.document.transcript();
    let utterances = original.utterances.iter().zip(&script.lines).map(|(utterance, line)| {
        let heard = union(line.words.clone().filter_map(|index| timings[index].span));
        // A bullet also covers what the transcriber heard and did not write as words.
        let kept = line.given.filter(|_| heard.is_none() || script.document.chat().is_some());
        let span = union(heard.into_iter().chain(kept));
        let words =
            line.words.clone().map(|index| word(&script.words[index].text, &timings[index]));
        Utterance {
            id: utterance.id.clone(),
            recording: utterance.recording.clone(),
            channel: utterance.channel.clone(),
            speaker: utterance.speaker.clone(),
            start: span.map(|span| seconds(span.start)),
            end: span.map(|span| seconds(span.end)),
            content: Content::Words(words.collect()),
        }
    });
    Transcript { utterances: utterances.collect(), language: language.map(str::to_owned) }
}

fn word(text: &str, timing: &Timing) -> Word {
    Word {
        text: text.to_owned(),
        start: timing.span.map(|span| seconds(span.start)),
        end: timing.span.map(|span| seconds(span.end)),
        confidence: Some((timing.confidence * 1000.0).round() / 1000.0),
        status: match timing.span {
            Some(_) if timing.is_aligned => Status::Aligned,
            Some(_) => Status::Estimated,
            None => Status::Unaligned,
        },
    }
}
