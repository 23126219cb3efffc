//! What `saidwhen wer` does.

use std::path::PathBuf;

use pyo3::prelude::*;
use saidwhen::advice::{Dialect, explain_warning};
use saidwhen::normalize::Normalizer;
use saidwhen::report;
use saidwhen::score::{self as library, Options};

use crate::errors::{choice, message, raised, to_json};
use crate::reading::{Reading, warning};
use crate::threads;

#[derive(FromPyObject)]
pub(crate) enum Inputs {
    Paths(PathBuf, Vec<PathBuf>),
    Texts(Vec<String>, Vec<Vec<String>>),
    Keyed(Vec<(String, String)>, Vec<Vec<(String, String)>>),
}

/// `None` leaves the library's default.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Settings {
    pair: Option<String>,
    encoding: Option<String>,
    ref_column: Option<String>,
    hyp_column: Option<String>,
    tiers: Vec<String>,
    language: Option<String>,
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
        let mut options = Options::default();
        options.reader = Reading(self.encoding, None, self.tiers).reader()?;
        (options.ref_column, options.hyp_column) = (self.ref_column, self.hyp_column);
        options.language = self.language.map(Into::into);
        options.pair = self.pair.map(|name| choice("pair", &name)).transpose()?;
        options.unit = self.unit.map_or(Ok(options.unit), |name| choice("unit", &name))?;
        options.costs = self.costs.map_or(Ok(options.costs), |name| choice("costs", &name))?;
        options.normalize =
            self.normalize.map_or(Ok(options.normalize), |name| name.parse()).map_err(raised)?;
        (options.substitutions, options.ignore) = (self.substitutions, self.ignore);
        options.confusions = self.top.unwrap_or(options.confusions);
        options.cpwer = self.cpwer.unwrap_or(options.cpwer);
        options.interval = self.interval.unwrap_or(options.interval);
        options.resampling.rounds = self.rounds.unwrap_or(options.resampling.rounds);
        options.resampling.seed = self.seed.unwrap_or(options.resampling.seed);
        Ok(options)
    }
}

#[pyfunction]
pub(crate) fn score(py: Python<'_>, inputs: Inputs, settings: Settings) -> PyResult<Evaluation> {
    let mut options = settings.options()?;
    let top = options.confusions;
    let scored = warning(py, options.reader.clone(), |reader| {
        options.reader = reader;
        threads::run(py, move || match inputs {
            Inputs::Paths(reference, systems) => {
                library::score_files(&reference, &systems, &options)
            }
            Inputs::Texts(references, systems) => {
                library::score_texts(&references, &systems, &options)
            }
            Inputs::Keyed(references, systems) => {
                library::score_keyed(&references, &systems, &options)
            }
        })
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
            .map(|warning| explain_warning(warning, Dialect::Python))
            .collect()
    }

    fn failures(&self) -> Vec<String> {
        self.evaluation.failures.iter().map(|failure| message(failure)).collect()
    }

    fn summary(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| written(|out| report::write_summary(out, &self.evaluation, self.top)))
    }

    fn page(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| written(|out| report::write_wer_page(out, &self.evaluation)))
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
