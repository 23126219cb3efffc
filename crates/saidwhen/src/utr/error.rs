//! Why a file could not be timed.

use std::path::PathBuf;

use crate::files;

/// A file could not be timed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An input could not be read.
    #[error(transparent)]
    Read(#[from] transcript::Error),
    /// The output could not be written.
    #[error(transparent)]
    Write(#[from] files::Error),
    /// The output's format cannot hold the result.
    #[error(transparent)]
    Unwritable(#[from] transcript::Unwritable),
    /// The output's extension names no format.
    #[error("the extension of {} names no transcript format; use .cha", .0.display())]
    UnknownFormat(PathBuf),
    /// The transcript is in another format.
    #[error("{} is not a CHAT file; convert it to one first", .0.display())]
    NotChat(PathBuf),
    /// The recogniser's output has words, but no times.
    #[error("{} has no times; give the recogniser's output as CTM, JSON or subtitles", .0.display())]
    Untimed(PathBuf),
    /// The recogniser's output covers several recordings, and none is named as the transcript is.
    #[error("{} holds several recordings, and none is called `{wanted}`", path.display())]
    SeveralRecordings {
        /// The recogniser's output.
        path: PathBuf,
        /// The transcript's `@Media` name, or else its stem.
        wanted: String,
    },
    /// The two files are not of the same speech.
    #[error("cannot time {} with {}", transcript.display(), recognised.display())]
    WrongRecording {
        /// The CHAT file.
        transcript: PathBuf,
        /// The recogniser's output.
        recognised: PathBuf,
        /// Why.
        source: utr::Error,
    },
    /// Writing over the input would lose some of its times.
    #[error("{} has invalid bullets, which would change; choose another output path", .0.display())]
    WouldChangeBullets(PathBuf),
}
