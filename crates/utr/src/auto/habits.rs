//! What is learned about this recording while it is timed: how its recogniser errs, and how its
//! speakers pause and take turns. Each choice starts from a broad guess, worth a few observations.

use super::clock::{Frame, SECOND};
use super::curve::Kernel;

/// How many observations a first guess is worth.
const GUESS: f64 = 10.0;
/// The density of a gap between turns of any length, as where speech is left untranscribed.
pub(super) const ANY_GAP: f64 = 1e-7;
/// The first guess at `Habits::strays`.
const STRAYS: f64 = 0.5 / SECOND as f64;
/// An utterance of no more pieces is a brief response, and takes its turn differently.
const BRIEF: usize = 2;

/// The chances of `N` outcomes, estimated afresh from each sweep's expected counts.
#[derive(Debug, Clone, Copy)]
pub(super) struct Choice<const N: usize> {
    guess: [f64; N],
    pub chances: [f64; N],
    pub counts: [f64; N],
}

impl<const N: usize> Choice<N> {
    pub(super) fn new(guess: [f64; N]) -> Self {
        Self { guess, chances: guess, counts: [0.0; N] }
    }

    pub(super) fn learn(&mut self) {
        let total = self.counts.iter().sum::<f64>() + GUESS;
        self.chances = std::array::from_fn(|i| (self.counts[i] + GUESS * self.guess[i]) / total);
        self.counts = [0.0; N];
    }
}

/// What remains, frame by frame, of a short pause (0.2 s on average) and of a long one (1.2 s).
pub(super) const PAUSE_DECAYS: [f64; 2] = [1.0 - 1.0 / 2.0, 1.0 - 1.0 / 12.0];
/// The mean length in frames of three kinds of gap between turns, and three kinds of overlap.
const TURN_SCALES: [f64; 6] = [3.0, 12.0, 60.0, -4.0, -20.0, -120.0];

/// How an utterance follows the speech that ends last before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Turn {
    SameSpeaker,
    OtherSpeaker,
    MarkedOverlap,
}

pub(super) struct Habits {
    /// Whether a word is heard or lost: by whether its utterance is a marked overlap, by whether it
    /// is a filler or less than a word, and after a heard word, a lost word or none.
    pub losses: [[[Choice<2>; 3]; 2]; 2],
    /// How like its word a token is spelled.
    pub likeness: Choice<5>,
    /// Which part of an overlong token is speech: all, its end or its start.
    pub trim: Choice<3>,
    /// Between two words: no pause, a short one or a long one.
    pub pause: Choice<3>,
    /// Among [`TURN_SCALES`]: by [`Turn`], and by whether the utterance is brief.
    turns: [[Choice<6>; 2]; 3],
    /// Tokens for each frame that belong to no utterance.
    pub strays: f64,
}

impl Habits {
    pub(super) fn new() -> Self {
        let losses = |chances: [f64; 3]| chances.map(|lost| Choice::new([1.0 - lost, lost]));
        Self {
            losses: [[losses([0.1, 0.6, 0.2]), losses([0.5; 3])]; 2],
            likeness: Choice::new([0.8, 0.05, 0.05, 0.07, 0.03]),
            trim: Choice::new([0.8, 0.1, 0.1]),
            pause: Choice::new([0.75, 0.2, 0.05]),
            turns: [
                [0.4, 0.4, 0.2, 1e-3, 1e-4, 1e-4],
                [0.4, 0.4, 0.1, 0.06, 0.02, 0.02],
                [0.03, 0.01, 0.01, 0.35, 0.3, 0.3],
            ]
            .map(|guess| [Choice::new(guess); 2]),
            strays: STRAYS,
        }
    }

    pub(super) fn turn(&self, turn: Turn, words: usize) -> &Choice<6> {
        &self.turns[turn as usize][usize::from(words <= BRIEF)]
    }

    pub(super) fn count_turn(&mut self, turn: Turn, words: usize, shares: &[f64]) {
        let total = shares.iter().sum::<f64>() + ANY_GAP;
        let counts = &mut self.turns[turn as usize][usize::from(words <= BRIEF)].counts;
        for ((count, share), scale) in counts.iter_mut().zip(shares).zip(TURN_SCALES) {
            // The transcriber heard an overlap, so a gap shows only that an edge was misjudged.
            if turn != Turn::MarkedOverlap || scale < 0.0 {
                *count += share / total;
            }
        }
    }

    /// Ends a sweep that left `strays` tokens unclaimed in so many `frames`.
    pub(super) fn learn(&mut self, strays: f64, frames: Frame) {
        self.strays = (strays + 1.0) / (frames as f64 + 1.0 / STRAYS);
        self.losses.iter_mut().flatten().flatten().for_each(Choice::learn);
        self.turns.iter_mut().flatten().for_each(Choice::learn);
        self.likeness.learn();
        self.trim.learn();
        self.pause.learn();
    }
}

impl Choice<6> {
    /// The density of the distance from one turn's end to the next one's start.
    pub(super) fn kernels(&self) -> [Kernel<3>; 2] {
        let kernel = |first: usize| {
            let mut kernel =
                Kernel { is_after: TURN_SCALES[first] > 0.0, decays: [0.0; 3], heights: [0.0; 3] };
            for term in 0..3 {
                let rate = 1.0 / TURN_SCALES[first + term].abs();
                (kernel.decays[term], kernel.heights[term]) =
                    (1.0 - rate, self.chances[first + term] * rate);
            }
            kernel
        };
        [kernel(0), kernel(3)]
    }

    pub(super) fn chance_of_overlap(&self) -> f64 {
        self.chances[3..].iter().sum()
    }
}
