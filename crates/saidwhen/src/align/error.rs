//! Why files could not be aligned.

use std::path::PathBuf;

/// Why files could not be aligned or transcribed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(transparent)]
    Aligner(#[from] aligner::Error),
    #[error(transparent)]
    Transcript(#[from] transcript::Error),
    #[error(transparent)]
    File(#[from] crate::files::Error),
    #[error(transparent)]
    Unwritable(#[from] transcript::Unwritable),
    #[error(transparent)]
    Review(#[from] crate::review::Error),
    #[error(
        "its bullets are for another cut of this recording; \
         write to another file, so that they are not lost"
    )]
    WouldLoseBullets,
    #[error(
        "`{0}` is not a format to write times in; use json, cha, TextGrid, eaf, srt, vtt, ctm, stm or html"
    )]
    OutputFormat(String),
    #[error("{} holds no recording with a transcript of the same name", .0.display())]
    NoPairs(PathBuf),
}

impl From<acoustic::Error> for Error {
    fn from(error: acoustic::Error) -> Self {
        Self::Aligner(error.into())
    }
}
