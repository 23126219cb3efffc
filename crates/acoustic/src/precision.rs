//! How exactly a model computes.

/// The arithmetic of a model's large matrix products.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Precision {
    /// Weights are rounded per output as they load, and activations per frame.
    #[default]
    Int8,
    /// Several times slower, in four times the memory: for comparing with other runtimes.
    Float32,
}
