//! Pairs an overlap with the mark where it starts.

use crate::input::Utterance;
use model::OverlapMark;

/// No overlap is written further than this below the utterance that it overlaps.
const FURTHEST: usize = 20;

/// The nearest earlier utterance of another speaker with a `⌈` that utterance `index` answers, and
/// that mark. Without a `⌊` any mark will do. The search ends after an utterance that `is_last`.
pub(crate) fn top_mark(
    utterances: &[Utterance<'_>],
    index: usize,
    is_last: impl Fn(usize) -> bool,
) -> Option<(usize, OverlapMark)> {
    let overlap = &utterances[index];
    let wanted = overlap.overlap.bottom.first().map(|mark| mark.index);
    let nearest_first = (index.saturating_sub(FURTHEST)..index).rev();
    for earlier in nearest_first.filter(|&earlier| utterances[earlier].speaker != overlap.speaker) {
        let mut marks = utterances[earlier].overlap.top.iter();
        if let Some(mark) = marks.find(|mark| wanted.is_none_or(|index| index == mark.index)) {
            return Some((earlier, *mark));
        } else if is_last(earlier) {
            break;
        }
    }
    None
}
