//! The kernels that work on arrays.
//!
//! Python hands over arrays that are contiguous and of the right type.

use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::raised;
use crate::threads;

/// So many cells take well under a second, which Ctrl-C can wait for. Beyond it, the input is
/// copied, so that the work can be abandoned.
const BRIEF_CELLS: usize = 1 << 28;

type Vector<'py, T> = Bound<'py, PyArray1<T>>;

fn run_on<E: Clone + Send + Sync + 'static, T: Send + 'static>(
    py: Python<'_>,
    values: &[E],
    cells: usize,
    work: impl FnOnce(&[E]) -> T + Send + 'static,
) -> PyResult<T> {
    if cells < BRIEF_CELLS {
        return Ok(py.detach(|| work(values)));
    }
    let values = values.to_vec();
    threads::run(py, move || work(&values))
}

#[pyfunction]
pub(crate) fn forced_align<'py>(
    py: Python<'py>,
    log_probs: PyReadonlyArray2<'py, f32>,
    targets: PyReadonlyArray1<'py, i64>,
    blank: u32,
) -> PyResult<(Vector<'py, u32>, Vector<'py, f32>)> {
    let (frames, classes) = (log_probs.shape()[0], log_probs.shape()[1]);
    let targets: Result<Vec<u32>, _> =
        targets.as_slice()?.iter().map(|&id| id.try_into()).collect();
    let targets =
        targets.map_err(|_| PyValueError::new_err("targets must be classes, and not negative"))?;
    let path = run_on(py, log_probs.as_slice()?, frames * targets.len(), move |scores| {
        saidwhen::arrays::forced_align(scores, classes, &targets, blank)
    });
    let path = path?.map_err(raised)?;
    Ok((path.labels.into_pyarray(py), path.scores.into_pyarray(py)))
}

/// The path's rows, then its columns.
#[pyfunction]
pub(crate) fn dtw<'py>(
    py: Python<'py>,
    cost: PyReadonlyArray2<'py, f32>,
) -> PyResult<Vector<'py, i64>> {
    let (values, columns) = (cost.as_slice()?, cost.shape()[1]);
    let path = run_on(py, values, values.len(), move |cost| saidwhen::arrays::dtw(cost, columns));
    let path = path?.map_err(raised)?;
    let indices = path.cells().map(|cell| cell.0).chain(path.cells().map(|cell| cell.1));
    Ok(PyArray1::from_iter(py, indices.map(|index| index as i64)))
}
