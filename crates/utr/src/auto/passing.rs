//! How time passes where no token marks it: in pauses, and in words that were not heard.

use super::clock::Frame;
use super::evidence::Spelling;
use super::habits::{Habits, PAUSE_DECAYS};

/// A weight for when the latest word was heard, and one for when it was lost.
pub(super) type Pair = [f64; 2];

/// Lets weight linger from frame to frame, as no pause, a short one or a long one.
pub(super) struct Pause {
    heights: [f64; 3],
    lingering: [Pair; 2],
}

impl Pause {
    /// The pause before word `index`. The first word has none.
    #[inline]
    pub(super) fn new(index: usize, habits: &Habits) -> Self {
        let [none, short, long] = if index == 0 { [1.0, 0.0, 0.0] } else { habits.pause.chances };
        let heights = [none, short * (1.0 - PAUSE_DECAYS[0]), long * (1.0 - PAUSE_DECAYS[1])];
        Self { heights, lingering: [[0.0; 2]; 2] }
    }

    #[inline]
    pub(super) fn step(&mut self, cell: Pair) -> [Pair; 3] {
        let [short, long] = self.lingering;
        self.lingering =
            [add_scaled(cell, short, PAUSE_DECAYS[0]), add_scaled(cell, long, PAUSE_DECAYS[1])];
        [
            scaled(cell, self.heights[0]),
            scaled(short, self.heights[1]),
            scaled(long, self.heights[2]),
        ]
    }
}

#[inline]
pub(super) fn dot(a: Pair, b: Pair) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}

#[inline]
pub(super) fn scaled(pair: Pair, by: f64) -> Pair {
    [pair[0] * by, pair[1] * by]
}

#[inline]
pub(super) fn add_scaled(sum: Pair, pair: Pair, by: f64) -> Pair {
    [sum[0] + pair[0] * by, sum[1] + pair[1] * by]
}

#[inline]
pub(super) fn add([a, b, c]: [Pair; 3]) -> Pair {
    [a[0] + b[0] + c[0], a[1] + b[1] + c[1]]
}

/// The chance of each length of a lost word, by its longest length.
#[derive(Default)]
pub(super) struct Lengths(Vec<Vec<f64>>);

impl Lengths {
    /// Carries weight over a lost word, later for a `direction` of 1 and earlier for -1. `to`
    /// begins `shift` frames after `from`.
    #[inline]
    pub(super) fn pass(
        &mut self,
        word: &Spelling,
        from: &[f64],
        to: &mut [f64],
        shift: Frame,
        direction: Frame,
    ) {
        let longest = (3.5 * word.frames) as usize + 1;
        while self.0.len() <= longest {
            self.0.push(hump(self.0.len()));
        }
        for (length, chance) in (0..).zip(&self.0[longest]) {
            let offset = direction * length - shift;
            let from = from.get((-offset).max(0) as usize..).unwrap_or_default();
            let to = to.get_mut(offset.max(0) as usize..).unwrap_or_default();
            to.iter_mut().zip(from).for_each(|(to, from)| *to += from * chance);
        }
    }
}

/// Skewed towards the short, with some weight on no time at all.
fn hump(longest: usize) -> Vec<f64> {
    let weight = |length: usize| (length as f64 + 0.5) * ((longest + 1 - length) as f64).powi(3);
    let total: f64 = (0..=longest).map(weight).sum();
    (0..=longest).map(|length| weight(length) / total).collect()
}
