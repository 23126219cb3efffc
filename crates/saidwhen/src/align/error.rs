//! Why a recording could not be aligned.

use std::path::PathBuf;

/// Why a recording could not be aligned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(transparent)]
    Transcript(#[from] transcript::Error),
    #[error(transparent)]
    Acoustic(#[from] acoustic::Error),
    #[error(transparent)]
    File(#[from] crate::files::Error),
    #[error(transparent)]
    Unwritable(#[from] transcript::Unwritable),
    #[error("the emissions cannot be used")]
    Emissions(#[from] forced_align::Error),
    #[error("the model failed")]
    Network(#[source] Box<dyn std::error::Error + Send + Sync>),
    #[error(
        "a review page holds at most {} hours of sound; write another format, or cut the recording",
        crate::review::LONGEST_HOURS
    )]
    TooLongToReview,
    #[error("the transcript has no words")]
    NoWords,
    #[error("the transcript covers several recordings (`{0}`, `{1}`); give each its own file")]
    SeveralRecordings(String, String),
    #[error(
        "the transcript's language is `{0}`, and the default CTC model knows only English; \
         use --engine whisper, or name a wav2vec2 model for that language with --model"
    )]
    Language(String),
    #[error(
        "the model has no letters for most of the transcript, such as `{0}`; \
         use --engine whisper, or name a wav2vec2 model for that script with --model"
    )]
    Script(String),
    #[error(
        "only {aligned} of the transcript's {words} words were heard: is it the right recording? \
         If the speech is not English, give --language; if it is only hard to hear, --allow-mismatch"
    )]
    WrongRecording { aligned: usize, words: usize },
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
    #[error("cannot choose between {} and {}; move one away", .0.display(), .1.display())]
    Ambiguous(PathBuf, PathBuf),
    #[error("cancelled")]
    Cancelled,
}
