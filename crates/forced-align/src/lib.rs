//! CTC forced alignment: emissions and tokens in, the frames of each token out. [`refine`] then
//! refines word boundaries.
//!
//! [`align`] finds the best path exactly, with no beam. For `T` frames and `L` tokens it takes
//! O(`T·L`) time, a vector of tokens per step, and O(`T + L`) memory.
//!
//! ```
//! use forced_align::{Emissions, Options, align};
//!
//! // Three frames of log-probabilities for (blank, A, B).
//! let emissions = Emissions::new(&[-4., -1., -4., -1., -2., -5., -6., -6., -1.], 3)?;
//! let path = align(emissions, &[1, 2], Options::default())?;
//! assert_eq!(path.labels, [1, 0, 2]);
//! assert_eq!(path.spans, [0..1, 2..3]);
//! assert_eq!(path.score(), -3.0);
//! # Ok::<(), forced_align::Error>(())
//! ```

pub mod refine;
mod viterbi;

pub use viterbi::{Emissions, Error, Leeway, Options, Path, align};
