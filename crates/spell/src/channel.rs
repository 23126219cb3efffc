//! How likely each slip of the fingers is: four confusion matrices.

use dp_align::table::{self, Edit, Transposition, Uniform};
use foldhash::HashMap;

use crate::keyboard::are_neighbours;

/// A pair further apart than this is a different word, and says nothing about typing.
const MOST_SLIPS: f64 = 2.0;

/// The keyboard's guess weighs as much as this many sightings of a slip's context.
const GUESS_WEIGHT: f64 = 20.0;

/// One cell of one of the four matrices. `after` is `None` at the start of the word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Slip {
    /// `letter` was left out after `after`.
    Deletion { after: Option<char>, letter: char },
    /// `letter` was added after `after`.
    Insertion { after: Option<char>, letter: char },
    /// `typed` came in place of `meant`.
    Substitution { meant: char, typed: char },
    /// `first` and `second` came in the other order.
    Transposition { first: char, second: char },
}

/// The letters of the intended word at which a slip can happen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Context {
    Single(Option<char>),
    Pair(Option<char>, char),
}

impl Slip {
    fn context(self) -> Context {
        match self {
            Self::Deletion { after, letter } => Context::Pair(after, letter),
            Self::Insertion { after, .. } => Context::Single(after),
            Self::Substitution { meant, .. } => Context::Single(Some(meant)),
            Self::Transposition { first, second } => Context::Pair(Some(first), second),
        }
    }

    /// Round figures for its rate in a misspelled word, going by the keyboard alone.
    fn guess(self) -> f64 {
        match self {
            Self::Deletion { .. } => 0.02,
            Self::Transposition { .. } => 0.01,
            Self::Insertion { after: Some(a), letter: b }
            | Self::Substitution { meant: a, typed: b }
                if are_neighbours(a, b) =>
            {
                0.005
            }
            _ => 0.0005,
        }
    }
}

/// The chance of each [`Slip`]. It starts from keyboard neighbours, and learns from typos.
#[derive(Debug, Clone, Default)]
pub struct Channel {
    slips: HashMap<Slip, f64>,
    contexts: HashMap<Context, f64>,
}

impl Channel {
    /// The chance of `slip` where its letters occur.
    pub fn probability(&self, slip: Slip) -> f64 {
        let made = self.slips.get(&slip).unwrap_or(&0.0);
        let chances = self.contexts.get(&slip.context()).unwrap_or(&0.0);
        (made + GUESS_WEIGHT * slip.guess()) / (chances + GUESS_WEIGHT)
    }

    /// Records that `meant` was written as `typed`, `count` times. Returns false, and learns
    /// nothing, if they are more than two edits apart.
    pub fn learn(&mut self, typed: &str, meant: &str, count: f64) -> bool {
        let [typed, meant] = [typed, meant].map(|word| word.chars().collect::<Vec<_>>());
        let script = table::align(&meant, &typed, &Uniform::UNIT, Transposition::Adjacent);
        let Some(script) = script.ok().filter(|script| script.cost <= MOST_SLIPS) else {
            return false;
        };
        let before = |at: usize| meant[..at].last().copied();
        for at in 0..=meant.len() {
            let pair = meant.get(at).map(|&letter| Context::Pair(before(at), letter));
            for context in pair.into_iter().chain([Context::Single(before(at))]) {
                *self.contexts.entry(context).or_default() += count;
            }
        }
        let (mut i, mut j, mut edits) = (0, 0, script.edits.into_iter());
        while let Some(edit) = edits.next() {
            let (slip, taken, given) = match edit {
                Edit::Match => (None, 1, 1),
                Edit::Delete => (Some(Slip::Deletion { after: before(i), letter: meant[i] }), 1, 0),
                Edit::Insert => {
                    (Some(Slip::Insertion { after: before(i), letter: typed[j] }), 0, 1)
                }
                Edit::Substitute => {
                    (Some(Slip::Substitution { meant: meant[i], typed: typed[j] }), 1, 1)
                }
                Edit::Transpose => {
                    edits.next();
                    (Some(Slip::Transposition { first: meant[i], second: meant[i + 1] }), 2, 2)
                }
            };
            if let Some(slip) = slip {
                *self.slips.entry(slip).or_default() += count;
            }
            (i, j) = (i + taken, j + given);
        }
        true
    }
}
