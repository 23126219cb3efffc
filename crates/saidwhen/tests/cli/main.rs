//! The binary, run as users run it.

#[cfg(feature = "audio")]
mod align;
mod compare;
mod convert;
mod distance;
mod find;
mod folders;
mod retokenize;
mod sclite;
mod spell;
mod support;
#[cfg(feature = "audio")]
mod transcribe;
mod utr;
mod wer;
