//! Which functions the paths under `guarded` stand for, under any name.

use std::collections::BTreeSet;

use super::index::{GLOB, Index, Namespace, Origin, ScopeId, Target};
use super::resolve::{Def, Resolver};
use super::workspace::Workspace;

/// One entry under `guarded`.
pub struct Guard<'a> {
    segments: &'a [String],
    /// Each function that it names, with the module that it names it through.
    functions: Vec<(Def, ScopeId)>,
}

pub fn segments(guarded: &[String]) -> Vec<Vec<String>> {
    let split = |path: &String| {
        let parts = path.split("::").map(|part| part.trim().trim_start_matches("r#"));
        parts.filter(|part| !["", "crate"].contains(part)).map(str::to_owned).collect()
    };
    guarded.iter().map(split).collect()
}

fn defining_scope(def: &Def) -> Option<ScopeId> {
    if let Def::Item(scope, _) | Def::Unseen(scope, _) = def { Some(*scope) } else { None }
}

impl<'a> Guard<'a> {
    pub fn new(resolver: &mut Resolver, segments: &'a [String]) -> Self {
        let index = resolver.index;
        let mut functions = Vec::new();
        let Some((name, prefix)) = segments.split_last() else {
            return Self { segments, functions };
        };
        let parents = match prefix.split_first() {
            Some((first, rest)) => {
                let modules = modules_called(resolver, first);
                resolver.members(modules, rest, Namespace::Type)
            }
            None => {
                let bindings = index.bindings.iter().filter(|binding| binding.name == *name);
                bindings.map(|binding| Def::Module(binding.scope)).collect()
            }
        };
        for parent in parents {
            if let Def::Module(home) = parent {
                let defs =
                    resolver.members(vec![parent], std::slice::from_ref(name), Namespace::Value);
                functions.extend(defs.into_iter().map(|def| (def, home)));
            }
        }
        Self { segments, functions }
    }

    pub fn covers(&self, def: &Def) -> bool {
        let by_path = matches!(def, Def::Foreign(path) if path.ends_with(self.segments));
        by_path || self.functions.iter().any(|(function, _)| function == def)
    }

    /// Whether `scope` lies in the guarded module of `def`. A module that merely borrows the
    /// guarded one's name and imports the function does not count.
    pub fn is_home(&self, index: &Index, def: &Def, scope: ScopeId) -> bool {
        let (Some(defined), true) = (defining_scope(def), self.segments.len() > 1) else {
            return false;
        };
        let homes = || self.functions.iter().filter(|(f, _)| f == def).map(|&(_, home)| home);
        let is_reexported = !homes().any(|home| index.contains(home, defined));
        let krate = |scope: ScopeId| index.scopes[scope.0].krate;
        homes().any(|home| {
            let owns =
                index.contains(home, defined) || is_reexported && krate(home) == krate(defined);
            owns && index.contains(home, scope)
        })
    }

    /// Whether `scope` lies in the guarded module of any function that it names.
    pub fn shelters(&self, index: &Index, scope: ScopeId) -> bool {
        self.functions
            .iter()
            .any(|(def, _)| matches!(def, Def::Item(..)) && self.is_home(index, def, scope))
    }

    /// Whether it names the function that holds `origin`.
    pub fn names(&self, origin: &Origin) -> bool {
        origin
            .holder
            .as_ref()
            .is_some_and(|h| self.covers(&Def::Item(origin.scope, h.name.clone())))
    }

    /// The crates that define the function: those where it is seen, else those where it may be.
    pub fn crates(&self, index: &Index) -> impl Iterator<Item = usize> {
        let is_seen = self.functions.iter().any(|(def, _)| matches!(def, Def::Item(..)));
        let defs =
            self.functions.iter().filter(move |(def, _)| !is_seen || matches!(def, Def::Item(..)));
        defs.filter_map(|(def, _)| Some(index.scopes[defining_scope(def)?.0].krate))
    }

    pub fn is_defined(&self) -> bool {
        self.functions.iter().any(|(def, _)| !matches!(def, Def::Unseen(..)))
    }
}

