//! Passages to token ids, and token ids to scored items.

use normalize::Normalizer;
use rayon::prelude::*;
use wer::{Counts, Interner};

use super::item::{Item, TurnStart};
use super::pairing::TextPair;
use super::passage::Passage;
use super::{Options, Unit, alternations};

/// Scores every pair. Token ids and speakers are those of the vocabulary that comes with them.
pub(super) fn score_pairs(pairs: Vec<TextPair<'_>>, options: &Options) -> (Vec<Item>, Interner) {
    // Each batch has a vocabulary of its own, so that no thread waits for another.
    let batches = match rayon::current_num_threads() {
        1 => 1,
        threads => threads * 4,
    };
    let normalizer = options.normalizer();
    let batch_size = pairs.len().div_ceil(batches).max(1);
    let scored: Vec<(Vec<Item>, Tokenizer<'_>)> = (pairs.into_par_iter())
        .fold_chunks(
            batch_size,
            || (Vec::with_capacity(batch_size), Tokenizer::new(&normalizer, options.unit)),
            |(mut items, mut tokenizer), pair| {
                items.push(tokenizer.score(pair, options));
                (items, tokenizer)
            },
        )
        .collect();
    let mut batches = scored.into_iter().map(|(items, tokenizer)| (items, tokenizer.vocabulary));
    let (mut all, mut vocabulary) = batches.next().unwrap_or_default();
    for (mut items, own) in batches {
        let shared: Vec<u32> =
            (0..own.len() as u32).map(|id| vocabulary.intern(own.resolve(id))).collect();
        items.par_iter_mut().for_each(|item| item.renumber(&shared));
        all.append(&mut items);
    }
    (all, vocabulary)
}

struct Tokenizer<'a> {
    normalizer: &'a Normalizer,
    unit: Unit,
    vocabulary: Interner,
    /// The pair being read: the reference's tokens, then the hypothesis's.
    tokens: Vec<u32>,
    /// The id of each ASCII character seen so far, which spares hashing it.
    ascii: [Option<u32>; 128],
}

impl<'a> Tokenizer<'a> {
    fn new(normalizer: &'a Normalizer, unit: Unit) -> Self {
        Self {
            normalizer,
            unit,
            vocabulary: Interner::new(),
            tokens: Vec::new(),
            ascii: [None; 128],
        }
    }

    fn score(&mut self, mut pair: TextPair<'_>, options: &Options) -> Item {
        alternations::choose(&mut pair.hypothesis, &pair.reference, self.normalizer);
        alternations::choose(&mut pair.reference, &pair.hypothesis, self.normalizer);
        let mut turns = Vec::new();
        self.tokens.clear();
        self.read(&pair.reference, &mut turns);
        let ref_length = self.tokens.len();
        self.read(&pair.hypothesis, &mut turns);
        let (reference, hypothesis) = self.tokens.split_at(ref_length);
        let alignment = wer::score_pair(reference, hypothesis, options.costs.into());
        Item {
            id: pair.id.into(),
            counts: Counts::from(&alignment),
            alignment,
            tokens: self.tokens.as_slice().into(),
            turns: turns.into(),
        }
    }

    fn read(&mut self, passage: &Passage<'_>, starts: &mut Vec<TurnStart>) {
        let first = self.tokens.len();
        match passage {
            Passage::Plain(text) => self.read_text(text, first),
            Passage::Turns(turns) => {
                for turn in turns {
                    let token = self.tokens.len();
                    self.read_text(&turn.text, first);
                    if self.tokens.len() > token {
                        let speaker = turn.speaker.map(|name| self.vocabulary.intern(name));
                        starts.push(TurnStart { token, speaker, seconds: turn.start });
                    }
                }
            }
        }
    }

    /// Appends the tokens of `text` to a side that began at `first`.
    fn read_text(&mut self, text: &str, first: usize) {
        let Self { normalizer, vocabulary, tokens, ascii, .. } = self;
        match self.unit {
            Unit::Word => {
                normalizer.for_each_word(text, |word| tokens.push(vocabulary.intern(word)))
            }
            Unit::Mixed => normalizer.for_each_word(text, |word| {
                tokens.extend(normalize::mixed(word).map(|piece| vocabulary.intern(piece)));
            }),
            Unit::Char => normalizer.for_each_word(text, |word| {
                let space = (tokens.len() > first).then_some(' ');
                tokens.extend(space.into_iter().chain(word.chars()).map(|character| {
                    let mut intern = || vocabulary.intern(character.encode_utf8(&mut [0; 4]));
                    match ascii.get_mut(character as usize) {
                        Some(known) => *known.get_or_insert_with(intern),
                        None => intern(),
                    }
                }));
            }),
        }
    }
}
