//! One transcript model, and the file formats of speech tools.

pub mod chat;
mod model;

pub use model::{Content, Status, Transcript, Utterance, Word};
