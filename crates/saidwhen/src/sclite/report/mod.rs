//! sclite's reports, in the layout that scripts expect, misspellings included.

mod alignments;
mod detail;
mod fields;
mod sgml;
mod summary;

use std::io::{self, Write};

use self::fields::letter;
use super::System;

/// A report, in the order that sclite prints them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Report {
    /// Percentages by speaker.
    Sum,
    /// Counts by speaker.
    RawSum,
    /// Each speaker's commonest errors.
    Speakers,
    /// The commonest errors.
    Detail,
    /// The alignments, by speaker.
    Alignments,
    /// The alignments in order, with times and confidences.
    FullAlignments,
    /// The alignments, for other SCTK programs to read.
    Sgml,
}

impl Report {
    /// What sclite adds to the name of this report's file.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Sum => "sys",
            Self::RawSum => "raw",
            Self::Speakers => "spk",
            Self::Detail => "dtl",
            Self::Alignments => "pra",
            Self::FullAlignments => "prf",
            Self::Sgml => "sgml",
        }
    }

    /// Alignments are wrapped to fewer than `width` columns.
    pub fn write(self, system: &System, width: usize, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Sum => summary::percentages(system, out),
            Self::RawSum => summary::counts(system, out),
            Self::Speakers => {
                system.speakers.iter().try_for_each(|speaker| system.write_speaker(speaker, out))
            }
            Self::Detail => detail::overall(system, out),
            Self::Alignments => alignments::by_speaker(system, width, out),
            Self::FullAlignments => alignments::in_order(system, width, out),
            Self::Sgml => sgml::write(system, out),
        }
    }
}
