//! Why a transcript could not be read or written.

use std::fmt::{self, Display};
use std::io;
use std::path::PathBuf;

use crate::format::Format;

/// The longest file that is read.
pub const MAX_FILE_BYTES: u64 = 2 << 30;

/// A file could not be read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system would not give its bytes.
    #[error("cannot read {}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// Why.
        source: io::Error,
    },
    /// It is longer than [`MAX_FILE_BYTES`].
    #[error("{} is over {} GiB, the limit for a text file", path.display(), MAX_FILE_BYTES >> 30)]
    TooLarge {
        /// The file.
        path: PathBuf,
    },
    /// Its contents break the rules of its format.
    #[error("{}{} {fault}", path.display(), if fault.line.is_some() { "," } else { ":" })]
    Malformed {
        /// The file.
        path: PathBuf,
        /// Where and how.
        fault: Malformed,
    },
}

/// Where and how a text breaks the rules of its format.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct Malformed {
    /// Counted from 1. A fault of the whole text has none.
    pub line: Option<usize>,
    /// What is wrong.
    pub cause: String,
    /// What the caller could say to settle it.
    pub remedy: Option<Setting>,
}

/// A setting of a [`Reader`](crate::Reader).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// The file's format.
    Format,
    /// The text's encoding.
    Encoding,
    /// The column that holds the words.
    Column,
    /// The tiers that hold speech.
    Tiers,
}

impl Malformed {
    /// A fault on one line.
    pub fn at(line: usize, cause: impl Display) -> Self {
        Self { line: Some(line), ..Self::whole(cause) }
    }

    /// A fault at a byte of `text`.
    pub fn at_byte(text: &str, offset: usize, cause: impl Display) -> Self {
        let before = &text.as_bytes()[..offset.min(text.len())];
        Self::at(1 + memchr::memchr_iter(b'\n', before).count(), cause)
    }

    /// A fault of the whole text.
    pub fn whole(cause: impl Display) -> Self {
        Self { line: None, cause: cause.to_string(), remedy: None }
    }

    /// With the setting that would settle it.
    pub fn settled_by(self, setting: Setting) -> Self {
        Self { remedy: Some(setting), ..self }
    }

    /// Names the file that has the fault.
    pub fn in_file(self, path: impl Into<PathBuf>) -> Error {
        Error::Malformed { path: path.into(), fault: self }
    }
}

impl Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

/// A transcript cannot be written in the format asked for.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unwritable {
    /// The format is only read.
    #[error("{0} can be read but not written")]
    ReadOnly(Format),
    /// The format places everything in time, and the transcript has no time at all.
    #[error("{0} needs times, and this transcript has none")]
    Untimed(Format),
    /// The format has one time line, and the transcript covers these recordings and perhaps more.
    #[error("{} holds one recording, and this transcript has several, such as {} and {}", .0, quoted(&.1[0]), quoted(&.1[1]))]
    SeveralRecordings(Format, [String; 2]),
}

/// A piece of the input as a message shows it: quoted, short, and safe for a terminal.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    let visible = |c: char| if c.is_control() { ' ' } else { c };
    let shown: String = text.chars().take(SHOWN).map(visible).collect();
    format!("`{shown}{}`", if text.chars().nth(SHOWN).is_some() { "…" } else { "" })
}

/// Names for a message, each [`quoted`].
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const SHOWN: usize = 12;
    let mut names = names.into_iter();
    let shown: Vec<_> = names.by_ref().take(SHOWN).map(|name| quoted(name.as_ref())).collect();
    shown.join(", ") + if names.next().is_some() { ", …" } else { "" }
}
