//! What the check keeps of the source: scopes, the names they bind and the paths they mention.

use std::path::PathBuf;
use std::sync::Arc;

use super::report::{Location, Violation};

/// `$crate` in a macro body, as an identifier that parses.
pub const DOLLAR_CRATE: &str = "__dollar_crate";
/// Any other `$name` in a macro body.
pub const METAVARIABLE: &str = "__metavariable";

/// The root module of the crate at place `n` in the workspace is scope `n`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ScopeId(pub usize);

#[derive(Default)]
pub struct Index {
    /// Sorted by id once all is loaded, so that an id is a position.
    pub scopes: Vec<Scope>,
    pub bindings: Vec<Binding>,
    pub mentions: Vec<Mention>,
    pub macros: Vec<MacroRules>,
    pub invocations: Vec<Invocation>,
    /// The update of each function that looks like DP.
    pub recurrences: Vec<Origin>,
    /// With the package that each was found in.
    pub problems: Vec<(usize, Violation)>,
}

impl Index {
    pub fn append(&mut self, mut other: Self) {
        self.scopes.append(&mut other.scopes);
        self.bindings.append(&mut other.bindings);
        self.mentions.append(&mut other.mentions);
        self.macros.append(&mut other.macros);
        self.invocations.append(&mut other.invocations);
        self.recurrences.append(&mut other.recurrences);
        self.problems.append(&mut other.problems);
    }

    /// `scope`, then each scope around it, out to the crate root.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = &Scope> {
        std::iter::successors(Some(&self.scopes[scope.0]), |s| Some(&self.scopes[s.parent?.0]))
    }

    /// The modules among [`Self::outwards`].
    pub fn modules(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        self.outwards(scope).filter(|scope| scope.name().is_some()).map(|scope| scope.id)
    }

    pub fn contains(&self, outer: ScopeId, inner: ScopeId) -> bool {
        self.outwards(inner).any(|scope| scope.id == outer)
    }

    /// The crate's name, then each module's down to `scope`.
    pub fn path_of(&self, scope: ScopeId) -> Vec<String> {
        let mut path: Vec<_> = self.outwards(scope).filter_map(Scope::name).cloned().collect();
        path.reverse();
        path
    }
}

pub struct Scope {
    pub id: ScopeId,
    pub parent: Option<ScopeId>,
    pub krate: usize,
    pub kind: ScopeKind,
}

impl Scope {
    pub fn name(&self) -> Option<&String> {
        if let ScopeKind::Module(name) = &self.kind { Some(name) } else { None }
    }
}

pub enum ScopeKind {
    Module(String),
    Block,
    MacroBody,
}

/// A module and a function may share a name, since each has a namespace of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    Type,
    Value,
}

#[derive(Clone)]
pub struct Path {
    /// Whether it starts with `::`.
    pub global: bool,
    pub segments: Vec<String>,
}

pub struct Binding {
    pub scope: ScopeId,
    /// `*` for a glob import.
    pub name: String,
    /// It is visible within its ancestor this many modules below the crate root, or everywhere.
    pub visible_within: Option<usize>,
    /// False if a `cfg` or a macro may drop it, so that it cannot be trusted to shadow.
    pub certain: bool,
    pub target: Target,
}

pub const GLOB: &str = "*";

pub enum Target {
    Module(ScopeId),
    Function,
    Item(Namespace),
    Import(Path),
    /// `use path::{self}` and `use path::*`, whose path cannot be a function.
    ModuleImport(Path),
    ExternCrate(String),
}

/// The item that the allowlist names as `function`.
pub struct Holder {
    pub name: String,
    pub is_public_method: bool,
}

/// Where something is written.
#[derive(Clone)]
pub struct Origin {
    pub scope: ScopeId,
    pub holder: Option<Arc<Holder>>,
    pub file: Arc<str>,
    pub line: usize,
    pub column: usize,
    pub width: usize,
}

impl Origin {
    /// What the allowlist calls its holder.
    pub fn function(&self) -> String {
        self.holder.as_ref().map_or("<module>", |holder| &holder.name).to_owned()
    }

    pub fn location(&self) -> Location {
        let Self { line, column, width, .. } = *self;
        Location { file: self.file.to_string(), line, column, width }
    }
}

/// A path used as a value.
pub struct Mention {
    pub origin: Origin,
    pub path: Path,
    /// The scope of a local variable of this name, which only items further in can shadow.
    pub local_in: Option<ScopeId>,
    /// A built-in macro around it that makes it mere text, unless the workspace redefines that.
    pub quoted_by: Option<&'static str>,
}

pub struct MacroRules {
    pub name: String,
    pub body: ScopeId,
    pub file: Arc<str>,
    pub exported: bool,
    /// The names in the body's `mod name;` items, which may be metavariables.
    pub modules: Vec<String>,
}

pub struct Invocation {
    pub name: String,
    pub origin: Origin,
    /// The identifiers among its arguments.
    pub arguments: Vec<String>,
    /// Set where the expansion may add items.
    pub place: Option<Place>,
}

/// Where in a module tree some source stands.
#[derive(Clone)]
pub struct Place {
    pub krate: usize,
    pub scope: ScopeId,
    /// Modules below the crate root.
    pub depth: usize,
    /// What `#[path]` is relative to.
    pub path_folder: Arc<PathBuf>,
    /// Where the files of child modules lie.
    pub module_folder: Arc<PathBuf>,
    pub holder: Option<Arc<Holder>>,
    /// False in test-only code, which is only checked for syntax.
    pub is_runtime: bool,
    /// Whether some builds leave this code out, so that its files need not exist.
    pub is_optional: bool,
    /// The files that led here, to stop at a cycle.
    pub files: Vec<Arc<str>>,
}
