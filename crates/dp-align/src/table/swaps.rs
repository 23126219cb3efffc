//! Unit costs with transposition, bit-parallel.
//!
//! A cell equals its upper left neighbour or is one more, so a transposition that helps acts just
//! as a match does, and Levenshtein's recurrence does the rest. One with symbols between on both
//! sides never beats substitutions. That leaves two kinds, each opened by a cell that is one more
//! than its upper left neighbour: one goes on down a column while the cells rise, and one along a
//! row. Optimal string alignment allows neither to go on.
//!
//! Stripes of rows are swept as in [`crate::bits::sweep`], each lane a column behind the last.

use super::band::{Band, Coded, Walk};
use super::script::{Edit, Script};
use crate::Kernel;
use crate::bits::lanes::{Lanes, MAX_LEN, with_lanes};
use crate::bits::recurrence::{Deltas, Levenshtein};
use crate::bits::sweep::Skew;

/// A stripe of one lane keeps a byte for each column.
pub const CELLS_PER_BYTE: u64 = 64;

/// The walk back sweeps this many steps again at a time.
const BLOCK: usize = 256;

/// What a column hands down to the rows below it, in its words' top bits.
#[derive(Clone, Copy)]
struct Handed<B> {
    horizontal: Deltas<B>,
    /// A transposition is open, and has come down this far.
    descending: B,
    equal: B,
    /// The cell is one more than its upper left neighbour.
    dearer: B,
}

impl<B: Copy> Handed<B> {
    #[inline(always)]
    fn from_words([plus, minus, descending, equal, dearer]: [B; 5]) -> Self {
        Self { horizontal: Deltas { plus, minus }, descending, equal, dearer }
    }

    #[inline(always)]
    fn words(self) -> [B; 5] {
        [self.horizontal.plus, self.horizontal.minus, self.descending, self.equal, self.dearer]
    }
}

/// A border's byte where nothing was computed: the row rises, and nothing is open.
const RISING: u8 = 1;

/// Every lane's latest column.
#[derive(Clone, Copy)]
struct Wave<B> {
    handed: Handed<B>,
    vertical: Deltas<B>,
    /// A transposition is open, and has come along this far.
    advancing: B,
    /// A transposition ends here.
    swapped: B,
}

/// Each row takes the bit of the row above it.
#[inline(always)]
fn lowered<L: Lanes>(bits: L::Bits, above: L::Bits) -> L::Bits {
    (bits << 1) | (above >> 63)
}

/// The wave after `left`. `top` is the [`Handed`] of the row above the stripe, a bit each, and
/// `APART` allows symbols between the two that change places.
#[inline(always)]
fn next<L: Lanes, const APART: bool>(
    lanes: L,
    left: Wave<L::Bits>,
    equal: L::Bits,
    top: u8,
) -> Wave<L::Bits> {
    let (top, mut above) = (lanes.splat(top.into()), left.handed.words());
    for (bit, word) in (0..).zip(&mut above) {
        *word = L::hand_on(top << (63 - bit), *word);
    }
    let above = Handed::from_words(above);
    let mut descending = left.handed.dearer & equal;
    if APART {
        // The addition carries each opening down its run of rising cells.
        let passing = descending | left.vertical.plus;
        let sum = L::add(L::add(passing, descending), above.descending >> 63);
        descending = descending | (passing & !sum);
    }
    let mut swapped = lowered::<L>(descending, above.descending) & left.handed.equal;
    if APART {
        swapped = swapped | (left.advancing & lowered::<L>(equal, above.equal));
    }
    // Where neighbours change places, the column to the left never rises.
    let (level, carried) = (equal | swapped, if APART { equal | swapped } else { equal });
    let column = Levenshtein::step_with::<L>(carried, level, left.vertical, above.horizontal);
    let fell_above = lowered::<L>(column.horizontal.minus, above.horizontal.minus);
    let dearer = !(level | left.vertical.minus | fell_above);
    let mut advancing = left.advancing;
    if APART {
        let rose_above = lowered::<L>(column.horizontal.plus, above.horizontal.plus);
        advancing = (advancing & rose_above) | (lowered::<L>(dearer, above.dearer) & equal);
    }
    let handed = Handed { horizontal: column.horizontal, descending, equal, dearer };
    Wave { handed, vertical: column.vertical, advancing, swapped }
}

