//! The one model of a timed transcript. Every format is read into it and written from it, and
//! every pipeline takes it and gives it back.
//!
//! ```
//! use model::{Doubt, Span, Status, Timing, Utterance, Word};
//!
//! let guess = Timing::Estimated(Span { start: 0.75, end: 1.25 }, Doubt::BetweenNeighbours);
//! let said = Utterance::from_words(vec![Word::timed("red", 0.5, 0.75), Word::new("kite", guess)]);
//! assert_eq!(said.timing.span(), Some(Span { start: 0.5, end: 1.25 }));
//! assert_eq!(said.words()[1].status(), Status::Estimated);
//! ```

mod language;
mod marks;
mod span;
mod timing;
mod transcript;
mod utterance;
mod word;

pub use language::Language;
pub use marks::{Kind, Marks, Overlap, OverlapMark, Unworded};
pub use span::{Millis, Span, clock, millis, seconds};
pub use timing::{Doubt, Status, Timing};
pub use transcript::Transcript;
pub use utterance::{Content, Utterance};
pub use word::{Phone, Word};
