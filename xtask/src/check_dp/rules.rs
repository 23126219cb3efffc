//! Holds the findings against the allowlist.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::allowlist::Allowlist;
use super::allowlist::Step::{Item, Key};
use super::guards;
use super::report::{Code, Recurrence, Report, Site, Violation};
use super::resolve::guarded_library;
use super::sites::Findings;
use super::workspace::{Dependency, Workspace};

pub fn judge(workspace: &Workspace, allowlist: &Allowlist, findings: Findings) -> Report {
    let Findings { mut sites, mut recurrences, dp_packages, undefined, problems } = findings;
    let reach = Reach { workspace, dp_packages, guarded: guards::segments(&allowlist.guarded) };
    let mut violations = allowlist.faults.clone();
    violations.extend(unread_files(allowlist, &reach, problems));
    let unparsed = violations.iter().filter(|violation| violation.code == Code::ParseError);
    let unparsed = unparsed.map(|violation| violation.at.file.clone()).collect();
    violations.extend(match_entries(allowlist, &mut sites, &unparsed));
    violations.extend(match_excuses(allowlist, &mut recurrences, &unparsed));
    violations.extend(dp_free(allowlist, &reach));
    violations.sort();
    violations.dedup();

    let mut warnings = workspace.warnings.clone();
    let is_called = |path: &String| sites.iter().any(|site| site.calls == *path);
    let unused = undefined.iter().filter(|path| !is_called(path) && !reach.is_in_a_library(path));
    warnings.extend(unused.map(|path| format!("nothing defines or calls the guarded `{path}`")));
    Report { sites, recurrences, violations, warnings, root: workspace.root.clone() }
}

fn unread_files(
    allowlist: &Allowlist,
    reach: &Reach,
    problems: Vec<(usize, Violation)>,
) -> Vec<Violation> {
    let mut violations = Vec::new();
    let mut excused = BTreeSet::new();
    for (package, problem) in problems {
        if problem.code == Code::UnresolvedInclude {
            if allowlist.generated.contains(&problem.at.file) {
                excused.insert(problem.at.file);
                continue;
            }
            // Code that cannot name DP cannot call it, whatever it turns out to be.
            if !reach.workspace.packages[package].checked || reach.route(package).is_none() {
                continue;
            }
        }
        violations.push(problem);
    }
    for (position, file) in allowlist.generated.iter().enumerate() {
        if !excused.contains(file) {
            let (at, message) =
                ([Key("generated"), Item(position)], format!("{file} includes no generated code"));
            violations.push(allowlist.violation(Code::StaleEntry, &at, message));
        }
    }
    violations
}

fn match_entries(
    allowlist: &Allowlist,
    sites: &mut [Site],
    unparsed: &BTreeSet<String>,
) -> Vec<Violation> {
    let mut groups = BTreeMap::<_, Vec<&mut Site>>::new();
    for site in sites {
        let key = [site.file.clone(), site.function.clone(), site.calls.clone()];
        groups.entry(key).or_default().push(site);
    }
    let (mut violations, mut listed) = (Vec::new(), BTreeSet::new());
    for entry in &allowlist.entries {
        let key = [entry.file.clone(), entry.function.clone(), entry.calls.clone()];
        let [file, function, calls] = &key;
        let fault =
            |code, text| allowlist.violation(code, &[Key("sites"), Item(entry.position)], text);
        if !listed.insert(key.clone()) {
            let message = format!("`{calls}` in `{function}` is already listed");
            violations.push(fault(Code::DuplicateEntry, message));
        } else if let Some(group) = groups.remove(&key) {
            let (found, count) = (group.len(), entry.count);
            if found != count {
                let times = if found == 1 { "once".to_owned() } else { format!("{found} times") };
                let message =
                    format!("`{function}` uses `{calls}` {times}, but its entry says {count}");
                let at = group[count.min(found - 1)].at.clone();
                violations.push(Violation::new(Code::WrongCount, at, message));
            }
            group.into_iter().for_each(|site| site.allowed = entry.sound && found == count);
        } else if !unparsed.contains(file) {
            let message = format!("`{function}` in {file} does not use `{calls}`");
            violations.push(fault(Code::StaleEntry, message));
        }
    }
    for ([file, function, calls], group) in groups {
        let entry = entry_to_paste([&file, &function, &calls], group.len());
        violations.extend(group.iter().map(|site| Violation {
            at: site.at.clone(),
            code: Code::UnlistedCall,
            message: format!(
                "`{function}` uses `{calls}`, which {} does not allow",
                allowlist.file
            ),
            entry: Some(entry.clone()),
        }));
    }
    violations
}

