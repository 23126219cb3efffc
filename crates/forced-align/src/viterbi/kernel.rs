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

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};

use super::trellis::{COLUMN, NEVER, Row, STRIP, Trellis};

/// How many vectors advance together, to hide each other's latency.
const VECTORS: usize = 4;
const MOST_LANES: usize = COLUMN / VECTORS;

/// Advances rows, and owns the buffers for it.
pub(super) struct Kernel<'a> {
    level: Level,
    trellis: &'a Trellis<'a>,
    /// The strip's emissions, arranged for [`Lookup`].
    table: Vec<f32>,
    /// For each class in the table, the strip that it holds.
    loaded: Vec<usize>,
}

impl<'a> Kernel<'a> {
    pub fn new(level: Level, trellis: &'a Trellis<'a>) -> Self {
        let classes = trellis.emissions.classes;
        let table = vec![0.0; classes.max(2 * MOST_LANES) * STRIP];
        Self { level, trellis, table, loaded: vec![usize::MAX; classes] }
    }

    /// Takes `row` through a strip. `history`, if not empty, receives the row before each frame.
    pub fn advance(&mut self, row: &mut Row, strip: usize, history: &mut [f32]) {
        match (self.trellis.has_leeway(), history.is_empty()) {
            (false, true) => self.advance_as::<false, false>(row, strip, history),
            (false, false) => self.advance_as::<false, true>(row, strip, history),
            (true, true) => self.advance_as::<true, false>(row, strip, history),
            (true, false) => self.advance_as::<true, true>(row, strip, history),
        }
    }

    fn advance_as<const LEEWAY: bool, const RECORD: bool>(
        &mut self,
        row: &mut Row,
        strip: usize,
        history: &mut [f32],
    ) {
        dispatch!(self.level, simd => self.run::<_, LEEWAY, RECORD>(simd, row, strip, history));
    }

    #[inline(always)]
    fn run<S: Simd, const LEEWAY: bool, const RECORD: bool>(
        &mut self,
        simd: S,
        row: &mut Row,
        strip: usize,
        history: &mut [f32],
    ) {
        let trellis = self.trellis;
        let lanes = S::f32s::LEN;
        let frames = trellis.frames_of(strip..strip + 1);
        let lookup = Lookup::choose(trellis.emissions.classes, lanes);
        self.load(lookup, strip, row.columns(), lanes);
        let mut blank_scores = [0.0; STRIP];
        for (score, frame) in blank_scores.iter_mut().zip(frames.clone()) {
            *score = trellis.emissions.frame(frame)[trellis.blank];
        }
        let away_scores = if LEEWAY { &trellis.away[frames.clone()] } else { &[] };

        let never = S::f32s::splat(simd, NEVER);
        let mut ready_edge = [never; STRIP];
        let mut away_edge = [NEVER; STRIP];
        let mut token_scores = [[never; VECTORS]; STRIP];
        let (row_len, column_len) = (row.scores.len(), row.states * COLUMN);

        for offset in (0..row.columns().len() * COLUMN).step_by(VECTORS * lanes) {
            let slot = row.first_column * COLUMN + offset;
            let at = offset / COLUMN * column_len + offset % COLUMN;
            lookup.gather(simd, &self.table, &trellis.class[slot..], &mut token_scores);
            let straight = load(simd, &trellis.straight[slot..]);
            let mut token = load(simd, &row.scores[at..]);
            let mut blank = load(simd, &row.scores[at + COLUMN..]);
            let [mut away, mut leave, mut rejoin] = [[never; VECTORS]; 3];
            if LEEWAY {
                away = load(simd, &row.scores[at + 2 * COLUMN..]);
                leave = load(simd, &trellis.leave[slot..]);
                rejoin = load(simd, &trellis.rejoin[slot..]);
            }
            for frame in 0..frames.len().min(STRIP) {
                if RECORD {
                    store::<S, LEEWAY>(&mut history[frame * row_len + at..], token, blank, away);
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
                    token[v] = token[v].max(shift_in::<S>(left, ready)) + token_scores[frame][v];
                    blank[v] = here + blank_scores[frame];
                    left = ready;
                }
                ready_edge[frame] = left;
            }
            store::<S, LEEWAY>(&mut row.scores[at..], token, blank, away);
        }
    }

