//! Concatenated minimum-permutation WER: who said what, whatever each side calls the speakers.

use pathfinding::kuhn_munkres::kuhn_munkres_min;
use pathfinding::matrix::Matrix;
use rayon::prelude::*;

use crate::{Costs, Counts, count_errors, score_pair};

/// A reference speaker and the hypothesis speaker who stands for them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SpeakerMatch {
    /// The reference speaker's index; `None` for one whom only the hypothesis has.
    pub reference: Option<usize>,
    /// The hypothesis speaker's index; `None` for one whom it missed.
    pub hypothesis: Option<usize>,
    /// The one's words scored against the other's.
    pub counts: Counts,
}

/// Matches speakers one to one so that the errors, at unit costs, are fewest. Each sequence is
/// everything that one speaker said. Every speaker of both sides is in the result once.
pub fn match_speakers(references: &[&[u32]], hypotheses: &[&[u32]]) -> Vec<SpeakerMatch> {
    // The solver needs a column for each row; the spare ones stand for nobody.
    let columns = references.len().max(hypotheses.len());
    let words = |side, index| spoken(side, Some(index));
    // Each entry is what matching the two changes, against leaving both unmatched.
    let changes: Vec<i64> = (0..references.len() * columns)
        .into_par_iter()
        .map(|cell| {
            let (one, other) =
                (words(references, cell / columns), words(hypotheses, cell % columns));
            count_errors(one, other) as i64 - (one.len() + other.len()) as i64
        })
        .collect();
    let matrix = Matrix::from_vec(references.len(), columns, changes);
    let chosen = matrix.map_or_else(|_| Vec::new(), |matrix| kuhn_munkres_min(&matrix).1);

    let matched = (chosen.iter().enumerate())
        .map(|(row, &column)| (Some(row), (column < hypotheses.len()).then_some(column)));
    let spare = (0..hypotheses.len()).filter(|column| !chosen.contains(column));
    let pairs: Vec<_> = matched.chain(spare.map(|column| (None, Some(column)))).collect();
    (pairs.into_par_iter())
        .map(|(reference, hypothesis)| {
            let (one, other) = (spoken(references, reference), spoken(hypotheses, hypothesis));
            let counts = Counts::from(&score_pair(one, other, Costs::Unit));
            SpeakerMatch { reference, hypothesis, counts }
        })
        .collect()
}

fn spoken<'a>(side: &[&'a [u32]], speaker: Option<usize>) -> &'a [u32] {
    speaker.and_then(|index| side.get(index).copied()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fewest_by_trying_all(references: &[&[u32]], hypotheses: &[&[u32]]) -> usize {
        let Some((first, rest)) = references.split_first() else {
            return hypotheses.iter().map(|words| words.len()).sum();
        };
        let matched = (0..hypotheses.len()).map(|index| {
            let mut others = hypotheses.to_vec();
            count_errors(first, others.remove(index)) + fewest_by_trying_all(rest, &others)
        });
        matched.fold(first.len() + fewest_by_trying_all(rest, hypotheses), usize::min)
    }

    #[test]
    fn no_permutation_has_fewer_errors() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut side = || -> Vec<Vec<u32>> {
            (0..random.usize(0..5))
                .map(|_| (0..random.usize(0..9)).map(|_| random.u32(0..4)).collect())
                .collect()
        };
        for _ in 0..300 {
            let (references, hypotheses) = (side(), side());
            let references: Vec<&[u32]> = references.iter().map(Vec::as_slice).collect();
            let hypotheses: Vec<&[u32]> = hypotheses.iter().map(Vec::as_slice).collect();
            let total: Counts =
                match_speakers(&references, &hypotheses).iter().map(|m| m.counts).sum();
            assert_eq!(total.errors(), fewest_by_trying_all(&references, &hypotheses));
            assert_eq!(total.ref_length(), references.concat().len());
            assert_eq!(total.hyp_length(), hypotheses.concat().len());
        }
    }
}
