//! Where one utterance ends and the next begins.

use model::{Utterance, Word};

use crate::tuning::sentences::{LONG, PAUSE_SECONDS, SHORT_PAUSE_SECONDS};

const ENDINGS: [char; 12] = ['.', '?', '!', '…', '。', '？', '！', '؟', '۔', '।', '։', '።'];
const CLOSERS: [char; 8] = ['"', '\'', '”', '’', '»', ')', '」', '』'];
const TITLES: [&str; 10] = ["Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Sr", "Sra", "Mme", "vs"];

pub(super) fn of(words: Vec<Word>) -> Vec<Utterance> {
    let mut utterances = Vec::new();
    let mut sentence = Vec::new();
    let mut words = words.into_iter().peekable();
    while let Some(mut word) = words.next() {
        word.is_joined &= !sentence.is_empty();
        let is_last = words.peek().is_none_or(|next| parts(&word, next, sentence.len() + 1));
        sentence.push(word);
        if is_last {
            utterances.push(Utterance::from_words(std::mem::take(&mut sentence)));
        }
    }
    utterances
}

fn parts(word: &Word, next: &Word, words_so_far: usize) -> bool {
    let pause = next.start().zip(word.end()).map_or(0.0, |(start, end)| start - end);
    let text = word.text.trim_end_matches(CLOSERS);
    let is_initial =
        |stem: &str| stem != "I" && stem.len() == 1 && stem.starts_with(char::is_uppercase);
    let is_abbreviation = text.strip_suffix('.').is_some_and(|stem| {
        TITLES.contains(&stem) || is_initial(stem.rsplit('.').next().unwrap_or(stem))
    });
    pause >= PAUSE_SECONDS
        || text.ends_with(ENDINGS) && !is_abbreviation && !next.text.starts_with(char::is_lowercase)
        || words_so_far >= LONG
            && (pause >= SHORT_PAUSE_SECONDS || text.ends_with([',', '，', '、']))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A word a second, with `_` for a second of silence.
    fn split(text: &str) -> Vec<String> {
        let slots = text.split(' ').zip(0..).filter(|(word, _)| *word != "_");
        let words = slots.map(|(word, at)| Word::timed(word, at.into(), f64::from(at) + 1.0));
        of(words.collect()).iter().map(|utterance| utterance.text().into_owned()).collect()
    }

    #[test]
    fn a_sentence_ends_at_its_mark_or_a_long_pause() {
        assert_eq!(
            split("He said \"go.\" Did I? So did I. Then _ he _ _ left 你好。 再见"),
            ["He said \"go.\"", "Did I?", "So did I.", "Then he", "left 你好。", "再见"]
        );
    }

    #[test]
    fn an_abbreviation_does_not_end_one() {
        assert_eq!(split("Mr. J. Smith of the U.S. Navy left at 5 p.m. today.").len(), 1);
    }

    #[test]
    fn a_long_run_ends_at_a_breath() {
        let lengths: Vec<_> = split("so _ ".repeat(90).trim()).iter().map(String::len).collect();
        assert_eq!(lengths, [119, 119, 29]);
    }
}
