//! What recovery finds.

use model::{Doubt, Millis, Timing};

/// One utterance's time, and where it comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Recovered {
    /// Given if it had a bullet, measured if its words were recognised, or else an estimate.
    pub timing: Timing<u64>,
    /// Why it has no time, if it has none.
    pub miss: Option<Miss>,
    /// Where its words were heard, if that is not its time: repair moved or removed it.
    pub heard: Option<Millis>,
}

/// Why an utterance has no time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Miss {
    /// None of its words was recognised.
    NotRecognised,
    /// It has no word to look for.
    NoWords,
    /// The recording has no time for it where the transcript puts it.
    NoRoom,
    /// It was heard, but a bullet there would break the rules of order or overlap.
    OutOfOrder,
}

impl Recovered {
    pub(crate) fn between_neighbours(span: Millis) -> Self {
        Timing::Estimated(span, Doubt::BetweenNeighbours).into()
    }
}

impl From<Timing<u64>> for Recovered {
    fn from(timing: Timing<u64>) -> Self {
        Self { timing, miss: None, heard: None }
    }
}

impl From<Miss> for Recovered {
    fn from(miss: Miss) -> Self {
        Self { timing: Timing::Untimed, miss: Some(miss), heard: None }
    }
}
