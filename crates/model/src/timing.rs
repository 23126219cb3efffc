//! When something was said, and how that is known.

use serde::{Deserialize, Serialize};

use crate::Span;

/// The time of a word or an utterance, with where it comes from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Timing<T = f64> {
    /// It has none.
    #[default]
    Untimed,
    /// The file gives only its start.
    From(T),
    /// The file gives only its end.
    Until(T),
    /// It came with the transcript.
    Given(Span<T>),
    /// It was heard there.
    Measured(Span<T>),
    /// It is a best guess, for this reason.
    Estimated(Span<T>, Doubt),
}

/// Why a time is only an estimate.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Doubt {
    /// The file that it was read from says so.
    Stated,
    /// Too little of it was heard there, or it fits several places.
    Ambiguous,
    /// The recording ends before it does.
    CutOff,
    /// It was heard, but has moved to keep the transcript's order or its given time.
    Moved,
    /// It was not heard, so its neighbours place it.
    BetweenNeighbours,
}

/// What files and users call a word's [`Timing`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Heard there, by saidwhen or by whoever made the file.
    Aligned,
    /// A best guess.
    Estimated,
    /// It lacks a start or an end.
    Unaligned,
}

impl<T: Copy + PartialOrd> Timing<T> {
    /// What a file gives. An end before its start is taken to be at it.
    pub fn given(start: Option<T>, end: Option<T>) -> Self {
        match (start, end) {
            (Some(start), Some(end)) => {
                Self::Given(Span { start, end: if end < start { start } else { end } })
            }
            (Some(start), None) => Self::From(start),
            (None, Some(end)) => Self::Until(end),
            (None, None) => Self::Untimed,
        }
    }

    /// Its start and end, if it has both.
    pub fn span(self) -> Option<Span<T>> {
        match self {
            Self::Given(span) | Self::Measured(span) | Self::Estimated(span, _) => Some(span),
            Self::Untimed | Self::From(_) | Self::Until(_) => None,
        }
    }

    /// When it starts.
    pub fn start(self) -> Option<T> {
        if let Self::From(start) = self { Some(start) } else { Some(self.span()?.start) }
    }

    /// When it ends.
    pub fn end(self) -> Option<T> {
        if let Self::Until(end) = self { Some(end) } else { Some(self.span()?.end) }
    }

    /// Whether it has a start or an end.
    pub fn is_timed(self) -> bool {
        !matches!(self, Self::Untimed)
    }

    /// What users call it.
    pub fn status(self) -> Status {
        match self {
            Self::Given(_) | Self::Measured(_) => Status::Aligned,
            Self::Estimated(..) => Status::Estimated,
            Self::Untimed | Self::From(_) | Self::Until(_) => Status::Unaligned,
        }
    }

    /// The same span, as an estimate. One that is an estimate already keeps its reason.
    pub fn doubted(self, doubt: Doubt) -> Self {
        match self {
            Self::Given(span) | Self::Measured(span) => Self::Estimated(span, doubt),
            other => other,
        }
    }

    /// Another span, known in the same way. With none, or with no span before, it is untimed.
    pub fn at(self, span: Option<Span<T>>) -> Self {
        match (self, span) {
            (Self::Given(_), Some(span)) => Self::Given(span),
            (Self::Measured(_), Some(span)) => Self::Measured(span),
            (Self::Estimated(_, doubt), Some(span)) => Self::Estimated(span, doubt),
            _ => Self::Untimed,
        }
    }

    /// Each of its times through `change`, as from one unit to another.
    pub fn map<U>(self, change: impl Fn(T) -> U) -> Timing<U> {
        let both = |span: Span<T>| Span { start: change(span.start), end: change(span.end) };
        match self {
            Self::Untimed => Timing::Untimed,
            Self::From(start) => Timing::From(change(start)),
            Self::Until(end) => Timing::Until(change(end)),
            Self::Given(span) => Timing::Given(both(span)),
            Self::Measured(span) => Timing::Measured(both(span)),
            Self::Estimated(span, doubt) => Timing::Estimated(both(span), doubt),
        }
    }
}
