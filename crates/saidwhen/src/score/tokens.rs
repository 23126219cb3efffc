//! Passages to token ids, and token ids to scored items.

use std::borrow::Cow;

use model::Language;
use normalize::Normalizer;
use rayon::prelude::*;
use wer::sclite::{TooLong, check_length};
use wer::{Alignment, Confusions, Counts, Interner};

use super::alternations;
use super::item::{Item, TurnStart};
use super::options::{Costs, Options, Unit};
use super::pairing::{Paired, TextPair};
use super::passage::Passage;
use super::problems::Notes;

/// Scored items, and the vocabulary that their token ids and speakers belong to.
#[derive(Default)]
pub(super) struct Scored {
    pub items: Vec<Item>,
    pub confusions: Confusions,
    pub vocabulary: Interner,
    pub notes: Notes,
}

pub(super) fn score_pairs(paired: Paired<'_>, options: &Options) -> Scored {
    let bytes = paired.pairs.iter().map(|pair| pair.reference.bytes()).sum();
    let mut scored =
        score_each(paired.pairs, Some(bytes), paired.language, options, |scorer, pair| {
            scorer.score(pair)
        });
    let mut notes = paired.notes;
    notes.append(std::mem::take(&mut scored.notes));
    Scored { notes, ..scored }
}

/// Shares `jobs` among the threads, and gathers in order what `work` scores. `bytes` is the
/// length of the reference, if that is known.
pub(super) fn score_each<T: Send>(
    jobs: Vec<T>,
    bytes: Option<usize>,
    language: Option<&Language>,
    options: &Options,
    work: impl Fn(&mut Scorer<'_>, T) + Sync + Send,
) -> Scored {
    // Each batch has a vocabulary of its own, so that no thread waits for another.
    let batches = match rayon::current_num_threads() {
        1 => 1,
        threads => threads * 4,
    };
    let batch_size = jobs.len().div_ceil(batches).max(1);
    // Growing a table costs a page fault every few words, which shows on a run of milliseconds.
    let likely_words = (bytes.unwrap_or(usize::MAX) / batches / 8).min(8000);
    let normalizer = options.normalizer(language);
    let start = || Scorer {
        normalizer: Cow::Borrowed(&normalizer),
        language: language.cloned(),
        options,
        scored: Scored {
            items: Vec::with_capacity(batch_size),
            vocabulary: Interner::with_capacity(likely_words),
            ..Scored::default()
        },
        tokens: Vec::new(),
        ascii: [None; 128],
    };
    let folded = jobs.into_par_iter().fold_chunks(
        batch_size,
        || Box::new(start()),
        |mut scorer, job| {
            work(&mut scorer, job);
            scorer
        },
    );
    let batches: Vec<Scored> = folded.map(|scorer| scorer.scored).collect();
    batches.into_iter().reduce(Scored::merged).unwrap_or_default()
}

impl Scored {
    fn merged(mut self, mut other: Self) -> Self {
        let words = (0..other.vocabulary.len() as u32).map(|id| other.vocabulary.resolve(id));
        let ids: Vec<u32> = words.map(|word| self.vocabulary.intern(word)).collect();
        other.items.par_iter_mut().for_each(|item| item.renumber(&ids));
        self.items.append(&mut other.items);
        self.notes.append(other.notes);
        self.confusions.merge(&other.confusions, |id| ids[id as usize]);
        self
    }
}

pub(super) struct Scorer<'a> {
    normalizer: Cow<'a, Normalizer>,
    language: Option<Language>,
    options: &'a Options,
    scored: Scored,
    /// The pair being read: the reference's tokens, then the hypothesis's.
    tokens: Vec<u32>,
    /// The id of each ASCII character seen so far, which spares hashing it.
    ascii: [Option<u32>; 128],
}

impl Scorer<'_> {
    pub fn notes(&mut self) -> &mut Notes {
        &mut self.scored.notes
    }

    /// For the pairs that follow.
    pub fn set_language(&mut self, language: Option<&Language>) {
        if self.language.as_ref() != language {
            (self.normalizer, self.language) =
                (Cow::Owned(self.options.normalizer(language)), language.cloned());
        }
    }

    pub fn score(&mut self, pair: TextPair<'_>) {
        if let Err(refusal) = self.try_score(pair) {
            self.scored.notes.failures.push(refusal.into());
        }
    }

    fn try_score(&mut self, mut pair: TextPair<'_>) -> Result<(), TooLong> {
        alternations::choose(&pair.id, &mut pair.hypothesis, &pair.reference, &self.normalizer)?;
        alternations::choose(&pair.id, &mut pair.reference, &pair.hypothesis, &self.normalizer)?;
        let mut turns = Vec::new();
        self.tokens.clear();
        self.read(&pair.reference, &mut turns);
        let ref_length = self.tokens.len();
        self.read(&pair.hypothesis, &mut turns);
        let (reference, hypothesis) = self.tokens.split_at(ref_length);
        if self.options.costs == Costs::Sclite {
            check_length(&pair.id, reference.len().max(hypothesis.len()), || false)?;
        }
        let alignment = wer::score_pair(reference, hypothesis, self.options.costs.into());
        let counts = Counts::from(&alignment);
        if self.options.confusions > 0 && counts.errors() > 0 {
            self.scored.confusions.add(reference, hypothesis, &alignment);
        }
        let keeps_tokens = self.options.alignments || self.options.cpwer;
        self.scored.items.push(Item {
            id: pair.id.into(),
            counts,
            alignment: if keeps_tokens || !turns.is_empty() {
                alignment
            } else {
                Alignment::default()
            },
            tokens: if keeps_tokens { self.tokens.as_slice().into() } else { Box::default() },
            turns: turns.into(),
        });
        Ok(())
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
                        let speaker = turn.speaker.map(|name| self.scored.vocabulary.intern(name));
                        starts.push(TurnStart { token, speaker, seconds: turn.start });
                    }
                }
            }
        }
    }

    /// Appends the tokens of `text` to a side that began at `first`.
    fn read_text(&mut self, text: &str, first: usize) {
        let Self { normalizer, options, scored: Scored { vocabulary, .. }, tokens, ascii, .. } =
            self;
        match options.unit {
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
