//! Written words as a CTC model's letters or word pieces, and back.

use acoustic::{Framing, Wav2Vec2};
use foldhash::HashMap;

use crate::error::Error;
use crate::script::Word;
use crate::tuning::ctc::{LETTERS, PIECES, Tokens};
use crate::tuning::place::SAMPLE_WORDS;

/// Begins the first piece of a word.
pub(super) const WORD_START: char = '▁';
/// Letters that are merged into pieces at once. No word has so many, and the work is their square.
const LONGEST_WORD: usize = 64;

/// The classes of a CTC model, whose tokens are letters or word pieces, and its frame step.
#[derive(Debug, Clone)]
pub struct Vocabulary {
    /// By class, in lower case. It is empty for one that stands for no text.
    texts: Vec<String>,
    ids: HashMap<String, u32>,
    pub(super) has_pieces: bool,
    pub(super) blank: u32,
    pub(super) delimiter: Option<u32>,
    pub(super) framing: Framing,
}

/// One way to say a word.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Reading {
    pub spoken: String,
    pub tokens: Vec<u32>,
}

impl Vocabulary {
    /// `tokens` holds each class's text. They are word pieces if some start with `▁`. Otherwise `|`
    /// or a space, if there is one, parts words. A frame is 20 ms.
    pub fn new(tokens: &[impl AsRef<str>], blank: u32) -> Result<Self, Error> {
        let classes = tokens.len();
        if blank as usize >= classes {
            return Err(forced_align::Error::BlankOutOfRange { blank, classes }.into());
        }
        let named = || (0..).zip(tokens.iter().map(AsRef::as_ref));
        let has_pieces = named().any(|(_, text)| text.starts_with(WORD_START));
        let parts_words = |&(id, text): &(u32, &str)| id != blank && matches!(text, "|" | " ");
        let delimiter = named().find(parts_words).map(|(id, _)| id).filter(|_| !has_pieces);
        let text = |(id, text): (u32, &str)| {
            let text = text.to_lowercase();
            let is_token =
                text.chars().count() == 1 || (has_pieces && !text.starts_with(['<', '[']));
            if is_token && id != blank && Some(id) != delimiter { text } else { String::new() }
        };
        let texts: Vec<String> = named().map(text).collect();
        let ids = texts.iter().cloned().zip(0..).filter(|(text, _)| !text.is_empty()).collect();
        Ok(Self { texts, ids, has_pieces, blank, delimiter, framing: Wav2Vec2::FRAMING })
    }

    /// For a model whose frames are not 20 ms.
    pub fn with_framing(self, framing: Framing) -> Self {
        Self { framing, ..self }
    }

    /// When a frame starts, in milliseconds.
    pub(super) fn time(&self, frame: usize) -> u64 {
        model::millis(frame as f64 * self.framing.seconds())
    }

    /// The frame that holds a time.
    pub(super) fn frame(&self, time: u64) -> usize {
        ((time as f64 + 0.5) / 1000.0 / self.framing.seconds()) as usize
    }

    pub(super) fn habits(&self) -> Tokens {
        if self.has_pieces { PIECES } else { LETTERS }
    }

    /// With the blank that a model's output shows, which its files may misstate: of the classes that
    /// stand for no sound, the one that is most often the `likeliest`.
    pub(super) fn with_blank_of(&self, likeliest: &[u32]) -> Self {
        let mut wins = vec![0_usize; self.classes()];
        likeliest.iter().for_each(|&class| wins[class as usize] += 1);
        let is_silent = |&class: &u32| {
            Some(class) != self.delimiter
                && !self
                    .text(class as usize)
                    .contains(|c: char| c.is_alphanumeric() || c == WORD_START)
        };
        let candidates = (0..self.classes() as u32).filter(is_silent).chain([self.blank]);
        let blank = candidates.max_by_key(|&class| wins[class as usize]).unwrap_or(self.blank);
        let mut vocabulary = Self { blank, ..self.clone() };
        vocabulary.texts[blank as usize].clear();
        vocabulary.ids.retain(|_, id| *id != blank);
        vocabulary
    }

    pub(super) fn classes(&self) -> usize {
        self.texts.len()
    }

    pub(super) fn text(&self, class: usize) -> &str {
        &self.texts[class]
    }

    fn has(&self, letter: char) -> bool {
        self.ids.contains_key(&*letter.encode_utf8(&mut [0; 4]))
    }

