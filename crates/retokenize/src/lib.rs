//! Maps words to another tokenizer's tokens, by span-join.
//!
//! When both sides spell the same text, a word's tokens are those that share a character with it.
//! Nothing is searched for, so time and memory are linear and the result is deterministic.
//!
//! ```
//! use retokenize::{Change, Method, map, rewrite};
//!
//! let (words, tokens) = (["Don't", "go"], ["do", "n't", "go"]);
//! let mapping = map(&words, &tokens);
//! assert_eq!((mapping.method, &mapping.tokens[..]), (Method::SpanJoin, &[0..2, 2..3][..]));
//!
//! let rewritten = rewrite(&words, &tokens, &mapping, |_| true);
//! assert_eq!(rewritten.changes, [Change::Replace(0..2), Change::Keep]);
//! assert!(!rewritten.is_tainted());
//! ```

mod mapping;
mod rewrite;
#[cfg(test)]
mod tests;

pub use mapping::{Mapping, Method, map};
pub use rewrite::{Change, Diagnostic, Rewrite, rewrite};
