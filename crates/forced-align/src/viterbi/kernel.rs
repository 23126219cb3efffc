//! The recurrence. For each slot `j`, from one frame to the next:
//!
//! ```text
//! here[j]  = max(token[j], blank[j])
//! ready[j] = max(token[j] + straight[j], blank[j], away[j] + rejoin[j])
//! token[j] = max(token[j], ready[j - 1])                        + emission of class[j]
//! blank[j] = here[j]                                            + emission of the blank
//! away[j]  = max(away[j], here[i] + leave[i] for i <= j)  + score of being away
//! ```
//!
//! A few vectors of slots stay in registers for a strip of frames, and hand their right edge to
//! the next few. So memory is touched once a strip, however long the targets are.

// Loops here go by index, because iterator adapters fail to inline into the dispatched code.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use lanes::{MOST_LANES, Squares, shift_in, transpose};

use super::input::Emissions;
use super::trellis::{COLUMN, NEVER, Row, STRIP, Trellis, VECTORS, place};

const _: () = assert!(COLUMN == VECTORS * MOST_LANES);
/// An alphabet this small is transposed whole.
const FEW_CLASSES: usize = 96;
/// A larger one is read this many frames at a time: more might not share the cache.
const FRAMES_AT_ONCE: usize = 8;

/// Advances rows, and owns the buffers for it.
pub(super) struct Kernel<'a> {
    level: Level,
    trellis: &'a Trellis<'a>,
    /// The strip's emissions, by class or by frame.
    table: Vec<f32>,
    /// For each class in the table, the strip that it holds.
    loaded: Vec<usize>,
    /// The classes that the table lacks.
    missing: Vec<u32>,
}

impl<'a> Kernel<'a> {
    pub fn new(level: Level, trellis: &'a Trellis<'a>) -> Self {
        Self { level, trellis, table: Vec::new(), loaded: Vec::new(), missing: Vec::new() }
    }

    /// The best score of a token or blank in `row`.
    pub fn best(&self, row: &Row) -> f32 {
        dispatch!(self.level, simd => best(simd, row, self.trellis.last_slot))
    }

    /// Takes `row` through a strip, less `shift`, as far as the slot `goal`. `history`, if not
    /// empty, receives the row before each frame. Then only what can reach `goal` is sure.
    pub fn advance(
        &mut self,
        row: &mut Row,
        strip: usize,
        shift: f32,
        goal: usize,
        history: &mut [f32],
    ) {
        match (self.trellis.has_leeway(), history.is_empty()) {
            (false, true) => self.advance_as::<false, false>(row, strip, shift, goal, history),
            (false, false) => self.advance_as::<false, true>(row, strip, shift, goal, history),
            (true, true) => self.advance_as::<true, false>(row, strip, shift, goal, history),
            (true, false) => self.advance_as::<true, true>(row, strip, shift, goal, history),
        }
    }

    fn advance_as<const LEEWAY: bool, const RECORD: bool>(
        &mut self,
        row: &mut Row,
        strip: usize,
        shift: f32,
        goal: usize,
        history: &mut [f32],
    ) {
        dispatch!(self.level, simd => self.run::<_, LEEWAY, RECORD>(simd, row, strip, shift, goal, history));
    }

