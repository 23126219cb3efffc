//! What became of each utterance, and why.

use serde::Serialize;
use transcript::chat;
use utr::{Reason, Span, Status, Strategy, Timing};

use super::input::given;

/// The outcome for one file. Each utterance is counted as one of kept, matched, estimated or untimed.
#[derive(Debug, Clone, PartialEq, Serialize)]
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
    pub heard: Option<Times>,
    /// The invalid bullet that it had.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<Times>,
    /// If it is untimed, its proportional share of the gap, widened for forced alignment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub window: Option<Times>,
}

/// A stretch of the recording, in seconds.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Times {
    /// When it starts.
    pub start: f64,
    /// When it ends.
    pub end: f64,
}

impl From<Span> for Times {
    fn from(Span { start, end }: Span) -> Self {
        let (start, end) = chat::Bullet { start, end }.seconds();
        Self { start, end }
    }
}

impl Report {
    pub(super) fn new(
        document: &chat::Document,
        strategy: &Strategy,
        timings: &[Timing],
        duration: u64,
    ) -> Self {
        let pairs = || document.utterances().iter().zip(timings);
        let sized: Vec<_> =
            pairs().map(|(u, timing)| (timing.span, u.timing_words().count())).collect();
        let windows = utr::estimate(&sized, duration);
        let utterances = pairs().zip(windows).map(|((utterance, timing), window)| {
            let times = timing.span.map(Times::from);
            UtteranceReport {
                line: utterance.line,
                speaker: utterance.speaker.clone(),
                start: times.map(|times| times.start),
                end: times.map(|times| times.end),
                status: status_name(timing.reason.status()),
                reason: reason_name(timing.reason),
                heard: timing.heard.map(Times::from),
                was: given(utterance).filter(|&was| Some(was) != timing.span).map(Times::from),
                window: times.is_none().then(|| window.into()),
            }
        });
        let utterances: Vec<_> = utterances.collect();
        let count =
            |status| timings.iter().filter(|timing| timing.reason.status() == status).count();
        Self {
            strategy: match strategy {
                Strategy::Auto => "auto",
                Strategy::Global => "global",
                Strategy::TwoPass(_) => "two-pass",
            },
            declined: document.declines_alignment(),
            kept: count(Status::Kept),
            matched: count(Status::Matched),
            estimated: count(Status::Estimated),
            untimed: count(Status::Untimed),
            repaired: utterances.iter().filter(|utterance| utterance.was.is_some()).count(),
            utterances,
        }
    }

    pub(super) fn declined(document: &chat::Document, strategy: &Strategy) -> Self {
        let unchanged = |utterance: &chat::Utterance| {
            let span = utterance.bullet.map(|bullet| Span { start: bullet.start, end: bullet.end });
            Timing {
                span,
                reason: if span.is_some() { Reason::Given } else { Reason::NotSought },
                heard: None,
            }
        };
        let timings: Vec<_> = document.utterances().iter().map(unchanged).collect();
        let mut report = Self::new(document, strategy, &timings, 0);
        report.utterances.iter_mut().for_each(|utterance| utterance.window = None);
        report
    }
}

fn status_name(status: Status) -> &'static str {
    match status {
        Status::Kept => "kept",
        Status::Matched => "matched",
        Status::Estimated => "estimated",
        Status::Untimed => "untimed",
    }
}

fn reason_name(reason: Reason) -> &'static str {
    match reason {
        Reason::Given => "given",
        Reason::Repaired => "repaired",
        Reason::Recognised => "recognised",
        Reason::Ambiguous => "ambiguous",
        Reason::BetweenNeighbours => "between-neighbours",
        Reason::NotRecognised => "not-recognised",
        Reason::NotSought => "not-sought",
        Reason::Reordered => "reordered",
        Reason::NoWords => "no-words",
        Reason::NoRoom => "no-room",
        Reason::OutOfOrder => "out-of-order",
    }
}
