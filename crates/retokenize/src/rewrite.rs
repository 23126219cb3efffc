//! What to write in each word's place, so that every token is written once.

use std::fmt::{self, Display};
use std::ops::Range;

use crate::Mapping;
use crate::mapping::folded;

/// What becomes of a word.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    /// It is its own one token, and stays as it is written.
    Keep,
    /// These tokens take its place.
    Replace(Range<usize>),
    /// It is part of a token that an earlier word has taken.
    Merge,
}

/// Why a mapping cannot be applied.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Diagnostic {
    /// This word has no token.
    UnmappedWord(String),
    /// This token has no word.
    UnusedToken(String),
    /// This token may not stand as a word.
    InvalidToken(String),
}

/// The changes to an utterance.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Rewrite {
    /// One for each word. All are [`Change::Keep`] when there is a diagnostic.
    pub changes: Vec<Change>,
    /// Why the original words were kept, if they were.
    pub diagnostic: Option<Diagnostic>,
}

impl Rewrite {
    /// Whether the words were kept although they are not the tokens, so that nothing which was
    /// computed from the tokens lines up with them.
    pub fn is_tainted(&self) -> bool {
        self.diagnostic.is_some()
    }
}

/// Applies `mapping`. `is_valid` tells whether a token may be written as a word.
pub fn rewrite(
    words: &[impl AsRef<str>],
    tokens: &[impl AsRef<str>],
    mapping: &Mapping,
    is_valid: impl Fn(&str) -> bool,
) -> Rewrite {
    match changes(words, tokens, mapping, is_valid) {
        Ok(changes) => Rewrite { changes, diagnostic: None },
        Err(why) => Rewrite { changes: vec![Change::Keep; words.len()], diagnostic: Some(why) },
    }
}

fn changes(
    words: &[impl AsRef<str>],
    tokens: &[impl AsRef<str>],
    mapping: &Mapping,
    is_valid: impl Fn(&str) -> bool,
) -> Result<Vec<Change>, Diagnostic> {
    let mut changes = Vec::with_capacity(words.len());
    let mut written = 0;
    for (index, word) in words.iter().map(AsRef::as_ref).enumerate() {
        let is_usable = |range: &&Range<usize>| !range.is_empty() && range.end <= tokens.len();
        let range = mapping.tokens.get(index).filter(is_usable);
        let range = range.ok_or_else(|| Diagnostic::UnmappedWord(word.to_owned()))?;
        let own = written..range.end.max(written);
        written = own.end;
        changes.push(match &tokens[own.clone()] {
            [] => Change::Merge,
            [token] if folded(token.as_ref()).eq(folded(word)) => Change::Keep,
            new => match new.iter().map(AsRef::as_ref).find(|token| !is_valid(token)) {
                Some(token) => return Err(Diagnostic::InvalidToken(token.to_owned())),
                None => Change::Replace(own),
            },
        });
    }
    match tokens.get(written) {
        Some(token) => Err(Diagnostic::UnusedToken(token.as_ref().to_owned())),
        None => Ok(changes),
    }
}

impl Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnmappedWord(word) => write!(f, "the word `{word}` has no token"),
            Self::UnusedToken(token) => write!(f, "the token `{token}` has no word"),
            Self::InvalidToken(token) => write!(f, "the token `{token}` is not a valid word"),
        }
    }
}
