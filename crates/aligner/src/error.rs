//! Why a recording could not be aligned.

use model::Language;

/// Why a recording could not be aligned or transcribed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error(transparent)]
    Acoustic(#[from] acoustic::Error),
    #[error("the emissions cannot be used")]
    Emissions(#[from] forced_align::Error),
    #[error("the model failed")]
    Network(#[source] Box<dyn std::error::Error + Send + Sync>),
    #[error("the transcript has no words")]
    NoWords,
    #[error("the transcript covers several recordings (`{0}`, `{1}`); give each its own file")]
    SeveralRecordings(String, String),
    #[error("the transcript's language is `{0}`, and the default CTC model knows only English")]
    Language(Language),
    #[error("the model has no letters for most of the transcript, such as `{0}`")]
    Script(String),
    #[error(
        "only {aligned} of the transcript's {words} words were heard: is it the right recording?"
    )]
    WrongRecording {
        aligned: usize,
        words: usize,
        /// Whether nothing said what the language is.
        is_language_assumed: bool,
    },
    #[error("cancelled")]
    Cancelled,
}
