//! Scores transcripts and times them to audio: the pipelines behind the `saidwhen` command and the
//! Python package. Each module is one job, from files or texts to plain results, and prints nothing.
//!
//! ```
//! assert_eq!(saidwhen::wer("Shut the gate.", "shut a gate"), 1.0 / 3.0);
//! ```
//!
//! ```no_run
//! # #[cfg(feature = "audio")] {
//! let timed = saidwhen::align("talk.mp3", "talk.txt").unwrap();
//! # }
//! ```
//!
//! Scoring `n` words with `d` errors takes about `n d / 64` steps. Aligning takes time in
//! proportion to the recording. Memory is linear in both.
//!
//! | Feature, on by default | Adds |
//! |---|---|
//! | `audio` | `align`, `transcribe` and the review page, with the audio and model code |
//! | `cli` | The command line, and a progress bar for downloads |

pub mod advice;
#[cfg(feature = "audio")]
pub mod align;
#[cfg(feature = "audio")]
pub mod arrays;
pub mod batch;
#[cfg(feature = "cli")]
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
pub mod transcribe;
pub mod utr;

#[cfg(feature = "audio")]
pub use align::align;
pub use score::wer;
pub use {model, normalize, transcript};
