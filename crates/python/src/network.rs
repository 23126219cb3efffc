//! A model that Python runs.

use numpy::{PyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use saidwhen::align::{Aligner, Frames, Options, Vocabulary};

use crate::errors::raised;

/// Its tokens, its blank, and a function from samples to log-probabilities and the input layer.
#[derive(FromPyObject)]
pub(crate) struct Network(Vec<String>, u32, Py<PyAny>);

impl Network {
    pub fn aligner(self, options: Options) -> PyResult<Aligner> {
        let Self(tokens, blank, function) = self;
        let vocabulary = Vocabulary::new(&tokens, blank).map_err(raised)?;
        let call = move |py: Python<'_>, samples: &[f32]| -> PyResult<Frames> {
            let returned = function.bind(py).call1((PyArray1::from_slice(py, samples),))?;
            let (log_probs, input_layer): (PyReadonlyArray2<f32>, PyReadonlyArray2<f32>) =
                returned.extract()?;
            let mut frames = Frames::default();
            (frames.log_probs, frames.input_layer) =
                (log_probs.as_slice()?.to_vec(), input_layer.as_slice()?.to_vec());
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
