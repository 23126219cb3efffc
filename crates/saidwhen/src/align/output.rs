//! What an alignment can be written as.

use std::path::Path;
use std::str::FromStr;

use transcript::Format;

use super::error::Error;

/// What to write an alignment as.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// A transcript format that holds times.
    Transcript(Format),
    /// The [review page](crate::review).
    Review,
}

impl Output {
    /// The output that a path's extension names. Standard output gets JSON.
    pub fn from_path(path: &Path) -> Result<Self, Error> {
        if transcript::is_standard_stream(path) {
            return Ok(Self::Transcript(Format::Json));
        }
        path.extension().unwrap_or(path.as_os_str()).to_string_lossy().parse()
    }

    /// Its usual extension, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Transcript(format) => format.extension(),
            Self::Review => "html",
        }
    }
}

impl FromStr for Output {
    type Err = Error;

    fn from_str(extension: &str) -> Result<Self, Error> {
        let bare = extension.trim_start_matches('.');
        if ["html", "htm"].iter().any(|known| bare.eq_ignore_ascii_case(known)) {
            return Ok(Self::Review);
        }
        Format::from_extension(bare)
            .filter(|format| format.is_writable() && !matches!(format, Format::Text | Format::Trn))
            .map(Self::Transcript)
            .ok_or_else(|| Error::OutputFormat(extension.to_owned()))
    }
}
