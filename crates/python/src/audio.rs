//! Timing a transcript in its recording.

use std::path::PathBuf;
use std::sync::Arc;

use numpy::{PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use saidwhen::align::{self as library, Alignment, Audio, Options, Vocabulary, Window};
use saidwhen::transcript::{self, Document, Format};

use crate::errors::{choice, raised};
use crate::network::Network;
use crate::threads;
use crate::transcripts::{Reported, Source};

/// A recording as Python hands it over: a path, or mono samples and their rate.
#[derive(FromPyObject)]
pub(crate) enum Sound<'py> {
    File(PathBuf),
    Samples(PyReadonlyArray1<'py, f32>, u32),
}

impl Sound<'_> {
    pub fn open(self, py: Python<'_>) -> PyResult<Audio> {
        match self {
            Self::File(path) => py.detach(|| Audio::open(path)),
            Self::Samples(samples, rate) => Audio::from_samples(samples.as_slice()?.to_vec(), rate),
        }
        .map_err(raised)
    }
}

/// A CTC model's output for a whole recording.
#[derive(FromPyObject)]
pub(crate) struct Emissions<'py>(
    PyReadonlyArray2<'py, f32>,
    Vec<String>,
    u32,
    Option<PyReadonlyArray2<'py, f32>>,
);

#[pyclass(frozen, module = "saidwhen._native")]
pub(crate) struct Aligner(pub Arc<library::Aligner>);

#[pymethods]
impl Aligner {
    #[new]
    fn new(
        engine: Option<&str>,
        model: Option<String>,
        language: Option<String>,
        allow_mismatch: bool,
        network: Option<Network>,
    ) -> PyResult<Self> {
        let engine = engine.map(|name| choice("engine", name)).transpose()?;
        let options = Options { engine, model, language, allow_mismatch };
        Ok(Self(Arc::new(match network {
            Some(network) => network.aligner(options)?,
            None => library::Aligner::new(options),
        })))
    }

    fn load(&self, py: Python<'_>) -> PyResult<()> {
        let aligner = Arc::clone(&self.0);
        threads::run(py, move || aligner.load())?.map_err(raised)
    }

    /// `name` is the recording's, for CHAT's `@Media`.
    fn align(
        &self,
        py: Python<'_>,
        audio: Sound<'_>,
        source: Source,
        name: String,
    ) -> PyResult<Reported> {
        let (aligner, audio) = (Arc::clone(&self.0), audio.open(py)?);
        let done = threads::run_stoppable(py, move |progress| {
            let document = source.open()?;
            reported(&aligner.align(audio, &document, progress)?, &document, &name)
        });
        done?.map_err(raised)
    }

    fn align_emissions(
        &self,
        py: Python<'_>,
        emissions: Emissions<'_>,
        audio: Option<Sound<'_>>,
        source: Source,
        name: String,
    ) -> PyResult<Reported> {
        let Emissions(log_probs, tokens, blank, input_layer) = emissions;
        let vocabulary = Vocabulary::new(&tokens, blank).map_err(raised)?;
        let mut window = Window {
            first_frame: 0,
            frames: log_probs.shape()[0],
            log_probs: log_probs.as_slice()?.to_vec(),
            input_layer: input_layer.as_ref().map_or(Ok(&[][..]), |it| it.as_slice())?.to_vec(),
            samples: Vec::new(),
        };
        let (aligner, audio) = (Arc::clone(&self.0), audio.map(|it| it.open(py)).transpose()?);
        let done = threads::run_stoppable(py, move |progress| {
            let document = source.open()?;
            window.samples = audio.map(Audio::read_all).transpose()?.unwrap_or_default();
            let alignment =
                aligner.align_emissions([Ok(window)], &vocabulary, &document, progress)?;
            reported(&alignment, &document, &name)
        });
        done?.map_err(raised)
    }
}

fn reported(alignment: &Alignment, source: &Document, name: &str) -> anyhow::Result<Reported> {
    let json = transcript::render(&alignment.transcript, Format::Json, name)?;
    let chat = source.chat().map(|_| alignment.render(source, Format::Chat, name)).transpose()?;
    let mut report = serde_json::to_value(&alignment.summary)?;
    report["warnings"] = alignment.summary.warnings().into();
    Ok(((json, chat), report.to_string()))
}
