//! What a search is given, and why that may be refused.

use fearless_simd::{Level, dispatch};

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
    pub(super) scores: &'a [f32],
    pub(super) classes: usize,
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

    pub(super) fn frame(&self, frame: usize) -> &'a [f32] {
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
