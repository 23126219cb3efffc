//! One utterance's words against time: the forward-backward recurrence.
//!
//! Each word is heard, as a token that takes it from the token's start to its end, or is lost and
//! takes about its usual time. Losses come in runs, and a pause may follow any word. The work is
//! the sum of the widths of the words' bands, plus the tokens that start in them.

use std::ops::Range;

use super::clock::Frame;
use super::curve::{Band, Curve, TINY, width};
use super::evidence::{Evidence, Likeness, Spelling};
use super::habits::Habits;
use super::passing::{Lengths, Pair, Pause, add, add_scaled, dot, scaled};

use super::reading::Reading;
use crate::pieces::Pieces;

/// A frame less likely than this is dropped from its band.
const NEGLIGIBLE: f64 = 1e-6;

pub(super) struct Words<'a> {
    pub spellings: &'a [Spelling],
    /// For each word, the frames from the previous word's end to its start; then those of the end.
    pub bands: &'a mut [Band],
    pub is_overlap: bool,
    /// Whether the bands may shrink to where the words are likely to be.
    pub narrows: bool,
}

struct Step {
    hearing: usize,
    from: usize,
    to: usize,
    weight: f64,
    likeness: Likeness,
}

/// Space that [`explain`] reuses.
#[derive(Default)]
pub(super) struct Scratch {
    /// By word and frame: the weight of all that ends the previous word there, and that starts this one.
    ended: Vec<Pair>,
    starting: Vec<Pair>,
    steps: Vec<Step>,
    /// Each word's cells and steps.
    layout: Vec<(usize, Range<usize>)>,
    later: Vec<Pair>,
    through: Vec<Pair>,
    silent: [Vec<f64>; 2],
    lengths: Lengths,
}

/// Weighs every way of saying the words, given weights for their `start` and `end` that cover the
/// first and last band.
pub(super) fn explain(
    words: Words<'_>,
    [start, end]: [&Curve; 2],
    evidence: &Evidence,
    habits: &mut Habits,
    scratch: &mut Scratch,
) -> Reading {
    forward(&words, start, evidence, habits, scratch);
    let last_cells = &scratch.ended[scratch.ended.len() - end.weights.len()..];
    let end_by_words = last_cells.iter().map(|[heard, lost]| heard + lost).collect();
    let end_by_words = Curve::normalised(end.first, end_by_words);
    let mut reading = Reading { end: end_by_words.times(end), end_by_words, ..Reading::default() };

    scratch.later.clear();
    scratch.later.extend(end.weights.iter().map(|&weight| [weight; 2]));
    let mut narrowed = likely(end.first, &reading.end.weights);
    for index in (0..words.spellings.len()).rev() {
        let band = backward(&words, index, evidence, habits, scratch, &mut reading);
        if words.narrows {
            words.bands[index + 1] = std::mem::replace(&mut narrowed, band);
        }
    }
    if words.narrows {
        words.bands[0] = narrowed;
    }
    let start_by_words = scratch.later.iter().map(|[later, _]| *later).collect();
    let start_by_words = Curve::normalised(start.first, start_by_words);
    Reading { start: start_by_words.times(start), start_by_words, ..reading }
}

/// The places in `Habits::losses` of word `index`, after a heard word and after a lost one.
fn loss_contexts(words: &Words<'_>, index: usize) -> (usize, usize, [usize; 2]) {
    let after = if index == 0 { [2, 2] } else { [0, 1] };
    (words.is_overlap.into(), words.spellings[index].is_minor.into(), after)
}

fn chances_of_loss(words: &Words<'_>, index: usize, habits: &Habits) -> Pair {
    let (overlap, minor, after) = loss_contexts(words, index);
    let losses = &habits.losses[overlap][minor];
    [losses[after[0]].chances[1], losses[after[1]].chances[1]]
}

