//! The table itself: any costs, transposition, and every backpointer.
//!
//! [`fill`] keeps every cell, in O(nm) time and memory. [`align`] finds the same path within a
//! band that widens until it proves the path cheapest: O(nd) time and bytes, where d is the
//! distance counted in cheapest gaps. [`Uniform`] costs take vectors and an eighth of the bytes,
//! and unit costs with transposition are bit-parallel. For plain costs, [`crate::align`] is faster
//! still.
//!
//! ```
//! use dp_align::table::{self, Transposition, Uniform};
//!
//! let table = table::fill(b"teh", b"the", &Uniform::UNIT, Transposition::Adjacent)?;
//! assert_eq!(table.cost(2, 2), Some(1.0));
//! assert_eq!(table.script().cost, 1.0);
//! assert_eq!(table.script().letters(), "_tt");
//! # Ok::<(), table::Error>(())
//! ```

mod band;
mod diagonals;
mod recurrence;
mod script;
mod swaps;
mod weights;

use std::hash::Hash;

use self::script::edits_in;
pub use self::script::{Edit, Error, MOST_BYTES, Script, Transposition};
use band::{Band, Coded};
use recurrence::{Problem, Row};
pub use weights::{Uniform, Weights};

/// Cell `(i, j)` is the cost of turning the first `i` source symbols into the first `j` of the
/// target.
#[derive(Debug, Clone)]
pub struct Table {
    costs: Vec<Vec<f64>>,
    pointers: Vec<Row<u8>>,
    script: Script,
}

impl Table {
    /// The cell's cost, if it is in the table.
    pub fn cost(&self, i: usize, j: usize) -> Option<f64> {
        self.costs.get(i)?.get(j).copied()
    }

    /// The costs, row by row.
    pub fn rows(&self) -> &[Vec<f64>] {
        &self.costs
    }

    /// Each edit that ends some cheapest path to the cell.
    pub fn backpointers(&self, i: usize, j: usize) -> impl Iterator<Item = Edit> + use<> {
        edits_in(self.pointers.get(i).and_then(|row| row.get(j)).unwrap_or(0))
    }

    /// The path of first backpointers from the last cell.
    pub fn script(&self) -> &Script {
        &self.script
    }
}

/// Every cell, with its backpointers.
pub fn fill<T: Eq + Hash>(
    source: &[T],
    target: &[T],
    weights: &(impl Weights<T> + ?Sized),
    transposition: Transposition,
) -> Result<Table, Error> {
    let coded = Coded::new(source, target);
    let problem = Problem::new([source, target], &coded, weights, transposition);
    let whole = coded.band(source.len().min(target.len()));
    whole.check_size(problem.bytes(whole) + whole.cells() * size_of::<f64>() as u64)?;
    let mut costs = Vec::new();
    let (cost, pointers) = problem.fill_band(whole, |row| costs.push(row.to_vec()));
    Ok(Table { costs, script: problem.trace(cost, &pointers)?, pointers })
}

/// The [`Table::script`] of [`fill`], without the cells that no cheapest path can reach.
pub fn align<T: Eq + Hash>(
    source: &[T],
    target: &[T],
    weights: &(impl Weights<T> + ?Sized),
    transposition: Transposition,
) -> Result<Script, Error> {
    let coded = Coded::new(source, target);
    let is_usual = |costs: &Uniform| {
        [costs.gap, costs.substitution].iter().all(|cost| (0.0..1e100).contains(cost))
    };
    match (weights.uniform().filter(is_usual), transposition) {
        (Some(costs), Transposition::None) => {
            let bytes = |band: Band| band.cells() / diagonals::CELLS_PER_BYTE;
            widen(&coded, costs.gap, bytes, |band| Ok(diagonals::align(&coded, costs, band)))
        }
        (Some(Uniform::UNIT), rule) => {
            let bytes = |band: Band| band.cells() / swaps::CELLS_PER_BYTE;
            let apart = rule == Transposition::Damerau;
            let mut known = source.len() + target.len();
            widen(&coded, 1.0, bytes, |band| {
                let script = swaps::align(&coded, apart, band, known);
                known = script.cost as usize;
                Ok(script)
            })
        }
        _ => {
            let problem = Problem::new([source, target], &coded, weights, transposition);
            let pass = |band| {
                let (cost, pointers) = problem.fill_band(band, |_| {});
                problem.trace(cost, &pointers)
            };
            widen(&coded, problem.cheapest_gap(), |band| problem.bytes(band), pass)
        }
    }
}

/// Makes passes over ever wider bands, until one is wide enough for the cost that it finds.
fn widen(
    coded: &Coded,
    cheapest_gap: f64,
    bytes: impl Fn(Band) -> u64,
    mut pass: impl FnMut(Band) -> Result<Script, Error>,
) -> Result<Script, Error> {
    let check = |margin| coded.band(margin).check_size(bytes(coded.band(margin)));
    let mut margin = 16;
    loop {
        check(margin)?;
        let script = pass(coded.band(margin))?;
        let enough = coded.margin_for(script.cost, cheapest_gap);
        if enough <= margin {
            return Ok(script);
        }
        // `enough` is sure to do, but a band that missed the path may overstate it by far.
        let bold = Some(enough).filter(|&enough| enough <= 64 * margin && check(enough).is_ok());
        margin = bold.unwrap_or(enough.min(8 * margin));
    }
}
