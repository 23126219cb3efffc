//! Whisper: transcription, and the cross-attention that says when known text was spoken.
//!
//! ```no_run
//! use acoustic::{Audio, Whisper};
//!
//! let model = Whisper::load("openai/whisper-tiny")?;
//! for passage in model.transcribe(Audio::open("talk.mp3")?, None) {
//!     let passage = passage?;
//!     println!("{}", model.tokenizer().decode(&passage.tokens));
//!     let heads = model.alignment_heads();
//!     let forced = model.force(&passage.audio, passage.language, &passage.tokens, heads)?;
//!     assert_eq!(forced.rows, passage.tokens.len() + 1);
//! }
//! # Ok::<(), acoustic::Error>(())
//! ```

mod config;
mod decoder;
mod encoder;
mod greedy;
mod model;
mod parts;
mod passages;
mod tokenizer;

pub use self::model::Whisper;
pub use self::parts::{Encoded, Forced, Language};
pub use passages::Passage;
pub use tokenizer::Tokenizer;
