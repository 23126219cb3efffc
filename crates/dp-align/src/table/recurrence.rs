//! The weighted recurrence, over a band of diagonals that may be the whole table.

use std::hash::Hash;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::{Edit, Error, MOST_BYTES, Script, Transposition, Weights, edits_in};

/// The cells of one row that lie in the band.
#[derive(Debug, Clone, Default)]
pub struct Row<C> {
    start: usize,
    cells: Vec<C>,
}

impl<C: Copy> Row<C> {
    pub fn get(&self, column: usize) -> Option<C> {
        self.cells.get(column.wrapping_sub(self.start)).copied()
    }
}

impl Row<f64> {
    fn cost(&self, column: usize) -> f64 {
        self.get(column).unwrap_or(f64::INFINITY)
    }
}

pub struct Problem<'a, T, W: ?Sized> {
    source: &'a [T],
    target: &'a [T],
    weights: &'a W,
    transposition: Transposition,
    /// Each distinct target symbol's places in the target. Its own place here is its id.
    places: Vec<Vec<usize>>,
    /// `None` for a symbol that the target lacks.
    source_ids: Vec<Option<usize>>,
    target_ids: Vec<usize>,
    deletions: Vec<f64>,
    insertions: Vec<f64>,
}

/// Where a source symbol last stood, and the row of costs from before it.
type Sighting = Option<(usize, Rc<Row<f64>>)>;

fn running_sums(costs: &[f64]) -> Vec<f64> {
    let sums = costs.iter().scan(0.0, |sum, cost| {
        *sum += cost;
        Some(*sum)
    });
    [0.0].into_iter().chain(sums).collect()
}

/// Unlike `f64::min`, one instruction.
fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

impl<'a, T: Eq + Hash, W: Weights<T> + ?Sized> Problem<'a, T, W> {
    pub fn new(
        source: &'a [T],
        target: &'a [T],
        weights: &'a W,
        transposition: Transposition,
    ) -> Self {
        let (mut ids, mut places, mut target_ids) = (HashMap::default(), Vec::new(), Vec::new());
        for (place, symbol) in target.iter().enumerate() {
            let id = *ids.entry(symbol).or_insert_with(|| {
                places.push(Vec::new());
                places.len() - 1
            });
            places[id].push(place);
            target_ids.push(id);
        }
        Self {
            source,
            target,
            weights,
            transposition,
            places,
            source_ids: source.iter().map(|symbol| ids.get(symbol).copied()).collect(),
            target_ids,
            deletions: source.iter().map(|symbol| weights.delete(symbol)).collect(),
            insertions: target.iter().map(|symbol| weights.insert(symbol)).collect(),
        }
    }

    /// The diagonals between the two corners, and `margin` more on each side.
    fn columns(&self, row: usize, margin: usize) -> Range<usize> {
        let (n, m) = (self.source.len(), self.target.len());
        row.saturating_sub(margin + n.saturating_sub(m))
            ..m.min(row + margin + m.saturating_sub(n)) + 1
    }

    /// A margin that holds every path that costs `cost` or less. To stray one diagonal further
    /// and come back takes two more gaps.
    pub fn margin_for(&self, cost: f64) -> usize {
        let (n, m) = (self.source.len(), self.target.len());
        let gap = self.deletions.iter().chain(&self.insertions).copied().fold(f64::MAX, lesser);
        let margin = (cost / gap - n.abs_diff(m) as f64) / 2.0;
        // Adding one allows for rounding. A free gap makes this NaN or infinite: the whole table.
        lesser(margin + 1.0, n.min(m) as f64) as usize
    }

    pub fn check_size(&self, margin: usize, bytes_per_cell: usize) -> Result<(), Error> {
        let (rows, columns) = (self.source.len() + 1, self.target.len() + 1);
        let widths = (0..rows).map(|row| self.columns(row, margin).len() as u64);
        let (cells, widest) = widths.fold((0, 0), |(sum, most), w| (sum + w, w.max(most)));
        let sighted =
            if self.transposition == Transposition::Damerau { self.places.len() } else { 0 };
        let bytes =
            cells * bytes_per_cell as u64 + (sighted.min(rows) * size_of::<f64>()) as u64 * widest;
        if bytes > MOST_BYTES { Err(Error::TooLarge { rows, columns, bytes }) } else { Ok(()) }
    }

    /// The last cell's cost and every cell's backpointers. `each_row` sees the costs go by.
    pub fn fill_band(
        &self,
        margin: usize,
        mut each_row: impl FnMut(&[f64]),
    ) -> (f64, Vec<Row<u8>>) {
        let sums = [running_sums(&self.deletions), running_sums(&self.insertions)];
        let mut above = Rc::new(Row { start: 0, cells: sums[1][self.columns(0, margin)].to_vec() });
        let mut top = vec![Edit::Insert.bit(); above.cells.len()];
        top[0] = 0;
        let mut pointers = vec![Row { start: 0, cells: top }];
        each_row(&above.cells);

        let mut sightings: Vec<Sighting> = vec![None; self.places.len()];
        let mut pairings = vec![0.0; self.places.len()];
        for at in 0..self.source.len() {
            let columns = self.columns(at + 1, margin);
            self.price_pairings(at, &columns, &mut pairings);
            let swaps = self.swaps(at, &columns, &sightings, &sums);
            let (row, bits) = self.next_row(at, columns, &above, &pairings, &swaps);
            each_row(&row.cells);
            pointers.push(bits);
            let before = std::mem::replace(&mut above, Rc::new(row));
            if self.transposition != Transposition::Damerau
                && let Some(&Some(previous)) = self.source_ids[..at].last()
            {
                sightings[previous] = None;
            }
            if let Some(id) = self.source_ids[at] {
                sightings[id] = Some((at, before));
            }
        }
        (above.cost(self.target.len()), pointers)
    }

