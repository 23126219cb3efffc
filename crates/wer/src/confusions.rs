//! Which tokens go wrong most often.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use dp_align::{Alignment, Op};

/// One kind of error, and how often it was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub struct Confusion<T> {
    /// The reference's token; `None` for an insertion.
    pub reference: Option<T>,
    /// The hypothesis's token; `None` for a deletion.
    pub hypothesis: Option<T>,
    /// How often.
    pub count: usize,
}

/// Stands for the token that an insertion or a deletion lacks.
const ABSENT: u32 = u32::MAX;

/// Errors, by the token ids involved.
#[derive(Debug, Clone, Default)]
pub struct Confusions {
    /// Most pairs occur once, so sorting a list is quicker and smaller than filling a map.
    errors: Vec<u64>,
}

fn pack([reference, hypothesis]: [u32; 2]) -> u64 {
    u64::from(reference) << 32 | u64::from(hypothesis)
}

fn unpack(error: u64) -> [Option<u32>; 2] {
    [(error >> 32) as u32, error as u32].map(|id| (id != ABSENT).then_some(id))
}

impl Confusions {
    /// Adds the errors of `alignment`, which must be that of these two sequences.
    pub fn add(&mut self, reference: &[u32], hypothesis: &[u32], alignment: &Alignment) {
        let (mut said, mut heard) = (0, 0);
        let token = |tokens: &[u32], at: usize, is_there: bool| {
            select_unpredictable(is_there, tokens.get(at).copied().unwrap_or(ABSENT), ABSENT)
        };
        // Errors fall at random, so every column is written and only errors are kept: no branch.
        let mut found = [0; 64];
        for ops in alignment.ops.chunks(found.len()) {
            let mut count = 0;
            for &op in ops {
                let (has_said, has_heard) = (op.has_source(), op.has_target());
                found[count] =
                    pack([token(reference, said, has_said), token(hypothesis, heard, has_heard)]);
                count += usize::from(op != Op::Match);
                said += usize::from(has_said);
                heard += usize::from(has_heard);
            }
            self.errors.extend(&found[..count]);
        }
    }

    /// Adds the errors of `other`, whose ids `renumber` turns into these.
    pub fn merge(&mut self, other: &Self, renumber: impl Fn(u32) -> u32) {
        let renumbered = |&error: &u64| pack(unpack(error).map(|id| id.map_or(ABSENT, &renumber)));
        self.errors.extend(other.errors.iter().map(renumbered));
    }

    /// The `limit` commonest substitutions, deletions and insertions. Equal counts are ordered by
    /// `name`, so the result does not depend on how ids were handed out.
    pub fn commonest<T: Ord>(
        mut self,
        limit: usize,
        name: impl Fn(u32) -> T,
    ) -> [Vec<Confusion<T>>; 3] {
        self.errors.sort_unstable();
        // Each heap has its least common entry on top.
        let mut kinds: [BinaryHeap<(Reverse<usize>, _)>; 3] = Default::default();
        for same in self.errors.chunk_by(|a, b| a == b) {
            let (count, ids) = (Reverse(same.len()), unpack(same[0]));
            let kept =
                &mut kinds[usize::from(ids[1].is_none()) + 2 * usize::from(ids[0].is_none())];
            if kept.len() < limit || kept.peek().is_some_and(|least| count <= least.0) {
                kept.push((count, ids.map(|id| id.map(&name))));
            }
            if kept.len() > limit {
                kept.pop();
            }
        }
        kinds.map(|kept| {
            let ranked = kept.into_sorted_vec().into_iter();
            ranked
                .map(|(Reverse(count), [reference, hypothesis])| Confusion {
                    reference,
                    hypothesis,
                    count,
                })
                .collect()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Costs, score_pair};

    #[test]
    fn kinds_are_kept_apart_and_ranked_by_count_then_name() {
        let mut confusions = Confusions::default();
        let pairs: [(&[u32], &[u32]); 5] =
            [(&[7], &[8]), (&[7], &[8]), (&[3], &[4]), (&[1], &[2]), (&[5], &[])];
        for (reference, hypothesis) in pairs {
            confusions.add(reference, hypothesis, &score_pair(reference, hypothesis, Costs::Unit));
        }
        let [substitutions, deletions, insertions] =
            confusions.commonest(2, |id| id).map(|found| {
                found.iter().map(|it| (it.reference, it.hypothesis, it.count)).collect::<Vec<_>>()
            });
        assert_eq!(substitutions, [(Some(7), Some(8), 2), (Some(1), Some(2), 1)]);
        assert_eq!(deletions, [(Some(5), None, 1)]);
        assert_eq!(insertions, []);
    }
}
