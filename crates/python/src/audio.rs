//! Timing a transcript in its recording.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use numpy::{PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use saidwhen::align::{self as library, Alignment, Audio, Options, Window};
use saidwhen::transcript::{self, Document, Format, Reader};

use crate::errors::raised;
use crate::network::{Network, vocabulary};
use crate::reading::Reading;
use crate::threads;
use crate::transcripts::{Reported, Source};

/// A recording as Python hands it over: a path, or frames × channels and their rate.
#[derive(FromPyObject)]
pub(crate) enum Sound<'py> {
    File(PathBuf),
    Samples(PyReadonlyArray2<'py, f32>, u32),
}

impl Sound<'_> {
    pub fn open(self, py: Python<'_>) -> PyResult<Audio> {
        match self {
            Self::File(path) => py.detach(|| Audio::open(path)),
            Self::Samples(samples, rate) => {
                let channels = NonZeroUsize::new(samples.shape()[1]).unwrap_or(NonZeroUsize::MIN);
                Audio::from_interleaved(samples.as_slice()?, channels, rate)
            }
        }
        .map_err(raised)
    }
}

/// A CTC model's output for a whole recording.
#[derive(FromPyObject)]
pub(crate) struct Emissions<'py>(PyReadonlyArray2<'py, f32>, Vec<String>, u32, f64);

#[pyclass(frozen, module = "saidwhen._native")]
pub(crate) struct Aligner(pub Arc<library::Aligner>, Reader);

#[pymethods]
impl Aligner {
    #[new]
    fn new(
        engine: Option<&str>,
        model: Option<String>,
        language: Option<String>,
        allow_mismatch: bool,
        channel: Option<&str>,
        reading: Reading,
        network: Option<Network>,
    ) -> PyResult<Self> {
        let mut options = Options::default();
        options.engine = engine.map(str::parse).transpose().map_err(raised)?;
        (options.model, options.language) = (model, language.map(Into::into));
        options.allow_mismatch = allow_mismatch;
        options.channel = channel.map(str::parse).transpose().map_err(raised)?;
        let aligner = match network {
            Some(network) => network.aligner(options)?,
            None => library::Aligner::new(options),
        };
        let reader = reading.reader()?;
        Ok(Self(Arc::new(aligner.reading_with(reader.clone())), reader))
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
        threads::run_reading(py, self.1.clone(), move |reader, progress| {
            let document = source.open(reader)?;
            reported(&aligner.align(audio, &document, progress)?, &document, &name)
        })
    }

    fn align_emissions(
        &self,
        py: Python<'_>,
        emissions: Emissions<'_>,
        audio: Option<Sound<'_>>,
        source: Source,
        name: String,
    ) -> PyResult<Reported> {
        let Emissions(log_probs, tokens, blank, frame_seconds) = emissions;
        let vocabulary = vocabulary(&tokens, blank, frame_seconds)?;
        let mut window = Window {
            first_frame: 0,
            frames: log_probs.shape()[0],
            log_probs: log_probs.as_slice()?.to_vec(),
            samples: Vec::new(),
        };
        let (aligner, audio) = (Arc::clone(&self.0), audio.map(|it| it.open(py)).transpose()?);
        threads::run_reading(py, self.1.clone(), move |reader, progress| {
            let document = source.open(reader)?;
            window.samples = audio.map(Audio::read_all).transpose()?.unwrap_or_default();
            let alignment =
                aligner.align_emissions([Ok(window)], &vocabulary, &document, progress)?;
            reported(&alignment, &document, &name)
        })
    }
}

fn reported(alignment: &Alignment, source: &Document, name: &str) -> anyhow::Result<Reported> {
    let json = transcript::render(&alignment.transcript, Format::Json, name)?;
    let chat = source
        .chat()
        .map(|_| source.retimed(&alignment.transcript, Format::Chat, name))
        .transpose()?;
    let mut report = serde_json::to_value(&alignment.summary)?;
    report["warnings"] = alignment.summary.warnings().into();
    Ok(((json, chat), report.to_string()))
}
