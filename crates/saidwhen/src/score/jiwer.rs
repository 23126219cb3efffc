//! Error rates of texts in memory, with jiwer's default way of cutting them into tokens.
//!
//! Nothing is normalised. jiwer parts words at a space, or at two white-space characters in a row,
//! so a lone tab or no-break space stays inside its word. One pair of texts never leaves the
//! calling thread.
//!
//! ```
//! use saidwhen::score::jiwer::{Tokens, error_rate};
//!
//! let rate = error_rate(&[Tokens::Words("shut the gate")], &[Tokens::Words("shut a gate")])?;
//! assert_eq!(rate, 1.0 / 3.0);
//! # Ok::<(), saidwhen::score::Error>(())
//! ```

use std::cell::RefCell;

use normalize::{Normalizer, Preset};
use rayon::prelude::*;
use wer::{Alignment, Costs, Interner};

use super::problems::Error;

/// A thread keeps its vocabulary between calls until it is this large.
const KEPT_WORDS: usize = 1 << 16;

/// A text, and how it divides.
#[derive(Debug, Clone, Copy)]
pub enum Tokens<'a> {
    /// Into words.
    Words(&'a str),
    /// Into characters, white space at its ends aside.
    Characters(&'a str),
    /// The caller has divided it.
    Given(&'a [String]),
}

impl Tokens<'_> {
    /// The tokens themselves.
    pub fn to_vec(self) -> Vec<String> {
        let mut tokens = Vec::new();
        self.for_each(|token| tokens.push(token.to_owned()));
        tokens
    }

    #[inline]
    fn for_each(self, mut visit: impl FnMut(&str)) {
        match self {
            Self::Words(text) if has_only_spaces(text) => {
                SPLITTER.with(|it| it.for_each_word(text, visit))
            }
            Self::Words(text) => for_each_odd_word(text, visit),
            Self::Characters(text) => {
                characters(text).for_each(|c| visit(c.encode_utf8(&mut [0; 4])))
            }
            Self::Given(tokens) => tokens.iter().for_each(|token| visit(token)),
        }
    }
}

/// All errors over all reference tokens.
pub fn error_rate(references: &[Tokens<'_>], hypotheses: &[Tokens<'_>]) -> Result<f64, Error> {
    let each = each_pair(references, hypotheses, |scratch, reference, hypothesis| {
        let (shared, reference, hypothesis) = without_shared_words(reference, hypothesis);
        let [reference, hypothesis] = scratch.ids(reference, hypothesis);
        (wer::count_errors(reference, hypothesis), shared + reference.len())
    })?;
    let (errors, length) = each.iter().fold((0, 0), |sum, pair| (sum.0 + pair.0, sum.1 + pair.1));
    Ok(wer::error_rate(errors, length))
}

/// The alignment of each pair.
pub fn alignments(
    references: &[Tokens<'_>],
    hypotheses: &[Tokens<'_>],
) -> Result<Vec<Alignment>, Error> {
    each_pair(references, hypotheses, |scratch, reference, hypothesis| {
        let [reference, hypothesis] = scratch.ids(reference, hypothesis);
        wer::score_pair(reference, hypothesis, Costs::Unit)
    })
}

fn each_pair<T: Send>(
    references: &[Tokens<'_>],
    hypotheses: &[Tokens<'_>],
    work: impl Fn(&mut Scratch, Tokens<'_>, Tokens<'_>) -> T + Sync,
) -> Result<Vec<T>, Error> {
    let one =
        |(&reference, &hypothesis)| SCRATCH.with_borrow_mut(|it| work(it, reference, hypothesis));
    match (references.len(), hypotheses.len()) {
        (0, 0) | (1, 1) => Ok(references.iter().zip(hypotheses).map(one).collect()),
        (one, other) if one != other => Err(Error::ListLengths(one, other)),
        _ => Ok(references.par_iter().zip(hypotheses).map(one).collect()),
    }
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
    static SPLITTER: Normalizer = Normalizer::new(Preset::None);
}

#[derive(Default)]
struct Scratch {
    vocabulary: Interner,
    ids: [Vec<u32>; 2],
}

impl Scratch {
    fn ids(&mut self, reference: Tokens<'_>, hypothesis: Tokens<'_>) -> [&[u32]; 2] {
        if self.vocabulary.len() > KEPT_WORDS {
            *self = Self::default();
        }
        self.ids.iter_mut().for_each(Vec::clear);
        if let (Tokens::Characters(one), Tokens::Characters(other)) = (reference, hypothesis) {
            for (ids, text) in self.ids.iter_mut().zip([one, other]) {
                ids.extend(characters(text).map(u32::from));
            }
        } else {
            for (ids, tokens) in self.ids.iter_mut().zip([reference, hypothesis]) {
                tokens.for_each(|token| ids.push(self.vocabulary.intern(token)));
            }
        }
        self.ids.each_ref().map(Vec::as_slice)
    }
}

/// Takes off the words that two texts open and close with, and counts them. Short pairs are mostly
/// such words, and comparing bytes is far cheaper than giving them ids.
fn without_shared_words<'a>(
    reference: Tokens<'a>,
    hypothesis: Tokens<'a>,
) -> (usize, Tokens<'a>, Tokens<'a>) {
    let (Tokens::Words(one), Tokens::Words(other)) = (reference, hypothesis) else {
        return (0, reference, hypothesis);
    };
    if !has_only_spaces(one) || !has_only_spaces(other) {
        return (0, reference, hypothesis);
    }
    if one == other {
        return (count_words(one), Tokens::Given(&[]), Tokens::Given(&[]));
    }
    let is_space = |&byte: &u8| byte == b' ';
    let same = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let start = one.as_bytes()[..same].iter().rposition(is_space).unwrap_or(0);
    let ((head, one), other) = (one.split_at(start), &other[start..]);
    let same = one.bytes().rev().zip(other.bytes().rev()).take_while(|(a, b)| a == b).count();
    let kept = same - one.as_bytes()[one.len() - same..].iter().position(is_space).unwrap_or(same);
    let ((one, tail), other) = (one.split_at(one.len() - kept), &other[..other.len() - kept]);
    (count_words(head) + count_words(tail), Tokens::Words(one), Tokens::Words(other))
}

/// For a text whose only white space is spaces.
fn count_words(text: &str) -> usize {
    let Some((&first, rest)) = text.as_bytes().split_first() else { return 0 };
    // Byte-wide sums vectorise, and cannot overflow in so short a chunk.
    let starts = text.as_bytes().chunks(128).zip(rest.chunks(128)).map(|(before, bytes)| {
        let starts = before.iter().zip(bytes).map(|(&a, &b)| u8::from((a == b' ') & (b != b' ')));
        usize::from(starts.sum::<u8>())
    });
    usize::from(first != b' ') + starts.sum::<usize>()
}

/// As Python's `str.isspace` has it.
fn is_white(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

fn has_only_spaces(text: &str) -> bool {
    // A fold has no early exit, so it vectorises. As signed, bytes past ASCII are below a space too.
    let is_plain = text.bytes().fold(true, |plain, byte| plain & (byte.cast_signed() >= 0x20));
    is_plain || !text.contains(|c| c != ' ' && is_white(c))
}

fn characters(text: &str) -> std::str::Chars<'_> {
    text.trim_matches(is_white).chars()
}

fn for_each_odd_word(text: &str, mut visit: impl FnMut(&str)) {
    let mut rest = text.trim_matches(is_white);
    while !rest.is_empty() {
        let is_break = |&(at, c): &(usize, char)| {
            c == ' ' || (is_white(c) && rest[at + c.len_utf8()..].starts_with(is_white))
        };
        let (word, after) =
            rest.split_at(rest.char_indices().find(is_break).map_or(rest.len(), |it| it.0));
        visit(word);
        rest = after.trim_start_matches(is_white);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn a_lone_tab_stays_inside_its_word() {
        assert_eq!(Tokens::Words("\ta\tb \tc\u{a0}\u{a0}d  e\n").to_vec(), ["a\tb", "c", "d", "e"]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn skipping_shared_words_changes_nothing(
            head in "[aé ]{0,150}", one in "[aéè \t]{0,6}", other in "[aéè ]{0,6}", tail in "[aé© ]{0,9}",
        ) {
            let texts = [one, other].map(|middle| format!("{head}{middle}{tail}"));
            let [one, other] = texts.each_ref().map(|text| [Tokens::Words(text)]);
            let counts = wer::Counts::from(&alignments(&one, &other).unwrap()[0]);
            prop_assert_eq!(error_rate(&one, &other).unwrap(), counts.wer());
        }
    }
}