/// What is kept of a stripe, to sweep any block of it again.
struct Stripe<B> {
    /// The column before the first that is computed, and the last.
    left: usize,
    right: usize,
    /// For each step, what the row above hands down.
    top: Vec<u8>,
    /// The wave before each block.
    waves: Vec<Wave<B>>,
}

/// Which rows of one stripe each column matches.
struct Masks<'a, L> {
    lanes: L,
    coded: &'a Coded,
    /// A word per lane for each symbol, and then for a blank that matches nothing.
    words: Vec<u64>,
    /// Where each column's words start, with a blank for each lane but one at either end.
    columns: Vec<u32>,
    rows: &'a [u32],
}

impl<'a, L: Lanes> Masks<'a, L> {
    const HEIGHT: usize = 64 * L::LEN;

    #[inline(always)]
    fn load(&mut self, stripe: usize, left: usize, right: usize) {
        for (row, &symbol) in self.rows.iter().enumerate() {
            self.words[symbol as usize * L::LEN + row / 64] = 0;
        }
        let rest = &self.coded.source[stripe * Self::HEIGHT..];
        self.rows = &rest[..rest.len().min(Self::HEIGHT)];
        for (row, &symbol) in self.rows.iter().enumerate() {
            self.words[symbol as usize * L::LEN + row / 64] |= 1 << (row % 64);
        }
        let blanks = &[(self.words.len() - L::LEN) as u32; MAX_LEN][..L::LEN - 1];
        self.columns.clear();
        self.columns.extend(blanks);
        self.columns.extend(self.coded.target[left..right].iter().map(|id| id * L::LEN as u32));
        self.columns.extend(blanks);
    }

    /// The mask of each lane's column from step `first` on, and what to feed it.
    #[inline(always)]
    fn skewed(&self, first: usize) -> (Skew<'_, L>, &[u32]) {
        let columns = &self.columns[first..];
        (Skew::new(self.lanes, &self.words, columns), &columns[L::LEN - 1..])
    }
}

/// Some path within `band` costs at most `limit`.
pub fn align(coded: &Coded, apart: bool, band: Band, limit: usize) -> Script {
    let edits = match apart {
        true => {
            with_lanes!(Kernel::current(), lanes => solve::<_, true>(lanes, coded, band, limit))
        }
        false => {
            with_lanes!(Kernel::current(), lanes => solve::<_, false>(lanes, coded, band, limit))
        }
    };
    let halves = edits.iter().map(|edit| match edit {
        Edit::Match => 0,
        Edit::Transpose => 1,
        _ => 2,
    });
    Script { cost: (halves.sum::<usize>() / 2) as f64, edits }
}

#[inline(always)]
fn solve<L: Lanes, const APART: bool>(
    lanes: L,
    coded: &Coded,
    band: Band,
    limit: usize,
) -> Vec<Edit> {
    let words = vec![0; (coded.distinct + 2) * L::LEN];
    let mut masks = Masks { lanes, coded, words, columns: Vec::new(), rows: &[] };
    let stripes = sweep::<L, APART>(&mut masks, band, limit);
    walk_back::<L, APART>(&mut masks, &stripes)
}

/// Where a path that keeps to `limit` can first cross `row`, and the furthest right that it can
/// stray, as a column of that row. `values` are the row's, from column `left` on.
fn within_limit(band: Band, limit: usize, row: usize, left: usize, values: &[usize]) -> [usize; 2] {
    const EXISTS: &str = "a path of this cost exists";
    let rows = band.rows - row;
    let fits = |&at: &usize| values[at] + (left + at + rows).abs_diff(band.columns) <= limit;
    let first = (0..values.len()).find(fits).expect(EXISTS);
    let last = (0..values.len()).rfind(fits).expect(EXISTS);
    // A path that strays further right pays once to get there and once to come back.
    [left + first, (limit - values[last] + left + last + band.columns - rows) / 2]
}

