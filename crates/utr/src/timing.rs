//! What recovery finds.

use crate::Span;

/// One utterance's time, and where it comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Timing {
    /// `None` exactly when the status is [`Status::Untimed`].
    pub span: Option<Span>,
    /// Why it has this span, or none.
    pub reason: Reason,
    /// Where its words were heard, if that is not `span`: repair moved or removed it.
    pub heard: Option<Span>,
}

/// How far a [`Timing`] can be trusted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// It came with the transcript.
    Kept,
    /// The utterance's words were recognised there.
    Matched,
    /// It is inferred.
    Estimated,
    /// There is none.
    Untimed,
}

/// Why an utterance has the time that it has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// Its bullet is unchanged.
    Given,
    /// Its bullet broke the rules of order or overlap, and was adjusted.
    Repaired,
    /// Its words were recognised.
    Recognised,
    /// Some of its words were recognised, but too few, or they fit more than one place.
    Ambiguous,
    /// It was heard, but its start has moved by more than a second to keep the transcript's order.
    Reordered,
    /// None of its words was recognised, so its neighbours place it.
    BetweenNeighbours,
    /// None of its words was recognised.
    NotRecognised,
    /// It was not looked for.
    NotSought,
    /// It has no word to look for.
    NoWords,
    /// The recording has no time for it where the transcript puts it.
    NoRoom,
    /// It was heard, but a bullet there would break the rules of order or overlap.
    OutOfOrder,
}

impl Reason {
    /// What it means for the utterance's time.
    pub fn status(self) -> Status {
        match self {
            Self::Given | Self::Repaired => Status::Kept,
            Self::Recognised => Status::Matched,
            Self::Ambiguous | Self::Reordered | Self::BetweenNeighbours => Status::Estimated,
            Self::NotRecognised
            | Self::NotSought
            | Self::NoWords
            | Self::NoRoom
            | Self::OutOfOrder => Status::Untimed,
        }
    }
}

impl Timing {
    pub(crate) fn at(span: Span, reason: Reason) -> Self {
        Self { span: Some(span), reason, heard: None }
    }

    pub(crate) fn untimed(reason: Reason) -> Self {
        Self { span: None, reason, heard: None }
    }
}
