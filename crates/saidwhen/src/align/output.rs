//! An alignment, and the files that it can be written as.

use std::path::Path;
use std::str::FromStr;

use serde::Serialize;
use transcript::chat::{self, Bullet};
use transcript::{Document, Format, Status, Transcript, Utterance};
use utr::{Slot, Span, Trust};

use super::script::{ms, seconds};
use super::{Engine, Error};

/// How many stretches of untranscribed speech a warning lists.
const LISTED: usize = 5;

/// A transcript with times, and how it came by them.
#[derive(Debug, Clone, PartialEq)]
pub struct Alignment {
    /// Every utterance and word that was given, as written and in order.
    pub transcript: Transcript,
    /// What a user should know before trusting it.
    pub summary: Summary,
}

/// How an alignment went. Times are in seconds.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Summary {
    /// The engine that was used.
    pub engine: Engine,
    /// The language that was given, declared or detected.
    pub language: Option<String>,
    /// The recording's length.
    pub duration: f64,
    /// How many words were measured in the audio.
    pub aligned: usize,
    /// How many have a doubtful time, or one inferred from their neighbours.
    pub estimated: usize,
    /// How many have no time.
    pub unaligned: usize,
    /// The start and end of each stretch of speech that the transcript leaves out.
    pub untranscribed: Vec<(f64, f64)>,
    /// Whether the transcript's own times were set aside, because its words are elsewhere.
    pub retimed: bool,
}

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
    /// The output that a path's extension names.
    pub fn from_path(path: &Path) -> Result<Self, Error> {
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

impl Alignment {
    /// The alignment in `format`. `source` is the document that was aligned: CHAT that stays CHAT
    /// gains bullets and `%wor`, and is otherwise unchanged. `name` is the recording's file stem.
    pub fn render(&self, source: &Document, format: Format, name: &str) -> Result<String, Error> {
        match source.chat() {
            Some(chat) if format == Format::Chat => Ok(self.edit(chat, name)),
            _ if format == Format::Json => {
                let json = transcript::render(&self.transcript, format, name)?;
                Ok(self.with_untranscribed(json))
            }
            _ => Ok(transcript::render(&self.transcript, format, name)?),
        }
    }

    fn with_untranscribed(&self, json: String) -> String {
        let Some(fields) = json.trim_end().strip_suffix('}') else { return json };
        let stretches = self.summary.untranscribed.iter();
        let stretches =
            stretches.map(|(start, end)| serde_json::json!({"start": start, "end": end}));
        let stretches = serde_json::Value::from_iter(stretches);
        format!("{},\n \"untranscribed\": {stretches}}}\n", fields.trim_end())
    }

    fn edit(&self, chat: &chat::Document, name: &str) -> String {
        if chat.declines_alignment() {
            return chat.source().to_owned();
        }
        let lines = || chat.utterances().iter().zip(&self.transcript.utterances);
        let mut slots: Vec<_> = lines().map(|(old, new)| self.slot(old, new)).collect();
        utr::repair(&mut slots);

        let mut editor = chat.edit();
        for (index, ((old, new), slot)) in lines().zip(&slots).enumerate() {
            editor.set_bullet(index, slot.span.map(|Span { start, end }| Bullet { start, end }));
            editor.remove_inner_bullets(index);
            let is_estimate = slot.span.is_some() && slot.trust == Trust::Estimated;
            editor.mark_estimated(index, is_estimate.then_some("align:gap"));
            let words = new.words();
            // A word with no confidence was not heard at all, and only shares out a gap.
            let times = words.iter().map(|word| {
                let (start, end) =
                    word.start.zip(word.end).filter(|_| word.confidence > Some(0.0))?;
                let (start, end) = (ms(start).max(slot.span?.start), ms(end).min(slot.span?.end));
                (start < end).then_some(Bullet { start, end })
            });
            let times: Vec<_> = times.collect();
            let mut doubtful: Vec<usize> = (0..times.len())
                .filter(|&at| times[at].is_some() && words[at].status != Status::Aligned)
                .collect();
            if times.iter().all(Option::is_none) {
                editor.remove_tier(index, "wor");
            } else if !chat.has_option("CA") || old.tier("wor").is_some() {
                editor.set_wor(index, &times);
            } else {
                doubtful.clear();
            }
            editor.mark_doubtful(index, &doubtful);
        }
        if slots.iter().any(|slot| slot.span.is_some()) {
            editor.link_media(name);
        }
        editor.finish()
    }

    fn slot<'a>(&self, old: &'a chat::Utterance, new: &Utterance) -> Slot<'a> {
        let trust = if old.extent().is_some() && !old.is_estimated() && !self.summary.retimed {
            Trust::Given
        } else if new.words().iter().any(|word| word.status == Status::Aligned) {
            Trust::Measured
        } else {
            Trust::Estimated
        };
        let span =
            new.start.zip(new.end).map(|(start, end)| Span { start: ms(start), end: ms(end) });
        Slot { speaker: &old.speaker, span, trust, is_transcribed: old.is_transcribed() }
    }
}

impl Summary {
    /// What a user should be told, a sentence each.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if self.retimed {
            warnings
                .push("the transcript's times do not fit this recording, and were replaced".into());
        }
        let stretches = &self.untranscribed;
        if !stretches.is_empty() {
            let total: f64 = stretches.iter().map(|(start, end)| end - start).sum();
            let listed = stretches.iter().take(LISTED);
            let listed: Vec<_> =
                listed.map(|&(a, b)| format!("{}-{}", clock(a), clock(b))).collect();
            let more = if stretches.len() > LISTED { ", …" } else { "" };
            warnings.push(format!(
                "the transcript leaves out {total:.0} s of speech: {}{more}",
                listed.join(", ")
            ));
        }
        warnings
    }

    pub(super) fn of(
        timed: &super::pipeline::Timed,
        engine: Engine,
        language: Option<String>,
        duration: u64,
    ) -> Self {
        let count = |status| {
            let lines = timed.transcript.utterances.iter();
            lines.map(|line| line.words().iter().filter(|word| word.status == status).count()).sum()
        };
        let stretches = timed.untranscribed.iter();
        Self {
            engine,
            language,
            duration: seconds(duration),
            aligned: count(Status::Aligned),
            estimated: count(Status::Estimated),
            unaligned: count(Status::Unaligned),
            untranscribed: stretches.map(|span| (seconds(span.start), seconds(span.end))).collect(),
            retimed: timed.retimed,
        }
    }
}

/// As `m:ss` or `h:mm:ss`.
pub(crate) fn clock(seconds: f64) -> String {
    match seconds.round() as u64 {
        whole @ ..3600 => format!("{}:{:02}", whole / 60, whole % 60),
        whole => format!("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60),
    }
}
