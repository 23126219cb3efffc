//! Written words as a CTC model's letters, and back.

use foldhash::HashMap;

use crate::error::Error;
use crate::script::Word;
use crate::tuning::place::SAMPLE_WORDS;

/// The classes of a CTC model whose tokens are letters.
#[derive(Debug, Clone)]
pub struct Vocabulary {
    /// By class, its letter in lower case.
    letters: Vec<Option<char>>,
    ids: HashMap<char, u32>,
    pub(super) blank: u32,
    pub(super) delimiter: Option<u32>,
}

/// One way to say a word.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Reading {
    pub spoken: String,
    pub tokens: Vec<u32>,
}

impl Vocabulary {
    /// `tokens` holds each class's text. `|` or a space, if there is one, parts words.
    pub fn new(tokens: &[impl AsRef<str>], blank: u32) -> Result<Self, Error> {
        let classes = tokens.len();
        if blank as usize >= classes {
            return Err(forced_align::Error::BlankOutOfRange { blank, classes }.into());
        }
        let named = || (0..).zip(tokens.iter().map(AsRef::as_ref));
        let delimiter = named().find(|&(id, text)| id != blank && matches!(text, "|" | " "));
        let delimiter = delimiter.map(|(id, _)| id);
        let letter = |(id, text): (u32, &str)| {
            text.to_lowercase().parse().ok().filter(|_| id != blank && Some(id) != delimiter)
        };
        let letters: Vec<Option<char>> = named().map(letter).collect();
        let ids = (0..).zip(&letters).filter_map(|(id, letter)| Some(((*letter)?, id))).collect();
        Ok(Self { letters, ids, blank, delimiter })
    }

    /// With the blank that a model's output shows, which its files may misstate: of the classes that
    /// stand for no sound, the one that is most often the `likeliest`.
    pub(super) fn with_blank_of(&self, likeliest: &[u32]) -> Self {
        let mut wins = vec![0_usize; self.classes()];
        likeliest.iter().for_each(|&class| wins[class as usize] += 1);
        let is_silent = |&class: &u32| {
            Some(class) != self.delimiter
                && !self.letter(class as usize).is_some_and(char::is_alphanumeric)
        };
        let candidates = (0..self.classes() as u32).filter(is_silent).chain([self.blank]);
        let blank = candidates.max_by_key(|&class| wins[class as usize]).unwrap_or(self.blank);
        let mut vocabulary = Self { blank, ..self.clone() };
        vocabulary.letters[blank as usize] = None;
        vocabulary.ids.retain(|_, id| *id != blank);
        vocabulary
    }

    pub(super) fn classes(&self) -> usize {
        self.letters.len()
    }

    pub(super) fn letter(&self, class: usize) -> Option<char> {
        self.letters[class]
    }

    /// The ways to say `word` that the model can spell, likeliest first.
    pub(super) fn readings(&self, word: &str, is_english: bool) -> Vec<Reading> {
        let plain = normalize::basic_word(word);
        let spelt = |c: char| self.ids.contains_key(&c);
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
            let ids: Vec<u32> = part.chars().filter_map(|c| self.ids.get(&c).copied()).collect();
            (known, unknown) = (known + ids.len(), unknown + part.chars().count() - ids.len());
            tokens.extend(self.delimiter.filter(|_| !tokens.is_empty() && !ids.is_empty()));
            tokens.extend(ids);
        }
        (known > unknown).then_some(Reading { spoken, tokens })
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
    fn other_languages_keep_the_accents_that_the_model_has() {
        let spanish = |word| spelt("_|aeinoñs", word, false);
        assert_eq!(spanish("¿Niñós?").unwrap(), "niños");
        assert_eq!(spanish("9"), None);
    }
}
