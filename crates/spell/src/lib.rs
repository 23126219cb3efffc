//! Noisy-channel spelling correction: each word one edit from the typo is ranked by how common it
//! is, times how likely that slip is.
//!
//! A word of n letters takes O(n × alphabet) look-ups, whatever the size of the vocabulary.
//!
//! ```
//! use spell::{Channel, Vocabulary};
//!
//! let vocabulary: Vocabulary = [("cat", 5.0), ("cut", 5.0), ("dog", 9.0)].into_iter().collect();
//! // S lies beside A on the keyboard, and far from U.
//! let candidates = vocabulary.candidates("cst", &Channel::default());
//! assert_eq!(candidates.iter().map(|c| c.word.as_str()).collect::<Vec<_>>(), ["cat", "cut"]);
//! ```

mod channel;
pub mod keyboard;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

pub use channel::{Channel, Slip};

/// Known words and how often each occurs. They are compared exactly, so fold their case first.
#[derive(Debug, Clone, Default)]
pub struct Vocabulary {
    counts: HashMap<String, f64>,
    alphabet: BTreeSet<char>,
    /// In bytes, so never less than in letters.
    longest: usize,
}

/// A word that the writer may have meant.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    /// As the vocabulary spells it.
    pub word: String,
    /// Its share of the probability of all the candidates.
    pub probability: f64,
}

impl Vocabulary {
    /// Counts `word` this many more times. A word counted zero times is known, but ranks last.
    pub fn add(&mut self, word: &str, count: f64) {
        *self.counts.entry(word.to_owned()).or_default() += count.max(1e-100);
        self.alphabet.extend(word.chars());
        self.longest = self.longest.max(word.len());
    }

    /// Whether `word` was added.
    pub fn contains(&self, word: &str) -> bool {
        self.counts.contains_key(word)
    }

    /// The other known words one edit from `typed`, likeliest first.
    pub fn candidates(&self, typed: &str, channel: &Channel) -> Vec<Candidate> {
        if typed.chars().count() > self.longest + 1 {
            return Vec::new();
        }
        let mut scores = BTreeMap::<String, f64>::new();
        for (word, slip) in one_edit(typed, &self.alphabet) {
            // Two slips can lead to one word, as either `s` of "acress" leads to "acres".
            if let Some(count) = self.counts.get(&word) {
                *scores.entry(word).or_default() += count * channel.probability(slip);
            }
        }
        let total: f64 = scores.values().sum();
        let shares = scores.into_iter().map(|(word, s)| Candidate { word, probability: s / total });
        let mut candidates: Vec<_> = shares.collect();
        candidates.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        candidates
    }
}

impl<'a> FromIterator<(&'a str, f64)> for Vocabulary {
    fn from_iter<I: IntoIterator<Item = (&'a str, f64)>>(words: I) -> Self {
        let mut vocabulary = Self::default();
        words.into_iter().for_each(|(word, count)| vocabulary.add(word, count));
        vocabulary
    }
}

/// Each string that one slip turns into `typed`, with that slip. A string may come up twice.
pub fn one_edit(typed: &str, alphabet: &BTreeSet<char>) -> Vec<(String, Slip)> {
    let mut found = Vec::new();
    for at in typed.char_indices().map(|(at, _)| at).chain([typed.len()]) {
        let (head, tail) = typed.split_at(at);
        let after = head.chars().next_back();
        let mut add = |middle: &[char], rest: &str, slip| {
            let mut word = String::with_capacity(typed.len() + 4);
            word.push_str(head);
            word.extend(middle);
            word.push_str(rest);
            found.push((word, slip));
        };
        for &letter in alphabet {
            add(&[letter], tail, Slip::Deletion { after, letter });
        }
        let mut rest = tail.chars();
        let Some(letter) = rest.next() else { break };
        add(&[], rest.as_str(), Slip::Insertion { after, letter });
        for &meant in alphabet.iter().filter(|&&meant| meant != letter) {
            add(&[meant], rest.as_str(), Slip::Substitution { meant, typed: letter });
        }
        if let Some(first) = rest.next().filter(|&next| next != letter) {
            add(&[first, letter], rest.as_str(), Slip::Transposition { first, second: letter });
        }
    }
    found
}
