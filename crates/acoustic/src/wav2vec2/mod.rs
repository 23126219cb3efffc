//! wav2vec2 with a CTC head, in the base and the large (stable layer norm) architecture.

mod config;
mod features;
mod model;
mod positions;
mod windows;

pub use self::model::Wav2Vec2;
pub use windows::{Excerpt, Window, excerpts};
