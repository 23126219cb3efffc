//! The review page, for any timed transcript.

use pyo3::prelude::*;
use saidwhen::review as library;
use saidwhen::transcript::Reader;

use crate::audio::Sound;
use crate::threads;
use crate::transcripts::Source;

#[pyfunction]
pub(crate) fn review(
    py: Python<'_>,
    audio: Sound<'_>,
    source: Source,
    name: String,
    warnings: Vec<String>,
) -> PyResult<String> {
    let audio = audio.open(py)?;
    threads::run_reading(py, Reader::default(), move |reader, _| {
        Ok(library::page(
            source.open(reader)?.transcript(),
            &warnings,
            &library::Sound::of(audio)?,
            &name,
        ))
    })
}
