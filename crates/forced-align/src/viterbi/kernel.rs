//! The recurrence. For each slot `j`, from one frame to the next:
//!
//! ```text
//! here[j]  = max(token[j], blank[j])
//! ready[j] = max(token[j] + straight[j], blank[j], away[j] + rejoin[j])
//! token[j] = max(token[j], ready[j - 1])                        + emission of class[j]
//! blank[j] = here[j]                                            + emission of the blank
//! away[j]  = max over i <= j of max(away[i], here[i] + leave[i]) + score of being away
//! ```
//!
//! A few vectors of slots stay in registers for a strip of frames, and hand their right edge to
//! the next few. So memory is touched once a strip, however long the targets are.

// Loops here go by index, because iterator adapters fail to inline into the dispatched code.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use lanes::{MOST_LANES, shift_in, transpose};

use super::Emissions;
use super::trellis::{COLUMN, NEVER, Row, STRIP, Trellis};

/// How many vectors advance together, to hide each other's latency.
const VECTORS: usize = 4;
const _: () = assert!(COLUMN == VECTORS * MOST_LANES);

/// Advances rows, and owns the buffers for it.
pub(super) struct Kernel<'a> {
    level: Level,
    trellis: &'a Trellis<'a>,
    /// The strip's emissions, by class or by frame.
    table: Vec<f32>,
    /// For each class in the table, the strip that it holds.
    loaded: Vec<usize>,
}

impl<'a> Kernel<'a> {
    pub fn new(level: Level, trellis: &'a Trellis<'a>) -> Self {
        Self { level, trellis, table: Vec::new(), loaded: Vec::new() }
    }

    /// The best score of a token or blank in `row`.
    pub fn best(&self, row: &Row) -> f32 {
        dispatch!(self.level, simd => best(simd, row, self.trellis.last_slot))
    }

    /// Takes `row` through a strip, less `shift`. `history`, if not empty, receives the row before each frame.
    pub fn advance(&mut self, row: &mut Row, strip: usize, shift: f32, history: &mut [f32]) {
        match (self.trellis.has_leeway(), history.is_empty()) {
            (false, true) => self.advance_as::<false, false>(row, strip, shift, history),
            (false, false) => self.advance_as::<false, true>(row, strip, shift, history),
            (true, true) => self.advance_as::<true, false>(row, strip, shift, history),
            (true, false) => self.advance_as::<true, true>(row, strip, shift, history),
        }
    }

    fn advance_as<const LEEWAY: bool, const RECORD: bool>(
        &mut self,
        row: &mut Row,
        strip: usize,
        shift: f32,
        history: &mut [f32],
    ) {
        dispatch!(self.level, simd => self.run::<_, LEEWAY, RECORD>(simd, row, strip, shift, history));
    }

