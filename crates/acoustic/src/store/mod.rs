//! Where a model's files are, and how they are read.

mod download;
mod files;
mod hub;
mod weights;

pub(crate) use files::Store;
pub use files::model_type;
pub(crate) use weights::{Table, Weights, read_values};
