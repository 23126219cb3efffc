//! Weights over a stretch of frames, and the kernels that carry them from one moment to another.

use std::ops::Range;

use super::clock::{Frame, SECOND};

/// Added to weights, so that none is ever zero and decay never reaches the slow subnormal numbers.
pub(super) const TINY: f64 = 1e-60;
/// Times this close to each other count as one answer.
const TOLERANCE: Frame = SECOND;

pub(super) type Band = Range<Frame>;

pub(super) fn width(band: &Band) -> usize {
    (band.end - band.start) as usize
}

#[derive(Debug, Clone, Default)]
pub(super) struct Curve {
    pub first: Frame,
    pub weights: Vec<f64>,
}

impl Curve {
    pub(super) fn flat(band: &Band, weight: f64) -> Self {
        Self { first: band.start, weights: vec![weight; width(band)] }
    }

    pub(super) fn band(&self) -> Band {
        self.first..self.first + self.weights.len() as Frame
    }

    /// The normalised product with a curve over the same band.
    pub(super) fn times(&self, other: &Self) -> Self {
        let weights = self.weights.iter().zip(&other.weights).map(|(a, b)| a * b);
        Self::normalised(self.first, weights.collect())
    }

    /// A curve in these proportions whose weights sum to one.
    pub(super) fn normalised(first: Frame, mut weights: Vec<f64>) -> Self {
        let scale = 1.0 / (weights.iter().sum::<f64>() + f64::MIN_POSITIVE);
        weights.iter_mut().for_each(|weight| *weight = *weight * scale + TINY);
        Self { first, weights }
    }

    pub(super) fn frames(&self) -> impl Iterator<Item = (Frame, f64)> {
        self.band().zip(self.weights.iter().copied())
    }

    pub(super) fn mean(&self) -> f64 {
        self.frames().map(|(frame, weight)| frame as f64 * weight).sum()
    }

    /// The heaviest place. With two likely places, the mean would be at neither.
    pub(super) fn peak(&self) -> Peak {
        let around = |centre: Frame| {
            let index =
                |frame: Frame| (frame - self.first).clamp(0, self.weights.len() as Frame) as usize;
            let (from, to) = (index(centre - TOLERANCE), index(centre + TOLERANCE + 1));
            (self.first + from as Frame..).zip(self.weights[from..to].iter().copied())
        };
        let mut merits = vec![0.0; self.weights.len() + 2 * TOLERANCE as usize];
        for (shift, offset) in (-TOLERANCE..=TOLERANCE).enumerate() {
            let taper = ((TOLERANCE + 1).pow(2) - offset.pow(2)) as f64;
            for (merit, weight) in merits[shift..].iter_mut().zip(&self.weights) {
                *merit += weight * taper;
            }
        }
        let rated = self.band().zip(&merits[TOLERANCE as usize..]);
        let centre = rated.max_by(|a, b| a.1.total_cmp(b.1)).map_or(self.first, |best| best.0);
        let mass: f64 = around(centre).map(|(_, weight)| weight).sum();
        let frame = around(centre).map(|(frame, weight)| frame as f64 * weight).sum::<f64>() / mass;
        Peak { frame, mass, band: centre - TOLERANCE..centre + TOLERANCE + 1 }
    }
}

pub(super) struct Peak {
    pub frame: f64,
    /// The chance that the truth lies in `band`.
    pub mass: f64,
    pub band: Band,
}

/// A weight on the distance from one moment to another: a sum of exponentials on one side of zero.
#[derive(Debug, Clone, Copy)]
pub(super) struct Kernel<const N: usize> {
    /// Whether it weighs distances of zero and more, or else those below zero.
    pub is_after: bool,
    /// What remains of each exponential with each further frame.
    pub decays: [f64; N],
    pub heights: [f64; N],
}

impl<const N: usize> Kernel<N> {
    /// Adds to each frame of `to` the weight that reaches it from `from`. If `backward`, `from` is
    /// the later moment. Takes time linear in their widths, however far apart they lie.
    pub(super) fn carry(&self, from: &Curve, to: &mut Curve, backward: bool) {
        self.run(from, to, backward, |weight, carried| {
            *weight += carried.iter().sum::<f64>();
        });
    }

    /// Each exponential's part in the weight of going from `from` to `to`.
    pub(super) fn shares(&self, from: &Curve, to: &mut Curve) -> [f64; N] {
        let mut shares = [0.0; N];
        self.run(from, to, false, |weight, carried| {
            for term in 0..N {
                shares[term] += *weight * carried[term];
            }
        });
        shares
    }

    /// Visits each frame of `to` that `from` reaches, with what each exponential carries there.
    #[inline]
    fn run(
        &self,
        from: &Curve,
        to: &mut Curve,
        backward: bool,
        mut visit: impl FnMut(&mut f64, [f64; N]),
    ) {
        let (source, target) = (from.band(), to.band());
        let is_rising = self.is_after != backward;
        // Steps count along the direction of travel, from the start of `from`.
        let lead = if is_rising { target.start - source.start } else { source.end - target.end };
        let lead = lead - Frame::from(!self.is_after);
        let at = |step: Frame, band: &Band| {
            if is_rising { step as usize } else { width(band) - 1 - step as usize }
        };
        let length = source.end - source.start;
        let (mut carried, mut step) = ([0.0; N], 0);
        while step < lead + target.end - target.start {
            if step == length && lead > length {
                for (carried, decay) in carried.iter_mut().zip(self.decays) {
                    *carried *= decay.powf((lead - length) as f64);
                }
                step = lead;
            }
            let weight = if step < length { from.weights[at(step, &source)] } else { TINY };
            for (term, carried) in carried.iter_mut().enumerate() {
                *carried = *carried * self.decays[term] + weight * self.heights[term];
            }
            if step >= lead {
                visit(&mut to.weights[at(step - lead, &target)], carried);
            }
            step += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_kernel_carries_weight_as_the_plain_sum_does() {
        let from = Curve { first: 10, weights: vec![1.0, 0.0, 2.0, 4.0] };
        for (is_after, backward) in [(true, true), (true, false), (false, true), (false, false)] {
            for first in 0..20 {
                let mut to = Curve::flat(&(first..first + 5), 0.0);
                Kernel { is_after, decays: [0.5], heights: [3.0] }.carry(&from, &mut to, backward);
                for (frame, carried) in to.frames() {
                    let plain = from.frames().map(|(source, weight)| {
                        let distance = if backward { source - frame } else { frame - source };
                        let steps = if is_after { distance } else { -distance - 1 };
                        if steps < 0 { 0.0 } else { 3.0 * weight * 0.5f64.powi(steps as i32) }
                    });
                    assert!((carried - plain.sum::<f64>()).abs() < 1e-12);
                }
            }
        }
    }
}
