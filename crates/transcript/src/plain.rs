//! Plain text: one utterance a line.

use model::{Transcript, Utterance};

use crate::layout::one_line;

pub(crate) fn parse(text: &str) -> Transcript {
    text.lines().map(Utterance::from_text).collect()
}

pub(crate) fn render(transcript: &Transcript) -> String {
    transcript.utterances.iter().map(|utterance| one_line(&utterance.text()) + "\n").collect()
}