    #[inline(always)]
    fn run<S: Simd, const LEEWAY: bool, const RECORD: bool>(
        &mut self,
        simd: S,
        row: &mut Row,
        strip: usize,
        shift: f32,
        history: &mut [f32],
    ) {
        let trellis = self.trellis;
        let lanes = S::f32s::LEN;
        let frames = trellis.frames_of(strip..strip + 1);
        let classes = trellis.emissions.classes;
        // The widest vectors hold an alphabet in two registers, and pick from them in one step.
        let pick = lanes == MOST_LANES && classes <= 2 * lanes;
        let table = if pick {
            self.load_by_frame(strip)
        } else {
            self.load_by_class(strip, row.columns());
            &self.table
        };
        let mut blank_scores = [0.0; STRIP];
        for frame in frames.clone() {
            blank_scores[frame % STRIP] = trellis.emissions.scores[frame * classes + trellis.blank];
        }
        let away_scores = if LEEWAY { &trellis.away[frames.clone()] } else { &[] };

        let never = S::f32s::splat(simd, NEVER);
        let mut ready_edge = [never; STRIP];
        let mut away_edge = [NEVER; STRIP];
        let mut gathered = if pick { None } else { Some([[never; VECTORS]; STRIP]) };
        let (row_len, column_len) = (row.scores.len(), row.states * COLUMN);

        for offset in (0..row.columns().len() * COLUMN).step_by(VECTORS * lanes) {
            let slot = row.first_column * COLUMN + offset;
            let at = offset / COLUMN * column_len + offset % COLUMN;
            let picks = picks(simd, &trellis.class[slot..]);
            if let Some(scores) = &mut gathered {
                gather(simd, table, &trellis.class[slot..], scores);
            }
            let straight = load(simd, &trellis.straight[slot..]);
            let mut token = load(simd, &row.scores[at..]);
            let mut blank = load(simd, &row.scores[at + COLUMN..]);
            let [mut away, mut leave, mut rejoin] = [[never; VECTORS]; 3];
            if LEEWAY {
                away = load(simd, &row.scores[at + 2 * COLUMN..]);
                leave = load(simd, &trellis.leave[slot..]);
                rejoin = load(simd, &trellis.rejoin[slot..]);
            }
            for v in 0..VECTORS {
                (token[v], blank[v], away[v]) =
                    (token[v] - shift, blank[v] - shift, away[v] - shift);
            }
            for frame in 0..frames.len().min(STRIP) {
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
                } else if let Some(gathered) = &gathered {
                    token_scores = gathered[frame];
                }
                let mut left = ready_edge[frame];
                for v in 0..VECTORS {
                    let here = token[v].max(blank[v]);
                    let mut ready = blank[v].max(token[v] + straight[v]);
                    if LEEWAY {
                        ready = ready.max(away[v] + rejoin[v]);
                        let gone = away[v].max(here + leave[v]);
                        let gone = running_max::<S>(gone).max(away_edge[frame]);
                        away_edge[frame] = gone[lanes - 1];
                        away[v] = gone + away_scores[frame];
                    }
                    token[v] = token[v].max(shift_in::<S>(left, ready)) + token_scores[v];
                    blank[v] = here + blank_scores[frame];
                    left = ready;
                }
                ready_edge[frame] = left;
            }
            store::<S, LEEWAY>(&mut row.scores[at..], token, blank, away);
        }
    }

    /// Copies into the table a run of frames for each class that these columns read.
    fn load_by_class(&mut self, strip: usize, columns: Range<usize>) {
        let Trellis { emissions, class, .. } = self.trellis;
        let frames = self.trellis.frames_of(strip..strip + 1);
        self.table.resize(emissions.classes * STRIP, 0.0);
        self.loaded.resize(emissions.classes, usize::MAX);
        for &class in &class[columns.start * COLUMN..columns.end * COLUMN] {
            let class = class as usize;
            if std::mem::replace(&mut self.loaded[class], strip) != strip {
                let run = &mut self.table[class * STRIP..][..frames.len()];
                let scores = &emissions.scores[frames.start * emissions.classes + class..];
                for frame in 0..run.len() {
                    run[frame] = scores[frame * emissions.classes];
                }
            }
        }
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
    let ramp = S::u32s::from_fn(simd, |lane| lane as u32);
    let mut best = never;
    for column in row.columns() {
        let scores = &row.scores[(column - row.first_column) * row.states * COLUMN..][..2 * COLUMN];
        let live = (last_slot + 1 - column * COLUMN).min(COLUMN) as u32;
        for first in (0..COLUMN / lanes).map(|vector| vector * lanes) {
            let token = S::f32s::from_slice(simd, &scores[first..][..lanes]);
            let blank = S::f32s::from_slice(simd, &scores[COLUMN + first..][..lanes]);
            best = best.max((ramp + first as u32).simd_lt(live).select(token.max(blank), never));
        }
    }
    best.reduce_max()
}

/// Each slot's emission in each frame of a strip, from a table by class. Transposing runs of
/// frames is several times faster than the processor's gather.
#[inline(always)]
fn gather<S: Simd>(
    simd: S,
    table: &[f32],
    classes: &[u32],
    scores: &mut [[S::f32s; VECTORS]; STRIP],
) {
    let lanes = S::f32s::LEN;
    let table = table.as_chunks::<STRIP>().0;
    for v in 0..VECTORS {
        let mut runs = [&table[0]; MOST_LANES];
        for lane in 0..lanes {
            runs[lane] = &table[classes[v * lanes + lane] as usize];
        }
        for first in (0..STRIP / lanes).map(|block| block * lanes) {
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
        let classes = S::u32s::from_slice(simd, &classes[v * lanes..][..lanes]);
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
    let values = &values[..VECTORS * S::f32s::LEN];
    for v in 0..VECTORS {
        vectors[v] = S::f32s::from_slice(simd, &values[v * S::f32s::LEN..][..S::f32s::LEN]);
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
    let column = &mut column[..(1 + usize::from(LEEWAY)) * COLUMN + VECTORS * lanes];
    for v in 0..VECTORS {
        token[v].store_slice(&mut column[v * lanes..][..lanes]);
        blank[v].store_slice(&mut column[COLUMN + v * lanes..][..lanes]);
        if LEEWAY {
            away[v].store_slice(&mut column[2 * COLUMN + v * lanes..][..lanes]);
        }
    }
}
