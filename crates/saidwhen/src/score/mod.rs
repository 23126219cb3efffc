//! Scoring a recogniser's output against a reference: read, pair, normalise, align, count.
//!
//! ```
//! use saidwhen::score::{Options, score_texts};
//!
//! let found = score_texts(&["Shut the gate."], &[["shut a gate"]], &Options::default())?;
//! let counts = found.systems[0].counts;
//! assert_eq!((counts.hits, counts.substitutions), (2, 1));
//! # Ok::<(), saidwhen::score::Error>(())
//! ```

mod alternations;
mod breakdown;
mod evaluation;
mod folders;
mod input;
mod item;
pub mod jiwer;
mod keys;
mod options;
mod pairing;
mod passage;
mod problems;
mod shards;
mod sides;
mod tokens;

pub use wer::sclite::TooLong;
pub use wer::{Alignment, Confusion, Counts, Difference, Interner, Interval, Op, Resampling};

pub use self::breakdown::{Assignment, Commonest, CpWer, Speaker};
pub use self::evaluation::{Comparison, Evaluation, Score};
pub use self::item::{Item, TurnStart};
pub use self::options::{Costs, Options, Pair, Unit};
pub use self::pairing::Pairing;
pub use self::problems::{Columns, Error, Warning};
pub use self::shards::{FilePair, pair_folders, score_file_pairs};
pub use self::sides::{score_files, score_keyed, score_texts, wer};
