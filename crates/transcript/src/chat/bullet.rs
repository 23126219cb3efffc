//! Time marks.

use std::fmt;

/// What stands on both sides of a bullet.
pub(super) const DELIMITER: char = '\u{15}';

/// A stretch of the recording, in milliseconds. It displays as CHAT writes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bullet {
    /// When it starts.
    pub start: u64,
    /// When it ends.
    pub end: u64,
}

impl Bullet {
    /// Rounds to milliseconds, and lasts at least one, as a valid bullet must.
    pub fn from_seconds(start: f64, end: f64) -> Self {
        let [start, end] = [start, end].map(|seconds| (seconds * 1000.0).round() as u64);
        Self { start, end: end.max(start.saturating_add(1)) }
    }

    /// Its start and end in seconds.
    pub fn seconds(self) -> (f64, f64) {
        (self.start as f64 / 1000.0, self.end as f64 / 1000.0)
    }

    /// Reads the text between the delimiters, in today's form or an old one (`%snd:"a"_1_2`, `1_2-`).
    pub(super) fn parse(inner: &str) -> Option<Self> {
        let mut fields = inner.trim_end_matches('-').rsplit('_');
        let end = fields.next()?.parse().ok()?;
        Some(Self { start: fields.next()?.parse().ok()?, end })
    }
}

impl fmt::Display for Bullet {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{DELIMITER}{}_{}{DELIMITER}", self.start, self.end)
    }
}
