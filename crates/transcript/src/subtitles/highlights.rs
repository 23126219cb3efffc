//! Subtitles that show a line again for each of its words, as Whisper's `--highlight_words` does.

use model::{Span, Timing, Utterance, Word};

use super::markup::Passage;
use crate::assemble::{Piece, attach_as_in, whole_words};

/// The line that the first of `cues` show, with each highlighted word's time, and how many they are.
/// `None` if they are fewer than `least`.
pub(super) fn line(cues: &[(Span, Passage)], least: usize) -> Option<(Utterance, usize)> {
    let first = &cues.first()?.1;
    let (mut pieces, mut reached, mut taken) = (Vec::<Piece>::new(), 0, 0);
    let untimed = |text: &str| {
        Vec::from_iter(text.split_whitespace().map(|it| Piece::from(Word::untimed(it))))
    };
    let same_line =
        cues.iter().take_while(|(_, it)| (&it.text, &it.speaker) == (&first.text, &first.speaker));
    for (index, (span, passage)) in same_line.enumerate() {
        // In a pause, the line shows once with no highlight.
        let Some(lit) = passage.highlight.clone().filter(|lit| !lit.is_empty()) else {
            if index > taken {
                break;
            }
            continue;
        };
        let Some(skipped) = first.text.get(reached..lit.start) else { break };
        pieces.extend(untimed(skipped));
        pieces.push(Word::timed(&first.text[lit.clone()], span.start, span.end).into());
        (reached, taken) = (lit.end, index + 1);
    }
    if taken < least {
        return None;
    }
    pieces.extend(untimed(&first.text[reached..]));
    attach_as_in(&first.text, &mut pieces);
    let words = whole_words(pieces).into_iter().map(|piece| piece.word).collect();
    let span = Span::around(cues[..taken].iter().map(|(span, _)| *span))?;
    let utterance = Utterance::from_words(words).with_timing(Timing::Given(span));
    Some((utterance.with_speaker(first.speaker.clone()), taken))
}

/// Whether a highlight ever moves through a line. Until it does, it may be mere emphasis.
pub(super) fn are_used(cues: &[(Span, Passage)]) -> bool {
    (0..cues.len()).any(|first| line(&cues[first..], 2).is_some())
}
