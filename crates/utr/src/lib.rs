//! Utterance timing recovery: timed recognised words in, utterance times out.
//!
//! [`recover`] aligns the whole transcript with the recognised words once, so that no utterance
//! can starve another of them. Everything else takes time and memory in proportion to the
//! recording's length. Times are in milliseconds.
//!
//! ```
//! use model::{Millis, Timing};
//! use utr::{Options, Token, Utterance, recover};
//!
//! let utterances = [Utterance::new("MOT", ["bye"]), Utterance::new("CHI", ["bye", "mummy"])];
//! let tokens =
//!     [Token::new("bye", 0, 300), Token::new("bye", 900, 1200), Token::new("mummy", 1200, 1700)];
//! let timings = recover(&utterances, &tokens, &Options::default())?;
//! assert_eq!(timings[0].timing, Timing::Measured(Millis { start: 0, end: 300 }));
//! assert_eq!(timings[1].timing, Timing::Measured(Millis { start: 900, end: 1700 }));
//! # Ok::<(), utr::Error>(())
//! ```

mod auto;
mod backbone;
mod estimate;
mod global;
mod input;
mod merge;
mod order;
mod overlap;
mod pieces;
mod recover;
mod recovered;
mod repair;
mod subsequence;
mod two_pass;

pub use estimate::estimate;
pub use input::{Options, Strategy, Token, TwoPass, Utterance, Word};
pub use recover::{Error, recover};
pub use recovered::{Miss, Recovered};
pub use repair::{Slot, repair};
