//! One transcript model, and the file formats of speech tools.
//!
//! [`read`] opens a file of any [`Format`], and [`render`] writes one. Both take time and memory
//! in proportion to the file, but for sorting by time.
//!
//! ```
//! use transcript::{Format, parse, render};
//!
//! let words = parse("call A 0.5 0.25 red\ncall A 0.75 0.5 kite\n", Format::Ctm)?;
//! assert_eq!(words.utterances[0].end, Some(1.25));
//! assert_eq!(render(&words, Format::Text, "call")?, "red kite\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assemble;
pub mod chat;
mod document;
mod error;
mod format;
mod json;
mod layout;
mod model;
pub mod nist;
mod phrases;
mod plain;
mod stream;
mod subtitles;
mod table;
mod tiers;
mod time;

pub use document::{
    Document, MAX_FILE_BYTES, parse, read, read_as, read_reference, read_text, render,
};
pub use error::{Error, Malformed, Unwritable};
pub use format::Format;
pub use model::{Content, Status, Transcript, Utterance, Word};
pub use stream::{Opened, Pieces, open};
