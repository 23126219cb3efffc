//! One monotonic alignment of every word with every token.

use std::borrow::Cow;

use dp_align::{Interner, MatchMode, fold_case};

use crate::input::{Token, Utterance};
use crate::recovered::{Miss, Recovered};
use crate::subsequence::matches;
use model::{Millis, Timing};

/// Both sides, spelled as the monotonic strategies compare them.
pub(crate) struct Spellings<'a> {
    /// The words of each utterance.
    pub words: Vec<Vec<Cow<'a, str>>>,
    pub tokens: Vec<Cow<'a, str>>,
    /// The time of each of `tokens`.
    pub spans: Vec<Millis>,
}

impl<'a> Spellings<'a> {
    pub(crate) fn new(utterances: &[Utterance<'a>], tokens: &[Token<'a>]) -> Self {
        let words = utterances.iter().map(|u| u.whole_words().flat_map(parts).collect()).collect();
        let lasting = tokens.iter().filter(|token| token.span.length() > 0);
        let (tokens, spans) =
            lasting.flat_map(|token| parts(token.text).map(|part| (part, token.span))).unzip();
        Self { words, tokens, spans }
    }

    /// From first to last matched token, for each utterance that takes part.
    pub(crate) fn align(
        &self,
        takes_part: impl Fn(usize) -> bool,
        mode: MatchMode,
    ) -> Vec<Option<Millis>> {
        let chosen = self.words.iter().enumerate().filter(|(index, _)| takes_part(*index));
        let (owners, words): (Vec<usize>, Vec<Cow<'_, str>>) = chosen
            .flat_map(|(index, words)| words.iter().map(move |word| (index, Cow::from(&**word))))
            .unzip();
        let pairs = if mode == MatchMode::Exact {
            let mut interner = Interner::new();
            let [words, tokens] = [&words, &self.tokens]
                .map(|side| side.iter().map(|text| interner.intern(text)).collect::<Vec<_>>());
            unique_embedding(&words, &tokens).unwrap_or_else(|| matches(&words, &tokens, mode))
        } else {
            matches(&words, &self.tokens, mode)
        };
        let mut spans = vec![None::<Millis>; self.words.len()];
        for (word, token) in pairs {
            let (span, heard) = (&mut spans[owners[word]], self.spans[token]);
            *span = Some(Millis { start: span.unwrap_or(heard).start, end: heard.end });
        }
        spans
    }
}

/// A word's parts between underscores, in lower case and without punctuation around them.
fn parts(word: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let parts = word.split('_').map(|part| part.trim_matches(|c: char| !c.is_alphanumeric()));
    parts.filter(|part| !part.is_empty()).map(fold_case)
}

/// The one way in which `words` is a subsequence of `tokens`, if there is exactly one.
fn unique_embedding(words: &[u32], tokens: &[u32]) -> Option<Vec<(usize, usize)>> {
    let (mut left, mut right) = (tokens.iter().enumerate(), tokens.iter());
    let earliest = words.iter().map(|word| Some(left.find(|(_, token)| *token == word)?.0));
    let earliest: Vec<usize> = earliest.collect::<Option<_>>()?;
    let mut from_right = words.iter().zip(&earliest).rev();
    from_right
        .all(|(word, &at)| right.rposition(|token| token == word) == Some(at))
        .then(|| earliest.into_iter().enumerate().collect())
}

/// Puts given bullets in place, and starts each new one that is no overlap after the earlier ones.
pub(crate) fn sequence(
    utterances: &[Utterance<'_>],
    given: &[Option<Millis>],
    spans: &mut [Option<Millis>],
) {
    let mut floor = 0;
    for ((utterance, given), found) in utterances.iter().zip(given).zip(spans) {
        *found = given.or(*found);
        if let Some(span) = found.as_mut().filter(|_| !utterance.is_overlap()) {
            if given.is_none() {
                span.start = span.start.max(floor);
                span.end = span.end.max(span.start.saturating_add(1));
            }
            floor = floor.max(span.end);
        }
    }
}

pub(crate) fn timings(utterances: &[Utterance<'_>], spans: Vec<Option<Millis>>) -> Vec<Recovered> {
    let timing = |(utterance, span): (&Utterance<'_>, Option<Millis>)| match span {
        Some(span) => Timing::Measured(span).into(),
        None if utterance.whole_words().next().is_none() => Miss::NoWords.into(),
        None => Miss::NotRecognised.into(),
    };
    utterances.iter().zip(spans).map(timing).collect()
}

pub(crate) fn place(
    utterances: &[Utterance<'_>],
    given: &[Option<Millis>],
    tokens: &[Token<'_>],
) -> Vec<Recovered> {
    let mut spans = Spellings::new(utterances, tokens).align(|_| true, MatchMode::Exact);
    sequence(utterances, given, &mut spans);
    timings(utterances, spans)
}

#[cfg(test)]
mod tests {
    use super::unique_embedding;

    #[test]
    fn the_fast_path_is_taken_only_when_there_is_no_choice() {
        assert_eq!(unique_embedding(&[1, 2], &[9, 1, 9, 2]), Some(vec![(0, 1), (1, 3)]));
        assert_eq!(unique_embedding(&[1, 2], &[1, 1, 2]), None);
        assert_eq!(unique_embedding(&[1, 2], &[2, 1]), None);
    }
}
