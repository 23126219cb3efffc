//! The formats, and how a file's name or contents tell which one it is in.

use std::fmt::{self, Display};
use std::path::Path;

use crate::{Malformed, nist, table};

/// A way to store a transcript.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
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

    /// The format of a text whose file name does not tell. For prose, it looks at one line.
    /// Fails for a format that is not read, and whose markup would pass for words.
    pub fn detect(text: &str) -> Result<Self, Malformed> {
        let text = text.trim_start_matches('\u{feff}').trim_start();
        let opens_with = |opening: &str| {
            text.get(..opening.len()).is_some_and(|start| start.eq_ignore_ascii_case(opening))
        };
        let first_line = text.lines().next().unwrap_or_default();
        let is_clock =
            |time: &str| time.matches(':').count() == 2 && crate::time::seconds(time).is_ok();
        if nist::is_rttm(first_line) {
            return Err(Malformed::whole(nist::RTTM));
        } else if opens_with("[Script Info]")
            || first_line
                .split_once(',')
                .is_some_and(|(start, end)| is_clock(start) && is_clock(end))
        {
            return Err(Malformed::whole(
                "SSA, ASS and SBV subtitles are not read; save them as SRT or WebVTT",
            ));
        }
        let is_json = || {
            let inside = text.trim_start_matches(|c: char| c == '[' || c.is_whitespace());
            inside.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"'))
        };
        let is_srt = || {
            let mut lines = text.lines();
            opens_with("1")
                && lines.next().is_some_and(|number| number.trim() == "1")
                && lines.next().is_some_and(|times| times.contains("-->"))
        };
        Ok(if opens_with("WEBVTT") {
            Self::Vtt
        } else if opens_with("File type = \"ooTextFile") {
            Self::TextGrid
        } else if opens_with("<?xml") || opens_with("<ANNOTATION_DOCUMENT") {
            Self::Eaf
        } else if opens_with("@UTF8") || opens_with("@Begin") {
            Self::Chat
        } else if opens_with("token|speaker|") {
            Self::Nlp
        } else if is_json() {
            Self::Json
        } else if is_srt() {
            Self::Srt
        } else if table::opens_tabbed_table(first_line) {
            Self::Tsv
        } else {
            nist::detect(text).unwrap_or(Self::Text)
        })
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
