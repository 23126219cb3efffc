//! Reading and writing transcripts. They cross to Python as our timed JSON.

use std::path::{Path, PathBuf};

use anyhow::Context;
use pyo3::prelude::*;
use saidwhen::transcript::{self, Document, Format, Reader};

use crate::errors::raised;
use crate::reading::Reading;
use crate::threads;

/// A transcript as Python hands it over.
#[derive(FromPyObject)]
pub(crate) enum Source {
    /// A file, and its format if its name would mislead.
    File(PathBuf, Option<String>),
    /// Text, its format if known, and what messages call it.
    Text(String, Option<String>, String),
}

impl Source {
    pub fn open(self, reader: &Reader) -> anyhow::Result<Document> {
        let (Self::File(_, name) | Self::Text(_, name, _)) = &self;
        let mut reader = reader.clone();
        reader.format = name.as_deref().map(format).transpose()?;
        Ok(match self {
            Self::File(path, _) => reader.read(path)?,
            Self::Text(text, _, label) => reader.parse(text, Path::new(&label))?,
        })
    }
}

fn format(name: &str) -> anyhow::Result<Format> {
    Format::from_extension(name.trim_start_matches('.')).with_context(|| {
        format!(
            "the format is {name:?}, not one of {}",
            Format::ALL.map(Format::extension).join(", ")
        )
    })
}

/// Whether `text` is one line that ends in a transcript's extension.
#[pyfunction]
pub(crate) fn is_file_name(text: &str) -> bool {
    !text.contains('\n') && Format::from_path(Path::new(text)).is_some()
}

/// A transcript's JSON, and for CHAT its text, which holds more.
pub(crate) type Parts = (String, Option<String>);

/// A transcript that a pipeline made, and its report as JSON.
pub(crate) type Reported = (Parts, String);

pub(crate) fn parts(document: &Document) -> anyhow::Result<Parts> {
    let chat = document.chat().map(|_| document.source().to_owned());
    Ok((transcript::render(document.transcript(), Format::Json, "")?, chat))
}

#[pyfunction]
pub(crate) fn read(py: Python<'_>, source: Source, reading: Reading) -> PyResult<Parts> {
    threads::run_reading(py, reading.reader()?, |reader, _| parts(&source.open(reader)?))
}

#[pyfunction]
pub(crate) fn render(
    py: Python<'_>,
    source: Source,
    to: String,
    recording: String,
) -> PyResult<String> {
    threads::run_reading(py, Reader::default(), move |reader, _| {
        rendered(&source.open(reader)?, &to, &recording)
    })
}

pub(crate) fn rendered(document: &Document, to: &str, recording: &str) -> anyhow::Result<String> {
    let format = format(to)?;
    Ok(match (document.format(), format) {
        (Format::Chat, Format::Chat) => document.source().to_owned(),
        _ => transcript::render(document.transcript(), format, recording)?,
    })
}

/// The format that `path` gets, by extension. CHAT that is saved as `.txt` stays CHAT.
#[pyfunction]
pub(crate) fn format_of(py: Python<'_>, path: PathBuf, to: Option<&str>) -> PyResult<&'static str> {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let named = format(to.unwrap_or(&extension)).map_err(raised)?;
    let is_chat =
        || path.is_file() && transcript::read(&path).is_ok_and(|it| it.format() == Format::Chat);
    Ok(if to.is_none() && named == Format::Text && py.detach(is_chat) {
        Format::Chat
    } else {
        named
    }
    .extension())
}
