//! Scores transcripts and times them to audio: the pipelines behind the `saidwhen` command and the
//! Python package. Each module is one job, from files or texts to plain results, and prints nothing.
//!
//! Scoring `n` words with `d` errors takes about `n d / 64` steps. Aligning takes time in
//! proportion to the recording. Memory is linear in both.
//!
//! ```
//! use saidwhen::score::{Options, score_texts};
//!
//! let found = score_texts(&["Shut the gate."], &[["shut a gate"]], &Options::default())?;
//! assert_eq!(found.systems[0].counts.wer(), 1.0 / 3.0);
//! # Ok::<(), saidwhen::score::Error>(())
//! ```
//!
//! The `audio` feature, on by default, adds `align` and `transcribe`. Without it no audio or model
//! code is compiled.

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
#[cfg(feature = "audio")]
pub mod review;
pub mod sclite;
pub mod score;
#[cfg(feature = "audio")]
pub mod sharpen;
#[cfg(feature = "audio")]
pub mod transcribe;
pub mod utr;

pub use {normalize, transcript};
