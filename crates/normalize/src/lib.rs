//! Named text normalisers, and numbers as words. Time and memory are linear in the text.
//!
//! ```
//! use normalize::{Normalizer, Preset, spoken_forms};
//!
//! let basic = Normalizer::new(Preset::Basic);
//! assert_eq!(basic.words("“We’re down -3.5%,” she said."), ["we're", "down", "-3.5%", "she", "said"]);
//!
//! let english = Normalizer::new(Preset::English);
//! assert_eq!(english.words("um, it's twenty twenty"), english.words("It is 2020."));
//!
//! assert_eq!(spoken_forms("42"), ["forty two", "four two"]);
//! ```

mod basic;
mod english;
mod normalizer;
mod split;
mod substitution;

pub use basic::{basic_word, fold_case};
pub use english::spoken::{read_together, spoken_forms};
pub use normalizer::{Normalizer, Preset, UnknownPreset};
pub use split::{at_dashes, is_unspaced, mixed, split_footnotes};
pub use substitution::{RuleError, parse_substitutions};