    #[inline(always)]
    fn run<S: Simd, const LEEWAY: bool, const RECORD: bool>(
        &mut self,
        simd: S,
        row: &mut Row,
        strip: usize,
        shift: f32,
        goal: usize,
        history: &mut [f32],
    ) {
        let trellis = self.trellis;
        let lanes = S::f32s::LEN;
        let frames = trellis.frames_of(strip..strip + 1);
        let classes = trellis.emissions.classes;
        // The widest vectors hold an alphabet in two registers, and pick from them in one step.
        let pick = lanes == MOST_LANES && classes <= 2 * lanes;
        // Without skips, a path gains at most one slot a frame.
        let lowest = if RECORD && !LEEWAY { goal.saturating_sub(frames.len()) } else { 0 };
        let slots =
            lowest.max(row.first_column * COLUMN)..(goal + 1).min(row.columns().end * COLUMN);
        let table = if pick {
            self.load_by_frame(strip)
        } else if classes <= FEW_CLASSES {
            self.load_every_class(simd, strip)
        } else {
            self.load_by_class(strip, slots.clone())
        };
        let mut blank_scores = [0.0; STRIP];
        for frame in frames.clone() {
            blank_scores[frame % STRIP] = trellis.emissions.scores[frame * classes + trellis.blank];
        }
        let away_scores = if LEEWAY { &trellis.away[frames.clone()] } else { &[] };

        let never = S::f32s::splat(simd, NEVER);
        let mut ready_edge = [never; STRIP];
        let mut away_edge = [NEVER; STRIP];
        let gathered: &mut [_] = if pick { &mut [] } else { &mut [[never; VECTORS]; STRIP] };
        let (row_len, column_len) = (row.scores.len(), row.states * COLUMN);

        let width = VECTORS * lanes;
        for slot in (slots.start / width..slots.end.div_ceil(width)).map(|group| group * width) {
            let mut count = frames.len().min(STRIP);
            if RECORD && !LEEWAY {
                count = count.min(count + slot + width - goal);
            }
            let at = (slot / COLUMN - row.first_column) * column_len + place(slot % COLUMN);
            let picks = picks(simd, &trellis.class[place(slot)..]);
            if !pick {
                gather(simd, table, &trellis.class[place(slot)..], count, gathered);
            }
            let straight = load(simd, &trellis.straight[place(slot)..]);
            let mut token = load(simd, &row.scores[at..]);
            let mut blank = load(simd, &row.scores[at + COLUMN..]);
            let [mut away, mut leave, mut rejoin] = [[never; VECTORS]; 3];
            if LEEWAY {
                away = load(simd, &row.scores[at + 2 * COLUMN..]);
                leave = load(simd, &trellis.leave[place(slot)..]);
                rejoin = load(simd, &trellis.rejoin[place(slot)..]);
            }
            for v in 0..VECTORS {
                (token[v], blank[v], away[v]) =
                    (token[v] - shift, blank[v] - shift, away[v] - shift);
            }
            for frame in 0..count {
                if RECORD {
                    store::<S, LEEWAY>(&mut history[frame * row_len + at..], token, blank, away);
                }
                let mut token_scores = [never; VECTORS];
                if pick {
                    let scores = &table[frame * classes..][..2 * lanes];
                    let low = S::f32s::from_slice(simd, &scores[..lanes]);
                    let high = S::f32s::from_slice(simd, &scores[lanes..]);
                    for v in 0..VECTORS {
                        token_scores[v] = low.concat_swizzle_dyn(high, picks[v]);
                    }
                } else {
                    token_scores = gathered[frame];
                }
                macro_rules! ready {
                    ($v:expr) => {{
                        let ready = blank[$v].max(token[$v] + straight[$v]);
                        if LEEWAY { ready.max(away[$v] + rejoin[$v]) } else { ready }
                    }};
                }
                // Last vector first, so that few values are alive at once.
                let (last, mut gone) = (ready!(VECTORS - 1), [never; VECTORS]);
                for v in (0..VECTORS).rev() {
                    let left =
                        if v == 0 { shift_in::<S>(ready_edge[frame], last) } else { ready!(v - 1) };
                    let here = token[v].max(blank[v]);
                    token[v] = token[v].max(left) + token_scores[v];
                    blank[v] = here + blank_scores[frame];
                    gone[v] = here + leave[v];
                }
                ready_edge[frame] = last;
                if LEEWAY {
                    for v in 1..VECTORS {
                        gone[v] = gone[v].max(gone[v - 1]);
                    }
                    let edge = S::f32s::splat(simd, away_edge[frame]);
                    let by_lane = running_max::<S>(gone[VECTORS - 1]).max(edge);
                    away_edge[frame] = by_lane[lanes - 1];
                    let earlier = shift_in::<S>(edge, by_lane);
                    for v in 0..VECTORS {
                        away[v] = away[v].max(gone[v]).max(earlier) + away_scores[frame];
                    }
                }
            }
            store::<S, LEEWAY>(&mut row.scores[at..], token, blank, away);
        }
    }

