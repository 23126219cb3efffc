//! wav2vec2 with a CTC head, in the base and the large (stable layer norm) architecture.

mod config;
mod features;
mod model;
mod positions;

pub use self::model::Wav2Vec2;
