//! Time marks.

use model::{Millis, Span};

/// What stands on both sides of a bullet.
pub(super) const DELIMITER: char = '\u{15}';

/// Rounds to milliseconds, and lasts at least one, as a valid bullet must.
pub fn bullet(span: Span) -> Millis {
    let Span { start, end } = span.millis();
    Span { start, end: end.max(start.saturating_add(1)) }
}

/// Reads the text between the delimiters, in today's form or an old one (`%snd:"a"_1_2`, `1_2-`).
pub(super) fn parse(inner: &str) -> Option<Millis> {
    let mut fields = inner.trim_end_matches('-').rsplit('_');
    let end = fields.next()?.parse().ok()?;
    Some(Span { start: fields.next()?.parse().ok()?, end })
}

/// As CHAT writes it.
pub(super) fn written(Span { start, end }: Millis) -> String {
    format!("{DELIMITER}{start}_{end}{DELIMITER}")
}
