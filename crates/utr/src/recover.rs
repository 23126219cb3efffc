//! Choosing a strategy, and holding its result to the rules.

use crate::input::{Options, Strategy, Token, Utterance};
use crate::recovered::Recovered;
use crate::{auto, backbone, global, merge, pieces, two_pass};

/// No utterance could be timed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    /// The recognised words are not of this transcript's speech.
    #[error("the recognised words do not match the transcript; are they from the same recording?")]
    WrongRecording,
}

/// Times each utterance. The spans that come back are valid together, as by [`repair`](crate::repair()).
pub fn recover(
    utterances: &[Utterance<'_>],
    tokens: &[Token<'_>],
    options: &Options,
) -> Result<Vec<Recovered>, Error> {
    let mut tokens = tokens.to_vec();
    tokens.sort_by_key(|token| token.span.start);
    let given = merge::given(utterances);
    if tokens.is_empty() || given.iter().all(Option::is_some) {
        return Ok(merge::merge(utterances, &given, global::timings(utterances, given.clone())));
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
    Ok(merge::merge(utterances, &given, found))
}