/// The justification is left blank, so the entry fails until someone has written one.
fn entry_to_paste(fields: [&String; 3], count: usize) -> String {
    let [file, function, calls] = fields.map(yaml_line);
    let count = if count == 1 { String::new() } else { format!("    count: {count}\n") };
    format!(
        "  - file: {file}    function: {function}    calls: {calls}{count}    \
         class: intrinsic  # or correctness-critical\n    \
         justification: \"\"  # why no index or span will do\n"
    )
}

fn match_excuses(
    allowlist: &Allowlist,
    recurrences: &mut [Recurrence],
    unparsed: &BTreeSet<String>,
) -> Vec<Violation> {
    let (mut violations, mut listed) = (Vec::new(), BTreeSet::new());
    for excuse in allowlist.recurrences.iter().flatten() {
        let (file, function) = (&excuse.file, &excuse.function);
        let steps = [Key("recurrences"), Item(excuse.position)];
        let is_meant = |found: &Recurrence| found.at.file == *file && found.function == *function;
        if !listed.insert((file, function)) {
            let message = format!("`{function}` is already listed");
            violations.push(allowlist.violation(Code::DuplicateEntry, &steps, message));
        } else if recurrences.iter().any(is_meant) {
            let meant = recurrences.iter_mut().filter(|found| is_meant(found));
            meant.for_each(|found| found.allowed = excuse.sound);
        } else if !unparsed.contains(file) {
            let message = format!("`{function}` in {file} is no unguarded recurrence");
            violations.push(allowlist.violation(Code::StaleEntry, &steps, message));
        }
    }
    let unlisted = recurrences.iter().filter(|r| !listed.contains(&(&r.at.file, &r.function)));
    violations.extend(unlisted.map(|Recurrence { at, function, .. }| {
        let message = format!("`{function}` looks like DP, and is in no guarded module");
        let [file, function] = [&at.file, function].map(yaml_line);
        let entry = format!(
            "  - file: {file}    function: {function}    \
             justification: \"\"  # why it is not an alignment\n"
        );
        Violation { at: at.clone(), code: Code::UnguardedRecurrence, message, entry: Some(entry) }
    }));
    violations
}

fn yaml_line(text: &String) -> String {
    serde_yaml::to_string(text).unwrap_or_default()
}

fn dp_free(allowlist: &Allowlist, reach: &Reach) -> Vec<Violation> {
    let mut violations = Vec::new();
    for (position, name) in allowlist.dp_free.iter().enumerate() {
        let fault = |code, text| allowlist.violation(code, &[Key("dp_free"), Item(position)], text);
        let Some(package) = reach.workspace.packages.iter().position(|p| p.name == *name) else {
            violations.push(fault(Code::StaleEntry, format!("no package is named `{name}`")));
            continue;
        };
        let Some(route) = reach.route(package) else { continue };
        let chain: String = route.iter().map(|step| format!(" -> {}", step.name)).collect();
        violations.push(match route.first() {
            Some(first) => {
                let message = format!("`{name}` must be free of DP, but reaches it: {name}{chain}");
                Violation::new(Code::DpFree, first.declared.clone(), message)
            }
            None => fault(Code::DpFree, format!("`{name}` must be free of DP, but defines it")),
        });
    }
    violations
}

struct Reach<'a> {
    workspace: &'a Workspace,
    dp_packages: BTreeSet<usize>,
    guarded: Vec<Vec<String>>,
}

impl Reach<'_> {
    /// The shortest chain of dependencies from `start` to a package that defines DP.
    fn route(&self, start: usize) -> Option<Vec<&Dependency>> {
        let (mut waiting, mut seen) = (VecDeque::from([(start, vec![])]), BTreeSet::from([start]));
        while let Some((package, route)) = waiting.pop_front() {
            if self.dp_packages.contains(&package) {
                return Some(route);
            }
            for dependency in &self.workspace.packages[package].dependencies {
                let longer = [&route[..], &[dependency]].concat();
                match dependency.package {
                    Some(next) if seen.insert(next) => waiting.push_back((next, longer)),
                    None if self.is_published_dp(&dependency.name) => return Some(longer),
                    _ => {}
                }
            }
        }
        None
    }

    /// Whether the guarded `path` is in a dependency whose source is not read.
    fn is_in_a_library(&self, path: &String) -> bool {
        let path = guards::segments(std::slice::from_ref(path));
        let mut all = self.workspace.packages.iter().flat_map(|package| &package.dependencies);
        all.any(|it| it.package.is_none() && guarded_library(&path, &it.name).is_some())
    }

    fn is_published_dp(&self, name: &str) -> bool {
        self.dp_packages.iter().any(|&package| self.workspace.packages[package].name == name)
            || guarded_library(&self.guarded, name).is_some()
    }
}
