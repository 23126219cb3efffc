//! Made-up transcripts, and the ways in which recognisers get them wrong.

use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};

#[derive(Debug, Clone, Copy)]
pub enum Damage {
    /// This many words in a hundred are substituted, dropped or added.
    Scattered(u32),
    SkippedParagraph,
    ExtraParagraph,
    MovedParagraph,
    LoopingPhrase,
    NothingInCommon,
    Unrelated,
}

pub const ALL_DAMAGE: [Damage; 9] = [
    Damage::Scattered(2),
    Damage::Scattered(20),
    Damage::Scattered(55),
    Damage::SkippedParagraph,
    Damage::ExtraParagraph,
    Damage::MovedParagraph,
    Damage::LoopingPhrase,
    Damage::NothingInCommon,
    Damage::Unrelated,
];

pub struct Speech {
    random: TestRng,
    vocabulary: u32,
}

impl Speech {
    pub fn new(seed: u64, vocabulary: u32) -> Self {
        let seed = [seed.to_le_bytes(); 4].concat();
        Self { random: TestRng::from_seed(RngAlgorithm::ChaCha, &seed), vocabulary }
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.random.random_range(0..limit.max(1))
    }

    /// Low ids are far the commonest, as short words are.
    pub fn words(&mut self, count: usize) -> Vec<u32> {
        let size = f64::from(self.vocabulary + 1);
        (0..count).map(|_| size.powf(self.random.random()) as u32 - 1).collect()
    }

    pub fn damaged(&mut self, source: &[u32], damage: Damage) -> Vec<u32> {
        let percent = if let Damage::Scattered(percent) = damage { percent } else { 5 };
        let mut target = Vec::new();
        for &word in source {
            match self.random.next_u32() % 100 < percent {
                false => target.push(word),
                true => match self.below(4) {
                    0 => {}
                    1 => target.extend([word, self.words(1)[0]]),
                    _ => target.extend(self.words(1)),
                },
            }
        }
        let (start, length) = (self.below(target.len()), self.below(target.len() / 2));
        let paragraph = start..target.len().min(start + length);
        match damage {
            Damage::Scattered(_) => {}
            Damage::SkippedParagraph => drop(target.drain(paragraph)),
            Damage::ExtraParagraph => drop(target.splice(start..start, self.words(length))),
            Damage::MovedParagraph => target[start..].rotate_left(paragraph.len() / 2),
            Damage::LoopingPhrase => {
                let phrase = target[start.saturating_sub(3)..start].repeat(length / 2);
                target.splice(start..start, phrase);
            }
            Damage::NothingInCommon => target.iter_mut().for_each(|word| *word += self.vocabulary),
            Damage::Unrelated => target = self.words(target.len()),
        }
        target
    }
}
