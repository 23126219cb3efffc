//! Follows a path to what it names, by the compiler's rules.
//!
//! Every configuration is considered at once, so a path may name several things. Imports are
//! resolved on demand and remembered; where they form a cycle, [`Resolver::settle`] repeats the
//! work until the answers stop changing.

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};

use super::index::{
    Binding, DOLLAR_CRATE, GLOB, Index, Invocation, MacroRules, Namespace, Path, ScopeId,
    ScopeKind, Target,
};
use super::workspace::{Workspace, identifier};

/// Imports that are still changing after this many rounds define each other, and do not compile.
const MOST_ROUNDS: usize = 32;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Def {
    Module(ScopeId),
    Item(ScopeId, String),
    /// A name that its module does not visibly define: a macro may, or a file that did not parse.
    Unseen(ScopeId, String),
    /// Something whose source is not at hand, by its path.
    Foreign(Vec<String>),
}

/// Who is importing by glob, and so which bindings they can see.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Viewer {
    /// No glob is involved, and the compiler will check privacy.
    Direct,
    Within(ScopeId),
    OtherCrate,
}

#[derive(Default)]
struct Found {
    defs: Vec<Def>,
    /// Whether one of them is sure to exist, and so hides whatever lies further out.
    shadows: bool,
}

type Answers = HashMap<(usize, Namespace), Vec<Def>>;

pub struct Resolver<'a> {
    pub workspace: &'a Workspace,
    pub index: &'a Index,
    /// The segments of each guarded path: all that is known of what foreign modules hold.
    guarded: &'a [Vec<String>],
    bindings: HashMap<(ScopeId, &'a str), Vec<usize>>,
    /// Every name that a glob could bring in.
    names: HashSet<&'a str>,
    /// The invocations of each macro body.
    invocations: HashMap<ScopeId, Vec<&'a Invocation>>,
    /// The macro bodies that add their items to each scope.
    expansions: HashMap<ScopeId, Vec<ScopeId>>,
    answers: Answers,
    last_round: Answers,
    /// The imports being resolved, innermost last.
    pending: Vec<usize>,
    met_cycle: bool,
}

impl<'a> Resolver<'a> {
    pub fn new(workspace: &'a Workspace, index: &'a Index, guarded: &'a [Vec<String>]) -> Self {
        let mut bindings = HashMap::<_, Vec<_>>::new();
        for (id, binding) in index.bindings.iter().enumerate() {
            bindings.entry((binding.scope, binding.name.as_str())).or_default().push(id);
        }
        let bound = index.bindings.iter().map(|binding| &binding.name);
        let mut resolver = Self {
            workspace,
            index,
            guarded,
            bindings,
            names: bound.chain(guarded.iter().flatten()).map(String::as_str).collect(),
            invocations: HashMap::new(),
            expansions: HashMap::new(),
            answers: HashMap::new(),
            last_round: HashMap::new(),
            pending: Vec::new(),
            met_cycle: false,
        };
        resolver.link_macros();
        resolver
    }

    /// Pairs invocations with definitions by name: in the same file, else crate, else exported.
    fn link_macros(&mut self) {
        let index = self.index;
        let mut by_name = HashMap::<&str, Vec<&MacroRules>>::new();
        for rules in &index.macros {
            by_name.entry(&rules.name).or_default().push(rules);
        }
        for binding in &index.bindings {
            if let Target::Import(Path { segments, .. }) = &binding.target
                && let Some(original) = segments.last().filter(|name| **name != binding.name)
                && let Some(renamed) = by_name.get(original.as_str()).cloned()
            {
                by_name.entry(&binding.name).or_default().extend(renamed);
            }
        }
        for call in &index.invocations {
            let Some(candidates) = by_name.get(call.name.as_str()) else { continue };
            let krate = |scope: ScopeId| index.scopes[scope.0].krate;
            let distance = |rules: &MacroRules| match krate(rules.body) == krate(call.origin.scope)
            {
                true => Some(usize::from(rules.file != call.origin.file)),
                false => rules.exported.then_some(2),
            };
            let Some(nearest) = candidates.iter().filter_map(|m| distance(m)).min() else {
                continue;
            };
            for rules in candidates.iter().filter(|rules| distance(rules) == Some(nearest)) {
                self.invocations.entry(rules.body).or_default().push(call);
                let hosted = self.expansions.entry(call.origin.scope).or_default();
                if call.place.is_some() && !hosted.contains(&rules.body) {
                    hosted.push(rules.body);
                }
            }
        }
    }

