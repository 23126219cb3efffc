//! The four counts of an alignment, and the rates that follow from them.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

use serde::ser::{Serialize, SerializeStruct, Serializer};

/// What became of each token. Counts add up; rates do not, so sum first and divide last.
///
/// Serialises with its lengths and rates beside the four counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Counts {
    /// Reference tokens that the hypothesis has right.
    pub hits: usize,
    /// Reference tokens that it has wrong.
    pub substitutions: usize,
    /// Reference tokens that it lacks.
    pub deletions: usize,
    /// Tokens that only the hypothesis has.
    pub insertions: usize,
}

/// Errors per reference token. An empty reference counts as one token, as in jiwer.
pub fn error_rate(errors: usize, ref_length: usize) -> f64 {
    errors as f64 / ref_length.max(1) as f64
}

impl Counts {
    /// Tokens in the reference.
    pub fn ref_length(&self) -> usize {
        self.hits + self.substitutions + self.deletions
    }

    /// Tokens in the hypothesis.
    pub fn hyp_length(&self) -> usize {
        self.hits + self.substitutions + self.insertions
    }

    /// Substitutions, deletions and insertions.
    pub fn errors(&self) -> usize {
        self.substitutions + self.deletions + self.insertions
    }

    /// Word error rate: errors over the reference's length, so it can pass 1.
    pub fn wer(&self) -> f64 {
        error_rate(self.errors(), self.ref_length())
    }

    /// Match error rate: errors over errors and hits.
    pub fn mer(&self) -> f64 {
        error_rate(self.errors(), self.errors() + self.hits)
    }

    /// Word information preserved: the product of each side's share of hits.
    pub fn wip(&self) -> f64 {
        let share =
            |length: usize| if length == 0 { 0.0 } else { self.hits as f64 / length as f64 };
        if self.errors() == 0 { 1.0 } else { share(self.ref_length()) * share(self.hyp_length()) }
    }

    /// Word information lost.
    pub fn wil(&self) -> f64 {
        1.0 - self.wip()
    }
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.hits += other.hits;
        self.substitutions += other.substitutions;
        self.deletions += other.deletions;
        self.insertions += other.insertions;
    }
}

impl Add for Counts {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl Sum for Counts {
    fn sum<I: Iterator<Item = Self>>(counts: I) -> Self {
        counts.fold(Self::default(), Add::add)
    }
}

impl Serialize for Counts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Counts", 8)?;
        fields.serialize_field("wer", &self.wer())?;
        fields.serialize_field("errors", &self.errors())?;
        fields.serialize_field("ref_length", &self.ref_length())?;
        fields.serialize_field("hyp_length", &self.hyp_length())?;
        fields.serialize_field("hits", &self.hits)?;
        fields.serialize_field("substitutions", &self.substitutions)?;
        fields.serialize_field("deletions", &self.deletions)?;
        fields.serialize_field("insertions", &self.insertions)?;
        fields.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_follow_their_definitions() {
        let counts = Counts { hits: 6, substitutions: 6, deletions: 1, insertions: 3 };
        assert_eq!(counts.wer(), 10.0 / 13.0);
        assert_eq!(counts.mer(), 10.0 / 16.0);
        assert_eq!(counts.wip(), (6.0 / 13.0) * (6.0 / 15.0));
    }

    #[test]
    fn an_empty_side_has_finite_rates() {
        let rates = |counts: Counts| [counts.wer(), counts.mer(), counts.wil()];
        assert_eq!(rates(Counts::default()), [0.0, 0.0, 0.0]);
        assert_eq!(rates(Counts { insertions: 2, ..Counts::default() }), [2.0, 1.0, 1.0]);
        assert_eq!(rates(Counts { deletions: 2, ..Counts::default() }), [1.0, 1.0, 1.0]);
    }
}
