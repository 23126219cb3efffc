//! The parts of a batch one by one, for a scheduler such as Ray to spread out.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use pyo3::prelude::*;
use saidwhen::align::{self, Output};
use saidwhen::score::{self, FilePair};
use saidwhen::{files, transcript};

use crate::audio::Aligner;
use crate::errors::{raised, to_json};
use crate::score::{Evaluation, Settings};
use crate::threads;

/// A recording, its transcript and its output.
type Paths = (PathBuf, PathBuf, PathBuf);
/// An id, the reference's files and the hypothesis's.
type Pair = (String, Vec<PathBuf>, Vec<PathBuf>);

fn job((audio, transcript, output): Paths, to: &str) -> PyResult<align::Job> {
    Ok(align::Job { audio, transcript, output, format: to.parse().map_err(raised)? })
}

fn message(error: align::Error) -> String {
    format!("{:#}", anyhow::Error::from(error))
}

#[pyfunction]
pub(crate) fn output_extension(to: &str) -> PyResult<&'static str> {
    to.parse().map(Output::extension).map_err(raised)
}

/// The jobs, the files that have no partner, and why some have too many.
#[pyfunction]
pub(crate) fn pair_recordings(
    py: Python<'_>,
    folder: PathBuf,
    output: PathBuf,
    to: &str,
) -> PyResult<(Vec<Paths>, Vec<PathBuf>, Vec<String>)> {
    let format = to.parse().map_err(raised)?;
    let found = threads::run(py, move || align::pair_folder(&folder, &output, format))?;
    let found = found.map_err(raised)?;
    let jobs = found.jobs.into_iter().map(|job| (job.audio, job.transcript, job.output));
    Ok((jobs.collect(), found.unpaired, found.ambiguous.into_iter().map(message).collect()))
}

#[pyfunction]
pub(crate) fn is_done(py: Python<'_>, paths: Paths, to: &str) -> PyResult<bool> {
    let job = job(paths, to)?;
    Ok(py.detach(|| job.is_done()))
}

/// Why the file failed, or else its summary, and any warnings. Raises if the model cannot be loaded.
#[pyfunction]
pub(crate) fn run_job(
    py: Python<'_>,
    aligner: &Aligner,
    paths: Paths,
    to: &str,
) -> PyResult<(Option<String>, String, Vec<String>)> {
    let (aligner, job) = (Arc::clone(&aligner.0), job(paths, to)?);
    let outcome = threads::run_stoppable(py, move |progress| {
        let outcome = OnceLock::new();
        aligner.run_all(&[job], progress, |_, done| drop(outcome.set(done.map_err(message))))?;
        outcome.into_inner().ok_or(align::Error::Cancelled)
    });
    let outcome = outcome?.map_err(raised)?;
    let summary = outcome.as_ref().ok().and_then(Option::as_ref);
    let (json, warnings) = (to_json(&summary)?, summary.map(align::Summary::warnings));
    Ok((outcome.err(), json, warnings.unwrap_or_default()))
}

/// The pairs, and the hypotheses that have no reference.
#[pyfunction]
pub(crate) fn pair_transcripts(
    py: Python<'_>,
    reference: PathBuf,
    hypothesis: PathBuf,
) -> PyResult<(Vec<Pair>, Vec<String>)> {
    let found = threads::run(py, move || score::pair_folders(&reference, &hypothesis))?;
    let (pairs, unscored) = found.map_err(raised)?;
    Ok((pairs.into_iter().map(|it| (it.id, it.reference, it.hypothesis)).collect(), unscored))
}

#[pyfunction]
pub(crate) fn score_pairs(
    py: Python<'_>,
    pairs: Vec<Pair>,
    settings: Settings,
) -> PyResult<Evaluation> {
    let options = score::Options { alignments: false, ..settings.options()? };
    let top = options.confusions;
    let pair = |(id, reference, hypothesis)| FilePair { id, reference, hypothesis };
    let pairs = pairs.into_iter().map(pair).collect();
    let evaluation = threads::run(py, move || score::score_file_pairs(pairs, &options))?;
    Ok(Evaluation { evaluation, top })
}

#[pyfunction]
pub(crate) fn read_text(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    py.detach(|| transcript::read_text(path)).map_err(raised)
}

#[pyfunction]
pub(crate) fn write_text(py: Python<'_>, path: PathBuf, text: &str) -> PyResult<()> {
    py.detach(|| files::write(&path, text)).map_err(raised)
}
