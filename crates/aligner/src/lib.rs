//! A transcript and audio in, a timed transcript out. It knows no file format.
//!
//! A speech model hears the recording once. Then come the stages, a module each:
//!
//! | Stage | Its job |
//! |---|---|
//! | `place` | Gives each phrase a rough time, and gathers phrases into passages |
//! | `search` | Has the engine find each passage's words |
//! | `judge` | Decides which of them were heard |
//! | `crosstalk` | Places the words that were lost under another speaker's turn |
//! | `refine` | Moves each boundary to where the sound changes |
//! | `calibrate` | Turns all the evidence into a probability |
//! | `fill` | Estimates the rest, and finds speech that no word explains |
//! | `repair` | Keeps to given times, and to the rules for bullets |
//!
//! Every threshold is in `tuning`. Time and memory are linear in the recording's length.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//!
//! use aligner::{Aligner, Audio, Options};
//! use model::{Transcript, Utterance};
//!
//! let said = Transcript::from_iter([Utterance::from_text("shut the gate")]);
//! let aligner = Aligner::new(Options::default());
//! let alignment = aligner.align(Audio::open("talk.mp3")?, &said, &|_| ControlFlow::Continue(()))?;
//! for word in alignment.transcript.utterances[0].words().iter() {
//!     println!("{} {:?}", word.text, word.timing);
//! }
//! # Ok::<(), aligner::Error>(())
//! ```

mod aligner;
mod calibrate;
mod channels;
mod crosstalk;
mod engine;
mod error;
mod fill;
mod judge;
mod language;
mod options;
mod pipeline;
mod place;
mod refine;
mod repair;
mod script;
mod search;
mod spans;
mod summary;
pub mod transcribe;
mod tuning;

pub use acoustic::{Audio, Framing, Window};

pub use self::aligner::Aligner;
pub use engine::ctc::{Frames, Network, Vocabulary};
pub use engine::seam::Progress;
pub use error::Error;
pub use options::{Channel, Engine, Options, UnknownChannel, UnknownEngine};
pub use summary::{Alignment, Summary};
