//! Word and character error rates, sclite's rules, and their statistics.

pub mod compare;
pub mod sclite;
