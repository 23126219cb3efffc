//! SRT and WebVTT. One reader takes both, since files are often named as the other.

mod cues;
mod highlights;
mod markup;
mod read;
mod write;

pub(crate) use cues::is_times;
pub(crate) use read::parse;
pub(crate) use write::{srt, vtt};