fn forward(
    words: &Words<'_>,
    start: &Curve,
    evidence: &Evidence,
    habits: &Habits,
    scratch: &mut Scratch,
) {
    let Scratch { ended, starting, steps, layout, silent: [before, after], lengths, .. } = scratch;
    ended.clear();
    starting.clear();
    steps.clear();
    layout.clear();
    ended.extend(start.weights.iter().map(|&weight| [weight, 0.0]));
    let worth: [f64; 5] =
        std::array::from_fn(|i| habits.likeness.chances[i] / evidence.by_chance[i]);
    for (index, word) in words.spellings.iter().enumerate() {
        let (band, next) = (&words.bands[index], &words.bands[index + 1]);
        let first = starting.len();

        let lost = chances_of_loss(words, index, habits);
        let kept = [1.0 - lost[0], 1.0 - lost[1]];

        let mut pause = Pause::new(index, habits);
        starting.resize(ended.len(), [0.0; 2]);
        before.resize(width(band), 0.0);
        let cells = &mut starting[first..];
        for ((cell, unheard), &end) in cells.iter_mut().zip(before.iter_mut()).zip(&ended[first..])
        {
            *cell = add(pause.step(end));
            *unheard = dot(*cell, lost);
        }
        after.clear();
        after.resize(width(next), 0.0);
        lengths.pass(word, before, after, next.start - band.start, 1);
        let next_first = ended.len();
        ended.extend(after.iter().map(|&weight| [0.0, weight]));
        let arrivals = &mut ended[next_first..];

        let first_step = steps.len();
        // Speakers draw out the end of a phrase, seldom its start.
        let is_opening = index == 0 && words.spellings.len() > 1 && !word.is_minor;
        for at in evidence.starting_in(band) {
            let hearing = &evidence.hearings[at];
            if next.contains(&hearing.end) {
                let likeness = word.likeness(&hearing.spelling);
                let support = match likeness {
                    _ if word.id == Pieces::UNKNOWN => 1.0,
                    Likeness::Same => habits.likeness.chances[0] * word.rarity,
                    _ => worth[likeness as usize],
                };
                let price = habits.strays + evidence.bids[hearing.token].max(0.0);
                let part = match hearing.trim {
                    Some(1) if is_opening => habits.trim.chances[1] * hearing.fit * 4.0,
                    Some(trim) => habits.trim.chances[trim] * hearing.fit,
                    None => 1.0,
                };
                let weight = support * part / price;
                let (from, to) =
                    ((hearing.start - band.start) as usize, (hearing.end - next.start) as usize);
                arrivals[to][0] += dot(cells[from], kept) * weight;
                steps.push(Step { hearing: at, from, to, weight, likeness });
            }
        }
        rescale(arrivals);
        layout.push((first, first_step..steps.len()));
    }
}

/// Takes `scratch.later` from the end of word `index` to the end of the word before, and returns
/// the likely part of its band.
fn backward(
    words: &Words<'_>,
    index: usize,
    evidence: &Evidence,
    habits: &mut Habits,
    scratch: &mut Scratch,
    reading: &mut Reading,
) -> Band {
    let Scratch {
        ended,
        starting,
        steps,
        layout,
        later,
        through,
        silent: [before, after],
        lengths,
    } = scratch;
    let (word, band) = (&words.spellings[index], &words.bands[index]);
    let (first, own_steps) = layout[index].clone();
    let (ended, starting) = (&ended[first..][..width(band)], &starting[first..][..width(band)]);
    let lost = chances_of_loss(words, index, habits);
    let kept = [1.0 - lost[0], 1.0 - lost[1]];

    // By frame, the weight of all that follows if this word starts there and is heard, or is lost.
    after.clear();
    after.extend(later.iter().map(|[_, lost]| lost));
    before.clear();
    before.resize(width(band), TINY);
    let shift = band.start - words.bands[index + 1].start;
    lengths.pass(word, after, before, shift, -1);
    through.clear();
    through.extend(before.iter().map(|&weight| [0.0, weight]));
    for step in &steps[own_steps.clone()] {
        through[step.from][0] += step.weight * later[step.to][0];
    }
    let (mut heard, mut unheard) = ([0.0; 2], [0.0; 2]);
    for (&cell, &[if_heard, if_lost]) in starting.iter().zip(through.iter()) {
        (heard, unheard) = (add_scaled(heard, cell, if_heard), add_scaled(unheard, cell, if_lost));
    }
    let scale = 1.0 / (dot(heard, kept) + dot(unheard, lost));
    let (overlap, minor, after) = loss_contexts(words, index);
    for was in 0..2 {
        let counts = &mut habits.losses[overlap][minor][after[was]].counts;
        *counts = add_scaled(*counts, [heard[was] * kept[was], unheard[was] * lost[was]], scale);
    }

    for step in &steps[own_steps] {
        let chance = dot(starting[step.from], kept) * step.weight * later[step.to][0] * scale;
        if chance > NEGLIGIBLE {
            let hearing = &evidence.hearings[step.hearing];
            reading.claims.push((hearing.token, chance));
            if word.id != Pieces::UNKNOWN {
                habits.likeness.counts[step.likeness as usize] += chance;
                reading.recognised += if step.likeness <= Likeness::Close { chance } else { 0.0 };
            }
            if let Some(trim) = hearing.trim {
                habits.trim.counts[trim] += chance;
            }
            for (edge, word, time) in
                [(0, 0, hearing.span.start), (1, words.spellings.len() - 1, hearing.span.end)]
            {
                if index == word {
                    reading.edges[edge].offer(time, chance, hearing.trim.is_some());
                }
            }
        }
    }

    later.clear();
    later.resize(width(band), [0.0; 2]);
    let (mut pause, mut pauses) = (Pause::new(index, habits), [0.0; 3]);
    for at in (0..later.len()).rev() {
        let [if_heard, if_lost] = through[at];
        let onward = add_scaled(scaled(kept, if_heard), lost, if_lost);
        let kinds = pause.step(onward);
        for kind in 0..3 {
            pauses[kind] += dot(ended[at], kinds[kind]);
        }
        later[at] = add(kinds);
        before[at] = (dot(ended[at], later[at]) + dot(starting[at], onward)) * scale;
    }
    if index > 0 {
        for (count, weight) in habits.pause.counts.iter_mut().zip(pauses) {
            *count += weight * scale;
        }
    }
    rescale(later);
    likely(band.start, before)
}

