//! How far an error rate, or the gap between two, can be trusted.
//!
//! Items are taken as independent. Each round has a generator of its own, so that the results
//! depend on the seed and not on the number of threads.

use fastrand::Rng;
use rayon::prelude::*;
use serde::Serialize;

use crate::Counts;

/// The share of the bootstrap's rounds that an [`Interval`] covers.
pub const CONFIDENCE: f64 = 0.95;

/// How many random rounds to draw, and from which seed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Resampling {
    /// Time grows with rounds times items.
    pub rounds: usize,
    /// The same seed gives the same result.
    pub seed: u64,
}

impl Default for Resampling {
    fn default() -> Self {
        Self { rounds: 2000, seed: 0 }
    }
}

/// A percentile bootstrap interval at [`CONFIDENCE`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Interval {
    /// Its lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

/// How one system's error rate differs from another's on the same items.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Difference {
    /// The second system's rate less the first's: negative when the second is better.
    pub difference: f64,
    /// Its paired bootstrap interval.
    pub interval: Interval,
    /// The two-sided chance of so large a gap, were the systems interchangeable on each item.
    pub p_value: f64,
}

/// An item's errors, or the gap between two systems' errors, and its reference's length.
/// Narrow, because resampling reads items at random.
#[derive(Clone, Copy)]
struct Sample(i32, i32);

impl Resampling {
    /// The interval of the error rate. `None` for fewer than two items, or no rounds.
    pub fn interval(self, items: impl IntoIterator<Item = Counts>) -> Option<Interval> {
        let sample = |item: Counts| Sample(item.errors() as i32, item.ref_length() as i32);
        self.bootstrap(&items.into_iter().map(sample).collect::<Vec<_>>())
    }

    /// Compares two systems, given both their counts for each item. `None` for fewer than two
    /// items, or no rounds.
    pub fn compare(self, items: impl IntoIterator<Item = (Counts, Counts)>) -> Option<Difference> {
        let sample = |(first, second): (Counts, Counts)| {
            Sample(second.errors() as i32 - first.errors() as i32, first.ref_length() as i32)
        };
        let gaps: Vec<Sample> = items.into_iter().map(sample).collect();
        Some(Difference {
            interval: self.bootstrap(&gaps)?,
            difference: rate(gaps.iter().copied()),
            p_value: self.permutation_test(&gaps),
        })
    }

    fn bootstrap(self, samples: &[Sample]) -> Option<Interval> {
        if samples.len() < 2 || self.rounds == 0 {
            return None;
        }
        let mut rates = self.each_round(|mut random| {
            rate(samples.iter().map(|_| samples[random.usize(..samples.len())]))
        });
        rates.sort_unstable_by(f64::total_cmp);
        let tail = ((1.0 - CONFIDENCE) / 2.0 * self.rounds as f64) as usize;
        Some(Interval { low: rates[tail], high: rates[self.rounds - 1 - tail] })
    }

    /// Swaps the two systems on a random half of the items, and counts gaps as large as the real one.
    fn permutation_test(self, gaps: &[Sample]) -> f64 {
        let gaps: Vec<i64> = gaps.iter().map(|gap| gap.0.into()).filter(|&gap| gap != 0).collect();
        let observed = gaps.iter().sum::<i64>().abs();
        let as_large = self.each_round(|mut random| {
            let swapped = gaps.chunks(64).map(|gaps| {
                let swaps = random.u64(..);
                let sign = |bit: usize| 1 - 2 * (swaps >> bit & 1) as i64;
                gaps.iter().enumerate().map(|(bit, gap)| gap * sign(bit)).sum::<i64>()
            });
            swapped.sum::<i64>().abs() >= observed
        });
        // The real labelling counts as a round, so the chance is never zero.
        (1 + as_large.iter().filter(|&&large| large).count()) as f64 / (1 + self.rounds) as f64
    }

    fn each_round<T: Send>(self, round: impl Fn(Rng) -> T + Sync + Send) -> Vec<T> {
        let mut seeds = Rng::with_seed(self.seed);
        let generators: Vec<Rng> = (0..self.rounds).map(|_| seeds.fork()).collect();
        generators.into_par_iter().map(round).collect()
    }
}

fn rate(samples: impl Iterator<Item = Sample>) -> f64 {
    let (errors, length) = samples.fold((0, 0), |(errors, length), Sample(more, longer)| {
        (errors + i64::from(more), length + i64::from(longer))
    });
    errors as f64 / length.max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn item(substitutions: usize) -> Counts {
        Counts { hits: 10 - substitutions, substitutions, ..Counts::default() }
    }

    #[test]
    fn the_interval_agrees_with_the_normal_approximation() {
        // Rates of 0 and 0.4 in turn: mean 0.2, standard error 0.2 / sqrt(400).
        let items = || (0..400).map(|index| item(index % 2 * 4));
        let interval = Resampling::default().interval(items()).unwrap();
        assert!((interval.low - (0.2 - 0.0196)).abs() < 0.002, "{interval:?}");
        assert!((interval.high - (0.2 + 0.0196)).abs() < 0.002, "{interval:?}");
        assert_eq!(Resampling::default().interval(items()), Some(interval));
        assert_eq!(Resampling::default().interval([item(1)]), None);
    }

    #[test]
    fn the_p_value_agrees_with_the_exact_sign_test() {
        // Better on 8 items of 10, each by one error: 2 * (1 + 10 + 45) / 1024.
        let items = (0..10).map(|index| (item(1), item(if index < 8 { 0 } else { 2 })));
        let found = Resampling { rounds: 20_000, seed: 3 }.compare(items).unwrap();
        assert_eq!(found.difference, -0.06);
        assert!((found.p_value - 112.0 / 1024.0).abs() < 0.01, "{found:?}");
    }

    #[test]
    fn equal_systems_do_not_differ() {
        let found = Resampling::default().compare((0..9).map(|n| (item(n), item(n)))).unwrap();
        assert_eq!((found.difference, found.p_value, found.interval.high), (0.0, 1.0, 0.0));
    }
}
