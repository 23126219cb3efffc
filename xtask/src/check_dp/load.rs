//! Follows each crate's module tree from its root file, parsing files in parallel.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use foldhash::{HashSet, HashSetExt};
use rayon::prelude::*;

use super::collect::Collector;
use super::index::{Index, METAVARIABLE, Place, Scope, ScopeKind};
use super::job::{Job, Loader, folder_of};
use super::report::{Code, Location, Violation, relative};
use super::workspace::Workspace;

impl Loader<'_> {
    fn read(&self, mut job: Job) -> (Index, Vec<Job>) {
        let file: Arc<str> = relative(&self.workspace.root, &job.file).into();
        if job.place.files.contains(&file) {
            return Default::default();
        }
        job.place.files.push(file.clone());
        let may_be_absent = job.place.is_optional || !job.place.is_runtime;
        let mut collector = Collector::new(self, job.place, file.clone());
        match std::fs::read_to_string(&job.file) {
            Ok(text) => {
                if let Err(cause) = collector.source(&text, job.included) {
                    let start = cause.span().start();
                    let at = Location::from(&file, start.line.max(1), start.column + 1);
                    let message = format!("{file} does not parse: {cause}");
                    collector.problem(Violation::new(Code::ParseError, at, message));
                    collector.salvage(&text);
                }
            }
            Err(_) if may_be_absent && !job.file.exists() => {}
            Err(cause) => {
                let at =
                    if job.file.exists() { Location::from(&file, 1, 1) } else { job.wanted_by };
                let message = format!("cannot read {file}: {cause}");
                collector.problem(Violation::new(Code::MissingFile, at, message));
            }
        }
        // Every span has been turned into a line and column, so the text can go.
        proc_macro2::extra::invalidate_current_thread_spans();
        collector.finish()
    }

    /// Declares the modules that each new invocation of a macro with `mod name;` in it may name.
    fn macro_modules(&self, index: &mut Index, done: &mut HashSet<(usize, usize)>) -> Vec<Job> {
        let (mut added, mut jobs) = (Index::default(), Vec::new());
        for (m, rules) in index.macros.iter().enumerate().filter(|(_, m)| !m.modules.is_empty()) {
            for (i, call) in index.invocations.iter().enumerate() {
                let Some(place) = &call.place else { continue };
                if call.name != rules.name || !done.insert((m, i)) {
                    continue;
                }
                let place = Place { is_optional: true, ..place.clone() };
                let mut collector = Collector::new(self, place, call.origin.file.clone());
                let from_arguments = rules.modules.iter().any(|name| name == METAVARIABLE);
                let arguments = call.arguments.iter().filter(|_| from_arguments);
                for name in rules.modules.iter().chain(arguments) {
                    collector.guessed_module(name, &call.origin.location());
                }
                let (found, more) = collector.finish();
                added.append(found);
                jobs.extend(more);
            }
        }
        index.append(added);
        jobs
    }
}

pub fn load(workspace: &Workspace, seeks_recurrences: bool) -> Index {
    let loader = Loader { workspace, scopes: AtomicUsize::new(0), seeks_recurrences };
    let mut index = Index::default();
    let mut jobs = Vec::new();
    for (krate, target) in workspace.crates.iter().enumerate() {
        let scope = loader.new_scope_id();
        let kind = ScopeKind::Module(target.name.clone());
        index.scopes.push(Scope { id: scope, parent: None, krate, kind });
        let place = Place {
            krate,
            scope,
            depth: 0,
            path_folder: folder_of(&target.root_file),
            module_folder: folder_of(&target.root_file),
            holder: None,
            is_runtime: target.is_runtime,
            is_optional: false,
            files: Vec::new(),
        };
        let manifest = workspace.packages[target.package].folder.join("Cargo.toml");
        let wanted_by = Location::from(&relative(&workspace.root, &manifest), 1, 1);
        jobs.push(Job { file: target.root_file.clone(), place, included: false, wanted_by });
    }
    let mut expanded = HashSet::new();
    while !jobs.is_empty() {
        let read: Vec<_> = jobs.par_drain(..).with_max_len(1).map(|job| loader.read(job)).collect();
        for (found, more) in read {
            index.append(found);
            jobs.extend(more);
        }
        if jobs.is_empty() {
            jobs = loader.macro_modules(&mut index, &mut expanded);
        }
    }
    index.scopes.sort_unstable_by_key(|scope| scope.id);
    index
}
