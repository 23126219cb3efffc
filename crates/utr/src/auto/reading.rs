//! The result of weighing one utterance's words.

use super::curve::Curve;

/// What an utterance's words make of its time.
#[derive(Default)]
pub(super) struct Reading {
    pub start: Curve,
    pub end: Curve,
    /// Each edge again, without the weights that were given for that edge.
    pub start_by_words: Curve,
    pub end_by_words: Curve,
    /// Tokens, each with the chance that it is one of the words. A token may come more than once.
    pub claims: Vec<(usize, f64)>,
    /// How many words are expected to have been recognised, exactly or nearly.
    pub recognised: f64,
    /// Where tokens put the first word's start and the last word's end.
    pub edges: [Edge; 2],
}

impl Reading {
    pub(super) fn is_recognised(&self) -> bool {
        self.recognised >= 0.5
    }
}

/// The times that tokens offer for an edge, each with its chance.
#[derive(Default)]
pub(super) struct Edge(Vec<(u64, f64)>);

impl Edge {
    pub(super) fn offer(&mut self, time: u64, chance: f64, is_overlong: bool) {
        // Being wrong about which part of an overlong token is speech costs more.
        let chance = if is_overlong { chance * 2.0 / 3.0 } else { chance };
        match self.0.iter_mut().rev().take(3).find(|(offered, _)| *offered == time) {
            Some((_, sum)) => *sum += chance,
            None if chance > 0.01 => self.0.push((time, chance)),
            None => {}
        }
    }

    /// A token's exact time, if it is likely enough.
    pub(super) fn exact(&self) -> Option<u64> {
        self.0.iter().find(|(_, chance)| *chance > 0.5).map(|(time, _)| *time)
    }
}
