//! Proportional estimates, and the groups that forced alignment would form from them.

use crate::input::Utterance;
use model::Millis;

/// How far an estimate may be off, at either end.
const PADDING: u64 = 2000;
const GROUP_LENGTH: u64 = 15_000;
const GROUP_BYTES: usize = 448;

/// Where forced alignment should look for each utterance, given its span and number of words.
///
/// A timed utterance keeps its span. A run of untimed ones divides the gap between its timed
/// neighbours by word count, and each share is widened by 2 s at both ends, within `duration`.
pub fn estimate(utterances: &[(Option<Millis>, usize)], duration: u64) -> Vec<Millis> {
    let widen = |(share, (own, _)): (Millis, &(Option<Millis>, usize))| {
        let end = share.end.saturating_add(PADDING).min(duration);
        own.unwrap_or(Millis { start: share.start.saturating_sub(PADDING).min(end), end })
    };
    shares(utterances, duration).into_iter().zip(utterances).map(widen).collect()
}

/// [`estimate`], before any widening.
pub(crate) fn shares(utterances: &[(Option<Millis>, usize)], duration: u64) -> Vec<Millis> {
    let mut spans = Vec::<Millis>::with_capacity(utterances.len());
    for run in utterances.chunk_by(|a, b| a.0.is_none() && b.0.is_none()) {
        if let [(Some(span), _)] = run {
            spans.push(*span);
            continue;
        }
        let previous_end = spans.last().map_or(0, |span| span.end);
        let next = utterances.get(spans.len() + run.len()).and_then(|(span, _)| *span);
        let next_start = next.map_or(duration, |span| span.start);
        let gap = Millis { start: previous_end.min(next_start), end: next_start };
        let total = run.iter().map(|(_, words)| words).sum();
        let mut before = 0;
        for (_, words) in run {
            spans.push(gap.part(before, before + words, total));
            before += words;
        }
    }
    spans
}

/// How many windows forced alignment would cut the recording into.
pub(crate) fn count_groups(
    utterances: &[Utterance<'_>],
    spans: &[Option<Millis>],
    duration: u64,
) -> usize {
    let sizes = utterances.iter().map(|utterance| utterance.whole_words().count());
    let sized: Vec<_> = spans.iter().copied().zip(sizes).collect();
    let (mut groups, mut start, mut bytes) = (0, 0, 0);
    for (utterance, span) in utterances.iter().zip(estimate(&sized, duration)) {
        let size: usize = utterance.whole_words().map(str::len).sum();
        let fits =
            span.end > start && span.end - start <= GROUP_LENGTH && bytes + size <= GROUP_BYTES;
        if size > 0 && (groups == 0 || !fits) {
            (groups, start, bytes) = (groups + 1, span.start, 0);
        }
        bytes += size;
    }
    groups
}
