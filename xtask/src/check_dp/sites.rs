//! Finds the mentions that lead to a guarded function.

use std::collections::BTreeSet;

use foldhash::{HashSet, HashSetExt};

use super::guards::{self, Guard};
use super::index::{GLOB, Index, METAVARIABLE, Mention, Origin, Path, Target};
use super::report::{Recurrence, Site, Violation};
use super::resolve::{Def, Resolver};
use super::workspace::Workspace;

pub struct Findings {
    /// None is allowed yet.
    pub sites: Vec<Site>,
    /// The functions that look like DP, outside guarded modules. None is allowed yet.
    pub recurrences: Vec<Recurrence>,
    /// The packages that define a guarded function.
    pub dp_packages: BTreeSet<usize>,
    /// The guarded paths that name nothing in the workspace.
    pub undefined: Vec<String>,
    /// Files that could not be read, each with its package.
    pub problems: Vec<(usize, Violation)>,
}

pub fn find(workspace: &Workspace, index: &Index, guarded: &[String]) -> Findings {
    let paths = guards::segments(guarded);
    let names = possible_names(index, &paths);
    let is_checked = |origin: &Origin| {
        workspace.packages[workspace.crates[index.scopes[origin.scope.0].krate].package].checked
    };
    Resolver::new(workspace, index, &paths).settle(|resolver| {
        let guards: Vec<_> = paths.iter().map(|path| Guard::new(resolver, path)).collect();
        let mut sites = BTreeSet::new();
        for mention in &index.mentions {
            for def in meanings(resolver, mention, &names) {
                // A function that is guarded under two names goes by the one written.
                let covering = (0..guards.len()).filter(|&at| guards[at].covers(&def));
                let written = mention.path.segments.last();
                let Some(at) = covering.min_by_key(|&at| paths[at].last() != written) else {
                    continue;
                };
                let is_exempt = |origin: &Origin| {
                    !is_checked(origin)
                        || guards.iter().any(|g| g.is_home(index, &def, origin.scope))
                };
                sites.extend(accountable(resolver, &mention.origin, is_exempt).iter().map(
                    |origin| Site {
                        at: origin.location(),
                        function: origin.function(),
                        calls: guarded[at].clone(),
                        allowed: false,
                    },
                ));
            }
        }
        let is_guarded = |origin: &Origin| {
            guards.iter().any(|guard| guard.shelters(index, origin.scope) || guard.names(origin))
        };
        let recurrences = index.recurrences.iter().filter(|o| is_checked(o) && !is_guarded(o));
        let recurrences = recurrences.map(|origin| Recurrence {
            at: origin.location(),
            function: origin.function(),
            allowed: false,
        });
        let crates = guards.iter().flat_map(|guard| guard.crates(index));
        let undefined = guarded.iter().zip(&guards).filter(|(_, guard)| !guard.is_defined());
        Findings {
            sites: sites.into_iter().collect(),
            recurrences: Vec::from_iter(BTreeSet::from_iter(recurrences)),
            dp_packages: crates.map(|krate| workspace.crates[krate].package).collect(),
            undefined: undefined.map(|(path, _)| path.clone()).collect(),
            problems: index.problems.clone(),
        }
    })
}

/// Every name that a chain of `use … as …` links to a guarded one. No other needs resolving.
fn possible_names<'a>(index: &'a Index, guarded: &'a [Vec<String>]) -> HashSet<&'a String> {
    let renames: Vec<_> = (index.bindings.iter())
        .filter_map(|binding| match &binding.target {
            Target::Import(path) => Some([path.segments.last()?, &binding.name]),
            _ => None,
        })
        .filter(|[original, name]| original != name && *name != "_")
        .collect();
    let mut names: HashSet<_> = guarded.iter().filter_map(|path| path.last()).collect();
    loop {
        let known = names.len();
        for pair in &renames {
            if pair.iter().any(|name| names.contains(name)) {
                names.extend(pair);
            }
        }
        if names.len() == known {
            return names;
        }
    }
}

/// What a mention may name. In `$module::$function`, each of the macro's arguments is tried.
fn meanings(resolver: &mut Resolver, mention: &Mention, names: &HashSet<&String>) -> Vec<Def> {
    let Mention { origin, path, local_in, quoted_by } = mention;
    let Some((last, prefix)) = path.segments.split_last() else { return Vec::new() };
    let is_open = |segment: &String| segment == METAVARIABLE;
    let may_be_guarded =
        if is_open(last) || last == GLOB { !prefix.is_empty() } else { names.contains(last) };
    let is_built_in = |name| resolver.index.macros.iter().all(|rules| rules.name != name);
    if !may_be_guarded || quoted_by.is_some_and(is_built_in) {
        return Vec::new();
    }
    if !path.segments.iter().any(is_open) {
        return resolver.value(origin.scope, path, *local_in);
    }
    let mut spellings = BTreeSet::new();
    for call in resolver.invocations_around(origin.scope) {
        let is_meant = |name: &&String| {
            last == GLOB || last == *name || (is_open(last) && call.arguments.contains(name))
        };
        for function in names.iter().copied().filter(is_meant) {
            for module in module_arguments(&call.arguments) {
                let filled = prefix
                    .iter()
                    .flat_map(|s| if is_open(s) { module } else { std::slice::from_ref(s) });
                spellings.insert(filled.chain([function]).cloned().collect::<Vec<_>>());
            }
        }
    }
    let spelled = spellings.into_iter().map(|segments| Path { global: path.global, segments });
    spelled.flat_map(|path| resolver.value(origin.scope, &path, None)).collect()
}

/// The runs of identifiers that could be the path of a module.
fn module_arguments(arguments: &[String]) -> impl Iterator<Item = &[String]> {
    (1..=4).flat_map(|length| arguments.windows(length))
}

/// `origin` itself or, if it is in an exempt macro, the invocations that are not exempt.
fn accountable<'a>(
    resolver: &Resolver<'a>,
    origin: &'a Origin,
    is_exempt: impl Fn(&Origin) -> bool,
) -> Vec<&'a Origin> {
    let (mut waiting, mut seen, mut found) = (vec![origin], HashSet::new(), Vec::new());
    while let Some(origin) = waiting.pop() {
        if !is_exempt(origin) {
            found.push(origin);
        } else if seen.insert(origin.scope) {
            waiting.extend(resolver.invocations_around(origin.scope).iter().map(|c| &c.origin));
        }
    }
    found
}
