//! Scores transcripts and times them to audio.

#[cfg(feature = "audio")]
pub mod align;
#[cfg(feature = "audio")]
pub mod arrays;
pub mod cli;
pub mod compare;
pub mod convert;
pub mod distance;
pub mod files;
pub mod find;
pub mod report;
pub mod retokenize;
pub mod sclite;
pub mod score;
#[cfg(feature = "audio")]
pub mod sharpen;
#[cfg(feature = "audio")]
pub mod transcribe;
pub mod utr;

pub use {normalize, transcript};
