//! Edit distance.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use saidwhen::distance::{Options, Prices, Transposition, measure};

use crate::errors::raised;
use crate::threads;

/// So many bytes take a few milliseconds at worst.
const BRIEF_BYTES: usize = 1 << 11;

#[pyfunction]
pub(crate) fn distance(
    py: Python<'_>,
    source: String,
    target: String,
    sub_cost: f64,
    transpose: Option<&str>,
    by_words: bool,
) -> PyResult<f64> {
    let transposition = match transpose {
        None => Transposition::None,
        Some("osa") => Transposition::Adjacent,
        Some("damerau") => Transposition::Damerau,
        Some(other) => {
            return Err(PyValueError::new_err(format!(
                "transpose is {other:?}, not one of osa, damerau"
            )));
        }
    };
    let mut options = Options::default();
    (options.prices, options.transposition, options.by_words) =
        (Prices::Fixed(sub_cost), transposition, by_words);
    let is_brief = source.len() + target.len() < BRIEF_BYTES;
    let work = move || measure(&source, &target, &options).map(|found| found.distance);
    threads::run_unless_brief(py, is_brief, work)?.map_err(raised)
}
