//! Packages, their crates and their dependencies, read from the manifests without Cargo.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toml::{Table, Value};
use walkdir::WalkDir;

use super::report::{Location, relative};

const MANIFEST: &str = "Cargo.toml";

#[derive(Default)]
pub struct Workspace {
    pub root: PathBuf,
    pub packages: Vec<Package>,
    pub crates: Vec<Crate>,
    pub warnings: Vec<String>,
}

pub struct Package {
    pub name: String,
    pub folder: PathBuf,
    /// False for a path dependency outside the root, which is read only to follow its re-exports.
    pub checked: bool,
    /// In this edition, `use` paths start at the crate root.
    pub edition_2015: bool,
    pub library: Option<usize>,
    /// All but the development ones, which only tests can name.
    pub dependencies: Vec<Dependency>,
}

pub struct Dependency {
    /// The name of its package.
    pub name: String,
    /// What the manifest calls it instead, as an identifier.
    pub rename: Option<String>,
    /// Its place in `Workspace::packages`, if its source is at hand.
    pub package: Option<usize>,
    pub declared: Location,
}

pub struct Crate {
    pub package: usize,
    pub name: String,
    pub root_file: PathBuf,
    pub is_library: bool,
    /// False for tests, benches and examples.
    pub is_runtime: bool,
}

pub fn identifier(name: &str) -> String {
    name.replace('-', "_")
}

struct Manifest {
    folder: PathBuf,
    text: String,
    table: Table,
}

