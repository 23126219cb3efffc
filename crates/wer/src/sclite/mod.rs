//! Scoring by the rules of NIST's sclite: its markup, its notion of a match, its cuts in time.
//!
//! A [`Lexicon`] turns text into [`Token`]s under a set of [`Rules`], and [`score`] aligns two runs
//! of them. Text without markup takes the same path as any other pair scored at sclite's costs.
//!
//! ```
//! use wer::sclite::{Lexicon, Rules, score};
//!
//! let mut lexicon = Lexicon::new(Rules { forgive_optional: true, ..Rules::default() });
//! let reference = lexicon.read("(uh) it's { ok / okay } now")?;
//! let hypothesis = lexicon.read("It's okay")?;
//! let counts = score(&lexicon, reference, hypothesis).counts;
//! assert_eq!((counts.hits, counts.deletions), (3, 1));
//! # Ok::<(), wer::sclite::UnclosedBrace>(())
//! ```

mod confidence;
mod lexicon;
mod limits;
mod markup;
mod pair;
mod rules;
mod spelling;
mod timeline;

pub use confidence::CrossEntropy;
pub use lexicon::{Lexicon, Timing, Token};
pub use limits::{TooLong, check_length};
pub use markup::UnclosedBrace;
pub use pair::{Aligned, Step, best_reading, has_markup, score};
pub use rules::{Case, Characters, Rules};
pub use spelling::Spelling;
pub use timeline::Timeline;
