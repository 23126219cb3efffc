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
mod order;
mod overlap;
mod pieces;
mod recovered;
mod repair;
mod two_pass;

pub use estimate::estimate;
pub use input::{Options, Strategy, Token, TwoPass, Utterance, Word};
pub use recovered::{Miss, Recovered};
pub use repair::{Slot, repair};

/// No utterance could be timed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The recognised words are not of this transcript's speech.
    #[error("the recognised words do not match the transcript; are they from the same recording?")]
    WrongRecording,
}

/// Times each utterance. The spans that come back are valid together, as by [`repair`].
pub fn recover(
    utterances: &[Utterance<'_>],
    tokens: &[Token<'_>],
    options: &Options,
) -> Result<Vec<Recovered>, Error> {
    let mut tokens = tokens.to_vec();
    tokens.sort_by_key(|token| token.span.start);
    let given = repair::given(utterances);
    if tokens.is_empty() || given.iter().all(Option::is_some) {
        return Ok(repair::merge(utterances, &given, global::timings(utterances, given.clone())));
    }
    let pieces = pieces::Pieces::new(utterances, &tokens);
    let backbone = backbone::matches(&pieces);
    if !backbone::is_same_recording(&pieces, &backbone) {
        return Err(Error::WrongRecording);
    }
    let found = match &options.strategy {
        Strategy::Auto => auto::place(utterances, &given, &pieces, &backbone, options.duration),
        Strategy::Global => global::place(utterances, &given, &tokens),
        Strategy::TwoPass(tuning) => {
            two_pass::place(utterances, &given, &tokens, tuning, options.duration)
        }
    };
    Ok(repair::merge(utterances, &given, found))
}
