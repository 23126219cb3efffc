//! Times every word of a transcript in its recording.
//!
//! ```no_run
//! use std::ops::ControlFlow;
//!
//! use saidwhen::align::{Aligner, Audio, Options};
//!
//! let aligner = Aligner::new(Options::default());
//! let document = saidwhen::transcript::read("talk.txt")?;
//! let alignment = aligner.align(Audio::open("talk.mp3")?, &document, &|_| ControlFlow::Continue(()))?;
//! for word in alignment.transcript.utterances[0].words().iter() {
//!     println!("{} {:?} {:?}", word.text, word.start(), word.status());
//! }
//! # Ok::<(), saidwhen::align::Error>(())
//! ```

mod documents;
mod error;
mod folder;
mod job;
mod output;

use std::ops::ControlFlow;
use std::path::Path;

pub use acoustic::Error as AudioError;
pub use aligner::{
    Alignment, Audio, Channel, Engine, Error as AlignerError, Frames, Framing, Network, Options,
    Progress, Summary, UnknownChannel, UnknownEngine, Vocabulary, Window,
};

pub use documents::Aligner;
pub use error::Error;
pub use folder::{Pairing, pair_folder};
pub use job::{Job, Report};
pub use output::Output;

/// Times the words of the file `transcript` in the file `audio`, with the default options. For many
/// recordings, keep an [`Aligner`].
pub fn align(audio: impl AsRef<Path>, transcript: impl AsRef<Path>) -> Result<Alignment, Error> {
    let (audio, document) = (Audio::open(audio)?, transcript::read(transcript)?);
    Aligner::new(Options::default()).align(audio, &document, &|_| ControlFlow::Continue(()))
}