    /// The cost of pairing source symbol `at` with each distinct symbol in `columns`.
    fn price_pairings(&self, at: usize, columns: &Range<usize>, pairings: &mut [f64]) {
        let mut price = |id: usize| {
            pairings[id] = match self.source_ids[at] == Some(id) {
                true => self.weights.keep(&self.source[at]),
                false => {
                    self.weights.substitute(&self.source[at], &self.target[self.places[id][0]])
                }
            };
        };
        let ids = &self.target_ids[columns.start.max(1) - 1..columns.end - 1];
        if self.places.len() < ids.len() {
            (0..self.places.len()).for_each(price);
        } else {
            ids.iter().for_each(|&id| price(id));
        }
    }

    /// The columns in which a transposition can end at source symbol `at`, with the total cost.
    fn swaps(
        &self,
        at: usize,
        columns: &Range<usize>,
        sightings: &[Sighting],
        [deleted, inserted]: &[Vec<f64>; 2],
    ) -> Vec<(usize, f64)> {
        let reach = match self.transposition {
            Transposition::None => return Vec::new(),
            Transposition::Adjacent => 1,
            Transposition::Damerau => self.target.len(),
        };
        let Some(id) = self.source_ids[at] else { return Vec::new() };
        let places = &self.places[id];
        let first = places.partition_point(|&place| place + 1 < columns.start).saturating_sub(1);
        let mut swaps = Vec::new();
        // Target symbol `left` equals this source symbol, and `right` an earlier one.
        for &left in places[first..].iter().take_while(|&&left| left < columns.end) {
            let rights =
                (left + 1).max(columns.start.max(1) - 1)..(left + 1 + reach).min(columns.end - 1);
            for right in rights.take_while(|&right| self.target_ids[right] != id) {
                if let Some((earlier, before)) = &sightings[self.target_ids[right]] {
                    let between = (deleted[at] - deleted[earlier + 1])
                        + (inserted[right] - inserted[left + 1]);
                    let swap = self.weights.transpose(&self.source[*earlier], &self.source[at]);
                    swaps.push((right + 1, before.cost(left) + between + swap));
                }
            }
        }
        swaps
    }

    fn next_row(
        &self,
        at: usize,
        columns: Range<usize>,
        above: &Row<f64>,
        pairings: &[f64],
        swaps: &[(usize, f64)],
    ) -> (Row<f64>, Row<u8>) {
        let start = columns.start;
        let (mut costs, mut bits) = (vec![0.0; columns.len()], vec![0; columns.len()]);
        let (mut left, mut swaps) = (f64::INFINITY, swaps);
        let (deletion, own_id) = (self.deletions[at], self.source_ids[at]);
        for ((column, cost), bits) in columns.zip(&mut costs).zip(&mut bits) {
            let delete = above.cost(column) + deletion;
            let Some(place) = column.checked_sub(1) else {
                (left, *cost, *bits) = (delete, delete, Edit::Delete.bit());
                continue;
            };
            let id = self.target_ids[place];
            let pair = above.cost(place) + pairings[id];
            let insert = left + self.insertions[place];
            let mut swap = f64::INFINITY;
            if let [(end, total), later @ ..] = swaps
                && *end == column
            {
                (swap, swaps) = (*total, later);
            }
            left = lesser(insert, lesser(swap, lesser(delete, pair)));
            let pointer = |cost: f64, edit: Edit| u8::from(cost <= left) * edit.bit();
            *cost = left;
            *bits = pointer(pair, if own_id == Some(id) { Edit::Match } else { Edit::Substitute })
                | pointer(swap, Edit::Transpose)
                | pointer(delete, Edit::Delete)
                | pointer(insert, Edit::Insert);
        }
        (Row { start, cells: costs }, Row { start, cells: bits })
    }

    pub fn trace(&self, cost: f64, pointers: &[Row<u8>]) -> Result<Script, Error> {
        let edits = self.edits(pointers).filter(|_| (0.0..f64::INFINITY).contains(&cost));
        Ok(Script { cost, edits: edits.ok_or(Error::InvalidCost)? })
    }

    /// `None` only where a cost that is not a number has broken the chain.
    fn edits(&self, pointers: &[Row<u8>]) -> Option<Vec<Edit>> {
        let (mut i, mut j) = (self.source.len(), self.target.len());
        let mut edits = Vec::new();
        while (i, j) != (0, 0) {
            let edit = edits_in(pointers[i].get(j)?).next()?;
            edits.push(edit);
            i -= usize::from(edit != Edit::Insert);
            j -= usize::from(edit != Edit::Delete);
            if edit == Edit::Transpose {
                let earlier =
                    self.source[..i].iter().rposition(|symbol| *symbol == self.target[j])?;
                let left = self.target[..j].iter().rposition(|symbol| *symbol == self.source[i])?;
                edits.extend((left + 1..j).map(|_| Edit::Insert));
                edits.extend((earlier + 1..i).map(|_| Edit::Delete));
                edits.push(Edit::Transpose);
                (i, j) = (earlier, left);
            }
        }
        edits.reverse();
        Some(edits)
    }
}
