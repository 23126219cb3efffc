//! Marks where a transcript differs from a gold one, in CHAT's `%xsrep` and `%xsmor` tiers.

mod files;
mod folder;
mod marks;
mod metrics;
mod words;

pub use files::{Error, Options, file};
pub use folder::{Compared, folder};
pub use marks::annotate;
pub use metrics::{metrics_csv, summary_csv};
pub use wer::compare::{MarkCounts, Metrics};
