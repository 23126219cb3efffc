//! What became of each utterance, and why.

use model::{Doubt, Span, Timing};
use serde::Serialize;
use transcript::chat;
use utr::{Miss, Recovered, Strategy};

use super::input::given;

/// The outcome for one file. Each utterance is counted as one of kept, matched, estimated or untimed.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// `auto`, `global` or `two-pass`.
    pub strategy: &'static str,
    /// Whether the file asks, with `@Options: NoAlign`, to be left as it is.
    pub declined: bool,
    /// Utterances that already had a bullet.
    pub kept: usize,
    /// Utterances timed by their recognised words.
    pub matched: usize,
    /// Utterances whose time is inferred.
    pub estimated: usize,
    /// Utterances left without a bullet.
    pub untimed: usize,
    /// How many of the file's own bullets were invalid, and have changed.
    pub repaired: usize,
    /// In the file's order.
    pub utterances: Vec<UtteranceReport>,
}

/// The outcome for one utterance. Times are in seconds.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct UtteranceReport {
    /// Its line in the input.
    pub line: usize,
    /// Who says it.
    pub speaker: String,
    /// When its bullet starts.
    pub start: Option<f64>,
    /// When its bullet ends.
    pub end: Option<f64>,
    /// `kept`, `matched`, `estimated` or `untimed`.
    pub status: &'static str,
    /// Why, as a short name.
    pub reason: &'static str,
    /// Where it was heard, if a valid bullet could not say so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heard: Option<Span>,
    /// The invalid bullet that it had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<Span>,
    /// If it is untimed, its proportional share of the gap, widened for forced alignment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<Span>,
}

impl Report {
    pub(super) fn new(
        document: &chat::Document,
        strategy: &Strategy,
        timings: &[Recovered],
        duration: u64,
    ) -> Self {
        let pairs = || document.utterances().iter().zip(timings);
        let sized: Vec<_> =
            pairs().map(|(u, found)| (found.timing.span(), u.timing_words().count())).collect();
        let windows = utr::estimate(&sized, duration);
        let utterances = pairs().zip(windows).map(|((utterance, found), window)| {
            let timing = found.timing.map(model::seconds);
            let was = given(utterance).filter(|&was| Some(was) != found.timing.span());
            let (status, reason) = names(found, was.is_some());
            UtteranceReport {
                line: utterance.line,
                speaker: utterance.speaker.clone(),
                start: timing.start(),
                end: timing.end(),
                status,
                reason,
                heard: found.heard.map(Span::seconds),
                was: was.map(Span::seconds),
                window: found.miss.map(|_| window.seconds()),
            }
        });
        let utterances: Vec<_> = utterances.collect();
        let count = |status| utterances.iter().filter(|it| it.status == status).count();
        Self {
            strategy: match strategy {
                Strategy::Auto => "auto",
                Strategy::Global => "global",
                Strategy::TwoPass(_) => "two-pass",
            },
            declined: document.declines_alignment(),
            kept: count("kept"),
            matched: count("matched"),
            estimated: count("estimated"),
            untimed: count("untimed"),
            repaired: utterances.iter().filter(|utterance| utterance.was.is_some()).count(),
            utterances,
        }
    }

    pub(super) fn declined(document: &chat::Document, strategy: &Strategy) -> Self {
        let unchanged =
            |it: &chat::Utterance| it.bullet.map_or(Timing::Untimed, Timing::Given).into();
        let timings: Vec<_> = document.utterances().iter().map(unchanged).collect();
        Self::new(document, strategy, &timings, 0)
    }
}

/// Its status, and the reason for it.
fn names(found: &Recovered, has_changed: bool) -> (&'static str, &'static str) {
    match (found.timing, found.miss) {
        (Timing::Given(_), _) => ("kept", if has_changed { "repaired" } else { "given" }),
        (Timing::Measured(_), _) => ("matched", "recognised"),
        (Timing::Estimated(_, Doubt::Ambiguous), _) => ("estimated", "ambiguous"),
        (Timing::Estimated(_, Doubt::Moved), _) => ("estimated", "reordered"),
        (Timing::Estimated(..), _) => ("estimated", "between-neighbours"),
        (_, Some(Miss::NotRecognised)) => ("untimed", "not-recognised"),
        (_, Some(Miss::NoWords)) => ("untimed", "no-words"),
        (_, Some(Miss::NoRoom)) => ("untimed", "no-room"),
        (_, Some(Miss::OutOfOrder)) => ("untimed", "out-of-order"),
        (_, None) => ("untimed", "not-sought"),
    }
}