    /// Copies into the table a run of frames for each class.
    #[inline(always)]
    #[expect(clippy::needless_range_loop, reason = "iterator adapters fail to inline here")]
    fn load_every_class<S: Simd>(&mut self, simd: S, strip: usize) -> &[f32] {
        let (Emissions { scores, classes }, lanes) = (self.trellis.emissions, S::f32s::LEN);
        let squares = Squares::new(scores);
        self.table.resize(classes * STRIP, 0.0);
        for frame in (0..STRIP / lanes).map(|block| block * lanes) {
            for first in (0..classes.div_ceil(lanes)).map(|block| block * lanes) {
                let corner = (strip * STRIP + frame) * classes + first;
                let square = squares.transposed(simd, corner, classes);
                let runs = self.table[first * STRIP..].as_chunks_mut::<STRIP>().0;
                for class in 0..lanes {
                    if let Some(run) = runs.get_mut(class) {
                        square[class].store_slice(&mut run[frame..frame + lanes]);
                    }
                }
            }
        }
        &self.table
    }

    /// Copies into the table a run of frames for each class that these slots read.
    fn load_by_class(&mut self, strip: usize, slots: Range<usize>) -> &[f32] {
        let Trellis { emissions, class, .. } = self.trellis;
        self.table.resize(emissions.classes * STRIP, 0.0);
        self.loaded.resize(emissions.classes, usize::MAX);
        let is_missing =
            |&id: &u32| std::mem::replace(&mut self.loaded[id as usize], strip) != strip;
        self.missing.clear();
        self.missing.extend(slots.map(|slot| class[place(slot)]).filter(is_missing));
        let (runs, last) = (self.table.as_chunks_mut::<STRIP>().0, emissions.frames() - 1);
        for first in (0..STRIP).step_by(FRAMES_AT_ONCE) {
            let frames: [_; FRAMES_AT_ONCE] =
                std::array::from_fn(|at| emissions.frame(last.min(strip * STRIP + first + at)));
            for &class in &self.missing {
                let scores = frames.map(|scores| scores[class as usize]);
                runs[class as usize][first..first + FRAMES_AT_ONCE].copy_from_slice(&scores);
            }
        }
        &self.table
    }

    /// A strip's emissions, with two whole vectors to read at the start of every frame.
    fn load_by_frame(&mut self, strip: usize) -> &[f32] {
        let Emissions { scores, classes } = self.trellis.emissions;
        let scores = &scores[strip * STRIP * classes..];
        let needed = STRIP * classes + 2 * MOST_LANES;
        if scores.len() >= needed {
            return scores;
        }
        self.table.clear();
        self.table.extend_from_slice(scores);
        self.table.resize(needed, 0.0);
        &self.table
    }
}

#[inline(always)]
fn best<S: Simd>(simd: S, row: &Row, last_slot: usize) -> f32 {
    let lanes = S::f32s::LEN;
    let never = S::f32s::splat(simd, NEVER);
    let ramp = S::u32s::from_fn(simd, |lane| (lane * VECTORS) as u32);
    let mut best = never;
    for column in row.columns() {
        let scores = &row.scores[(column - row.first_column) * row.states * COLUMN..][..2 * COLUMN];
        let live = (last_slot + 1 - column * COLUMN).min(COLUMN) as u32;
        for first in (0..COLUMN / lanes).map(|vector| vector * lanes) {
            let token = S::f32s::from_slice(simd, &scores[first..][..lanes]);
            let blank = S::f32s::from_slice(simd, &scores[COLUMN + first..][..lanes]);
            let slots = ramp + (first % MOST_LANES * VECTORS + first / MOST_LANES) as u32;
            best = best.max(slots.simd_lt(live).select(token.max(blank), never));
        }
    }
    best.reduce_max()
}

