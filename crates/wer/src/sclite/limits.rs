//! The longest texts that are aligned as one. The time is their length times their errors.

/// At sclite's costs: over fifty hours of speech, which takes seconds.
const LONGEST: usize = 500_000;
/// With alternations, optional words or fragments: over ten hours, which takes as long.
const LONGEST_WITH_MARKUP: usize = 100_000;

/// A text is too long to align as one.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error(
    "`{}` has {tokens} tokens, and the limit for one item {} is {limit}; cut it into segments",
    id.escape_debug(),
    if *limit == LONGEST { "at sclite's costs" } else { "with alternations or other markup" }
)]
pub struct TooLong {
    id: String,
    tokens: usize,
    limit: usize,
}

/// Fails if the item `id`, whose longer side has so many `tokens`, would take minutes.
pub fn check_length(
    id: &str,
    tokens: usize,
    has_markup: impl FnOnce() -> bool,
) -> Result<(), TooLong> {
    let limit =
        if tokens > LONGEST_WITH_MARKUP && has_markup() { LONGEST_WITH_MARKUP } else { LONGEST };
    if tokens > limit { Err(TooLong { id: id.to_owned(), tokens, limit }) } else { Ok(()) }
}
