//! An utterance whose text was corrected after its words were timed.

use model::{Doubt, Span, Timing, Word};
use normalize::basic_word;

use crate::time::rounded;

/// Whether `words` are `text`. If so, those that it writes without a space between are joined.
pub(super) fn is_spelt_by(text: &str, words: &mut [Word]) -> bool {
    let (mut rest, mut joins) = (text.trim(), Vec::with_capacity(words.len()));
    for word in words.iter() {
        joins.push(!joins.is_empty() && !rest.starts_with(char::is_whitespace));
        let Some(after) = rest.trim_start().strip_prefix(&word.text) else { return false };
        rest = after;
    }
    // `any one`, corrected to `anyone`, is another text.
    let parts_a_word = |(pair, &is_joined): (&[Word], &bool)| {
        is_joined && pair[0].text.ends_with(char::is_alphanumeric)
    };
    if !rest.is_empty() || words.windows(2).zip(joins.iter().skip(1)).any(parts_a_word) {
        return false;
    }
    words.iter_mut().zip(joins).for_each(|(word, is_joined)| word.is_joined = is_joined);
    true
}

/// The words of `text`, with the times of the `old` ones. The words before the first change and
/// after the last keep theirs, and so do those between if none was added or removed.
pub(super) fn corrected(text: &str, old: Vec<Word>) -> Vec<Word> {
    let mut new: Vec<Word> = Vec::new();
    for field in text.split_whitespace() {
        for (index, part) in normalize::at_dashes(field).enumerate() {
            let mut word = Word::untimed(part);
            word.is_joined = index > 0;
            new.push(word);
        }
    }
    let is_same = |(a, b): &(&Word, &Word)| basic_word(&a.text) == basic_word(&b.text);
    let head = new.iter().zip(&old).take_while(is_same).count();
    let tail = new[head..].iter().rev().zip(old[head..].iter().rev()).take_while(is_same).count();
    let (new_end, old_end) = (new.len() - tail, old.len() - tail);
    let replaced = Span::around(old[head..old_end].iter().filter_map(|word| word.timing.span()));
    for (at, word) in new.iter_mut().enumerate() {
        let own = match at {
            _ if at < head || new_end == old_end => Some(&old[at]),
            _ if at >= new_end => Some(&old[at - new_end + old_end]),
            _ => None,
        };
        word.timing = match (own, replaced) {
            (Some(own), _) if is_same(&(word, own)) => own.timing,
            (Some(own), _) => own.timing.doubted(Doubt::BetweenNeighbours),
            (None, Some(span)) => {
                let edge = |at: usize| {
                    rounded(
                        span.start + span.length() * (at - head) as f64 / (new_end - head) as f64,
                    )
                };
                Timing::Estimated(
                    Span { start: edge(at), end: edge(at + 1) },
                    Doubt::BetweenNeighbours,
                )
            }
            (None, None) => Timing::Untimed,
        };
    }
    new
}
