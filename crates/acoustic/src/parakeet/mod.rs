//! NVIDIA's Parakeet: a FastConformer encoder with a CTC head.

mod block;
mod config;
mod model;
mod subsampling;

pub use model::Parakeet;