/// The modules and crates that have `name`, or that are publicly re-exported under it. If there
/// is none, those that any import or manifest renames to it.
fn modules_called(resolver: &mut Resolver, name: &str) -> Vec<Def> {
    let index = resolver.index;
    let is_library = |krate: usize| resolver.workspace.crates[krate].is_library;
    let named = index.scopes.iter().filter(|scope| scope.name().is_some_and(|own| own == name));
    let named = named.filter(|scope| scope.parent.is_some() || is_library(scope.krate));
    let mut modules: Vec<_> = named.map(|scope| Def::Module(scope.id)).collect();
    let any_alias = modules.is_empty();
    for (id, binding) in index.bindings.iter().enumerate() {
        if binding.name == name && (any_alias || binding.visible_within.is_none()) {
            modules.extend(resolver.target(id, Namespace::Type));
        }
    }
    if any_alias {
        let crates = 0..resolver.workspace.crates.len();
        modules.extend(crates.flat_map(|krate| resolver.dependencies(krate, name)));
    }
    modules
}

/// A function that other crates can call.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PublicFunction {
    /// Its shortest public path, or `Type::method`.
    pub path: String,
    /// Whether an entry under `guarded` covers it, which none can for a method.
    pub guarded: bool,
}

pub fn public_functions(
    workspace: &Workspace,
    index: &Index,
    guarded: &[String],
    krate: usize,
) -> Vec<PublicFunction> {
    let paths = segments(guarded);
    Resolver::new(workspace, index, &paths).settle(|resolver| {
        let guards: Vec<_> = paths.iter().map(|path| Guard::new(resolver, path)).collect();
        let is_guarded = |def: &Def| guards.iter().any(|guard| guard.covers(def));
        let mut found = BTreeSet::new();
        for (path, def) in exports(resolver, krate) {
            found.insert(PublicFunction { path, guarded: is_guarded(&def) });
        }
        for mention in &index.mentions {
            let scope = mention.origin.scope;
            let Some(method) = mention.origin.holder.as_ref().filter(|h| h.is_public_method) else {
                continue;
            };
            // Outside the guarded module, such a mention is a site like any other.
            let is_hidden =
                |def: &Def| guards.iter().any(|g| g.covers(def) && g.is_home(index, def, scope));
            if index.scopes[scope.0].krate == krate
                && resolver.value(scope, &mention.path, mention.local_in).iter().any(is_hidden)
            {
                found.insert(PublicFunction { path: method.name.clone(), guarded: false });
            }
        }
        found.into_iter().collect()
    })
}

/// The free functions reachable from a crate's root through `pub` alone, nearest first.
fn exports(resolver: &mut Resolver, krate: usize) -> Vec<(String, Def)> {
    let index = resolver.index;
    let is_function = |def: &Def| {
        let mut functions = index.bindings.iter().filter(|b| matches!(b.target, Target::Function));
        matches!(def, Def::Item(scope, name) if functions.any(|f| f.scope == *scope && f.name == *name))
    };
    let root = (resolver.workspace.crates[krate].name.clone(), ScopeId(krate));
    let mut waiting = std::collections::VecDeque::from([root]);
    let (mut seen, mut functions) = (BTreeSet::new(), Vec::new());
    while let Some((prefix, module)) = waiting.pop_front() {
        for (id, binding) in index.bindings.iter().enumerate() {
            if binding.scope != module || binding.visible_within.is_some() {
                continue;
            }
            let path = match binding.name.as_str() {
                GLOB => prefix.clone(),
                name => format!("{prefix}::{name}"),
            };
            for def in
                [Namespace::Type, Namespace::Value].map(|ns| resolver.target(id, ns)).concat()
            {
                match def {
                    _ if !seen.insert(def.clone()) => {}
                    Def::Module(inner) => waiting.push_back((path.clone(), inner)),
                    _ if is_function(&def) => functions.push((path.clone(), def)),
                    _ => {}
                }
            }
        }
    }
    functions
}