impl Manifest {
    fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST);
        let failure = || format!("cannot read {}", path.display());
        let text = std::fs::read_to_string(&path).with_context(failure)?;
        let table = text.parse().with_context(failure)?;
        Ok(Self { folder: folder.to_owned(), text, table })
    }

    fn get(&self, keys: &[&str]) -> Option<&Value> {
        keys[1..].iter().try_fold(self.table.get(keys[0])?, |value, key| value.get(key))
    }

    fn list(&self, keys: &[&str]) -> &[Value] {
        self.get(keys).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    /// The manifest that `workspace = true` in this one refers to.
    fn workspace(&self) -> Option<Self> {
        let named = self.get(&["package", "workspace"]).and_then(Value::as_str);
        let start = self.folder.join(named.unwrap_or_default());
        let mut above = start.ancestors().filter_map(|folder| Self::read(folder).ok());
        above.find(|manifest| manifest.table.contains_key("workspace"))
    }

    fn members(&self) -> Result<Vec<PathBuf>> {
        let paths = |key| self.list(&["workspace", key]).iter().filter_map(Value::as_str);
        let mut members = Vec::from_iter(self.get(&["package"]).map(|_| self.folder.clone()));
        for member in paths("members") {
            if !member.contains(['*', '?', '[']) {
                members.push(self.folder.join(member));
                continue;
            }
            let folder = glob::Pattern::escape(&self.folder.to_string_lossy());
            for found in glob::glob(&format!("{folder}/{member}"))? {
                let found = found?;
                let excluded = paths("exclude").any(|x| found.starts_with(self.folder.join(x)));
                if !excluded && found.join(MANIFEST).is_file() {
                    members.push(found);
                }
            }
        }
        Ok(members)
    }

    /// Each dependency's key and value, and whether it is for development only.
    fn dependencies(&self) -> impl Iterator<Item = (&String, &Value, bool)> {
        let platforms = self.get(&["target"]).and_then(Value::as_table).into_iter().flatten();
        let sections = [&self.table].into_iter().chain(platforms.filter_map(|(_, v)| v.as_table()));
        sections.flatten().filter(|(kind, _)| kind.ends_with("dependencies")).flat_map(
            |(kind, table)| {
                let entries = table.as_table().into_iter().flatten();
                entries.map(move |(key, value)| (key, value, kind.starts_with("dev")))
            },
        )
    }

    /// The folder that `[patch]` puts in place of the package `name`.
    fn patch(&self, name: &str) -> Option<PathBuf> {
        let sources = self.get(&["patch"])?.as_table()?.values().filter_map(Value::as_table);
        let is_named =
            |(key, patch): &(&String, &Value)| text(patch, "package").unwrap_or(key) == name;
        let (_, patch) = sources.flatten().find(is_named)?;
        Some(self.folder.join(text(patch, "path")?))
    }

    fn line_of_dependency(&self, key: &str) -> usize {
        let declares = |line: &str| {
            let name = line.trim().rsplit("dependencies.").next().unwrap_or_default();
            name.split([' ', '=', '.', ']'])
                .next()
                .is_some_and(|name| name.trim_matches('"') == key)
        };
        self.text.lines().position(declares).unwrap_or(0) + 1
    }

    /// The root files of one kind of target: those declared, and those that Cargo discovers.
    fn targets(&self, kind: &str, folder: &str, automatic: &str) -> BTreeMap<String, PathBuf> {
        let mut found = BTreeMap::new();
        let main = self.folder.join("src/main.rs");
        if kind == "bin" && main.is_file() {
            let name = self.get(&["package", "name"]).and_then(Value::as_str);
            found.insert(name.unwrap_or_default().to_owned(), main.clone());
        }
        let walk = WalkDir::new(self.folder.join(folder)).min_depth(1).max_depth(1);
        for path in walk.into_iter().flatten().map(walkdir::DirEntry::into_path) {
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let file = if path.is_dir() { path.join("main.rs") } else { path };
            if !name.starts_with('.') && file.is_file() && file.extension() == Some("rs".as_ref()) {
                found.insert(name, file);
            }
        }
        let mut declared = BTreeMap::new();
        for target in self.list(&[kind]) {
            let name = text(target, "name").unwrap_or_default();
            let file = text(target, "path").map(|path| self.folder.join(path));
            let file = file.or_else(|| found.remove(name)).unwrap_or_else(|| main.clone());
            found.retain(|_, discovered| *discovered != file);
            declared.insert(name.to_owned(), file);
        }
        if self.is_off(automatic) {
            found.clear();
        }
        found.extend(declared);
        found
    }

    fn is_off(&self, switch: &str) -> bool {
        self.get(&["package", switch]).and_then(Value::as_bool) == Some(false)
    }

    /// The file that `keys` name, or else the usual one if it exists and `switch` is on.
    fn single_target(&self, keys: &[&str], usual: &str, switch: &str) -> Option<PathBuf> {
        let declared = self.get(keys).and_then(Value::as_str).map(|path| self.folder.join(path));
        let wanted = !self.is_off(switch) || (keys[0] == "lib" && self.table.contains_key("lib"));
        declared.or_else(|| Some(self.folder.join(usual)).filter(|file| wanted && file.is_file()))
    }
}

fn text<'a>(table: &'a Value, key: &str) -> Option<&'a str> {
    table.get(key)?.as_str()
}

/// Numbers package folders in the order in which they are met.
#[derive(Default)]
struct Queue {
    numbers: BTreeMap<PathBuf, usize>,
    waiting: VecDeque<PathBuf>,
}

impl Queue {
    fn add(&mut self, folder: &Path) -> Result<usize> {
        ensure!(folder.join(MANIFEST).is_file(), "{} has no {MANIFEST}", folder.display());
        let next = self.numbers.len();
        Ok(*self.numbers.entry(folder.canonicalize()?).or_insert_with_key(|folder| {
            self.waiting.push_back(folder.clone());
            next
        }))
    }
}

