//! Word and character error rates, sclite's rules, and their statistics.
//!
//! Everything here works on tokens, fastest as ids from an [`Interner`]. A pair of `n` tokens
//! with `d` errors takes about `n d / 64` steps, in linear memory. Ties between equally cheap
//! alignments fall as [`dp_align`] documents.
//!
//! ```
//! use wer::{Costs, Counts, score_pair};
//!
//! let alignment = score_pair(&["shut", "the", "gate"], &["shut", "a", "gate", "now"], Costs::Unit);
//! let counts = Counts::from(&alignment);
//! assert_eq!((counts.substitutions, counts.insertions), (1, 1));
//! assert_eq!(counts.wer(), 2.0 / 3.0);
//! ```

pub mod compare;
mod confusions;
mod counts;
mod cpwer;
pub mod sclite;
mod score;
mod statistics;

pub use confusions::{Confusion, Confusions};
pub use counts::{Counts, error_rate};
pub use cpwer::{SpeakerMatch, match_speakers};
pub use dp_align::{Alignment, Costs, Interner, Op};
pub use score::{count_errors, score_pair};
pub use statistics::{CONFIDENCE, Difference, Interval, Resampling};
