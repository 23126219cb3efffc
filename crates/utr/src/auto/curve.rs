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
        let taper = |offset: Frame| ((TOLERANCE + 1).pow(2) - offset.pow(2)) as f64;
        let merit =
            |centre| around(centre).map(|(frame, w)| w * taper(frame - centre)).sum::<f64>();
        let rated = self.band().map(|centre| (merit(centre), centre));
        let centre = rated.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(self.first, |best| best.1);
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

/// An exponential weight on the distance from one moment to another.
#[derive(Debug, Clone, Copy)]
pub(super) struct Term {
    /// Whether it weighs distances of zero and more, or else those below zero.
    pub is_after: bool,
    /// What remains of the weight with each further frame.
    pub decay: f64,
    pub height: f64,
}

impl Term {
    /// Adds to each frame of `to` the weight that reaches it from `from`. If `backward`, `from` is
    /// the later moment. Takes time linear in their widths, however far apart they lie.
    pub(super) fn carry(self, from: &Curve, to: &mut Curve, backward: bool) {
        let (source, target) = (from.band(), to.band());
        if self.is_after != backward {
            let lead = target.start - source.start;
            self.run(from.weights.iter(), to.weights.iter_mut(), lead);
        } else {
            let lead = source.end - target.end;
            self.run(from.weights.iter().rev(), to.weights.iter_mut().rev(), lead);
        }
    }

    /// `lead` is how many frames sooner `from` begins.
    fn run<'a>(
        self,
        mut from: impl Iterator<Item = &'a f64>,
        to: impl Iterator<Item = &'a mut f64>,
        lead: Frame,
    ) {
        let lead = lead - Frame::from(!self.is_after);
        let (mut carried, mut ahead) = (0.0, lead);
        for weight in from.by_ref().take(lead.max(0) as usize) {
            (carried, ahead) = (carried * self.decay + weight, ahead - 1);
        }
        if ahead > 0 {
            carried *= self.decay.powf(ahead as f64);
        }
        for weight in to.skip((-lead).max(0) as usize) {
            carried = carried * self.decay + from.next().unwrap_or(&TINY);
            *weight += carried * self.height;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_term_carries_weight_as_the_plain_sum_does() {
        let from = Curve { first: 10, weights: vec![1.0, 0.0, 2.0, 4.0] };
        for (is_after, backward) in [(true, true), (true, false), (false, true), (false, false)] {
            for first in 0..20 {
                let mut to = Curve::flat(&(first..first + 5), 0.0);
                Term { is_after, decay: 0.5, height: 3.0 }.carry(&from, &mut to, backward);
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
