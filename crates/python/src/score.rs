//! What `saidwhen wer` does.

use std::path::PathBuf;

use pyo3::prelude::*;
use saidwhen::normalize::Normalizer;
use saidwhen::score::{self as library, Options, Resampling};
use saidwhen::{files, report};

use crate::errors::{choice, raised, to_json};
use crate::threads;

#[derive(FromPyObject)]
pub(crate) enum Inputs {
    Paths(PathBuf, Vec<PathBuf>),
    Texts(Vec<String>, Vec<Vec<String>>),
}

/// `None` leaves the library's default.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Settings {
    pair: Option<String>,
    unit: Option<String>,
    costs: Option<String>,
    normalize: Option<String>,
    substitutions: Vec<(String, String)>,
    ignore: Vec<String>,
    cpwer: Option<bool>,
    interval: Option<bool>,
    rounds: Option<usize>,
    seed: Option<u64>,
    top: Option<usize>,
}

impl Settings {
    pub fn options(self) -> PyResult<Options> {
        let usual = Options::default();
        Ok(Options {
            pair: self.pair.map(|name| choice("pair", &name)).transpose()?,
            unit: self.unit.map_or(Ok(usual.unit), |name| choice("unit", &name))?,
            costs: self.costs.map_or(Ok(usual.costs), |name| choice("costs", &name))?,
            normalize: self
                .normalize
                .map_or(Ok(usual.normalize), |name| name.parse())
                .map_err(raised)?,
            substitutions: self.substitutions,
            ignore: self.ignore,
            confusions: self.top.unwrap_or(usual.confusions),
            alignments: true,
            cpwer: self.cpwer.unwrap_or(usual.cpwer),
            interval: self.interval.unwrap_or(usual.interval),
            resampling: Resampling {
                rounds: self.rounds.unwrap_or(usual.resampling.rounds),
                seed: self.seed.unwrap_or(usual.resampling.seed),
            },
        })
    }
}

#[pyfunction]
pub(crate) fn score(py: Python<'_>, inputs: Inputs, settings: Settings) -> PyResult<Evaluation> {
    let options = settings.options()?;
    let top = options.confusions;
    let scored = threads::run(py, move || match inputs {
        Inputs::Paths(reference, systems) => library::score_files(&reference, &systems, &options),
        Inputs::Texts(references, systems) => library::score_texts(&references, &systems, &options),
    });
    let mut evaluation = scored?.map_err(raised)?;
    if evaluation.is_void() {
        return Err(raised(evaluation.failures.swap_remove(0)));
    }
    Ok(Evaluation { evaluation, top })
}

#[pyclass(frozen, module = "saidwhen._native")]
pub(crate) struct Evaluation {
    pub evaluation: library::Evaluation,
    pub top: usize,
}

#[pymethods]
impl Evaluation {
    fn json(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| to_json(&self.evaluation))
    }

    fn warnings(&self) -> Vec<String> {
        self.evaluation
            .systems
            .iter()
            .flat_map(|it| &it.warnings)
            .map(ToString::to_string)
            .collect()
    }

    fn failures(&self) -> Vec<String> {
        self.evaluation.failure_messages()
    }

    fn summary(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| written(|out| report::write_summary(out, &self.evaluation, self.top)))
    }

    fn page(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| written(|out| report::write_wer_page(out, &self.evaluation)))
    }

    fn write_page(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let fill = |out: &mut dyn std::io::Write| report::write_wer_page(out, &self.evaluation);
        py.detach(|| files::write_with(&path, fill)).map_err(raised)
    }
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> PyResult<String> {
    let mut bytes = Vec::new();
    write(&mut bytes)?;
    String::from_utf8(bytes).map_err(raised)
}

#[pyfunction]
pub(crate) fn normalize(py: Python<'_>, text: &str, preset: &str) -> PyResult<String> {
    let normalizer = Normalizer::new(preset.parse().map_err(raised)?);
    Ok(py.detach(|| normalizer.words(text).join(" ")))
}