    /// The invocations of the macros whose bodies hold `scope`.
    pub fn invocations_around(&self, scope: ScopeId) -> Vec<&'a Invocation> {
        let lists = self.index.outwards(scope).filter_map(|scope| self.invocations.get(&scope.id));
        lists.flatten().copied().collect()
    }

    /// Asks `question` until cyclic imports no longer change what it is told.
    pub fn settle<T>(&mut self, mut question: impl FnMut(&mut Self) -> T) -> T {
        for _ in 1..MOST_ROUNDS {
            let answer = question(self);
            if !self.met_cycle || self.answers == self.last_round {
                return answer;
            }
            self.last_round = std::mem::take(&mut self.answers);
        }
        question(self)
    }

    /// What `path` names when used as a value in `scope`.
    pub fn value(&mut self, scope: ScopeId, path: &Path, local_in: Option<ScopeId>) -> Vec<Def> {
        match &path.segments[..] {
            [name] if !path.global => self.lexical(scope, name, Namespace::Value, local_in).defs,
            _ => self.path(scope, path, Namespace::Value, false),
        }
    }

    fn path(&mut self, scope: ScopeId, path: &Path, last: Namespace, import: bool) -> Vec<Def> {
        let krate = self.index.scopes[scope.0].krate;
        let Some((first, rest)) = path.segments.split_first() else {
            return vec![Def::Module(ScopeId(krate))];
        };
        let namespace = if rest.is_empty() { last } else { Namespace::Type };
        let start = match first.as_str() {
            DOLLAR_CRATE => vec![Def::Module(ScopeId(krate))],
            "crate" | "self" | "super" => {
                let mut modules = Vec::new();
                self.search_outwards(scope, |this, scope| {
                    modules.extend(this.index.scopes[scope.0].name().map(|_| Def::Module(scope)));
                    false
                });
                return self.members(modules, &path.segments, last);
            }
            _ => {
                let package = &self.workspace.packages[self.workspace.crates[krate].package];
                let mut found = match (path.global, package.edition_2015) {
                    (true, false) => Found::default(),
                    (global, true) if global || import => {
                        self.lexical(ScopeId(krate), first, namespace, None)
                    }
                    _ => self.lexical(scope, first, namespace, None),
                };
                if !found.shadows && namespace == Namespace::Type {
                    // A macro's paths may use the dependencies of whichever crate invokes it.
                    let callers = self.invocations_around(scope);
                    let callers =
                        callers.iter().map(|call| self.index.scopes[call.origin.scope.0].krate);
                    for krate in callers.chain([krate]).collect::<HashSet<_>>() {
                        found.defs.extend(self.prelude(krate, first));
                    }
                    if found.defs.is_empty() {
                        found.defs.push(Def::Foreign(vec![first.clone()]));
                    }
                }
                found.defs
            }
        };
        self.members(start, rest, last)
    }

    /// Follows `segments` down from each of `defs`.
    pub fn members(
        &mut self,
        mut defs: Vec<Def>,
        segments: &[String],
        last: Namespace,
    ) -> Vec<Def> {
        for (position, name) in segments.iter().enumerate() {
            let namespace = if position + 1 == segments.len() { last } else { Namespace::Type };
            defs = defs.into_iter().flat_map(|def| self.member(def, name, namespace)).collect();
            defs.sort_unstable();
            defs.dedup();
        }
        defs
    }

    fn member(&mut self, def: Def, name: &str, namespace: Namespace) -> Vec<Def> {
        let module = match def {
            Def::Module(module) => module,
            Def::Foreign(path) => {
                return vec![Def::Foreign([path, vec![name.to_owned()]].concat())];
            }
            Def::Item(scope, item) | Def::Unseen(scope, item) => {
                let path = [self.index.path_of(scope), vec![item, name.to_owned()]].concat();
                return vec![Def::Foreign(path)];
            }
        };
        let relative = match name {
            "crate" => self.index.modules(module).last(),
            "self" => Some(module),
            "super" => self.index.modules(module).nth(1),
            _ => {
                let found = self.in_scope(module, name, namespace).defs;
                let other =
                    if namespace == Namespace::Type { Namespace::Value } else { Namespace::Type };
                if found.is_empty() && self.in_scope(module, name, other).defs.is_empty() {
                    return vec![Def::Unseen(module, name.to_owned())];
                }
                return found;
            }
        };
        relative.filter(|_| namespace == Namespace::Type).map(Def::Module).into_iter().collect()
    }

    /// Visits `start` and the scopes around it as far as the module, until `visit` returns true.
    /// A macro body lies within its definition and within each of its invocations.
    fn search_outwards(
        &mut self,
        start: ScopeId,
        mut visit: impl FnMut(&mut Self, ScopeId) -> bool,
    ) {
        let (mut waiting, mut seen) = (vec![start], HashSet::new());
        while let Some(id) = waiting.pop() {
            let scope = &self.index.scopes[id.0];
            if !seen.insert(id) || visit(self, id) || matches!(scope.kind, ScopeKind::Module(_)) {
                continue;
            }
            waiting.extend(scope.parent);
            waiting.extend(self.invocations.get(&id).into_iter().flatten().map(|c| c.origin.scope));
        }
    }

    fn lexical(
        &mut self,
        start: ScopeId,
        name: &str,
        ns: Namespace,
        end: Option<ScopeId>,
    ) -> Found {
        let mut all = Found::default();
        self.search_outwards(start, |this, scope| {
            if Some(scope) == end {
                return true;
            }
            let found = this.in_scope(scope, name, ns);
            all.defs.extend(found.defs);
            all.shadows |= found.shadows;
            found.shadows
        });
        all
    }

    /// What `scope` itself calls `name`: by a binding, or else through any chain of globs.
    fn in_scope(&mut self, scope: ScopeId, name: &str, namespace: Namespace) -> Found {
        let mut found = Found::default();
        if !self.names.contains(name) {
            return found;
        }
        let (mut waiting, mut seen) = (vec![(scope, Viewer::Direct, true)], HashSet::new());
        let mut unseen = Vec::new();
        while let Some(step @ (scope, viewer, certain)) = waiting.pop() {
            if !seen.insert(step) {
                continue;
            }
            let mut hides_globs = false;
            for (id, binding) in self.bound(scope, name) {
                let defs = self.target(id, namespace);
                if !defs.is_empty() {
                    hides_globs |= binding.certain;
                    if self.is_visible(binding, viewer) {
                        found.shadows |= certain && binding.certain;
                        found.defs.extend(defs);
                    }
                }
            }
            if hides_globs {
                continue;
            }
            let expansions = self.expansions.get(&scope).into_iter().flatten();
            waiting.extend(expansions.map(|&body| (body, Viewer::Direct, false)));
            for (id, glob) in self.bound(scope, GLOB) {
                if !self.is_visible(glob, viewer) {
                    continue;
                }
                for source in self.target(id, Namespace::Type) {
                    match source {
                        Def::Module(module) => {
                            waiting.push((
                                module,
                                self.widen(viewer, scope),
                                certain && glob.certain,
                            ));
                            // A guarded function may be defined out of sight.
                            if self.is_guarded_member(&source, name)
                                && self.bound(module, name).is_empty()
                            {
                                unseen.push(Def::Unseen(module, name.to_owned()));
                            }
                        }
                        _ if self.is_guarded_member(&source, name) => {
                            found.defs.extend(self.member(source, name, namespace));
                        }
                        _ => {}
                    }
                }
            }
        }
        if found.defs.is_empty() {
            found.defs = unseen;
        }
        found
    }

    /// Whether a guarded path says that `parent` holds `name`.
    fn is_guarded_member(&self, parent: &Def, name: &str) -> bool {
        let parent = match parent {
            Def::Module(module) => self.index.scopes[module.0].name(),
            Def::Foreign(path) => path.last(),
            Def::Item(_, item) | Def::Unseen(_, item) => Some(item),
        };
        let mut pairs = self.guarded.iter().flat_map(|path| path.windows(2));
        pairs.any(|pair| Some(&pair[0]) == parent && pair[1] == name)
    }

    /// An import never sees itself, so that `use align::align` finds the crate.
    fn bound(&self, scope: ScopeId, name: &str) -> Vec<(usize, &'a Binding)> {
        let ids = self.names.get(name).and_then(|name| self.bindings.get(&(scope, name)));
        let others = ids.into_iter().flatten().filter(|id| self.pending.last() != Some(id));
        others.map(|&id| (id, &self.index.bindings[id])).collect()
    }

    fn is_visible(&self, binding: &Binding, viewer: Viewer) -> bool {
        match (binding.visible_within, viewer) {
            (None, _) | (_, Viewer::Direct) => true,
            (_, Viewer::OtherCrate) => false,
            (Some(depth), Viewer::Within(module)) => {
                let levels_up = self.index.modules(binding.scope).count().saturating_sub(depth + 1);
                let limit = self.index.modules(binding.scope).nth(levels_up);
                limit.is_some_and(|limit| self.index.contains(limit, module))
            }
        }
    }

    /// What passes through a chain of globs must be visible to every importer on the way.
    fn widen(&self, viewer: Viewer, importer: ScopeId) -> Viewer {
        let holds_viewer = |module: &ScopeId| match viewer {
            Viewer::Direct => true,
            Viewer::Within(inner) => self.index.contains(*module, inner),
            Viewer::OtherCrate => false,
        };
        self.index.modules(importer).find(holds_viewer).map_or(Viewer::OtherCrate, Viewer::Within)
    }

    /// What the binding at `id` stands for in `namespace`.
    pub fn target(&mut self, id: usize, namespace: Namespace) -> Vec<Def> {
        let Binding { scope, name, target, .. } = &self.index.bindings[id];
        let path = match (target, namespace) {
            (Target::Import(path), _) | (Target::ModuleImport(path), Namespace::Type) => path,
            (Target::Module(module), Namespace::Type) => return vec![Def::Module(*module)],
            (Target::ExternCrate(name), Namespace::Type) => return self.extern_crate(*scope, name),
            (Target::Function | Target::Item(Namespace::Value), Namespace::Value)
            | (Target::Item(Namespace::Type), Namespace::Type) => {
                return vec![Def::Item(*scope, name.clone())];
            }
            _ => return Vec::new(),
        };
        let key = (id, namespace);
        if let Some(defs) = self.answers.get(&key) {
            return defs.clone();
        }
        if self.pending.contains(&id) {
            self.met_cycle = true;
            return self.last_round.get(&key).cloned().unwrap_or_default();
        }
        self.pending.push(id);
        let mut defs = self.path(*scope, path, namespace, true);
        self.pending.pop();
        defs.sort_unstable();
        defs.dedup();
        self.answers.insert(key, defs.clone());
        defs
    }

    /// The crate that `name` means anywhere in `krate`. An `extern crate` in the root adds one.
    fn prelude(&self, krate: usize, name: &str) -> Vec<Def> {
        let (mut defs, mut replaced) = (Vec::new(), false);
        for (_, binding) in self.bound(ScopeId(krate), name) {
            if let Target::ExternCrate(original) = &binding.target {
                defs.extend(self.extern_crate(binding.scope, original));
                replaced |= binding.certain;
            }
        }
        if !replaced {
            defs.extend(self.dependencies(krate, name));
        }
        defs
    }

    fn extern_crate(&self, scope: ScopeId, name: &str) -> Vec<Def> {
        let krate = self.index.scopes[scope.0].krate;
        match self.dependencies(krate, name) {
            _ if name == "self" => vec![Def::Module(ScopeId(krate))],
            defs if defs.is_empty() => vec![Def::Foreign(vec![name.to_owned()])],
            defs => defs,
        }
    }

    /// The libraries that Cargo hands to `krate` under `name`.
    pub fn dependencies(&self, krate: usize, name: &str) -> Vec<Def> {
        let Workspace { packages, crates, .. } = self.workspace;
        let package = &packages[crates[krate].package];
        let own = package.library.filter(|&own| own != krate && crates[own].name == name);
        let mut defs = Vec::from_iter(own.map(|own| Def::Module(ScopeId(own))));
        for dependency in &package.dependencies {
            match (dependency.package.and_then(|at| packages[at].library), &dependency.rename) {
                (Some(library), rename)
                    if rename.as_ref().unwrap_or(&crates[library].name) == name =>
                {
                    defs.push(Def::Module(ScopeId(library)));
                }
                (None, Some(rename)) if rename == name => {
                    let library = guarded_library(self.guarded, &dependency.name);
                    defs.push(Def::Foreign(vec![library.unwrap_or(identifier(&dependency.name))]));
                }
                _ => {}
            }
        }
        defs
    }
}

/// The guarded library that a package from elsewhere is taken to hold, going by its name:
/// `dp_align` for `dp-align` or `saidwhen-dp-align`.
pub fn guarded_library(guarded: &[Vec<String>], package: &str) -> Option<String> {
    let package = format!("_{}", identifier(package));
    let libraries = guarded.iter().filter(|path| path.len() > 1).map(|path| &path[0]);
    libraries.into_iter().find(|library| package.ends_with(&format!("_{library}"))).cloned()
}
