//! The library's errors as Python's.

use std::io;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::prelude::*;
use saidwhen::advice::{Dialect, explain};

/// `OSError` when the system is the cause, else `ValueError`. The message holds every cause.
pub(crate) fn raised(error: impl Into<anyhow::Error>) -> PyErr {
    let error = error.into();
    let message = message(error.as_ref());
    match error.chain().find_map(|cause| cause.downcast_ref::<io::Error>()) {
        // Given a number, Python picks the subclass, such as `FileNotFoundError`.
        Some(cause) => match cause.raw_os_error() {
            Some(number) => PyOSError::new_err((number, message)),
            None => PyOSError::new_err(message),
        },
        None => PyValueError::new_err(message),
    }
}

pub(crate) fn message(error: &(dyn std::error::Error + 'static)) -> String {
    explain(error, Dialect::Python)
}

/// The choice that the command line calls `name`.
pub(crate) fn choice<T: clap::ValueEnum>(argument: &str, name: &str) -> PyResult<T> {
    T::from_str(name, true).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<String> = values.map(|value| value.get_name().to_owned()).collect();
        PyValueError::new_err(format!("{argument} is {name:?}, not one of {}", names.join(", ")))
    })
}

/// Results cross to Python as JSON.
pub(crate) fn to_json(value: &impl serde::Serialize) -> PyResult<String> {
    serde_json::to_string(value).map_err(raised)
}
