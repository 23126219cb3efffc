//! Times a passage's words. Tokens map back to words by index.

use std::ops::Range;

use forced_align::{Emissions, Leeway, Path};
use model::Millis;

use super::heard::Heard;
use super::spelling::{Reading, WORD_START};
use crate::engine::seam::{Answer, Found, Passage};
use crate::error::Error;
use crate::tuning::ctc::{
    NO_SKIP, PAUSE, READING_NEIGHBOURS as NEIGHBOURS, READING_REACH, STRAY, UNCLEAR,
};

/// A word that the model can spell.
#[derive(Clone)]
struct Spelt<'a> {
    /// Its place in the passage.
    index: usize,
    reading: &'a Reading,
    /// The cost of a break before it.
    break_cost: f32,
}

/// A best path, and each word's tokens in it.
struct Search {
    path: Path,
    tokens: Vec<Range<usize>>,
    first_frame: usize,
}

pub(super) fn time(heard: &Heard, passage: &Passage) -> Result<Vec<Answer>, Error> {
    let readings = passage.words.iter().map(|w| {
        heard
            .vocabulary
            .readings(if heard.is_english { w.as_read() } else { &w.text }, heard.is_english)
    });
    let readings: Vec<Vec<Reading>> = readings.collect();
    let mut answers: Vec<Answer> = (readings.iter())
        .map(|readings| if readings.is_empty() { Answer::Unspellable } else { Answer::Missing })
        .collect();
    let (habits, frame) = (heard.vocabulary.habits(), |time| heard.vocabulary.frame(time));
    let (mut words, mut break_cost) = (Vec::new(), habits.word_break);
    for (index, word) in passage.words.iter().enumerate() {
        // Neighbours are cut off by the window, wherever that falls.
        if word.after_break || readings[index].is_empty() || !passage.own.contains(&index) {
            break_cost = habits.line_break;
        }
        if let Some(reading) = readings[index].first() {
            words.push(Spelt { index, reading, break_cost });
            break_cost = habits.word_break;
        }
    }

    let all = heard.likeliest.len();
    let end = if passage.window.end >= heard.duration { all } else { frame(passage.window.end) };
    let frames = frame(passage.window.start)..end.min(all);
    if !frames.is_empty() && passage.window.length() > 0 {
        let is_vouched_for = passage.is_given && clarity(heard, frames.clone()) < UNCLEAR;
        let skip = if is_vouched_for { habits.skip_vouched_for } else { habits.skip };
        let mut best = search(heard, &words, frames.clone(), skip)?;
        if choose_readings(heard, &mut words, &readings, &best, &frames)? {
            best = search(heard, &words, frames, skip)?;
        }
        let (mut departures, mut after_break) = (best.path.departures.iter().peekable(), false);
        for (at, word) in words.iter().enumerate() {
            let Some(frames) = best.frames(at) else { continue };
            while departures.next_if(|gone| best.first_frame + gone.start < frames.start).is_some()
            {
                after_break = true;
            }
            let (span, fit) = (best.span(heard, at, word.reading), best.fit(heard, at));
            let spoken = word.reading.spoken.clone();
            answers[word.index] = Answer::Found(Found {
                span,
                fit,
                attention: None,
                is_recognised: false,
                spoken,
                after_break,
            });
            after_break = false;
        }
    }
    Ok(answers.drain(passage.own.clone()).collect())
}

/// The mean probability of the likeliest token, in frames where that beats the blank.
pub(super) fn clarity(heard: &Heard, frames: Range<usize>) -> f32 {
    let (classes, blank) = (heard.vocabulary.classes(), heard.vocabulary.blank);
    let said = frames.filter(|&frame| heard.likeliest[frame] != blank);
    let peaks = said.map(|it| heard.log_probs[it * classes + heard.likeliest[it] as usize].exp());
    let (sum, count) = peaks.fold((0.0, 0.0), |(sum, count), peak| (sum + peak, count + 1.0));
    if count > 0.0 { sum / count } else { 1.0 }
}

fn search(
    heard: &Heard,
    words: &[Spelt],
    frames: Range<usize>,
    skip: f32,
) -> Result<Search, Error> {
    let (mut targets, mut breaks, mut tokens) = (Vec::new(), Vec::new(), Vec::new());
    for word in words {
        let cost = if targets.is_empty() { 0.0 } else { word.break_cost };
        if let Some(delimiter) = heard.vocabulary.delimiter.filter(|_| !targets.is_empty()) {
            targets.push(delimiter);
            breaks.push(cost);
        }
        tokens.push(targets.len()..targets.len() + word.reading.tokens.len());
        targets.extend(&word.reading.tokens);
        breaks.push(cost);
        breaks.resize(targets.len(), f32::INFINITY);
    }
    breaks.push(0.0);
    let classes = heard.vocabulary.classes();
    let scores = &heard.log_probs[frames.start * classes..frames.end * classes];
    let options = forced_align::Options {
        blank: heard.vocabulary.blank,
        leeway: Some(Leeway { breaks: &breaks, absorb: heard.vocabulary.habits().absorb, skip }),
        ..Default::default()
    };
    let path = forced_align::align(Emissions::new(scores, classes)?, &targets, options)?;
    Ok(Search { path, tokens, first_frame: frames.start })
}

