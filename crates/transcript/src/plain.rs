//! Plain text: one utterance a line.

use crate::layout::one_line;
use crate::{Transcript, Utterance};

pub(crate) fn parse(text: &str) -> Transcript {
    text.lines().map(Utterance::from_text).collect()
}

pub(crate) fn render(transcript: &Transcript) -> String {
    transcript.utterances.iter().map(|utterance| one_line(&utterance.text()) + "\n").collect()
}
