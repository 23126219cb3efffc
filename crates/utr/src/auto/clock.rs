//! The grid of frames on which times are weighed.

use model::Millis;

/// A point of the grid.
pub(super) type Frame = i64;

/// A frame's length in milliseconds.
pub(super) const FRAME: u64 = 100;
/// Frames in a second.
pub(super) const SECOND: Frame = 1000 / FRAME as Frame;
/// A longer stretch in which nothing is known to happen is squeezed to this, so that the grid's
/// size depends on the number of words, whatever their times.
const LONGEST_SILENCE: u64 = 60_000;
/// How long a recording of unknown length is taken to run on after its last word.
const RUN_OUT: u64 = 3000;

pub(super) struct Clock {
    /// Times in the recording and on the grid, between which both advance evenly.
    knots: Vec<(u64, u64)>,
}

impl Clock {
    pub(super) fn new(spans: impl Iterator<Item = Millis>, duration: Option<u64>) -> Self {
        let mut events: Vec<u64> = spans.flat_map(|span| [span.start, span.end]).collect();
        events.sort();
        let last = events.last().copied().unwrap_or(0);
        let end = duration.unwrap_or(last.saturating_add(RUN_OUT)).max(last);
        let (mut knots, mut at) = (vec![(0, 0)], (0, 0));
        for event in events.into_iter().chain([end]) {
            let (before, step) = (at, event - at.0);
            at = (event, at.1 + step.min(LONGEST_SILENCE));
            if step > LONGEST_SILENCE {
                // Only the middle is squeezed, as speech may adjoin either side.
                let margin = LONGEST_SILENCE / 2 - FRAME;
                knots.extend([
                    (before.0 + margin, before.1 + margin),
                    (at.0 - margin, at.1 - margin),
                ]);
            }
        }
        knots.push(at);
        Self { knots }
    }

    pub(super) fn frame(&self, time: u64) -> Frame {
        (self.convert(time, |knot| knot) / FRAME) as Frame
    }

    /// The middle of a frame, which need not be whole.
    pub(super) fn time(&self, frame: f64) -> u64 {
        self.convert(((frame + 0.5) * FRAME as f64) as u64, |(time, grid)| (grid, time))
    }

    /// When the recording ends.
    pub(super) fn end(&self) -> u64 {
        self.knots[self.knots.len() - 1].0
    }

    fn convert(&self, value: u64, orient: impl Fn((u64, u64)) -> (u64, u64)) -> u64 {
        let after = self.knots.partition_point(|&knot| orient(knot).0 <= value);
        let from = orient(self.knots[after - 1]);
        let Some(to) = self.knots.get(after).map(|&knot| orient(knot)) else { return from.1 };
        if to.0 - from.0 == to.1 - from.1 {
            return from.1 + (value - from.0);
        }
        let scaled =
            u128::from(value - from.0) * u128::from(to.1 - from.1) / u128::from(to.0 - from.0);
        from.1 + scaled as u64
    }
}
