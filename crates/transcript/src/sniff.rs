//! How a file's contents tell its format.

use crate::error::Malformed;
use crate::format::Format;
use crate::{nist, subtitles, table};

impl Format {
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
        // An excerpt starts at any number.
        let is_srt = || {
            let is_number = first_line.trim().bytes().all(|byte| byte.is_ascii_digit());
            text.lines().nth(usize::from(is_number)).is_some_and(subtitles::is_times)
        };
        let is_chat = || {
            let label = first_line.split_once(":\t").map_or(first_line.trim(), |(label, _)| label);
            ["@UTF8", "@Begin", "@Languages", "@Participants"].into_iter().any(opens_with)
                || (label.starts_with(['@', '*'])
                    && label.len() < first_line.trim_end().len()
                    && !label.contains(' '))
        };
        Ok(if opens_with("WEBVTT") {
            Self::Vtt
        } else if opens_with("File type = \"ooTextFile") || opens_with("\"Praat chronological") {
            Self::TextGrid
        } else if opens_with("<?xml") || opens_with("<ANNOTATION_DOCUMENT") {
            Self::Eaf
        } else if is_chat() {
            Self::Chat
        } else if opens_with("token|speaker|") {
            Self::Nlp
        } else if is_json() {
            Self::Json
        } else if is_srt() {
            Self::Srt
        } else if let Some(table) = table::opened_by(first_line) {
            table
        } else {
            nist::detect(text).unwrap_or(Self::Text)
        })
    }
}
