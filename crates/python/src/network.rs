//! A model that Python runs.

use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use saidwhen::align::{Aligner, Frames, Framing, Options, Vocabulary};

use crate::errors::raised;

/// Its tokens, its blank, the seconds of a frame, and a function from samples to log-probabilities.
#[derive(FromPyObject)]
pub(crate) struct Network(Vec<String>, u32, f64, Py<PyAny>);

impl Network {
    pub fn aligner(self, options: Options) -> PyResult<Aligner> {
        let Self(tokens, blank, seconds, function) = self;
        let vocabulary = vocabulary(&tokens, blank, seconds)?;
        let call = move |py: Python<'_>, samples: &[f32]| -> PyResult<Frames> {
            let returned = function.bind(py).call1((PyArray1::from_slice(py, samples),))?;
            let log_probs: PyReadonlyArray2<f32> = returned.extract()?;
            let mut frames = Frames::default();
            frames.log_probs = log_probs.as_slice()?.to_vec();
            Ok(frames)
        };
        // After Ctrl-C, the work may outlive the interpreter.
        let run = move |samples: &[f32]| match Python::try_attach(|py| {
            call(py, samples).map_err(|it| it.to_string())
        }) {
            Some(frames) => Ok(frames?),
            None => Err("Python has stopped".into()),
        };
        Ok(Aligner::with_network(options, vocabulary, Box::new(run)))
    }
}

pub(crate) fn vocabulary(
    tokens: &[String],
    blank: u32,
    frame_seconds: f64,
) -> PyResult<Vocabulary> {
    let unusable = || {
        PyValueError::new_err(format!("a frame must last from 0.001 to 0.2 s, not {frame_seconds}"))
    };
    let framing = Framing::every(frame_seconds).ok_or_else(unusable)?;
    Ok(Vocabulary::new(tokens, blank).map_err(raised)?.with_framing(framing))
}
