//! The edit distance between two texts, how it comes about, and spelling correction.
//!
//! ```
//! use saidwhen::distance::{Options, measure};
//!
//! assert_eq!(measure("intention", "execution", &Options::default())?.distance, 5.0);
//! # Ok::<(), saidwhen::distance::Error>(())
//! ```

mod confusions;
mod lists;
pub mod spelling;
mod text;

use dp_align::table::{self, Edit, Script, Uniform, Weights};
use dp_align::{Costs, Interner};
use serde::ser::{Serialize, SerializeMap, Serializer};

pub use confusions::Confusions;
pub use dp_align::table::{Table, Transposition};

/// A table with more cells than this is of no use to a reader.
pub const MOST_CELLS_SHOWN: usize = 40_000;

/// Why two texts could not be measured.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The table was asked for, and has more than [`MOST_CELLS_SHOWN`] cells.
    #[error("a table of {rows} × {columns} = {} cells is too large to print; the limit is {MOST_CELLS_SHOWN}", rows * columns)]
    TooLargeToPrint {
        /// One more than the source's length.
        rows: usize,
        /// One more than the target's length.
        columns: usize,
    },
    /// The table does not fit in memory, or a cost is unusable.
    #[error(transparent)]
    Table(#[from] table::Error),
}

/// What each edit costs.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Prices {
    /// A substitution costs this, and any other edit 1.
    Fixed(f64),
    /// As `Fixed`, but half as much between neighbours on a QWERTY keyboard.
    Keyboard(f64),
    /// `-ln p`, so that the cheapest alignment is the most probable.
    Confusions(Confusions),
}

impl Weights<&str> for Prices {
    fn delete(&self, symbol: &&str) -> f64 {
        if let Self::Confusions(seen) = self { seen.change(symbol, "") } else { 1.0 }
    }

    fn insert(&self, symbol: &&str) -> f64 {
        if let Self::Confusions(seen) = self { seen.change("", symbol) } else { 1.0 }
    }

    fn substitute(&self, from: &&str, to: &&str) -> f64 {
        match self {
            Self::Confusions(seen) => seen.change(from, to),
            Self::Keyboard(cost)
                if let (Ok(from), Ok(to)) = (from.parse(), to.parse())
                    && spell::keyboard::are_neighbours(from, to) =>
            {
                cost / 2.0
            }
            Self::Fixed(cost) | Self::Keyboard(cost) => *cost,
        }
    }

    fn transpose(&self, first: &&str, second: &&str) -> f64 {
        if let Self::Confusions(seen) = self { seen.exchange(first, second) } else { 1.0 }
    }

    fn keep(&self, symbol: &&str) -> f64 {
        if let Self::Confusions(seen) = self { seen.keep(symbol) } else { 0.0 }
    }

    fn uniform(&self) -> Option<Uniform> {
        let &Self::Fixed(substitution) = self else { return None };
        Some(Uniform { substitution, ..Uniform::UNIT })
    }
}

/// How to [`measure`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Options {
    /// Unit costs by default.
    pub prices: Prices,
    /// None by default.
    pub transposition: Transposition,
    /// Whether the symbols are words, rather than Unicode code points.
    pub by_words: bool,
    /// Whether to keep the whole table.
    pub table: bool,
}

impl Default for Options {
    fn default() -> Self {
        let (prices, transposition) = (Prices::Fixed(1.0), Transposition::None);
        Self { prices, transposition, by_words: false, table: false }
    }
}

/// A distance, with one cheapest alignment.
#[derive(Debug)]
#[non_exhaustive]
pub struct Measurement<'a> {
    /// What the edits cost in all.
    pub distance: f64,
    /// The symbols of the first text.
    pub source: Vec<&'a str>,
    /// The symbols of the second.
    pub target: Vec<&'a str>,
    /// The columns of the alignment.
    pub edits: Vec<Edit>,
    /// Present if it was asked for.
    pub table: Option<Table>,
}

/// The cheapest way to turn `source` into `target`.
pub fn measure<'a>(
    source: &'a str,
    target: &'a str,
    options: &Options,
) -> Result<Measurement<'a>, Error> {
    let [source, target]: [Vec<_>; 2] = [source, target].map(|text| match options.by_words {
        true => text.split_whitespace().collect(),
        false => text.split_inclusive(|_| true).collect(),
    });
    let Options { prices, transposition, .. } = options;
    let (rows, columns) = (source.len() + 1, target.len() + 1);
    if options.table && rows.saturating_mul(columns) > MOST_CELLS_SHOWN {
        return Err(Error::TooLargeToPrint { rows, columns });
    }
    let table = options.table.then(|| table::fill(&source, &target, prices, *transposition));
    let plain_costs = match (prices, transposition) {
        (Prices::Fixed(1.0), Transposition::None) => Some(Costs::Unit),
        (Prices::Fixed(2.0), Transposition::None) => Some(Costs::SubstitutionTwo),
        _ => None,
    };
    let Script { cost, edits } = match plain_costs {
        Some(costs) => {
            let mut interner = Interner::new();
            let [source, target]: [Vec<u32>; 2] =
                [&source, &target].map(|text| text.iter().map(|s| interner.intern(s)).collect());
            dp_align::align(&source, &target, dp_align::Options { costs, ..Default::default() })
                .into()
        }
        None => table::align(&source, &target, prices, *transposition)?,
    };
    Ok(Measurement { distance: cost, source, target, edits, table: table.transpose()? })
}

/// A cost without the noise of adding fractions, and without `.0` if it is whole.
fn number(cost: f64) -> serde_json::Number {
    let rounded = (cost * 1e9).round() / 1e9;
    let fraction = serde_json::Number::from_f64(rounded).filter(|_| rounded.fract() != 0.0);
    fraction.unwrap_or_else(|| (rounded as u64).into())
}

impl Serialize for Measurement<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("distance", &number(self.distance))?;
        map.serialize_entry("edits", &String::from_iter(self.edits.iter().map(|e| e.letter())))?;
        if let Some(table) = &self.table {
            let rows =
                table.rows().iter().map(|row| Vec::from_iter(row.iter().copied().map(number)));
            map.serialize_entry("table", &Vec::from_iter(rows))?;
            let letters = |i, j| String::from_iter(table.backpointers(i, j).map(Edit::letter));
            let row = |i| Vec::from_iter((0..=self.target.len()).map(|j| letters(i, j)));
            map.serialize_entry("backpointers", &Vec::from_iter((0..=self.source.len()).map(row)))?;
        }
        map.end()
    }
}
