//! Reading and writing transcripts. They cross to Python as our timed JSON.

use std::path::{Path, PathBuf};

use anyhow::Context;
use pyo3::prelude::*;
use saidwhen::transcript::{self, Document, Format};
use saidwhen::{convert, files};

use crate::errors::raised;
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
    pub fn open(self) -> anyhow::Result<Document> {
        Ok(match self {
            Self::File(path, None) => transcript::read(path)?,
            Self::File(path, Some(name)) => transcript::read_as(path, format(&name)?)?,
            Self::Text(text, name, label) => {
                let format = match name {
                    Some(name) => format(&name)?,
                    None => Format::detect(&text).map_err(|fault| fault.in_file(&label))?,
                };
                Document::new(text, format).map_err(|fault| fault.in_file(label))?
            }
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
pub(crate) fn read(py: Python<'_>, source: Source) -> PyResult<Parts> {
    threads::run(py, || parts(&source.open()?))?.map_err(raised)
}

#[pyfunction]
pub(crate) fn render(
    py: Python<'_>,
    source: Source,
    to: String,
    recording: String,
) -> PyResult<String> {
    threads::run(py, move || rendered(source, &to, &recording))?.map_err(raised)
}

pub(crate) fn rendered(source: Source, to: &str, recording: &str) -> anyhow::Result<String> {
    let (document, format) = (source.open()?, format(to)?);
    Ok(match (document.format(), format) {
        (Format::Chat, Format::Chat) => document.source().to_owned(),
        _ => transcript::render(document.transcript(), format, recording)?,
    })
}

#[pyfunction]
pub(crate) fn write(
    py: Python<'_>,
    source: Source,
    path: PathBuf,
    to: Option<String>,
) -> PyResult<()> {
    let extension =
        |path: &Path| path.extension().unwrap_or_default().to_string_lossy().into_owned();
    let text =
        render(py, source, to.unwrap_or_else(|| extension(&path)), convert::stem(&path).into())?;
    py.detach(|| files::write(&path, text)).map_err(raised)
}
