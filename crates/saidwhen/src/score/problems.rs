//! What can stop scoring, and what the user should hear of though it does not.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::path::PathBuf;

/// Why two sides, or two files of a batch, could not be scored.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A transcript could not be read.
    #[error(transparent)]
    Read(#[from] transcript::Error),
    /// A folder could not be listed.
    #[error(transparent)]
    Files(#[from] crate::files::Error),
    /// A folder has no transcripts.
    #[error("{} holds no transcripts", .0.display())]
    EmptyFolder(PathBuf),
    /// Two files of a folder have one stem, and different words.
    #[error("{} and {} have the same stem but different words; keep one", .0.display(), .1.display())]
    SameStem(PathBuf, PathBuf),
    /// The sides have different numbers of lines.
    #[error(
        "cannot pair the {} lines of {} with the {} of {}",
        reference.1, reference.0.display(), hypothesis.1, hypothesis.0.display()
    )]
    LineCounts {
        /// The reference, and its count.
        reference: (PathBuf, usize),
        /// The hypothesis, and its count.
        hypothesis: (PathBuf, usize),
    },
    /// Two lists of texts differ in length.
    #[error("there are {0} references but {1} hypotheses")]
    ListLengths(usize, usize),
    /// A file that must be paired by ids has none.
    #[error("{} has no ids to pair by", .0.display())]
    NoIds(PathBuf),
    /// The first fields of a text file may be ids or words.
    #[error("the lines of {} open with fields such as `{}`, which may be ids or words", path.display(), first.escape_debug())]
    IdsOrWords {
        /// The file.
        path: PathBuf,
        /// Its first field.
        first: String,
    },
    /// One text file seems to have ids, and the other side has none.
    #[error("the lines of {} seem to open with ids, such as `{}`, and {} has none", path.display(), first.escape_debug(), other.display())]
    OneSidedIds {
        /// The file with ids.
        path: PathBuf,
        /// Its first.
        first: String,
        /// The file without.
        other: PathBuf,
    },
    /// Most lines of a text file open with an id, but not all.
    #[error("{}, line {line}: it opens with no id, and most lines do", path.display())]
    LineWithoutId {
        /// The file.
        path: PathBuf,
        /// Counted from 1.
        line: usize,
    },
    /// A file has one id twice.
    #[error(transparent)]
    RepeatedId(transcript::Error),
    /// The column that was taken for the hypothesis seems to be the reference.
    #[error(
        "the column `{}` of {} equals the reference; is the hypothesis in `{}`?",
        column.escape_debug(), path.display(), other.escape_debug()
    )]
    SameColumn {
        /// The hypothesis.
        path: PathBuf,
        /// The column that was read.
        column: String,
        /// Another that holds words.
        other: String,
    },
    /// An item is too long to align as one.
    #[error(transparent)]
    TooLong(#[from] wer::sclite::TooLong),
    /// No id or file stem is on both sides.
    #[error(
        "the two sides have no id or file name in common: the reference has `{}` and the \
         hypothesis `{}`",
        reference.escape_debug(), hypothesis.escape_debug()
    )]
    NothingShared {
        /// One of the reference's.
        reference: String,
        /// One of the hypothesis's.
        hypothesis: String,
    },
    /// One side holds several recordings, and the other does not name them.
    #[error("{} holds several recordings that the other side does not name", .0.display())]
    SeveralRecordings(PathBuf),
    /// The hypothesis has recordings that the reference lacks.
    #[error("{} has recordings that the reference lacks: {}", path.display(), Few(names))]
    UnknownRecordings {
        /// The hypothesis.
        path: PathBuf,
        /// The recordings.
        names: Vec<String>,
    },
}

/// Something that may make a score mean less than it seems to.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Warning {
    /// These items have no hypothesis, and count as deletions.
    Missing(Vec<String>),
    /// These hypotheses have no reference, and are not scored.
    Unscored(Vec<String>),
    /// Words were scored in a script that has no spaces between them.
    Unspaced,
    /// The reference has no tokens, so the rate is the number of insertions.
    EmptyReference,
    /// cpWER was asked for, but a side names no speakers.
    NoSpeakers,
    /// An interval or a test was asked for, but there are not two items to resample.
    TooFewItems,
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing(ids) => write!(f, "no hypothesis, so counted as deletions: {}", Few(ids)),
            Self::Unscored(ids) => write!(f, "no reference, so not scored: {}", Few(ids)),
            Self::Unspaced => f.write_str("this script puts no spaces between words"),
            Self::EmptyReference => {
                f.write_str("the reference is empty, so the rate is the number of insertions")
            }
            Self::NoSpeakers => f.write_str("a side names no speakers, so cpWER takes it for one"),
            Self::TooFewItems => {
                f.write_str("an interval or a test needs two items or more, paired in the same way")
            }
        }
    }
}

/// The columns that were read, of sides that are tables or manifests.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Columns {
    /// The reference's. Only a folder has more than one.
    pub reference: BTreeSet<String>,
    /// The hypothesis's.
    pub hypothesis: BTreeSet<String>,
}

impl Columns {
    /// Whether neither side has columns.
    pub fn is_empty(&self) -> bool {
        self.reference.is_empty() && self.hypothesis.is_empty()
    }

    pub(super) fn add(&mut self, [reference, hypothesis]: [Option<&str>; 2]) {
        self.reference.extend(reference.map(str::to_owned));
        self.hypothesis.extend(hypothesis.map(str::to_owned));
    }
}

/// What pairing has to tell.
#[derive(Default)]
pub(super) struct Notes {
    /// Ids that only the reference has. They are scored against an empty hypothesis.
    pub missing: Vec<String>,
    /// Ids that only the hypothesis has.
    pub unscored: Vec<String>,
    pub columns: Columns,
    pub failures: Vec<Error>,
}

impl Notes {
    pub fn append(&mut self, other: Self) {
        self.missing.extend(other.missing);
        self.unscored.extend(other.unscored);
        self.columns.reference.extend(other.columns.reference);
        self.columns.hypothesis.extend(other.columns.hypothesis);
        self.failures.extend(other.failures);
    }
}

/// The first few of many names.
struct Few<'a>(&'a [String]);

impl Display for Few<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 10;
        for (index, name) in self.0.iter().take(SHOWN).enumerate() {
            write!(f, "{}`{}`", if index == 0 { "" } else { ", " }, name.escape_debug())?;
        }
        match self.0.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}
