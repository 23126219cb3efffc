//! SRT and WebVTT. One reader takes both, since files are often named as the other.

mod markup;
mod read;
mod write;

pub(crate) use read::parse;
pub(crate) use write::{srt, vtt};
