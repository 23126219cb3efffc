//! Word and character error rates, sclite's rules, and their statistics.

pub mod compare;
mod counts;
pub mod sclite;

pub use counts::{Counts, error_rate};
