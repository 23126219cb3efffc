//! The formats, and their names.

use std::fmt::{self, Display};
use std::path::Path;

/// A way to store a transcript.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// One utterance a line. Kaldi's `ID words` is plain text too.
    Text,
    /// NIST's `words (id)`.
    Trn,
    /// NIST's timed segments.
    Stm,
    /// NIST's timed words.
    Ctm,
    /// Rev's table of tokens.
    Nlp,
    /// A table with a header, parted by commas or semicolons.
    Csv,
    /// A table with a header, parted by tabs.
    Tsv,
    /// Our timed JSON, or on reading, a recogniser's.
    Json,
    /// One JSON object a line, as in NeMo's manifests.
    JsonLines,
    /// SubRip subtitles.
    Srt,
    /// WebVTT subtitles.
    Vtt,
    /// Praat's TextGrid.
    TextGrid,
    /// ELAN's annotation format.
    Eaf,
    /// TalkBank's CHAT.
    Chat,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 14] = [
        Self::Text,
        Self::Trn,
        Self::Stm,
        Self::Ctm,
        Self::Nlp,
        Self::Csv,
        Self::Tsv,
        Self::Json,
        Self::JsonLines,
        Self::Srt,
        Self::Vtt,
        Self::TextGrid,
        Self::Eaf,
        Self::Chat,
    ];

    /// The format with this extension (no dot), in any letter case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        let aliases = [("text", Self::Text), ("chat", Self::Chat), ("ndjson", Self::JsonLines)];
        let mut known =
            Self::ALL.map(|format| (format.extension(), format)).into_iter().chain(aliases);
        known.find(|(name, _)| name.eq_ignore_ascii_case(extension)).map(|(_, format)| format)
    }

    /// The format that the path's extension names.
    pub fn from_path(path: &Path) -> Option<Self> {
        Self::from_extension(path.extension()?.to_str()?)
    }

    /// Its usual extension, without the dot.
    pub fn extension(self) -> &'static str {
        self.names().0
    }

    /// Whether [`render`](crate::render) writes it.
    pub fn is_writable(self) -> bool {
        !matches!(self, Self::Nlp | Self::Csv | Self::Tsv | Self::JsonLines)
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Text => ("txt", "plain text"),
            Self::Trn => ("trn", "trn"),
            Self::Stm => ("stm", "STM"),
            Self::Ctm => ("ctm", "CTM"),
            Self::Nlp => ("nlp", "Rev NLP"),
            Self::Csv => ("csv", "CSV"),
            Self::Tsv => ("tsv", "TSV"),
            Self::Json => ("json", "JSON"),
            Self::JsonLines => ("jsonl", "JSON Lines"),
            Self::Srt => ("srt", "SRT"),
            Self::Vtt => ("vtt", "WebVTT"),
            Self::TextGrid => ("TextGrid", "TextGrid"),
            Self::Eaf => ("eaf", "EAF"),
            Self::Chat => ("cha", "CHAT"),
        }
    }
}

impl Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.names().1)
    }
}