    /// The ways to say `word` that the model can spell, likeliest first.
    pub(super) fn readings(&self, word: &str, is_english: bool) -> Vec<Reading> {
        let plain = normalize::basic_word(word);
        let spelt = |c: char| self.has(c);
        // Numbers and symbols are read in English, which would mislead in another language.
        let forms = if is_english {
            normalize::spoken_forms(word)
        } else if plain.chars().any(char::is_numeric) && !plain.chars().all(spelt) {
            Vec::new()
        } else {
            let letters = plain.chars().map(|c| match c {
                _ if spelt(c) => c.to_string(),
                _ if c.is_alphabetic() => normalize::spoken_forms(&c.to_string()).concat(),
                _ => " ".to_owned(),
            });
            vec![letters.collect()]
        };
        forms.into_iter().filter_map(|form| self.spell(form)).collect()
    }

    /// Letters that the model lacks are left out, unless they are most of the word.
    fn spell(&self, spoken: String) -> Option<Reading> {
        let (mut tokens, mut known, mut unknown) = (Vec::new(), 0, 0);
        for part in spoken.split_whitespace() {
            let mut letters: Vec<char> = part.chars().filter(|&c| self.has(c)).collect();
            (known, unknown) =
                (known + letters.len(), unknown + part.chars().count() - letters.len());
            if !letters.is_empty() {
                tokens.extend(self.delimiter.filter(|_| !tokens.is_empty()));
                letters.splice(..0, self.has_pieces.then_some(WORD_START));
                tokens
                    .extend(letters.chunks(LONGEST_WORD).flat_map(|letters| self.merged(letters)));
            }
        }
        (known > unknown).then_some(Reading { spoken, tokens })
    }

    /// Byte-pair encoding as SentencePiece does it: of all neighbours, those that make the earliest
    /// piece are merged first.
    fn merged(&self, letters: &[char]) -> Vec<u32> {
        let mut pieces: Vec<String> = letters.iter().map(char::to_string).collect();
        loop {
            let pairs = pieces.windows(2).enumerate();
            let merges = pairs.filter_map(|(at, pair)| Some((self.ids.get(&pair.concat())?, at)));
            let Some((_, at)) = merges.min() else { break };
            let second = pieces.remove(at + 1);
            pieces[at] += &second;
        }
        pieces.iter().filter_map(|piece| self.ids.get(piece).copied()).collect()
    }

    /// Fails when most words that have letters cannot be spelt.
    pub(crate) fn check(&self, words: &[Word], is_english: bool) -> Result<(), Error> {
        let sample = words.iter().step_by(words.len() / SAMPLE_WORDS + 1).map(|word| &word.text);
        let (foreign, known): (Vec<_>, Vec<_>) = sample
            .filter(|text| text.chars().any(char::is_alphabetic))
            .partition(|text| self.readings(text, is_english).is_empty());
        if foreign.len() > known.len() {
            return Err(Error::Script(foreign[0].chars().take(24).collect()));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelt(letters: &str, word: &str, is_english: bool) -> Option<String> {
        let tokens: Vec<String> = letters.chars().map(String::from).collect();
        let readings = Vocabulary::new(&tokens, 0).unwrap().readings(word, is_english);
        Some(readings.first()?.tokens.iter().map(|&id| tokens[id as usize].as_str()).collect())
    }

    #[test]
    fn english_words_are_spelt_as_they_are_said() {
        let english = |word| spelt("-|ABCDEFGHIJKLMNOPQRSTUVWXYZ'", word, true);
        assert_eq!(english("“Café,”").unwrap(), "CAFE");
        assert_eq!(english("don’t").unwrap(), "DON'T");
        assert_eq!(english("42").unwrap(), "FORTY|TWO");
        assert_eq!(english("well-known").unwrap(), "WELL|KNOWN");
        assert_eq!([english("☃"), english("—"), english("чай")], [None, None, None]);
    }

    #[test]
    fn pieces_merge_in_the_order_of_the_vocabulary() {
        let tokens = ["<unk>", "he", "▁t", "▁the", "▁th", "en", "▁", "t", "h", "e", "n", "<pad>"];
        let readings = Vocabulary::new(&tokens, 11).unwrap().readings("Then-ten-net", true);
        let pieces = Vec::from_iter(readings[0].tokens.iter().map(|&id| tokens[id as usize]));
        assert_eq!(pieces, ["▁the", "n", "▁t", "en", "▁", "n", "e", "t"]);
    }

    #[test]
    fn other_languages_keep_the_accents_that_the_model_has() {
        let spanish = |word| spelt("_|aeinoñs", word, false);
        assert_eq!(spanish("¿Niñós?").unwrap(), "niños");
        assert_eq!(spanish("9"), None);
    }
}