fn rescale(cells: &mut [Pair]) {
    let mut sum = [0.0; 2];
    for &cell in cells.iter() {
        sum = add_scaled(sum, cell, 1.0);
    }
    let scale = 1.0 / (sum[0] + sum[1] + f64::MIN_POSITIVE);
    for cell in cells {
        *cell = add_scaled([TINY; 2], *cell, scale);
    }
}

/// From the first to the last frame whose chance is not negligible.
fn likely(first: Frame, chances: &[f64]) -> Band {
    let counts = |&chance: &f64| chance > NEGLIGIBLE;
    let from = chances.iter().position(counts).unwrap_or(0);
    let to = chances.iter().rposition(counts).map_or(chances.len(), |at| at + 1);
    first + from as Frame..first + to as Frame
}

#[cfg(test)]
mod tests {
    use super::super::clock::Clock;
    use super::*;
    use crate::{Token, Utterance};

    /// The weight of going from a start to an end is known only up to a factor for each start when
    /// found forward, and for each end when found backward. A cross ratio cancels both.
    #[test]
    fn both_directions_weigh_the_same_paths() {
        let tokens = [
            Token::new("red", 300, 600),
            Token::new("kit", 700, 900),
            Token::new("flew", 900, 2100),
        ];
        let pieces = Pieces::new(&[Utterance::new("A", ["red", "kite", "flew"])], &tokens);
        let evidence =
            Evidence::new(&pieces, &Clock::new(tokens.iter().map(|token| token.span), None));
        let spellings: Vec<_> =
            pieces.said.iter().map(|said| evidence.spellings[said.id as usize]).collect();
        let only = |band: Band, at| Curve {
            first: band.start,
            weights: band.map(|frame| f64::from(frame == at)).collect(),
        };
        let read = |start, end| {
            let bands = &mut [0..9, 2..14, 5..20, 8..25];
            let words = Words { spellings: &spellings, bands, is_overlap: false, narrows: false };
            explain(
                words,
                [&only(0..9, start), &only(8..25, end)],
                &evidence,
                &mut Habits::new(),
                &mut Scratch::default(),
            )
        };
        let [first, second] = [read(3, 21), read(5, 14)];
        let ratio = |curve: &Curve, a: Frame, b: Frame| {
            curve.weights[(a - curve.first) as usize] / curve.weights[(b - curve.first) as usize]
        };
        let forward = ratio(&first.end_by_words, 21, 14) / ratio(&second.end_by_words, 21, 14);
        let backward = ratio(&first.start_by_words, 3, 5) / ratio(&second.start_by_words, 3, 5);
        assert!(
            (forward / backward - 1.0).abs() < 1e-9 && (forward - 1.0).abs() > 0.01,
            "{forward} {backward}"
        );
    }
}