    /// Copies into the table what these columns will read during a strip.
    #[inline(always)]
    fn load(&mut self, lookup: Lookup, strip: usize, columns: Range<usize>, lanes: usize) {
        let Trellis { emissions, class, .. } = self.trellis;
        let frames = self.trellis.frames_of(strip..strip + 1);
        let scores = &emissions.scores[frames.start * emissions.classes..];
        let scores = scores.chunks_exact(emissions.classes).take(frames.len());
        match lookup {
            Lookup::Permute => {
                for (entry, scores) in self.table.chunks_exact_mut(2 * lanes).zip(scores) {
                    entry[..scores.len()].copy_from_slice(scores);
                }
            }
            Lookup::Transpose => {
                for &class in &class[columns.start * COLUMN..columns.end * COLUMN] {
                    let class = class as usize;
                    if std::mem::replace(&mut self.loaded[class], strip) != strip {
                        let entry = &mut self.table[class * STRIP..][..STRIP];
                        entry.iter_mut().zip(scores.clone()).for_each(|(to, f)| *to = f[class]);
                    }
                }
            }
        }
    }
}

/// How each slot gets its token's emission, without the processor's slow gather.
#[derive(Clone, Copy)]
enum Lookup {
    /// A frame fits in two vectors: pick lanes from them. The table is by frame.
    Permute,
    /// Load a run of frames for each slot, and transpose. The table is by class.
    Transpose,
}

impl Lookup {
    #[inline(always)]
    fn choose(classes: usize, lanes: usize) -> Self {
        if lanes == MOST_LANES && classes <= 2 * lanes { Self::Permute } else { Self::Transpose }
    }

    #[inline(always)]
    fn gather<S: Simd>(
        self,
        simd: S,
        table: &[f32],
        classes: &[u32],
        scores: &mut [[S::f32s; VECTORS]; STRIP],
    ) {
        let lanes = S::f32s::LEN;
        match self {
            Self::Permute => {
                let mut bytes = [S::u8s::splat(simd, 0); VECTORS];
                for (bytes, classes) in bytes.iter_mut().zip(classes.chunks_exact(lanes)) {
                    let classes = S::u32s::from_slice(simd, classes);
                    *bytes = (classes * 0x0404_0404 + 0x0302_0100).to_bytes();
                }
                for (scores, frame) in scores.iter_mut().zip(table.chunks_exact(2 * lanes)) {
                    let low = S::f32s::from_slice(simd, &frame[..lanes]);
                    let high = S::f32s::from_slice(simd, &frame[lanes..]);
                    for v in 0..VECTORS {
                        scores[v] = low.concat_swizzle_dyn(high, bytes[v]);
                    }
                }
            }
            Self::Transpose => {
                let table = table.as_chunks::<STRIP>().0;
                for (v, classes) in classes.chunks_exact(lanes).take(VECTORS).enumerate() {
                    for first in (0..STRIP).step_by(lanes) {
                        let mut square = [scores[0][0]; MOST_LANES];
                        for lane in 0..lanes {
                            let run = &table[classes[lane] as usize][first..first + lanes];
                            square[lane] = S::f32s::from_slice(simd, run);
                        }
                        let square = transpose::<S>(square);
                        for frame in 0..lanes {
                            scores[first + frame][v] = square[frame];
                        }
                    }
                }
            }
        }
    }
}

/// Transposes the first `LEN` vectors: one perfect shuffle for each bit of a lane's index.
#[inline(always)]
fn transpose<S: Simd>(square: [S::f32s; MOST_LANES]) -> [S::f32s; MOST_LANES] {
    let mut square = shuffle::<S>(shuffle::<S>(square));
    if S::f32s::LEN >= 8 {
        square = shuffle::<S>(square);
    }
    if S::f32s::LEN >= 16 {
        square = shuffle::<S>(square);
    }
    square
}

#[inline(always)]
fn shuffle<S: Simd>(square: [S::f32s; MOST_LANES]) -> [S::f32s; MOST_LANES] {
    let (mut shuffled, half) = (square, S::f32s::LEN / 2);
    for i in 0..half {
        (shuffled[2 * i], shuffled[2 * i + 1]) = square[i].interleave(square[i + half]);
    }
    shuffled
}

/// `vector` moved up one lane, with the last lane of `left` in the first.
#[inline(always)]
fn shift_in<S: Simd>(left: S::f32s, vector: S::f32s) -> S::f32s {
    match S::f32s::LEN {
        4 => left.slide::<3>(vector),
        8 => left.slide::<7>(vector),
        _ => left.slide::<15>(vector),
    }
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
    for (vector, values) in vectors.iter_mut().zip(values.chunks_exact(S::f32s::LEN)) {
        *vector = S::f32s::from_slice(simd, values);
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
