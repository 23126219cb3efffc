//! The file formats of speech tools, read into the [`model`] and written from it.
//!
//! [`read`] opens a file of any [`Format`], and [`render`] writes one. Both take time and memory
//! in proportion to the file, but for sorting by time.
//!
//! ```
//! use transcript::{Format, parse, render};
//!
//! let words = parse("call A 0.5 0.25 red\ncall A 0.75 0.5 kite\n", Format::Ctm)?;
//! assert_eq!(words.utterances[0].end(), Some(1.25));
//! assert_eq!(render(&words, Format::Text, "call")?, "red kite\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assemble;
pub mod chat;
mod columns;
mod document;
mod encoding;
mod error;
mod format;
mod json;
mod layout;
pub mod nist;
mod phrases;
mod plain;
mod reader;
mod render;
mod selection;
mod sniff;
mod stream;
mod subtitles;
mod table;
mod tiers;
mod time;

pub use document::Document;
pub use encoding::Encoding;
pub use error::{Error, MAX_FILE_BYTES, Malformed, Setting, Unwritable};
pub use format::Format;
pub use model::{Content, Status, Transcript, Utterance, Word};
pub use reader::{Listener, Reader, is_standard_stream, parse, read, read_text};
pub use render::render;
pub use selection::{Part, Selection, Side};
pub use stream::{Opened, Pieces};