/// Each slot's emission in the first frames of a strip, from a table by class. Transposing runs of
/// frames is several times faster than the processor's gather.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    table: &[f32],
    classes: &[u32],
    frames: usize,
    scores: &mut [[S::f32s; VECTORS]],
) {
    let lanes = S::f32s::LEN;
    let (table, scores) = (table.as_chunks::<STRIP>().0, &mut scores[..STRIP]);
    for v in 0..VECTORS {
        let mut runs = [&table[0]; MOST_LANES];
        for lane in 0..lanes {
            runs[lane] = &table[classes[v * MOST_LANES + lane] as usize];
        }
        for first in (0..frames.min(STRIP).div_ceil(lanes)).map(|block| block * lanes) {
            let mut square = [S::f32s::splat(simd, 0.0); MOST_LANES];
            for lane in 0..lanes {
                square[lane] = S::f32s::from_slice(simd, &runs[lane][first..first + lanes]);
            }
            let square = transpose::<S>(square);
            for frame in 0..lanes {
                scores[first + frame][v] = square[frame];
            }
        }
    }
}

/// The byte shuffles that pick each slot's class from a frame held in two vectors.
#[inline(always)]
fn picks<S: Simd>(simd: S, classes: &[u32]) -> [S::u8s; VECTORS] {
    let lanes = S::u32s::LEN;
    let mut picks = [S::u8s::splat(simd, 0); VECTORS];
    for v in 0..VECTORS {
        let classes = S::u32s::from_slice(simd, &classes[v * MOST_LANES..][..lanes]);
        picks[v] = (classes * 0x0404_0404 + 0x0302_0100).to_bytes();
    }
    picks
}

#[inline(always)]
fn running_max<S: Simd>(mut vector: S::f32s) -> S::f32s {
    vector = vector.max(vector.shift_elements_right::<1>(NEVER));
    vector = vector.max(vector.shift_elements_right::<2>(NEVER));
    if S::f32s::LEN >= 8 {
        vector = vector.max(vector.shift_elements_right::<4>(NEVER));
    }
    if S::f32s::LEN >= 16 {
        vector = vector.max(vector.shift_elements_right::<8>(NEVER));
    }
    vector
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32]) -> [S::f32s; VECTORS] {
    let mut vectors = [S::f32s::splat(simd, 0.0); VECTORS];
    let values = &values[..COLUMN - MOST_LANES + S::f32s::LEN];
    for v in 0..VECTORS {
        vectors[v] = S::f32s::from_slice(simd, &values[v * MOST_LANES..][..S::f32s::LEN]);
    }
    vectors
}

#[inline(always)]
fn store<S: Simd, const LEEWAY: bool>(
    column: &mut [f32],
    token: [S::f32s; VECTORS],
    blank: [S::f32s; VECTORS],
    away: [S::f32s; VECTORS],
) {
    let lanes = S::f32s::LEN;
    let column = &mut column[..(2 + usize::from(LEEWAY)) * COLUMN - MOST_LANES + lanes];
    for v in 0..VECTORS {
        token[v].store_slice(&mut column[v * MOST_LANES..][..lanes]);
        blank[v].store_slice(&mut column[COLUMN + v * MOST_LANES..][..lanes]);
        if LEEWAY {
            away[v].store_slice(&mut column[2 * COLUMN + v * MOST_LANES..][..lanes]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_best_score_is_that_of_a_token_or_blank_up_to_the_last_slot() {
        for (states, last_slot) in [(2, 2 * COLUMN), (3, 2 * COLUMN + 21), (2, 3 * COLUMN - 2)] {
            for peak in 0..2 * states * COLUMN {
                let mut row =
                    Row { first_column: 1, states, scores: vec![0.0; 2 * states * COLUMN] };
                row.scores[peak] = 1.0;
                let scores =
                    (0..=last_slot).flat_map(|slot| [0, 1].map(|it| row.view().get(slot, it)));
                let expected = scores.fold(NEVER, f32::max);
                for level in super::super::tests::levels() {
                    assert_eq!(dispatch!(level, simd => best(simd, &row, last_slot)), expected);
                }
            }
        }
    }
}
