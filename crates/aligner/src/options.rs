//! How to align.

use std::num::NonZeroUsize;
use std::str::FromStr;

use model::Language;
use serde::Serialize;

/// The kind of model that finds the words.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Engine {
    /// Parakeet or wav2vec2: the faster and more exact, with a model for each language.
    Ctc,
    /// Whisper: one model for 99 languages.
    Whisper,
}

/// A name that no [`Engine`] has.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("engine is {0:?}, not one of {names}", names = Engine::ALL.map(Engine::name).join(", "))]
pub struct UnknownEngine(String);

/// How to align.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Options {
    /// By default, the one that runs `model`. Without that, CTC for English and otherwise Whisper.
    pub engine: Option<Engine>,
    /// A Hugging Face name or a folder, in place of the engine's default.
    pub model: Option<String>,
    /// The language, in place of the one that the transcript declares or is written in.
    pub language: Option<Language>,
    /// Whether to give a result even when the recording seems not to be the transcript's.
    pub allow_mismatch: bool,
    /// What to listen to. By default, each speaker's own channel if they have one, and else the mix.
    pub channel: Option<Channel>,
}

/// The part of a recording to listen to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Channel {
    /// All channels, averaged.
    Mix,
    /// One channel, counted from 1.
    Only(NonZeroUsize),
}

/// Text that names no [`Channel`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("channel is {0:?}, not mix or a number from 1")]
pub struct UnknownChannel(String);

impl FromStr for Channel {
    type Err = UnknownChannel;

    fn from_str(name: &str) -> Result<Self, UnknownChannel> {
        if name.eq_ignore_ascii_case("mix") {
            return Ok(Self::Mix);
        }
        name.parse().map(Self::Only).map_err(|_| UnknownChannel(name.to_owned()))
    }
}

impl Engine {
    /// Every engine.
    pub const ALL: [Self; 2] = [Self::Ctc, Self::Whisper];

    /// The name that users choose it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ctc => "ctc",
            Self::Whisper => "whisper",
        }
    }
}

impl FromStr for Engine {
    type Err = UnknownEngine;

    fn from_str(name: &str) -> Result<Self, UnknownEngine> {
        let found = Self::ALL.into_iter().find(|engine| engine.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownEngine(name.to_owned()))
    }
}
