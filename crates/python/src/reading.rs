//! How files are read, and what reading warns of.

use std::collections::BTreeSet;
use std::sync::mpsc;

use pyo3::prelude::*;
use saidwhen::transcript::{Listener, Reader};

use crate::errors::raised;

/// An encoding, a column and tiers.
#[derive(FromPyObject)]
pub(crate) struct Reading(pub Option<String>, pub Option<String>, pub Vec<String>);

impl Reading {
    pub fn reader(self) -> PyResult<Reader> {
        let mut reader = Reader::default();
        reader.encoding = self.0.map(|label| label.parse()).transpose().map_err(raised)?;
        (reader.selection.column, reader.selection.tiers) = (self.1, self.2);
        Ok(reader)
    }
}

/// Makes `call`, and passes on the warnings of what it reads.
pub(crate) fn warning<T>(
    py: Python<'_>,
    mut reader: Reader,
    call: impl FnOnce(Reader) -> PyResult<T>,
) -> PyResult<T> {
    let (sender, messages) = mpsc::channel();
    reader.listener = Some(Listener::new(move |path, document| {
        for fault in document.warnings() {
            let _ = sender.send(fault.clone().in_file(path).to_string());
        }
    }));
    let result = call(reader)?;
    for message in BTreeSet::from_iter(messages.try_iter()) {
        py.import("warnings")?.call_method1("warn", (message, py.None(), 2))?;
    }
    Ok(result)
}
