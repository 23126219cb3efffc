//! What the check found.

use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

/// The outcome of a check. It passed if there is no violation.
#[derive(Debug, Serialize)]
pub struct Report {
    /// Every site, allowed or not, by file and line.
    pub sites: Vec<Site>,
    /// Every function that looks like DP outside a guarded module, if the allowlist asks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub recurrences: Vec<Recurrence>,
    /// Every breach of the policy.
    pub violations: Vec<Violation>,
    /// What looks like a mistake but breaks no rule.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(super) root: PathBuf,
}

/// A place in a file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Location {
    /// Relative to the root, with `/` between folders.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// How many characters to underline.
    #[serde(skip)]
    pub(super) width: usize,
}

impl Location {
    /// The rest of a line.
    pub(super) fn from(file: &str, line: usize, column: usize) -> Self {
        Self { file: file.to_owned(), line, column, width: usize::MAX }
    }
}

/// A call of a guarded function, or a mention of it as a value.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Site {
    /// Where the function is named.
    #[serde(flatten)]
    pub at: Location,
    /// The function, `Type::method`, constant or `macro!` that holds the site.
    pub function: String,
    /// The entry under `guarded` that it reaches.
    pub calls: String,
    /// Whether a sound entry with the right count covers it.
    pub allowed: bool,
}

impl std::ops::Deref for Site {
    type Target = Location;

    fn deref(&self) -> &Location {
        &self.at
    }
}

/// A function that looks like DP written by hand.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Recurrence {
    /// Where it updates its table.
    #[serde(flatten)]
    pub at: Location,
    /// The function, or `Type::method`.
    pub function: String,
    /// Whether a sound entry under `recurrences` covers it.
    pub allowed: bool,
}

/// One breach of the policy.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Violation {
    /// What to look at.
    #[serde(flatten)]
    pub at: Location,
    /// The rule that was broken.
    pub code: Code,
    /// What is wrong.
    pub message: String,
    /// An allowlist entry to complete and paste.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
}

impl Violation {
    pub(super) fn new(code: Code, at: Location, message: String) -> Self {
        Self { at, code, message, entry: None }
    }
}

/// The rules, each explained by its help text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "`Code::describe` says what each one means")]
pub enum Code {
    UnlistedCall,
    UnguardedRecurrence,
    WrongCount,
    StaleEntry,
    DuplicateEntry,
    MissingJustification,
    InvalidClass,
    UnknownKey,
    InvalidEntry,
    DpFree,
    ParseError,
    MissingFile,
    UnresolvedInclude,
    StaleInventory,
}

impl Code {
    /// What to do with the entry that a violation offers.
    pub(super) fn otherwise(self) -> &'static str {
        match self {
            Self::UnguardedRecurrence => "if not, say why in this entry under `recurrences`:",
            _ => "if not, complete this entry under `sites`:",
        }
    }

    /// The name that diagnostics show, and what to do about it.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::UnlistedCall => (
                "unlisted-call",
                "would an index or a span do? Tokens that came from these words map back to them without DP",
            ),
            Self::UnguardedRecurrence => (
                "unguarded-recurrence",
                "if it aligns two sequences, give it a module of its own and list it under `guarded`",
            ),
            Self::WrongCount => (
                "wrong-count",
                "would an index or a span do? If each call is needed, correct `count` and the justification",
            ),
            Self::StaleEntry => {
                ("stale-entry", "delete the entry, or follow the code if it moved or was renamed")
            }
            Self::DuplicateEntry => {
                ("duplicate-entry", "keep one entry; that of a site takes a `count`")
            }
            Self::MissingJustification => {
                ("missing-justification", "say in a sentence why no index or span can do this job")
            }
            Self::InvalidClass => (
                "invalid-class",
                "use `intrinsic` or `correctness-critical`; avoidable DP cannot be allowlisted",
            ),
            Self::UnknownKey => ("unknown-key", "correct its spelling, or make it a # comment"),
            Self::InvalidEntry => ("invalid-entry", "docs/dp-policy.md shows the allowlist's form"),
            Self::DpFree => {
                ("dp-free", "move the code that needs this dependency to another package")
            }
            Self::ParseError => ("parse-error", "a file that does not parse could hide a site"),
            Self::MissingFile => ("missing-file", "a file that cannot be read could hide a site"),
            Self::UnresolvedInclude => (
                "unresolved-include",
                "this package can reach DP: include a literal path, or list this file under `generated`",
            ),
            Self::StaleInventory => ("stale-inventory", "run `cargo xtask dp-inventory`"),
        }
    }
}

impl Serialize for Code {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.describe().0)
    }
}

/// `path` as reports and the allowlist spell it. `root` is canonical.
pub(super) fn relative(root: &Path, path: &Path) -> String {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let shared = root.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = root.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}
