//! The review page, for any timed transcript.

use pyo3::prelude::*;
use saidwhen::review as library;

use crate::audio::Sound;
use crate::errors::raised;
use crate::threads;
use crate::transcripts::Source;

#[pyfunction]
pub(crate) fn review(
    py: Python<'_>,
    audio: Sound<'_>,
    source: Source,
    name: String,
    untranscribed: Vec<[f64; 2]>,
    warnings: Vec<String>,
) -> PyResult<String> {
    let audio = audio.open(py)?;
    let page = threads::run(py, move || -> anyhow::Result<String> {
        let untranscribed = untranscribed.into_iter().map(Into::into).collect();
        let notes = library::Notes { warnings, untranscribed };
        Ok(library::page(source.open()?.transcript(), &notes, &library::Sound::of(audio)?, &name))
    });
    page?.map_err(raised)
}