impl Workspace {
    /// Reads the members of the workspace in `root`, and every package they reach by path.
    pub fn read(root: &Path) -> Result<Self> {
        let top = Manifest::read(root)?;
        let mut queue = Queue::default();
        for member in top.members()? {
            queue.add(&member)?;
        }
        let members = queue.numbers.len();
        ensure!(members > 0, "{} names no package", root.join(MANIFEST).display());
        let mut workspace = Self { root: root.to_owned(), ..Self::default() };
        while let Some(folder) = queue.waiting.pop_front() {
            let checked = workspace.packages.len() < members || folder.starts_with(root);
            workspace.add_package(&Manifest::read(&folder)?, checked, &top, &mut queue)?;
        }
        Ok(workspace)
    }

    fn add_package(
        &mut self,
        manifest: &Manifest,
        checked: bool,
        top: &Manifest,
        queue: &mut Queue,
    ) -> Result<()> {
        let file = relative(&self.root, &manifest.folder.join(MANIFEST));
        let name = manifest.get(&["package", "name"]).and_then(Value::as_str);
        let name = name.with_context(|| format!("{file} has no package name"))?;
        let parent = manifest.workspace();
        let inherited = |keys: &[&str]| Some((parent.as_ref()?, parent.as_ref()?.get(keys)?));

        let mut dependencies = Vec::new();
        for (key, value, development) in manifest.dependencies() {
            let shared = value.get("workspace").and(inherited(&["workspace", "dependencies", key]));
            let (owner, value) = shared.unwrap_or((manifest, value));
            let name = text(value, "package").unwrap_or(key);
            let folder = text(value, "path").map(|path| owner.folder.join(path));
            let folder = folder.or_else(|| top.patch(name));
            if development {
                // Cargo makes it a member if it lies in the workspace.
                let folder = folder.and_then(|folder| folder.canonicalize().ok());
                folder.filter(|f| checked && f.starts_with(&self.root)).map(|f| queue.add(&f));
                continue;
            }
            let package = folder.and_then(|folder| {
                let unread =
                    |cause| format!("{file}: re-exports of `{key}` are not followed: {cause}");
                queue.add(&folder).map_err(|cause| self.warnings.push(unread(cause))).ok()
            });
            dependencies.push(Dependency {
                name: name.to_owned(),
                rename: value.get("package").map(|_| identifier(key)),
                package,
                declared: Location::from(&file, manifest.line_of_dependency(key), 1),
            });
        }

        let edition = match manifest.get(&["package", "edition"]) {
            Some(Value::Table(_)) => {
                inherited(&["workspace", "package", "edition"]).map(|(_, v)| v)
            }
            edition => edition,
        };
        let library = self.add_crates(manifest, name, checked);
        self.packages.push(Package {
            name: name.to_owned(),
            folder: manifest.folder.clone(),
            checked,
            edition_2015: edition.and_then(Value::as_str).is_none_or(|year| year == "2015"),
            library,
            dependencies,
        });
        Ok(())
    }

    /// Returns the library, if there is one.
    fn add_crates(&mut self, manifest: &Manifest, name: &str, checked: bool) -> Option<usize> {
        let package = self.packages.len();
        let mut add = |name: &str, root_file, kind: &str| {
            let (is_library, is_runtime) = (kind == "lib", ["lib", "bin"].contains(&kind));
            let name = identifier(name);
            self.crates.push(Crate { package, name, root_file, is_library, is_runtime });
            self.crates.len() - 1
        };
        let name = manifest.get(&["lib", "name"]).and_then(Value::as_str).unwrap_or(name);
        let library = manifest.single_target(&["lib", "path"], "src/lib.rs", "autolib");
        let library = library.map(|file| add(name, file, "lib"));
        if checked {
            if let Some(file) = manifest.single_target(&["package", "build"], "build.rs", "build") {
                add("build_script_build", file, "bin");
            }
            for (kind, folder, automatic) in [
                ("bin", "src/bin", "autobins"),
                ("test", "tests", "autotests"),
                ("bench", "benches", "autobenches"),
                ("example", "examples", "autoexamples"),
            ] {
                for (name, file) in manifest.targets(kind, folder, automatic) {
                    add(&name, file, kind);
                }
            }
        }
        library
    }
}
