//! Files' contents as the plain words and times that recovery takes.

use std::path::Path;

use transcript::chat::{self, Bullet, Kind};
use transcript::{Content, Transcript};
use utr::{Mark, Span, Token, Word};

use super::Error;

/// A CHAT file's utterances. A bullet that is marked as an estimate counts as none.
pub fn utterances(document: &chat::Document) -> Vec<utr::Utterance<'_>> {
    let marks = |marks: &[chat::OverlapMark]| {
        marks
            .iter()
            .map(|mark| Mark { index: mark.index, words_before: mark.words_before })
            .collect()
    };
    let utterances = document.utterances().iter().map(|utterance| utr::Utterance {
        speaker: &utterance.speaker,
        words: utterance.words.iter().filter_map(word).collect(),
        bullet: given(utterance),
        lazy_overlap: utterance.lazy_overlap,
        overlap_precedes: utterance.overlap_precedes,
        top_marks: marks(&utterance.top_marks),
        bottom_marks: marks(&utterance.bottom_marks),
    });
    utterances.collect()
}

pub(super) fn given(utterance: &chat::Utterance) -> Option<Span> {
    let bullet = utterance.bullet.filter(|_| !utterance.is_estimated())?;
    Some(Span { start: bullet.start, end: bullet.end })
}

fn word(word: &chat::Word) -> Option<Word<'_>> {
    match word.kind {
        Kind::Plain | Kind::Filler => Some(Word::Whole(&word.text)),
        Kind::Fragment => Some(Word::Fragment(&word.text)),
        Kind::Untranscribed => Some(Word::Unintelligible),
        Kind::Omitted => Some(Word::Omitted),
        Kind::Interposed | Kind::Separator => None,
    }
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
        let named =
            names.iter().find_map(|name| recordings().find(|r| r.eq_ignore_ascii_case(name)));
        let missing =
            || Error::SeveralRecordings { path: path.to_owned(), wanted: names[0].to_owned() };
        wanted = Some(named.ok_or_else(missing)?);
    }
    let span = |start: Option<f64>, end: Option<f64>| {
        let [start, end] =
            [start?, end?].map(|seconds| Bullet::from_seconds(seconds, seconds).start);
        Some(Span { start, end })
    };
    let mut tokens = Vec::new();
    for utterance in recognised
        .utterances
        .iter()
        .filter(|u| wanted.is_none() || u.recording.as_deref() == wanted)
    {
        let texts: Vec<&str> = match &utterance.content {
            Content::Words(words) if words.iter().any(|word| word.start.is_some()) => {
                let timed =
                    words.iter().filter_map(|word| Some((word, span(word.start, word.end)?)));
                tokens.extend(timed.map(|(word, span)| Token { text: &word.text, span }));
                continue;
            }
            Content::Words(words) => words.iter().map(|word| word.text.as_str()).collect(),
            Content::Text(text) => text.split_whitespace().collect(),
        };
        if let Some(cue) = span(utterance.start, utterance.end) {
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
