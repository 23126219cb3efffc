//! A file that has been read.

use std::sync::OnceLock;

use model::Transcript;

use crate::encoding::tidied;
use crate::error::{Malformed, Unwritable};
use crate::format::Format;
use crate::render::render;
use crate::selection::{Parsed, Part, Selection};
use crate::{chat, json, nist, plain, subtitles, table, tiers};

/// A file that has been read.
#[derive(Debug)]
pub struct Document {
    format: Format,
    /// Empty when `chat` holds it.
    source: String,
    chat: Option<chat::Document>,
    /// Plain text and CHAT fill it on first use, since many callers never ask.
    transcript: OnceLock<Transcript>,
    part: Part,
    warnings: Vec<Malformed>,
}

impl Document {
    /// Parses `source` as `format`.
    pub fn new(source: String, format: Format) -> Result<Self, Malformed> {
        Self::of(source, format, &Selection::default())?.whole()
    }

    /// Parses what `selection` asks for. Lines of CHAT may be [skipped](Self::skipped).
    pub(crate) fn of(
        source: String,
        format: Format,
        selection: &Selection,
    ) -> Result<Self, Malformed> {
        let (transcript, part, warnings) = Default::default();
        let mut document =
            Self { format, source: String::new(), chat: None, transcript, part, warnings };
        if format == Format::Chat {
            document.chat = Some(chat::Document::parse_around_faults(source)?);
            return Ok(document);
        }
        document.source = tidied(source);
        let text = &document.source;
        let Parsed { transcript, part, warnings } = match format {
            Format::Text | Format::Chat => return Ok(document),
            Format::Trn => nist::trn::parse(text)?.into(),
            Format::Stm => nist::stm::parse(text)?.into(),
            Format::Ctm => nist::ctm::parse(text)?.into(),
            Format::Nlp | Format::Csv | Format::Tsv => table::parse(text, format, selection)?,
            Format::Json if text.trim().is_empty() => {
                return Err(Malformed::whole("it is empty, as a failed export leaves it"));
            }
            Format::Json | Format::JsonLines => json::parse(text, selection)?,
            Format::Srt | Format::Vtt => subtitles::parse(text)?,
            Format::TextGrid => tiers::textgrid::parse(text, &selection.tiers)?,
            Format::Eaf => tiers::eaf::parse(text, &selection.tiers)?,
        };
        Ok(Self { transcript: transcript.into(), part, warnings, ..document })
    }

    /// Fails if a line was skipped.
    pub(crate) fn whole(self) -> Result<Self, Malformed> {
        self.skipped().first().cloned().map_or(Ok(self), Err)
    }

    /// The format that it is in.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Which of its columns or tiers were taken for the speech.
    pub fn part(&self) -> &Part {
        &self.part
    }

    /// Its faults that lose no word.
    pub fn warnings(&self) -> &[Malformed] {
        &self.warnings
    }

    /// The lines that could not be read, if the [`Reader`](crate::Reader) lets there be any.
    pub fn skipped(&self) -> &[Malformed] {
        self.chat.as_ref().map_or(&[], chat::Document::faults)
    }

    /// Its text, as [`read_text`](crate::read_text) gives it. CHAT is untouched, byte order mark
    /// and all.
    pub fn source(&self) -> &str {
        self.chat.as_ref().map_or(&self.source, chat::Document::source)
    }

    /// What it says. Plain text has an utterance for each of `source().lines()`.
    pub fn transcript(&self) -> &Transcript {
        self.transcript.get_or_init(|| match &self.chat {
            Some(chat) => chat.to_transcript(),
            None => plain::parse(&self.source),
        })
    }

    /// [`Document::transcript`], owned.
    pub fn into_transcript(self) -> Transcript {
        self.transcript();
        self.transcript.into_inner().unwrap_or_default()
    }

    /// Its tiers and headers, if it is CHAT.
    pub fn chat(&self) -> Option<&chat::Document> {
        self.chat.as_ref()
    }

    /// [`Document::chat`], owned.
    pub fn into_chat(self) -> Option<chat::Document> {
        self.chat
    }

    /// Whether it can be written as `format` with new times, and lose nothing else.
    pub fn is_editable_as(&self, format: Format) -> bool {
        self.format == format && self.chat.is_some()
    }

    /// Whether it asks not to be timed, as CHAT's `@Options: NoAlign` does.
    pub fn declines_alignment(&self) -> bool {
        self.chat.as_ref().is_some_and(chat::Document::declines_alignment)
    }

    /// Writes `timed`, which is its [transcript](Self::transcript) with new times, as `format`.
    /// Where it [is editable](Self::is_editable_as), only the times change.
    pub fn retimed(
        &self,
        timed: &Transcript,
        format: Format,
        recording: &str,
    ) -> Result<String, Unwritable> {
        match &self.chat {
            Some(chat) if format == Format::Chat => Ok(chat.retimed(timed, recording)),
            _ => render(timed, format, recording),
        }
    }
}
