//! The last layer of a CTC model.

use std::path::PathBuf;

use super::{Linear, Rows, log_softmax};
use crate::store::Weights;
use crate::{Error, Precision, Result};

pub(crate) struct Head {
    linear: Linear,
    weights_path: PathBuf,
}

impl Head {
    /// `shape` starts with the tokens and the width.
    pub fn load(weights: &Weights, name: &str, shape: &[usize]) -> Result<Self> {
        let matrix = weights.tensor(&format!("{name}.weight"), shape)?;
        let bias = weights.tensor(&format!("{name}.bias"), &shape[..1])?;
        let linear = Linear::new(&matrix, shape[1], Some(&bias), Precision::Float32);
        Ok(Self { linear, weights_path: weights.path().into() })
    }

    /// Frames × tokens.
    pub fn log_probs(&self, state: &[f32]) -> Result<Vec<f32>> {
        let (rows, tokens) = (Rows::dense(state, self.linear.inputs()), self.linear.outputs());
        let mut log_probs = vec![0.0; rows.len() * tokens];
        self.linear.apply_into(rows, &mut log_probs);
        log_probs.chunks_exact_mut(tokens).for_each(log_softmax);
        if !log_probs.iter().all(|value| value.is_finite()) {
            return Err(Error::corrupt(&self.weights_path, "its output is not a number"));
        }
        Ok(log_probs)
    }
}
