//! Results laid out for people: text for a terminal, and pages for a browser.

mod alignment;
mod summary;
mod table;
mod wer_page;

pub use alignment::write_alignments;
pub use summary::write_summary;
pub use wer_page::write_wer_page;
