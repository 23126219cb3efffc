//! Finds the unknown words of a text, and what each may have been meant as.

use std::path::Path;

use foldhash::HashMap;
use normalize::basic_word;
use serde::Serialize;
use spell::{Channel, Vocabulary};
use transcript::Malformed;
use unicode_segmentation::UnicodeSegmentation;

use super::lists;

/// A vocabulary and a model of typing.
#[derive(Debug, Default)]
pub struct Speller {
    vocabulary: Vocabulary,
    /// How the vocabulary writes a word that it never gives in its folded form, such as a name.
    written: HashMap<String, String>,
    channel: Channel,
}

/// A word that is not in the vocabulary.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Misspelling {
    /// As it stands in the text.
    pub word: String,
    /// Where it starts, in bytes.
    pub offset: usize,
    /// The known words one edit away, likeliest first.
    pub candidates: Vec<Suggestion>,
}

/// A word that may have been meant.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Suggestion {
    /// With the typo's capitals.
    pub word: String,
    /// Its share of the probability of all the candidates.
    pub probability: f64,
}

fn word_and_count<'a>(fields: &[&'a str]) -> Option<(&'a str, f64)> {
    let [first, second] = fields else { return None };
    let count_last = lists::count(second).map(|count| (*first, count));
    let found = count_last.or_else(|| lists::count(first).map(|count| (*second, count)));
    // `the 1,234` is not the word "the 1".
    found.filter(|(word, _)| !(word.contains([' ', '\t']) && lists::ends_in_digit(&[word])))
}

impl Speller {
    /// Reads a word and its count on each line, or else any words, of which each counts once.
    pub fn read(vocabulary: &Path, reader: &transcript::Reader) -> Result<Self, transcript::Error> {
        let text = reader.read_text(vocabulary)?;
        let mut speller = Self::default();
        speller.add_all(&text).map_err(|cause| cause.in_file(vocabulary))?;
        Ok(speller)
    }

    fn add_all(&mut self, text: &str) -> Result<(), Malformed> {
        let sample: Vec<_> = lists::rows(text, 2).take(100).collect();
        let has_count = |row: &[&str]| {
            let is_number = |field: &str| field.chars().all(|c| c.is_ascii_digit());
            let last = row.last().and_then(|last| last.rsplit([',', ';']).next());
            word_and_count(row).is_some()
                || lists::ends_in_digit(row) && last.is_some_and(is_number)
        };
        let counted = sample.iter().filter(|(_, row)| has_count(row)).count();
        // A short file may be mostly title and header, but then it ends in a count.
        let ends_counted = sample.last().is_some_and(|(_, row)| has_count(row));
        if 2 * counted > sample.len() || ends_counted && 4 * counted > sample.len() {
            return lists::read_rows(text, 2, "a word and its count", |fields| {
                word_and_count(fields).map(|(word, count)| self.add(word, count))
            });
        }
        text.unicode_words().for_each(|word| self.add(word, 1.0));
        if sample.is_empty() { Err(Malformed::whole("it has no words")) } else { Ok(()) }
    }

    fn add(&mut self, word: &str, count: f64) {
        let folded = basic_word(word);
        if folded == word {
            self.written.remove(word);
        } else if !self.vocabulary.contains(&folded) && word != word.to_uppercase() {
            let word = word.trim_matches(|c: char| c.is_ascii_punctuation());
            self.written.insert(folded.to_string(), word.to_owned());
        }
        if !folded.is_empty() {
            self.vocabulary.add(&folded, count);
        }
    }

    /// Learns how people slip from rows of `typo correction`, each with a count or without.
    pub fn learn(
        &mut self,
        typos: &Path,
        reader: &transcript::Reader,
    ) -> Result<(), transcript::Error> {
        let text = reader.read_text(typos)?;
        let has_counts = text.trim_end().ends_with(|c: char| c.is_ascii_digit());
        let mut learned = false;
        let learn = |fields: &[&str]| {
            let (typed, meant, count) = match *fields {
                [typed, meant] | [typed, "->", meant] => (typed, meant, 1.0),
                [typed, meant, count] => (typed, meant, lists::count(count)?),
                _ => return None,
            };
            learned |= self.channel.learn(&basic_word(typed), &basic_word(meant), count);
            Some(())
        };
        let columns = if has_counts { 3 } else { 2 };
        lists::read_rows(&text, columns, "a typo and its correction", learn)
            .and_then(|()| {
                let none = || Malformed::whole("no typo is within two edits of its correction");
                learned.then_some(()).ok_or_else(none)
            })
            .map_err(|cause| cause.in_file(typos))
    }

    /// The unknown words of `text`, in order. Letter case is ignored, and so are words with digits.
    pub fn check(&self, text: &str) -> Vec<Misspelling> {
        let words = text.unicode_word_indices().filter(|(_, w)| !w.contains(char::is_numeric));
        let misspelling = |(offset, word): (usize, &str)| {
            let folded = basic_word(word);
            if folded.is_empty() || self.vocabulary.contains(&folded) {
                return None;
            }
            let candidates = self.vocabulary.candidates(&folded, &self.channel).into_iter();
            let candidates = candidates.map(|candidate| Suggestion {
                word: in_case_of(
                    word,
                    self.written.get(&candidate.word).unwrap_or(&candidate.word),
                ),
                probability: candidate.probability,
            });
            Some(Misspelling { word: word.to_owned(), offset, candidates: candidates.collect() })
        };
        words.filter_map(misspelling).collect()
    }
}

/// `text` with the likeliest candidate in place of each of its `misspellings` that has one.
pub fn corrected(text: &str, misspellings: &[Misspelling]) -> String {
    let (mut result, mut copied) = (String::new(), 0);
    for Misspelling { word, offset, candidates } in misspellings {
        if let (Some(best), Some(before)) = (candidates.first(), text.get(copied..*offset)) {
            result.extend([before, &best.word]);
            copied = offset + word.len();
        }
    }
    result + text.get(copied..).unwrap_or_default()
}

fn in_case_of(typo: &str, word: &str) -> String {
    let capitals = typo.chars().filter(|c| c.is_uppercase()).count();
    if capitals > 1 && !typo.contains(char::is_lowercase) {
        return word.to_uppercase();
    }
    let mut letters = word.chars();
    let capital = typo.starts_with(char::is_uppercase).then(|| letters.next()).flatten();
    capital.into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
