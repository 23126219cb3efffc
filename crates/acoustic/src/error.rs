//! What can go wrong with a recording or a model.

use std::path::{Path, PathBuf};

/// A recording or a model that cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    #[error("cannot read {}", path.display())]
    Read { path: PathBuf, source: std::io::Error },
    #[error("cannot write {}", path.display())]
    Write { path: PathBuf, source: std::io::Error },
    #[error("{} is not audio that can be decoded ({cause}); try `{}`", path.display(), conversion(path))]
    UnsupportedAudio { path: PathBuf, cause: String },
    #[error("{} is damaged: {cause}", path.display())]
    DamagedAudio { path: PathBuf, cause: String },
    #[error("{} is cut short: {cause}; `{}` saves what is there", path.display(), conversion(path))]
    TruncatedAudio { path: PathBuf, cause: String },
    #[error("a sample rate of {0} Hz is outside the range of 1,000 to 768,000 Hz")]
    SampleRate(u32),
    #[error("there is no channel {channel}: the recording has {channels}")]
    Channel { channel: usize, channels: usize },
    #[error("the recording is empty or silent")]
    Silent,
    #[error(
        "`{0}` is neither a folder nor a Hugging Face name such as facebook/wav2vec2-base-960h"
    )]
    ModelName(String),
    #[error(
        "Hugging Face has no {file} for `{model}` (HTTP {status}); check the name, \
         that the model comes as safetensors, and HF_TOKEN if it is private"
    )]
    ModelNotFound { model: String, file: String, status: u16 },
    #[error("`{model}` is gated: accept its terms on its Hugging Face page, and set HF_TOKEN")]
    Gated { model: String },
    #[error("`{model}` is not in {}, and HF_HUB_OFFLINE forbids downloading it", cache.display())]
    Offline { model: String, cache: PathBuf },
    #[error("cannot download {url}; with no network, give a folder that holds the model")]
    Download { url: String, source: Box<dyn std::error::Error + Send + Sync> },
    #[error("{} is corrupt ({cause}); delete it and download it again", path.display())]
    CorruptModel { path: PathBuf, cause: String },
    #[error("cannot run the model `{model}`: {cause}")]
    UnsupportedModel { model: String, cause: String },
    #[error("the model does not know the language `{code}`; it knows {}", known.join(", "))]
    Language { code: String, known: Vec<String> },
    #[error("Whisper cannot take this at once: {0}")]
    Request(String),
}

impl Error {
    pub(crate) fn read(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |source| Self::Read { path: path.into(), source }
    }

    pub(crate) fn corrupt(path: &Path, cause: impl ToString) -> Self {
        Self::CorruptModel { path: path.into(), cause: cause.to_string() }
    }
}

/// The command that makes a WAV file of `path`.
fn conversion(path: &Path) -> String {
    let name = path.to_string_lossy();
    format!("ffmpeg -i {} converted.wav", shlex::try_quote(&name).unwrap_or("FILE".into()))
}