#[inline(always)]
fn sweep<L: Lanes, const APART: bool>(
    masks: &mut Masks<L>,
    band: Band,
    limit: usize,
) -> Vec<Stripe<L::Bits>> {
    let (lanes, height) = (masks.lanes, Masks::<L>::HEIGHT);
    let mut stripes = Vec::<Stripe<_>>::new();
    let mut bottom = Vec::new();
    let mut handed_down = vec![[0; MAX_LEN]; BLOCK];
    // The row above the stripe, from column `start` on.
    let (mut start, mut values) = (0, Vec::from_iter(band.columns(0)));
    for first_row in (0..band.rows).step_by(height) {
        let [first, last] = within_limit(band, limit, first_row, start, &values);
        // A transposition reads the cells beside its path too.
        let left = band.columns(first_row).start.max(first).saturating_sub(2).max(start);
        let end = band.columns(first_row + height).end.min(last + height + 1);
        let right = (end + 1).min(band.columns);
        let steps = right - left + L::LEN - 1;
        let passed = bottom.get(L::LEN - 1 + left - start..).unwrap_or(&[]);
        let mut top = vec![RISING; steps];
        top.iter_mut().zip(passed).for_each(|(top, &passed)| *top = passed);
        bottom.resize(steps, 0);
        masks.load(stripes.len(), left, right);

        let zero = lanes.splat(0);
        let (handed, vertical) = (Handed::from_words([zero; 5]), Deltas::rising(lanes));
        let mut wave = Wave { handed, vertical, advancing: zero, swapped: zero };
        // Filled in place: a call inside the loop would put the vectors in memory.
        let mut waves = vec![wave; steps.div_ceil(BLOCK)];
        let (mut skew, columns) = masks.skewed(0);
        let blocks = columns.chunks(BLOCK).zip(top.chunks(BLOCK)).zip(bottom.chunks_mut(BLOCK));
        for (((columns, top), bottom), before) in blocks.zip(&mut waves) {
            *before = wave;
            for ((&column, &top), words) in columns.iter().zip(top).zip(&mut handed_down) {
                wave = next::<L, APART>(lanes, wave, skew.next(column), top);
                let mut packed = zero;
                for (bit, &word) in (0..).zip(&wave.handed.words()[..if APART { 5 } else { 3 }]) {
                    packed = packed | ((word >> 63) << bit);
                }
                L::store(packed, words);
            }
            for (bottom, words) in bottom.iter_mut().zip(&handed_down) {
                *bottom = words[L::LEN - 1] as u8;
            }
        }
        let mut value = values[left - start] + height;
        start = left;
        values.clear();
        values.push(value);
        values.extend(bottom[L::LEN - 1..].iter().map(|&handed| {
            value = value + usize::from(handed & 1) - usize::from(handed >> 1 & 1);
            value
        }));
        stripes.push(Stripe { left, right, top, waves });
    }
    stripes
}

#[inline(always)]
fn walk_back<L: Lanes, const APART: bool>(
    masks: &mut Masks<L>,
    stripes: &[Stripe<L::Bits>],
) -> Vec<Edit> {
    let (lanes, height) = (masks.lanes, Masks::<L>::HEIGHT);
    let mut walk = Walk::new(masks.coded);
    let mut record = vec![[[0; MAX_LEN]; 3]; BLOCK];
    // The stripe that `masks` holds, and the block of it that `record` does.
    let mut loaded = (usize::MAX, 0);
    while walk.is_inside() {
        let (number, row) = ((walk.row - 1) / height, (walk.row - 1) % height);
        let Stripe { left, right, top, waves } = &stripes[number];
        if walk.column <= *left || walk.column > *right {
            walk.step(if walk.column > *right { Edit::Insert } else { Edit::Delete });
            continue;
        }
        if walk.is_at_match() {
            walk.step(Edit::Match);
            continue;
        }
        let (lane, step) = (row / 64, walk.column - 1 - left + row / 64);
        if loaded != (number, step / BLOCK) {
            if loaded.0 != number {
                masks.load(number, *left, walk.column);
            }
            loaded = (number, step / BLOCK);
            let (mut wave, first) = (waves[step / BLOCK], step - step % BLOCK);
            let (mut skew, columns) = masks.skewed(first);
            for ((&column, &top), words) in columns.iter().zip(&top[first..=step]).zip(&mut record)
            {
                wave = next::<L, APART>(lanes, wave, skew.next(column), top);
                L::store(wave.handed.dearer, &mut words[0]);
                L::store(wave.swapped, &mut words[1]);
                L::store(wave.vertical.plus, &mut words[2]);
            }
        }
        let ways =
            record[step % BLOCK].iter().zip([Edit::Substitute, Edit::Transpose, Edit::Delete]);
        let mut open = ways.filter(|(words, _)| words[lane] >> (row % 64) & 1 == 1);
        walk.step(open.next().map_or(Edit::Insert, |(_, edit)| edit));
    }
    walk.finish()
}
