//! trn: `words (speaker-utterance)`.

use model::{Transcript, Utterance};

use super::fields::{data_lines, field_or};
use crate::error::{Malformed, Setting};
use crate::layout::one_line;

/// One line.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Record<'a> {
    /// Counted from 1.
    pub line: usize,
    /// What stands between the last parentheses.
    pub id: &'a str,
    /// What stands before them.
    pub text: &'a str,
}

/// The lines of a trn file.
pub fn records(text: &str) -> impl Iterator<Item = Result<Record<'_>, Malformed>> {
    const NO_ID: &str = "a trn line ends in its id, as in `good night (speaker-utterance)`";
    let is_comment = |content: &str| content.starts_with("**") && split_id(content).is_none();
    data_lines(text).filter(move |(_, content)| !is_comment(content)).map(|(line, content)| {
        let (text, id) = split_id(content)
            .ok_or_else(|| Malformed::at(line, NO_ID).settled_by(Setting::Format))?;
        Ok(Record { line, id, text })
    })
}

pub(super) fn split_id(line: &str) -> Option<(&str, &str)> {
    let (text, id) = line.strip_suffix(')')?.rsplit_once('(')?;
    Some((text.trim_end(), id.trim())).filter(|(_, id)| !id.is_empty())
}

pub(crate) fn parse(text: &str) -> Result<Transcript, Malformed> {
    let utterance = |Record { id, text, .. }| {
        let speaker = id.split_once('-').or(id.split_once('_')).map(|(name, _)| name.to_owned());
        let mut utterance = Utterance::from_text(text).with_speaker(speaker);
        utterance.id = Some(id.to_owned());
        utterance
    };
    records(text).map(|record| record.map(utterance)).collect()
}

pub(crate) fn render(transcript: &Transcript, recording: &str) -> String {
    let line = |(number, utterance): (usize, &Utterance)| {
        let speaker = field_or(utterance.speaker.as_deref(), recording);
        let id = field_or(utterance.id.as_deref(), &format!("{speaker}-{number:04}"));
        let text = one_line(&utterance.text());
        // The null word keeps the line from being a comment.
        let guard = if text.starts_with(";;") { "@ " } else { "" };
        format!("{guard}{text} ({})\n", id.replace(['(', ')'], "_"))
    };
    (1..).zip(&transcript.utterances).map(line).collect()
}
