//! How well a recogniser's confidences foretell its errors.

use std::ops::AddAssign;

use dp_align::Op;

use super::{Aligned, Lexicon};

/// How near to 0 and 1 a confidence is allowed, so that its logarithm is finite.
const MARGIN: f64 = 1e-7;

/// The sums behind normalised cross entropy (NCE).
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct CrossEntropy {
    right: usize,
    wrong: usize,
    log_likelihood: f64,
}

impl CrossEntropy {
    /// The sums for one alignment. A word with no confidence has confidence 0.
    pub fn of(aligned: &Aligned, lexicon: &Lexicon) -> Self {
        let log_likelihood = |step: super::Step| {
            let confidence = lexicon.timing(step.hypothesis?)?.confidence.unwrap_or(0.0);
            let confidence = confidence.clamp(MARGIN, 1.0 - MARGIN);
            Some(if step.op == Op::Match { confidence } else { 1.0 - confidence }.log2())
        };
        Self {
            right: aligned.counts.hits,
            wrong: aligned.counts.substitutions + aligned.counts.insertions,
            log_likelihood: aligned.steps(lexicon).filter_map(log_likelihood).sum(),
        }
    }

    /// 1 for perfect confidences, and 0 for ones no better than the share of right words, or for
    /// no words. NaN when the words are all right or all wrong.
    pub fn normalised(&self) -> f64 {
        let (right, wrong) = (self.right as f64, self.wrong as f64);
        if right + wrong == 0.0 {
            return 0.0;
        }
        let share = right / (right + wrong);
        let entropy = -right * share.log2() - wrong * (1.0 - share).log2();
        (entropy + self.log_likelihood) / entropy
    }
}

impl AddAssign for CrossEntropy {
    fn add_assign(&mut self, other: Self) {
        self.right += other.right;
        self.wrong += other.wrong;
        self.log_likelihood += other.log_likelihood;
    }
}
