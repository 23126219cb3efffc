//! What every way to fill the table shares: the band of diagonals, and the walk back through it.

use std::hash::Hash;
use std::ops::Range;

use foldhash::HashMap;

use super::script::{Edit, Error, MOST_BYTES};

/// Two sequences with a small number for each distinct symbol, the target's first.
pub struct Coded {
    pub source: Vec<u32>,
    pub target: Vec<u32>,
    /// How many distinct symbols the target has. Those that it lacks all have this number.
    pub distinct: usize,
}

impl Coded {
    pub fn new<T: Eq + Hash>(source: &[T], target: &[T]) -> Self {
        let mut ids = HashMap::default();
        let intern = |symbol| {
            let next = ids.len() as u32;
            *ids.entry(symbol).or_insert(next)
        };
        let target = target.iter().map(intern).collect();
        let id = |symbol| ids.get(symbol).copied().unwrap_or(ids.len() as u32);
        Self { source: source.iter().map(id).collect(), target, distinct: ids.len() }
    }

    /// The diagonals between the two corners, and `margin` more on each side.
    pub fn band(&self, margin: usize) -> Band {
        let (rows, columns) = (self.source.len(), self.target.len());
        let (below, above) = (rows.saturating_sub(columns), columns.saturating_sub(rows));
        Band { rows, columns, below: below + margin, above: above + margin }
    }

    /// A margin that holds every path that costs `cost` or less, when no gap is cheaper than `gap`.
    /// To stray one diagonal further and come back takes two more gaps.
    pub fn margin_for(&self, cost: f64, gap: f64) -> usize {
        let (n, m) = (self.source.len(), self.target.len());
        let margin = (cost / gap - n.abs_diff(m) as f64) / 2.0;
        // Adding one allows for rounding. A free gap makes this NaN or infinite: the whole table.
        (margin + 1.0).min(n.min(m) as f64) as usize
    }
}

/// The cells `(i, j)` with `i - below <= j <= i + above`.
#[derive(Debug, Clone, Copy)]
pub struct Band {
    pub rows: usize,
    pub columns: usize,
    pub below: usize,
    pub above: usize,
}

impl Band {
    pub fn columns(self, row: usize) -> Range<usize> {
        row.saturating_sub(self.below)..self.columns.min(row + self.above) + 1
    }

    pub fn cells(self) -> u64 {
        (0..=self.rows).map(|row| self.columns(row).len() as u64).sum()
    }

    /// Refuses a table that would take `bytes`.
    pub fn check_size(self, bytes: u64) -> Result<(), Error> {
        let (rows, columns) = (self.rows + 1, self.columns + 1);
        if bytes > MOST_BYTES { Err(Error::TooLarge { rows, columns, bytes }) } else { Ok(()) }
    }
}

/// A path, from the last cell back to the first.
pub struct Walk<'a> {
    coded: &'a Coded,
    pub row: usize,
    pub column: usize,
    edits: Vec<Edit>,
}

impl<'a> Walk<'a> {
    pub fn new(coded: &'a Coded) -> Self {
        let (row, column) = (coded.source.len(), coded.target.len());
        Self { coded, row, column, edits: Vec::with_capacity(row.max(column)) }
    }

    /// Whether it has yet to reach an edge, from where only gaps lead on.
    pub fn is_inside(&self) -> bool {
        self.row > 0 && self.column > 0
    }

    pub fn is_at_match(&self) -> bool {
        self.coded.source[self.row - 1] == self.coded.target[self.column - 1]
    }

    /// Follows one backpointer. A transposition leaps to where its two symbols last stood.
    pub fn step(&mut self, edit: Edit) {
        self.edits.push(edit);
        self.row -= usize::from(edit != Edit::Insert);
        self.column -= usize::from(edit != Edit::Delete);
        if edit == Edit::Transpose {
            let (Coded { source, target, .. }, i, j) = (self.coded, self.row, self.column);
            let last = |text: &[u32], symbol| {
                text.iter().rposition(|&other| other == symbol).expect("it was transposed")
            };
            (self.row, self.column) =
                (last(&source[..i], target[j]), last(&target[..j], source[i]));
            self.edits.extend((self.column + 1..j).map(|_| Edit::Insert));
            self.edits.extend((self.row + 1..i).map(|_| Edit::Delete));
            self.edits.push(Edit::Transpose);
        }
    }

    /// Every column, from first to last.
    pub fn finish(mut self) -> Vec<Edit> {
        self.edits.extend((0..self.row).map(|_| Edit::Delete));
        self.edits.extend((0..self.column).map(|_| Edit::Insert));
        self.edits.reverse();
        self.edits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_margin_is_the_furthest_that_a_cost_can_stray_and_one_more() {
        let coded = Coded { source: vec![0; 100], target: vec![0; 104], distinct: 1 };
        let margins = [(2.0, 0.5), (9.0, 0.5), (9.0, 0.0)].map(|it| coded.margin_for(it.0, it.1));
        assert_eq!(margins, [1, 8, 100]);
        assert!(coded.band(0).check_size(MOST_BYTES).is_ok());
        assert!(coded.band(0).check_size(MOST_BYTES + 1).is_err());
    }
}
