//! How an alignment went.

use std::collections::BTreeMap;

use model::{Language, Span, Status, Transcript, clock, seconds};
use serde::Serialize;

use crate::options::Engine;

/// How many stretches of untranscribed speech a warning lists.
const LISTED: usize = 5;

/// A transcript with times, and how it came by them.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Alignment {
    /// Every utterance and word that was given, as written and in order.
    pub transcript: Transcript,
    /// What a user should know before trusting it.
    pub summary: Summary,
}

/// How an alignment went. Times are in seconds.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The engine that was used.
    pub engine: Engine,
    /// The language that was given, declared or detected.
    pub language: Option<Language>,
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
    /// Each speaker's channel, counted from 1, if they were timed apart.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub channels: BTreeMap<String, usize>,
}

impl Alignment {
    pub(crate) fn new(
        transcript: Transcript,
        engine: Engine,
        duration: u64,
        retimed: bool,
    ) -> Self {
        let count = |status| {
            let lines = transcript.utterances.iter();
            lines
                .map(|line| line.words().iter().filter(|word| word.status() == status).count())
                .sum()
        };
        let stretches = transcript.untranscribed.iter().flatten();
        let summary = Summary {
            engine,
            language: transcript.language.clone(),
            duration: seconds(duration),
            aligned: count(Status::Aligned),
            estimated: count(Status::Estimated),
            unaligned: count(Status::Unaligned),
            untranscribed: stretches.map(|&Span { start, end }| (start, end)).collect(),
            retimed,
            channels: BTreeMap::new(),
        };
        Self { transcript, summary }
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
            let decimals = usize::from(total < 1.0);
            warnings.push(format!(
                "the transcript leaves out {total:.decimals$} s of speech: {}{more}",
                listed.join(", ")
            ));
        }
        warnings
    }
}
