//! Speech to timed words.

use std::sync::Arc;

use pyo3::prelude::*;
use saidwhen::transcribe::{self as library, Options};
use saidwhen::transcript::{self, Format};

use crate::audio::Sound;
use crate::errors::raised;
use crate::threads;
use crate::transcripts::Reported;

#[pyclass(frozen, module = "saidwhen._native")]
pub(crate) struct Transcriber(Arc<library::Transcriber>);

#[pymethods]
impl Transcriber {
    #[new]
    fn new(
        py: Python<'_>,
        model: Option<String>,
        language: Option<String>,
        channel: Option<&str>,
    ) -> PyResult<Self> {
        let mut options = Options::default();
        (options.model, options.language) = (model, language.map(Into::into));
        options.channel = channel.map(str::parse).transpose().map_err(raised)?;
        let loaded = threads::run(py, move || library::Transcriber::new(&options));
        Ok(Self(Arc::new(loaded?.map_err(raised)?)))
    }

    fn transcribe(&self, py: Python<'_>, audio: Sound<'_>) -> PyResult<Reported> {
        let (transcriber, audio) = (Arc::clone(&self.0), audio.open(py)?);
        let heard =
            threads::run_stoppable(py, move |progress| transcriber.transcribe(audio, progress));
        let heard = heard?.map_err(raised)?;
        let json = transcript::render(&heard.transcript, Format::Json, "").map_err(raised)?;
        let stopped = Vec::from_iter(heard.stopped.iter().map(|it| (it.start, it.end)));
        let report = serde_json::json!({"duration": heard.duration, "stopped": stopped});
        Ok(((json, None), report.to_string()))
    }
}
