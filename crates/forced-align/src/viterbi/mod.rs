//! The best CTC path: what is asked, what is checked and what comes back.

mod kernel;
#[cfg(test)]
mod tests;
mod traceback;
mod trellis;

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use traceback::State;
use trellis::Trellis;

/// Why no path was found.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The scores do not fill a whole number of frames.
    #[error("{values} scores do not make whole frames of {classes} classes")]
    Shape {
        /// How many scores there are.
        values: usize,
        /// How many each frame should have.
        classes: usize,
    },
    /// A score is NaN, or too large to add up.
    #[error("the score of class {class} in frame {frame} is NaN or infinitely large")]
    NotANumber {
        /// Its frame.
        frame: usize,
        /// Its class.
        class: usize,
    },
    /// The blank is not one of the classes.
    #[error("the blank is {blank}, but there are only {classes} classes")]
    BlankOutOfRange {
        /// The blank's index.
        blank: u32,
        /// How many classes there are.
        classes: usize,
    },
    /// A target is not one of the classes.
    #[error("target {position} is {id}, but there are only {classes} classes")]
    TargetOutOfRange {
        /// Where it stands among the targets.
        position: usize,
        /// Its value.
        id: u32,
        /// How many classes there are.
        classes: usize,
    },
    /// A target is the blank.
    #[error("target {position} is the blank")]
    TargetIsBlank {
        /// Where it stands among the targets.
        position: usize,
    },
    /// The targets cannot fit.
    #[error(
        "{} frames are needed ({tokens} tokens, and {repeats} for blanks between repeats), \
         but {given} were given",
        tokens + repeats
    )]
    TooFewFrames {
        /// How many targets there are.
        tokens: usize,
        /// How many of them equal the one before.
        repeats: usize,
        /// How many frames there are.
        given: usize,
    },
    /// The [`Leeway`] does not fit the targets.
    #[error("leeway needs one break more than there are targets, and no negative or NaN cost")]
    Leeway,
    /// Every path crosses a score of minus infinity.
    #[error("every path has probability zero")]
    NoPath,
    /// [`Options::memory_limit`] is too low.
    #[error("the alignment needs {needed} bytes, but the limit is {limit}")]
    MemoryLimit {
        /// The least limit that would do.
        needed: usize,
        /// The limit.
        limit: usize,
    },
}

/// Log-probabilities, frame after frame. Minus infinity rules a class out.
#[derive(Debug, Clone, Copy)]
pub struct Emissions<'a> {
    scores: &'a [f32],
    classes: usize,
}

impl<'a> Emissions<'a> {
    /// Reads `scores` as rows of `classes` values.
    pub fn new(scores: &'a [f32], classes: usize) -> Result<Self, Error> {
        if classes == 0 || !scores.len().is_multiple_of(classes) {
            return Err(Error::Shape { values: scores.len(), classes });
        }
        // Leaves room for sums, and is false for NaN.
        let usable = |score: &f32| *score <= 1e30;
        // A fold has no early exit, so it vectorises.
        let unusable = dispatch!(Level::new(), _ => scores.iter().fold(0, |any, score| any | u32::from(!usable(score))));
        if unusable != 0 {
            let at = scores.iter().take_while(|score| usable(score)).count();
            return Err(Error::NotANumber { frame: at / classes, class: at % classes });
        }
        Ok(Self { scores, classes })
    }

    /// How many frames there are.
    pub fn frames(&self) -> usize {
        self.scores.len() / self.classes
    }

    fn frame(&self, frame: usize) -> &'a [f32] {
        &self.scores[frame * self.classes..][..self.classes]
    }
}

/// How to align.
#[derive(Debug, Clone, Copy)]
pub struct Options<'a> {
    /// The class that means "no token". The default is 0.
    pub blank: u32,
    /// Lets the path leave the targets. Without it, every target is found and explains all speech.
    pub leeway: Option<Leeway<'a>>,
    /// The most bytes to allocate, result included. A low limit costs time, never exactness.
    /// Unlimited, the default, takes about 16 bytes a frame and 350 a token, or 1,300 a token
    /// with leeway.
    pub memory_limit: usize,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { blank: 0, leeway: None, memory_limit: usize::MAX }
    }
}

/// What it costs to depart from the targets, for transcripts that omit or add words.
///
/// A departure leaves at one break, stays away for one frame or more, and returns at the same or
/// a later break. It absorbs whatever is said meanwhile, and skips the targets between the two.
/// Costs are subtracted from the log-probability.
#[derive(Debug, Clone, Copy)]
pub struct Leeway<'a> {
    /// The cost of leaving or returning before each target, and after the last. Infinity forbids.
    pub breaks: &'a [f32],
    /// A frame spent away scores as its blank, or as its likeliest class less this.
    pub absorb: f32,
    /// The cost of each skipped target.
    pub skip: f32,
}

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
