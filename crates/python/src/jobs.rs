//! The parts of a batch one by one, for a scheduler such as Ray to spread out.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use rayon::prelude::*;
use saidwhen::align::{self, Output};
use saidwhen::batch::{self, Outcome, Policy, Task};
use saidwhen::files;
use saidwhen::score::{self, FilePair};

use crate::audio::Aligner;
use crate::errors::{message, raised, to_json};
use crate::reading::Reading;
use crate::score::{Evaluation, Settings};
use crate::threads;

/// A recording, its transcript and its output.
type Paths = (PathBuf, PathBuf, PathBuf);
/// An id, the reference's files and the hypothesis's.
type Pair = (String, Vec<PathBuf>, Vec<PathBuf>);

fn job((audio, transcript, output): Paths, to: &str) -> PyResult<align::Job> {
    Ok(align::Job { audio, transcript, output, format: to.parse().map_err(raised)? })
}

fn policy(redo: bool, overwrite: bool) -> Policy {
    let mut policy = Policy::default();
    (policy.redo, policy.overwrite) = (redo, overwrite);
    policy
}

fn status<T>(outcome: &Outcome<T>) -> &'static str {
    match outcome {
        Outcome::Made(_) => "made",
        Outcome::Done => "done",
        Outcome::Kept => "kept",
    }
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
    Ok((jobs.collect(), found.unpaired, found.ambiguous.iter().map(|it| message(it)).collect()))
}

/// An aligner's run into one folder, in the format `to`.
#[pyclass(frozen, module = "saidwhen._native")]
pub(crate) struct Batch {
    shared: Arc<(Arc<align::Aligner>, batch::Batch)>,
    to: String,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(
        aligner: &Aligner,
        output: PathBuf,
        to: String,
        redo: bool,
        overwrite: bool,
    ) -> PyResult<Self> {
        let batch = aligner.0.batch(&output, policy(redo, overwrite)).map_err(raised)?;
        Ok(Self { shared: Arc::new((Arc::clone(&aligner.0), batch)), to })
    }

    /// For each job, what would become of it, and why if it is `failed`.
    fn plan(&self, py: Python<'_>, jobs: Vec<Paths>) -> PyResult<Vec<(&'static str, String)>> {
        let jobs =
            jobs.into_iter().map(|paths| job(paths, &self.to)).collect::<PyResult<Vec<_>>>()?;
        let shared = Arc::clone(&self.shared);
        let plan = move |job: &align::Job| match shared.0.plan(&shared.1, job) {
            Ok(outcome) => (status(&outcome), String::new()),
            Err(error) => ("failed", message(&error)),
        };
        threads::run(py, move || jobs.par_iter().map(plan).collect())
    }

    /// Why the file failed, its summary, and any warnings. Raises if the model cannot be loaded.
    fn run(&self, py: Python<'_>, paths: Paths) -> PyResult<(Option<String>, String, Vec<String>)> {
        let (shared, jobs) = (Arc::clone(&self.shared), [job(paths, &self.to)?]);
        let transcript = jobs[0].transcript.clone();
        let outcome = threads::run_stoppable(py, move |progress| {
            let (aligner, batch) = &*shared;
            aligner.load_for(batch, &jobs).map(|()| aligner.run_in(batch, &jobs[0], progress))
        });
        let (error, summary) = match outcome?.map_err(raised)? {
            Ok(Outcome::Made(report)) => {
                let skipped = report.skipped.into_iter().next();
                (skipped.map(|fault| message(&fault.in_file(transcript))), report.summary)
            }
            Ok(_) => (None, None),
            Err(error) => (Some(message(&error)), None),
        };
        Ok((
            error,
            to_json(&summary)?,
            summary.as_ref().map(align::Summary::warnings).unwrap_or_default(),
        ))
    }
}

/// Writes the result of a run on `inputs` into `folder`. Whether someone else's file was kept instead.
#[pyfunction]
pub(crate) fn put_text(
    py: Python<'_>,
    folder: PathBuf,
    name: &str,
    text: String,
    inputs: Vec<PathBuf>,
    leave: (bool, bool),
) -> PyResult<bool> {
    let task = Task::new(inputs, folder.join(name));
    let outcome = py.detach(|| {
        batch::Batch::open(&folder, String::new(), policy(leave.0, leave.1))?.put(task, text)
    });
    Ok(outcome.map_err(raised)? == Outcome::Kept)
}

#[pyfunction]
pub(crate) fn fingerprint(py: Python<'_>, paths: Vec<PathBuf>) -> String {
    py.detach(|| batch::fingerprint(&paths))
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
    let mut options = settings.options()?;
    options.alignments = false;
    let top = options.confusions;
    let pair = |(id, reference, hypothesis)| FilePair { id, reference, hypothesis };
    let pairs = pairs.into_iter().map(pair).collect();
    let evaluation = threads::run(py, move || score::score_file_pairs(pairs, &options))?;
    Ok(Evaluation { evaluation, top })
}

#[pyfunction]
pub(crate) fn read_text(
    py: Python<'_>,
    path: PathBuf,
    encoding: Option<String>,
) -> PyResult<String> {
    let reader = Reading(encoding, None, Vec::new()).reader()?;
    py.detach(|| reader.read_text(path)).map_err(raised)
}

#[pyfunction]
pub(crate) fn write_text(py: Python<'_>, path: PathBuf, text: &str) -> PyResult<()> {
    py.detach(|| files::write(&path, text)).map_err(raised)
}
