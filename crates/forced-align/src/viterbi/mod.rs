//! The best CTC path: what is asked, what is checked and what comes back.

mod input;
mod kernel;
#[cfg(test)]
mod tests;
mod traceback;
mod trellis;

use std::ops::Range;

use fearless_simd::Level;

pub use self::input::{Emissions, Error, Leeway, Options};
use traceback::State;
use trellis::Trellis;

/// The best path through the frames.
#[derive(Debug, Clone, PartialEq)]
pub struct Path {
    /// The class of each frame. Frames spent away have the blank.
    pub labels: Vec<u32>,
    /// The score of each frame.
    pub scores: Vec<f32>,
    /// The frames of each target. A skipped target has none.
    pub spans: Vec<Range<usize>>,
    /// The frames of each departure that [`Leeway`] allowed.
    pub departures: Vec<Range<usize>>,
}

impl Path {
    /// The sum of the frames' scores, without the costs of breaks and skips.
    pub fn score(&self) -> f64 {
        self.scores.iter().copied().map(f64::from).sum()
    }
}

/// Finds the likeliest path that spells `targets`.
///
/// **Ties.** Read from the last frame to the first, the path stays in its state if it can, and
/// otherwise prefers a blank to a token, and either to a departure. So of equally good paths it
/// takes the one that moves on earliest. Every processor gives the same path.
///
/// Scores are summed in `f32`, relative to the best of each 64th frame, so that their resolution
/// lasts for hours.
pub fn align(emissions: Emissions, targets: &[u32], options: Options) -> Result<Path, Error> {
    align_at(Level::new(), emissions, targets, options)
}

fn align_at(
    level: Level,
    emissions: Emissions,
    targets: &[u32],
    options: Options,
) -> Result<Path, Error> {
    check(emissions, targets, &options)?;
    let fanout = traceback::fanout(emissions, targets.len(), &options)?;
    let trellis = Trellis::new(emissions, targets, &options);
    let frames = emissions.frames();
    let mut path = Path {
        labels: vec![options.blank; frames],
        scores: vec![0.0; frames],
        spans: vec![0..0; targets.len()],
        departures: Vec::new(),
    };
    traceback::walk_back(level, &trellis, fanout, |frame, node| {
        if node.state == State::Token {
            let span = &mut path.spans[node.slot - 1];
            *span = frame..span.end.max(frame + 1);
            path.labels[frame] = targets[node.slot - 1];
        }
        path.scores[frame] = emissions.frame(frame)[path.labels[frame] as usize];
        if node.state == State::Away {
            path.scores[frame] = trellis.away[frame];
            match path.departures.last_mut() {
                Some(departure) if departure.start == frame + 1 => departure.start = frame,
                _ => path.departures.push(frame..frame + 1),
            }
        }
    })?;
    path.departures.reverse();
    Ok(path)
}

fn check(emissions: Emissions, targets: &[u32], options: &Options) -> Result<(), Error> {
    let (classes, blank) = (emissions.classes, options.blank);
    if blank as usize >= classes {
        return Err(Error::BlankOutOfRange { blank, classes });
    }
    for (position, &id) in targets.iter().enumerate() {
        if id as usize >= classes {
            return Err(Error::TargetOutOfRange { position, id, classes });
        }
        if id == blank {
            return Err(Error::TargetIsBlank { position });
        }
    }
    if let Some(Leeway { breaks, absorb, skip }) = options.leeway {
        let sound = breaks.len() == targets.len() + 1
            && breaks.iter().chain([&absorb, &skip]).all(|&cost| cost >= 0.0)
            && (skip * breaks.len() as f32).is_finite();
        if !sound {
            return Err(Error::Leeway);
        }
    }
    let (tokens, given) = (targets.len(), emissions.frames());
    let repeats = targets.windows(2).filter(|pair| pair[0] == pair[1]).count();
    let may_skip = options.leeway.is_some() && given > 0;
    if given < tokens + repeats && !may_skip {
        return Err(Error::TooFewFrames { tokens, repeats, given });
    }
    Ok(())
}
