//! Files' contents as the plain words and times that recovery takes.

use std::path::Path;

use model::{Content, Kind, Millis, Transcript};
use transcript::chat;
use utr::{Token, Word};

use super::error::Error;
use crate::convert::recording_named;

/// A CHAT file's utterances. A bullet that is marked as an estimate counts as none.
pub(super) fn utterances(document: &chat::Document) -> Vec<utr::Utterance<'_>> {
    let utterances = document.utterances().iter().map(|utterance| utr::Utterance {
        speaker: &utterance.speaker,
        words: (utterance.words.iter())
            .filter(|word| word.kind != Kind::Separator)
            .map(|word| Word { kind: word.kind, text: &word.text })
            .collect(),
        bullet: given(utterance),
        overlap: utterance.overlap.clone(),
    });
    utterances.collect()
}

pub(super) fn given(utterance: &chat::Utterance) -> Option<Millis> {
    utterance.bullet.filter(|_| !utterance.is_estimated())
}

/// The timed words of the only recording, or of the one with one of `names`. Words that are timed
/// only as a cue or segment share its time. `path` names their source in errors.
pub fn tokens<'a>(
    recognised: &'a Transcript,
    names: [&str; 2],
    path: &Path,
) -> Result<Vec<Token<'a>>, Error> {
    let recordings =
        || recognised.utterances.iter().filter_map(|utterance| utterance.recording.as_deref());
    let mut wanted = None;
    if recordings().zip(recordings().skip(1)).any(|(a, b)| a != b) {
        let named = names.iter().find_map(|name| recording_named(recognised, name));
        let missing =
            || Error::SeveralRecordings { path: path.to_owned(), wanted: names[0].to_owned() };
        wanted = Some(named.ok_or_else(missing)?);
    }
    let mut tokens = Vec::new();
    for utterance in recognised
        .utterances
        .iter()
        .filter(|u| wanted.is_none() || u.recording.as_deref() == wanted)
    {
        let texts: Vec<&str> = match &utterance.content {
            Content::Words(words) if words.iter().any(|word| word.start().is_some()) => {
                let timed =
                    words.iter().filter_map(|word| Some((word, word.timing.span()?.millis())));
                tokens.extend(timed.map(|(word, span)| Token { text: &word.text, span }));
                continue;
            }
            Content::Words(words) => words.iter().map(|word| word.text.as_str()).collect(),
            Content::Text(text) => text.split_whitespace().collect(),
        };
        if let Some(cue) = utterance.timing.span().map(|span| span.millis()) {
            let (all, mut before) = (texts.iter().map(|text| text.len() + 1).sum(), 0);
            for text in texts {
                tokens.push(Token { text, span: cue.part(before, before + text.len() + 1, all) });
                before += text.len() + 1;
            }
        }
    }
    if tokens.is_empty() && recognised.utterances.iter().any(|u| !u.text().trim().is_empty()) {
        return Err(Error::Untimed(path.to_owned()));
    }
    Ok(tokens)
}
