//! Times as files spell them.

use crate::error::quoted;

/// The latest time that a file may give: over 300 years, which leaves room for Unix timestamps.
const MAX_SECONDS: f64 = 1e10;

/// Reads `12.5`, `12,5`, `12.5s`, `0:12.5` or `00:00:12,500`.
pub(crate) fn seconds(text: &str) -> Result<f64, String> {
    let text = text.trim();
    let value = text.parse().ok().or_else(|| clock(text));
    checked(value.ok_or_else(|| format!("{} is not a time", quoted(text)))?)
}

fn clock(text: &str) -> Option<f64> {
    let text = text.strip_suffix('s').unwrap_or(text).replace(',', ".");
    let is_clock = text.bytes().all(|byte| byte.is_ascii_digit() || b".:".contains(&byte));
    if !is_clock || text.split(':').count() > 3 {
        return None;
    }
    let add = |total: f64, part: &str| Some(total * 60.0 + part.parse::<f64>().ok()?);
    text.split(':').try_fold(0.0, add).map(rounded)
}

/// Refuses what no recording has. Aligners' padding can put a first word just before zero.
pub(crate) fn checked(seconds: f64) -> Result<f64, String> {
    if (-1.0..=MAX_SECONDS).contains(&seconds) {
        Ok(seconds)
    } else {
        Err(format!("{seconds:?} is not a time in a recording"))
    }
}

/// Refuses a stretch that ends before it starts.
pub(crate) fn ordered(start: f64, end: f64) -> Result<(f64, f64), String> {
    if end < start {
        return Err(format!("the end, {end} s, comes before the start, {start} s"));
    }
    Ok((start, end))
}

/// To the microsecond, so that a sum such as 0.1 + 0.2 is written as 0.3.
pub(crate) fn rounded(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

/// Milliseconds, shown as seconds.
pub(crate) struct Seconds(pub u64);

impl std::fmt::Display for Seconds {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}.{:03}", self.0 / 1000, self.0 % 1000)
    }
}

/// Whole milliseconds, in which every timed format but JSON is written.
pub(crate) fn millis(seconds: f64) -> u64 {
    model::millis(seconds.min(MAX_SECONDS))
}
