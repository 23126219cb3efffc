//! The weighted recurrence, over a band of diagonals that may be the whole table.

use std::ops::Range;
use std::rc::Rc;

use super::Weights;
use super::band::{Band, Coded, Walk};
use super::script::{Edit, Error, Script, Transposition, edits_in, lesser};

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
    coded: &'a Coded,
    /// Each distinct target symbol's places in the target.
    places: Vec<Vec<usize>>,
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

impl<'a, T, W: Weights<T> + ?Sized> Problem<'a, T, W> {
    pub fn new(
        [source, target]: [&'a [T]; 2],
        coded: &'a Coded,
        weights: &'a W,
        transposition: Transposition,
    ) -> Self {
        let mut places = vec![Vec::new(); coded.distinct];
        coded.target.iter().enumerate().for_each(|(place, &id)| places[id as usize].push(place));
        Self {
            source,
            target,
            weights,
            transposition,
            coded,
            places,
            deletions: source.iter().map(|symbol| weights.delete(symbol)).collect(),
            insertions: target.iter().map(|symbol| weights.insert(symbol)).collect(),
        }
    }

    pub fn cheapest_gap(&self) -> f64 {
        self.deletions.iter().chain(&self.insertions).copied().fold(f64::MAX, lesser)
    }

    /// The memory that [`Self::fill_band`] takes.
    pub fn bytes(&self, band: Band) -> u64 {
        let sighted =
            if self.transposition == Transposition::Damerau { self.places.len() } else { 0 };
        let widest = band.columns.min(band.below + band.above) + 1;
        band.cells() + (sighted.min(band.rows) * size_of::<f64>()) as u64 * widest as u64
    }

    /// `None` for a symbol that the target lacks.
    fn source_id(&self, at: usize) -> Option<usize> {
        Some(self.coded.source[at] as usize).filter(|&id| id < self.coded.distinct)
    }

    /// The last cell's cost and every cell's backpointers. `each_row` sees the costs go by.
    pub fn fill_band(&self, band: Band, mut each_row: impl FnMut(&[f64])) -> (f64, Vec<Row<u8>>) {
        let sums = [running_sums(&self.deletions), running_sums(&self.insertions)];
        let mut above = Rc::new(Row { start: 0, cells: sums[1][band.columns(0)].to_vec() });
        let mut top = vec![Edit::Insert.bit(); above.cells.len()];
        top[0] = 0;
        let mut pointers = vec![Row { start: 0, cells: top }];
        each_row(&above.cells);

        let mut sightings: Vec<Sighting> = vec![None; self.places.len()];
        let mut pairings = vec![0.0; self.places.len()];
        for at in 0..self.source.len() {
            let columns = band.columns(at + 1);
            self.price_pairings(at, &columns, &mut pairings);
            let swaps = self.swaps(at, &columns, &sightings, &sums);
            let (row, bits) = self.next_row(at, columns, &above, &pairings, &swaps);
            each_row(&row.cells);
            pointers.push(bits);
            let before = std::mem::replace(&mut above, Rc::new(row));
            if self.transposition != Transposition::Damerau
                && let Some(previous) = at.checked_sub(1).and_then(|at| self.source_id(at))
            {
                sightings[previous] = None;
            }
            if let Some(id) = self.source_id(at) {
                sightings[id] = Some((at, before));
            }
        }
        (above.cost(self.target.len()), pointers)
    }

    /// The cost of pairing source symbol `at` with each distinct symbol in `columns`.
    fn price_pairings(&self, at: usize, columns: &Range<usize>, pairings: &mut [f64]) {
        let mut price = |id: usize| {
            pairings[id] = match self.source_id(at) == Some(id) {
                true => self.weights.keep(&self.source[at]),
                false => {
                    self.weights.substitute(&self.source[at], &self.target[self.places[id][0]])
                }
            };
        };
        let ids = &self.coded.target[columns.start.max(1) - 1..columns.end - 1];
        if self.places.len() < ids.len() {
            (0..self.places.len()).for_each(price);
        } else {
            ids.iter().for_each(|&id| price(id as usize));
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
        let Some(id) = self.source_id(at) else { return Vec::new() };
        let places = &self.places[id];
        let first = places.partition_point(|&place| place + 1 < columns.start).saturating_sub(1);
        let mut swaps = Vec::new();
        // Target symbol `left` equals this source symbol, and `right` an earlier one.
        for &left in places[first..].iter().take_while(|&&left| left < columns.end) {
            let rights =
                (left + 1).max(columns.start.max(1) - 1)..(left + 1 + reach).min(columns.end - 1);
            for right in rights.take_while(|&right| self.coded.target[right] as usize != id) {
                if let Some((earlier, before)) = &sightings[self.coded.target[right] as usize] {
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
        let (deletion, own_id) = (self.deletions[at], self.source_id(at));
        for ((column, cost), bits) in columns.zip(&mut costs).zip(&mut bits) {
            let delete = above.cost(column) + deletion;
            let Some(place) = column.checked_sub(1) else {
                (left, *cost, *bits) = (delete, delete, Edit::Delete.bit());
                continue;
            };
            let id = self.coded.target[place] as usize;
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
        if !(0.0..f64::INFINITY).contains(&cost) {
            return Err(Error::InvalidCost);
        }
        let mut walk = Walk::new(self.coded);
        while walk.is_inside() {
            // Only a cost that is not a number leaves a cell without a backpointer.
            let bits = pointers[walk.row].get(walk.column).unwrap_or(0);
            walk.step(edits_in(bits).next().ok_or(Error::InvalidCost)?);
        }
        Ok(Script { cost, edits: walk.finish() })
    }
}
