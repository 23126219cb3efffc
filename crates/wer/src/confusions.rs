//! Which tokens go wrong most often.

use std::cmp::Reverse;

use dp_align::{Alignment, Op};
use foldhash::HashMap;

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

/// A tally of errors by the token ids involved.
#[derive(Debug, Clone, Default)]
pub struct Confusions(HashMap<(Option<u32>, Option<u32>), usize>);

impl Confusions {
    /// Adds the errors of `alignment`, which must be that of these two sequences.
    pub fn add(&mut self, reference: &[u32], hypothesis: &[u32], alignment: &Alignment) {
        for step in alignment.steps().filter(|step| step.op != Op::Match) {
            let token = |tokens: &[u32], index: Option<usize>| tokens.get(index?).copied();
            let pair = (token(reference, step.source), token(hypothesis, step.target));
            *self.0.entry(pair).or_default() += 1;
        }
    }

    /// The `limit` commonest errors of one kind. Equal counts are ordered by `name`, so the
    /// result does not depend on how ids were handed out.
    pub fn commonest<T: Ord + Copy>(
        &self,
        kind: Op,
        limit: usize,
        name: impl Fn(u32) -> T,
    ) -> Vec<Confusion<T>> {
        let sides = (kind.has_source(), kind.has_target());
        let mut found: Vec<_> = (self.0.iter())
            .filter(|((reference, hypothesis), _)| {
                (reference.is_some(), hypothesis.is_some()) == sides
            })
            .map(|(&(reference, hypothesis), &count)| {
                (Reverse(count), reference.map(&name), hypothesis.map(&name))
            })
            .collect();
        if found.len() > limit {
            found.select_nth_unstable(limit);
            found.truncate(limit);
        }
        found.sort_unstable();
        (found.into_iter())
            .map(|(Reverse(count), reference, hypothesis)| Confusion {
                reference,
                hypothesis,
                count,
            })
            .collect()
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
        let top = |kind| {
            let found = confusions.commonest(kind, 2, |id| id);
            found.iter().map(|c| (c.reference, c.hypothesis, c.count)).collect::<Vec<_>>()
        };
        assert_eq!(top(Op::Substitute), [(Some(7), Some(8), 2), (Some(1), Some(2), 1)]);
        assert_eq!(top(Op::Delete), [(Some(5), None, 1)]);
        assert_eq!(top(Op::Insert), []);
    }
}
