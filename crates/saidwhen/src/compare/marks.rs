//! The marks, as tiers of the gold file.

use transcript::chat;
use wer::compare::{Mark, Marked, Metrics};

use super::words::Spelling;

/// The gold file with the two tiers added, and the figures. If `exact`, only letter case is
/// folded: no filler is dropped, and no word is split or respelled.
pub fn annotate(
    gold: &chat::Document,
    hypothesis: chat::Document,
    exact: bool,
) -> (String, Metrics) {
    let spelling = Spelling::new(gold.language(), exact);
    let hypothesis_words = spelling.tokens(&hypothesis);
    drop(hypothesis);
    let gold_words = spelling.tokens(gold);
    let (marked, metrics) = wer::compare::compare(&gold_words, &hypothesis_words);
    let mut rest = &marked[..];
    let mut editor = gold.edit();
    for (index, utterance) in gold.utterances().iter().enumerate() {
        let own = rest
            .split_off(..rest.partition_point(|word| word.utterance <= index))
            .unwrap_or_default();
        if own.is_empty() {
            editor.remove_tier(index, "xsrep");
            editor.remove_tier(index, "xsmor");
        } else {
            let terminator = utterance.terminator.as_deref();
            editor.set_tier(index, "xsrep", tier(own, |word| &word.token.text, terminator));
            editor.set_tier(index, "xsmor", tier(own, |word| &word.token.tag, terminator));
        }
    }
    (editor.finish(), metrics)
}

fn tier<'a>(
    words: &[Marked<'a>],
    shown: fn(&Marked<'a>) -> &'a str,
    terminator: Option<&str>,
) -> String {
    let mut text = String::new();
    for word in words {
        let sign = match word.mark {
            Mark::Both => "",
            Mark::Gold => "-",
            Mark::Hypothesis => "+",
        };
        text.extend([sign, shown(word), " "]);
    }
    text += terminator.unwrap_or_default();
    text.trim_end().to_owned()
}
