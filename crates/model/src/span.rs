//! A stretch of a recording.

use serde::{Deserialize, Serialize};

/// A stretch of a recording, in seconds as files give them, or as [`Millis`].
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span<T = f64> {
    /// When it starts.
    pub start: T,
    /// When it ends.
    pub end: T,
}

/// A span in whole milliseconds, for arithmetic that must be exact.
pub type Millis = Span<u64>;

/// The nearest millisecond. A time before zero is zero.
pub fn millis(seconds: f64) -> u64 {
    (seconds * 1e3).round() as u64
}

/// The inverse of [`millis`].
pub fn seconds(millis: u64) -> f64 {
    millis as f64 / 1e3
}

/// A time for a message, as `m:ss` or `h:mm:ss`.
pub fn clock(seconds: f64) -> String {
    match seconds.round() as u64 {
        whole @ ..3600 => format!("{}:{:02}", whole / 60, whole % 60),
        whole => format!("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60),
    }
}

impl<T: Copy + PartialOrd> Span<T> {
    /// The shortest span that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            start: if other.start < self.start { other.start } else { self.start },
            end: if other.end > self.end { other.end } else { self.end },
        }
    }

    /// The shortest span that holds them all, if there are any.
    pub fn around(spans: impl IntoIterator<Item = Self>) -> Option<Self> {
        spans.into_iter().reduce(Self::union)
    }

    /// Whether they share any time.
    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

impl Span {
    /// Each edge to its nearest millisecond.
    pub fn millis(self) -> Millis {
        Span { start: millis(self.start), end: millis(self.end) }
    }

    /// How long it lasts.
    pub fn length(self) -> f64 {
        self.end - self.start
    }

    /// Halfway through it.
    pub fn middle(self) -> f64 {
        self.start.midpoint(self.end)
    }
}

impl Millis {
    /// The same span in seconds.
    pub fn seconds(self) -> Span {
        Span { start: seconds(self.start), end: seconds(self.end) }
    }

    /// How long it lasts.
    pub fn length(self) -> u64 {
        self.end.saturating_sub(self.start)
    }

    /// Halfway through it.
    pub fn middle(self) -> u64 {
        self.start.midpoint(self.end)
    }

    /// The part from `from` to `to`, of `whole` equal parts.
    pub fn part(self, from: usize, to: usize, whole: usize) -> Self {
        let at = |part: usize| u128::from(self.length()) * part as u128 / whole.max(1) as u128;
        Self { start: self.start + at(from) as u64, end: self.start + at(to) as u64 }
    }

    /// Longer by `margin` at both ends, within a recording of this `duration`.
    pub fn widened(self, margin: u64, duration: u64) -> Self {
        Self {
            start: self.start.saturating_sub(margin).min(duration),
            end: self.end.saturating_add(margin).min(duration),
        }
    }

    /// What it shares with `other`. That has no length if they do not overlap.
    pub fn within(self, other: Self) -> Self {
        Self { start: self.start.max(other.start), end: self.end.min(other.end) }
    }
}
