//! TalkBank CHAT, kept byte for byte.
//!
//! A [`Document`] holds the file's text and knows where each tier and word lies in it. Only main
//! tiers are taken apart. An [`Editor`] splices changes into the text, so every line that it is not
//! asked to touch stays as it was. Reading and editing take time linear in the file's size.
//!
//! ```
//! use model::Span;
//! use transcript::chat::Document;
//!
//! let document = Document::parse("@Begin\n*CHI:\t&-um (be)cause  [/] no:: .\n@End\n")?;
//! let words: Vec<_> = document.utterances()[0].timing_words().map(|word| &word.text).collect();
//! assert_eq!(words, ["um", "because", "no"]);
//!
//! let mut editor = document.edit();
//! editor.set_bullet(0, Some(Span { start: 100, end: 900 }));
//! assert!(editor.finish().contains("(be)cause  [/] no:: . \u{15}100_900\u{15}\n"));
//! # Ok::<(), transcript::Malformed>(())
//! ```

mod bullet;
mod document;
mod edit;
mod export;
mod import;
mod main_tier;
mod retime;
mod scanner;
mod spelling;
#[cfg(test)]
mod tests;
mod utterance;

pub use bullet::bullet;
pub use document::{Document, Media};
pub use edit::Editor;
pub use import::from_transcript;
pub use spelling::is_valid_word;
pub use utterance::{Tier, Utterance, Word};