/// Tries the other readings of numbers and symbols between their neighbours. True if any is better.
fn choose_readings<'a>(
    heard: &Heard,
    words: &mut [Spelt<'a>],
    readings: &'a [Vec<Reading>],
    first_try: &Search,
    frames: &Range<usize>,
) -> Result<bool, Error> {
    let mut changed = false;
    for at in 0..words.len() {
        let choices = &readings[words[at].index];
        if choices.len() < 2 {
            continue;
        }
        let is_found = |i: &usize| first_try.frames(*i).is_some();
        let earlier = (at.saturating_sub(4 * NEIGHBOURS)..at).rev().filter(is_found);
        let later = (at + 1..words.len().min(at + 4 * NEIGHBOURS)).filter(is_found);
        let mut near: Vec<_> =
            earlier.take(NEIGHBOURS).chain([at]).chain(later.take(NEIGHBOURS)).collect();
        near.sort_unstable();
        let found: Vec<_> = near.iter().filter_map(|&i| first_try.frames(i)).collect();
        let (Some(first), Some(last)) = (found.first(), found.last()) else { continue };
        // With few neighbours on one side, nothing holds that edge in place.
        let own = near.partition_point(|&i| i < at);
        let slack = |neighbours| {
            heard.vocabulary.frame(if neighbours < NEIGHBOURS { READING_REACH } else { PAUSE })
        };
        let start = first.start.saturating_sub(slack(own)).max(frames.start);
        let end = (last.end + slack(near.len() - own - 1)).min(frames.end);

        let mut phrase: Vec<_> = near.iter().map(|&i| words[i].clone()).collect();
        let mut best = (f64::NEG_INFINITY, words[at].reading);
        for reading in choices {
            phrase[own].reading = reading;
            let tried = search(heard, &phrase, start..end, NO_SKIP)?;
            if tried.frames(own).is_some() && tried.path.score() > best.0 {
                best = (tried.path.score(), reading);
            }
        }
        changed |= best.1 != words[at].reading;
        words[at].reading = best.1;
    }
    Ok(changed)
}

impl Search {
    /// From a word's first token to its last, in the recording's frames.
    fn frames(&self, word: usize) -> Option<Range<usize>> {
        let spans = &self.path.spans[self.tokens[word].clone()];
        let frames = spans.first()?.start + self.first_frame..spans.last()?.end + self.first_frame;
        (!frames.is_empty()).then_some(frames)
    }

    fn fit(&self, heard: &Heard, word: usize) -> f64 {
        let (tokens, spans) = (&self.tokens[word], &self.path.spans);
        let (first, last) = (&spans[tokens.start], &spans[tokens.end - 1]);
        // What is heard beside a word and is in no other counts against it.
        let frames = if heard.vocabulary.has_pieces {
            // Pieces show where a word starts, so only those that go on with it count.
            let next = spans[tokens.end..].iter().find(|span| !span.is_empty());
            let limit = last.end + heard.vocabulary.frame(PAUSE);
            let limit = next.map_or(self.path.scores.len(), |span| span.start).min(limit);
            let text =
                |frame| heard.vocabulary.text(heard.likeliest[self.first_frame + frame] as usize);
            first.start
                ..(last.end..limit).find(|&it| text(it).starts_with(WORD_START)).unwrap_or(limit)
        } else {
            let is_said = |span: &&Range<usize>| !span.is_empty();
            let before = spans[tokens.start.saturating_sub(2)..tokens.start].iter().filter(is_said);
            let after = spans[tokens.end..].iter().take(2).filter(is_said);
            let start = before.map(|span| span.end.midpoint(first.start)).min();
            let end = after.map(|span| span.start.midpoint(last.end)).max();
            start.unwrap_or(first.start)..end.unwrap_or(last.end)
        };

        let (classes, departures) = (heard.vocabulary.classes(), &self.path.departures);
        let is_away = |&frame: &usize| {
            let next = departures.partition_point(|gone| gone.end <= frame);
            departures.get(next).is_some_and(|gone| gone.contains(&frame))
        };
        let shortfall = |frame: usize| {
            let scores = &heard.log_probs[(self.first_frame + frame) * classes..][..classes];
            f64::from(
                scores[heard.likeliest[self.first_frame + frame] as usize]
                    - self.path.scores[frame],
            )
        };
        let total: f64 = frames.filter(|frame| !is_away(frame)).map(shortfall).sum();
        let count = tokens.len() + usize::from(!heard.vocabulary.has_pieces);
        (-total / count as f64 / heard.vocabulary.habits().half_confident).exp2()
    }

    fn span(&self, heard: &Heard, word: usize, reading: &Reading) -> Millis {
        let pause = heard.vocabulary.frame(PAUSE);
        let spans = &self.path.spans[self.tokens[word].clone()];
        let peak = |span: &Range<usize>| {
            f64::from(self.path.scores[span.clone()].iter().copied().fold(f32::MIN, f32::max)).exp()
        };
        let weight = |spans: &[Range<usize>]| spans.iter().map(peak).sum::<f64>();

        // Silence is free inside a word too, so a letter that was not heard can stray into a pause.
        let bursts: Vec<_> = spans.chunk_by(|a, b| b.start - a.end < pause).collect();
        let main =
            (0..bursts.len()).max_by(|&a, &b| weight(bursts[a]).total_cmp(&weight(bursts[b])));
        let (mut first, mut last) = (main.unwrap_or(0), main.unwrap_or(0));
        let belongs = |burst: &[Range<usize>], gap: usize| {
            let is_heard = weight(burst) >= STRAY * burst.len() as f64;
            is_heard && (gap < 2 * pause || reading.spoken.contains(' '))
        };
        let gap_after = |i: usize| bursts[i + 1][0].start - bursts[i][bursts[i].len() - 1].end;
        while first > 0 && belongs(bursts[first - 1], gap_after(first - 1)) {
            first -= 1;
        }
        while last + 1 < bursts.len() && belongs(bursts[last + 1], gap_after(last)) {
            last += 1;
        }

        let time = |frame: usize| heard.vocabulary.time(self.first_frame + frame);
        let (start, end) = (bursts[first][0].start, bursts[last][bursts[last].len() - 1].end);
        Millis { start: time(start), end: time(end) }
    }
}
