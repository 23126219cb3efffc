//! From a path to the frames in which each token was said.
//!
//! The path enters a token's row early, and gives a pause to the token after it. The token's own
//! attention is low in both places, so it says where the token starts.

use std::ops::Range;

use crate::{Attention, Error, Focus, Matrix, Word, dtw, words};

/// Standardising makes silence as telling as speech, so in a short text a long pause would decide
/// the path. This much of the raw attention is added, to outweigh six seconds of it for each token.
const RAW: f32 = 300.0;
/// A token starts where its attention first reaches this share of its peak.
const STRONG: f32 = 0.5;
/// Single frames of silence draw every token's attention; a mirrored median this wide hides them.
const SMOOTHING: usize = 5;
/// How many frames a token may go on after the path has left it, and after its attention has.
const AFTER_PATH: usize = 6;
const AFTER_ATTENTION: usize = 18;

/// For each of `rows`, its part of `frames`: in order and without overlap. A token for which there
/// is no room gets an empty range.
///
/// The first and the last row take in whatever else is heard at the edges. So include the row that
/// predicts the end of the text, or the neighbouring tokens.
pub fn spans(
    focus: &Focus,
    rows: Range<usize>,
    frames: Range<usize>,
) -> Result<Vec<Range<usize>>, Error> {
    let (costs, weights) = (focus.costs(), focus.weights());
    if rows.is_empty() || frames.is_empty() || rows.end > costs.rows() || frames.end > costs.columns
    {
        return Err(Error::OutOfRange);
    }
    let mut usual = vec![0.0; weights.columns];
    for row in 0..weights.rows() {
        let share = weights.row(row).iter().map(|weight| weight / weights.rows() as f32);
        usual.iter_mut().zip(share).for_each(|(usual, share)| *usual += share);
    }
    let mut part = Vec::with_capacity(rows.len() * frames.len());
    for row in rows.clone() {
        let cells = costs.row(row).iter().zip(weights.row(row)).zip(&usual);
        let blended = cells.map(|((cost, weight), usual)| cost - RAW * (weight - usual));
        part.extend(blended.take(frames.end).skip(frames.start));
    }
    let path = dtw(Matrix::new(&part, frames.len())?)?;
    let trim = |(row, visit): (usize, Range<usize>)| {
        let visit = frames.start + visit.start..frames.start + visit.end;
        let strong = strong_part(weights.row(row), visit.clone());
        strong.start..(visit.end + AFTER_PATH).min(strong.end + AFTER_ATTENTION)
    };
    let mut spans: Vec<_> = rows.zip(path.visits).map(trim).collect();
    let mut next_start = frames.end;
    for span in spans.iter_mut().rev() {
        (span.end, next_start) = (span.end.min(next_start), span.start);
    }
    Ok(spans)
}

/// The share of the attention of `rows` that falls in `frames`. A path must put every token
/// somewhere; this tells whether it was said there.
pub fn attention_share(focus: &Focus, rows: Range<usize>, frames: Range<usize>) -> f32 {
    let weights = focus.weights();
    let rows = (rows.start..rows.end.min(weights.rows())).map(|row| weights.row(row));
    let within = |row: &[f32]| row.iter().take(frames.end).skip(frames.start).sum::<f32>();
    let all: f32 = rows.clone().flatten().sum();
    rows.map(within).sum::<f32>() / all.max(f32::MIN_POSITIVE)
}

/// The words of `tokens`, each with its frames. `attention` has a row for each token and,
/// preferably, one more for the end of the text. Punctuation takes no time.
pub fn time_words(
    tokens: &[impl AsRef<[u8]>],
    attention: Attention,
) -> Result<Vec<(Word, Range<usize>)>, Error> {
    if attention.rows < tokens.len() {
        return Err(Error::OutOfRange);
    }
    let spans = spans(&Focus::new(attention)?, 0..attention.rows, 0..attention.frames)?;
    let timed = |word: Word| {
        let frames = spans[word.spoken.start].start..spans[word.spoken.end - 1].end;
        (word, frames)
    };
    Ok(words(tokens).into_iter().map(timed).collect())
}

/// From the first to the last frame of `visit` to which a row attends strongly.
fn strong_part(weights: &[f32], visit: Range<usize>) -> Range<usize> {
    let smooth = |frame: usize| {
        let last = weights.len() - 1;
        let at = |step: usize| {
            last.saturating_sub(last.abs_diff((frame + step).abs_diff(SMOOTHING / 2)))
        };
        let mut near: [f32; SMOOTHING] = std::array::from_fn(|step| weights[at(step)]);
        near.sort_unstable_by(f32::total_cmp);
        near[SMOOTHING / 2]
    };
    let smoothed: Vec<f32> = visit.clone().map(smooth).collect();
    let least = STRONG * smoothed.iter().copied().fold(0.0, f32::max);
    let first = smoothed.iter().position(|&weight| weight >= least).unwrap_or(0);
    let last = smoothed.iter().rposition(|&weight| weight >= least).unwrap_or(first);
    visit.start + first..visit.start + last + 1
}
