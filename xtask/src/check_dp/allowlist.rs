//! Reads the allowlist. A fault in one entry is a violation, and hides nothing else.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_yaml::Value;

use super::report::{Code, Location, Violation, relative};

const KEYS: [&str; 5] = ["guarded", "dp_free", "generated", "sites", "recurrences"];
const ENTRY_KEYS: [&str; 7] =
    ["file", "function", "calls", "count", "commands", "class", "justification"];
const EXCUSE_KEYS: [&str; 3] = ["file", "function", "justification"];
const CLASSES: [&str; 2] = ["intrinsic", "correctness-critical"];

#[derive(Default)]
pub struct Allowlist {
    /// Relative to the root.
    pub file: String,
    pub guarded: Vec<String>,
    pub dp_free: Vec<String>,
    /// Files that may `include!` code which exists only after a build.
    pub generated: Vec<String>,
    pub entries: Vec<Entry>,
    /// `None` if DP that is written by hand is not looked for.
    pub recurrences: Option<Vec<Excuse>>,
    pub faults: Vec<Violation>,
    text: String,
}

pub struct Entry {
    /// Its place under `sites`.
    pub position: usize,
    pub file: String,
    pub function: String,
    pub calls: String,
    pub count: usize,
    /// What a user runs to get there.
    pub commands: Vec<String>,
    pub class: String,
    pub justification: String,
    /// Whether it is free of faults.
    pub sound: bool,
}

/// Why a function that looks like DP aligns nothing.
pub struct Excuse {
    /// Its place under `recurrences`.
    pub position: usize,
    pub file: String,
    pub function: String,
    pub justification: String,
    /// Whether it is free of faults.
    pub sound: bool,
}

/// One step from a YAML node to a child.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Key(&'a str),
    Item(usize),
}
use Step::{Item, Key};

pub const ALLOWLIST: &str = "allowlist.yaml";

impl Allowlist {
    pub fn read(root: &Path, path: &Path) -> Result<Self> {
        let failure = || format!("cannot read the allowlist {}", path.display());
        let text = std::fs::read_to_string(path).with_context(failure)?;
        let text = text.trim_start_matches('\u{feff}').to_owned();
        let mut document: Value = serde_yaml::from_str(&text).with_context(failure)?;
        document.apply_merge().with_context(failure)?;
        ensure!(document.is_mapping(), "{}: expected keys such as `guarded`", failure());

        let mut list = Self { file: relative(root, path), text, ..Self::default() };
        list.check_keys(&document, &[], &KEYS);
        list.guarded = list.strings(&document, "guarded");
        list.dp_free = list.strings(&document, "dp_free");
        list.generated = list.strings(&document, "generated");
        list.check_guarded();
        for (position, entry) in list.items(&document, "sites").iter().enumerate() {
            list.add_entry(position, entry);
        }
        if document.get("recurrences").is_some() {
            let items = list.items(&document, "recurrences").iter().enumerate();
            list.recurrences = Some(items.filter_map(|(at, node)| list.excuse(at, node)).collect());
        }
        Ok(list)
    }

    /// A violation that points at the node which `steps` lead to.
    pub fn violation(&self, code: Code, steps: &[Step], message: String) -> Violation {
        let stopped = Seek(steps).deserialize(serde_yaml::Deserializer::from_str(&self.text));
        let found = stopped.err().and_then(|stop| stop.location());
        let (line, column) = found.map_or((1, 1), |at| (at.line(), at.column()));
        Violation::new(code, Location::from(&self.file, line, column), message)
    }

    fn fault(&mut self, code: Code, steps: &[Step], message: String) {
        self.faults.push(self.violation(code, steps, message));
    }

    fn check_keys(&mut self, node: &Value, steps: &[Step], known: &[&str]) {
        for key in node.as_mapping().into_iter().flat_map(|mapping| mapping.keys()) {
            let key = key.as_str().map_or_else(|| format!("{key:?}"), str::to_owned);
            if !known.contains(&key.as_str()) {
                let message = format!("unknown key `{key}`; the keys are {}", known.join(", "));
                self.fault(Code::UnknownKey, &[steps, &[Key(&key)]].concat(), message);
            }
        }
    }

    fn check_guarded(&mut self) {
        if self.guarded.is_empty() {
            self.fault(Code::InvalidEntry, &[], "`guarded` names no function".to_owned());
        }
        for (position, path) in self.guarded.clone().iter().enumerate() {
            if syn::parse_str::<syn::Path>(path).is_err() {
                let message = format!("`{path}` is not a Rust path, so it would guard nothing");
                self.fault(Code::InvalidEntry, &[Key("guarded"), Item(position)], message);
            }
        }
    }

    fn items<'a>(&mut self, document: &'a Value, key: &str) -> &'a [Value] {
        match &document[key] {
            Value::Sequence(items) => return items,
            Value::Null => {}
            _ => self.fault(Code::InvalidEntry, &[Key(key)], format!("`{key}` must be a list")),
        }
        &[]
    }

    fn strings(&mut self, document: &Value, key: &str) -> Vec<String> {
        let mut strings = Vec::new();
        for (position, item) in self.items(document, key).iter().enumerate() {
            match item.as_str() {
                Some(text) => strings.push(text.to_owned()),
                None => {
                    let message = format!("each item of `{key}` must be a name");
                    self.fault(Code::InvalidEntry, &[Key(key), Item(position)], message);
                }
            }
        }
        strings
    }

    fn add_entry(&mut self, position: usize, node: &Value) {
        let faults_before = self.faults.len();
        let entry = [Key("sites"), Item(position)];
        self.check_keys(node, &entry, &ENTRY_KEYS);
        let [file, function, calls, class] =
            ["file", "function", "calls", "class"].map(|key| text(node, key));
        if [&file, &function, &calls].iter().any(|field| field.is_empty()) {
            let message = "an entry needs `file`, `function` and `calls`".to_owned();
            return self.fault(Code::InvalidEntry, &entry, message);
        }
        let count = node.get("count").map_or(Some(1), Value::as_u64).filter(|&count| count > 0);
        if count.is_none() {
            let message = "`count` must be a whole number, at least 1".to_owned();
            self.fault(Code::InvalidEntry, &steps_to("count", node, &entry), message);
        }
        if !CLASSES.contains(&class.as_str()) {
            let message = match class.as_str() {
                "" => format!("the entry for `{function}` has no class"),
                other => format!("`{other}` is not a class"),
            };
            self.fault(Code::InvalidClass, &steps_to("class", node, &entry), message);
        }
        let commands: Result<Option<Vec<String>>, _> =
            serde_yaml::from_value(node["commands"].clone());
        if commands.is_err() {
            let message = "`commands` must be a list of names".to_owned();
            self.fault(Code::InvalidEntry, &steps_to("commands", node, &entry), message);
        }
        let justification = self.justification(node, &entry);
        self.entries.push(Entry {
            position,
            file: with_slashes(&file),
            function,
            calls,
            count: count.unwrap_or(1) as usize,
            commands: commands.ok().flatten().unwrap_or_default(),
            class,
            justification,
            sound: self.faults.len() == faults_before,
        });
    }

    fn excuse(&mut self, position: usize, node: &Value) -> Option<Excuse> {
        let faults_before = self.faults.len();
        let entry = [Key("recurrences"), Item(position)];
        self.check_keys(node, &entry, &EXCUSE_KEYS);
        let (file, function) = (with_slashes(&text(node, "file")), text(node, "function"));
        if file.is_empty() || function.is_empty() {
            let message = "an entry needs `file` and `function`".to_owned();
            self.fault(Code::InvalidEntry, &entry, message);
            return None;
        }
        let justification = self.justification(node, &entry);
        Some(Excuse {
            position,
            file,
            function,
            justification,
            sound: self.faults.len() == faults_before,
        })
    }

    fn justification(&mut self, node: &Value, entry: &[Step]) -> String {
        let justification = text(node, "justification");
        if !justification.chars().any(char::is_alphanumeric) {
            let message =
                format!("the entry for `{}` has no justification", text(node, "function"));
            self.fault(
                Code::MissingJustification,
                &steps_to("justification", node, entry),
                message,
            );
        }
        justification
    }
}

fn text(node: &Value, key: &str) -> String {
    node[key].as_str().unwrap_or_default().trim().to_owned()
}

fn with_slashes(file: &str) -> String {
    file.trim_start_matches("./").replace('\\', "/")
}

/// The way to `key` in the `entry` that holds `node`, or to the entry if it lacks that key.
fn steps_to<'a>(key: &'a str, node: &Value, entry: &[Step<'a>]) -> Vec<Step<'a>> {
    entry.iter().copied().chain(node.get(key).map(|_| Key(key))).collect()
}

/// Walks to a node and fails there, because `serde_yaml` tells positions only in its errors.
struct Seek<'a>(&'a [Step<'a>]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, node: D) -> Result<(), D::Error> {
        node.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("nothing")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if let [Key(wanted), rest @ ..] = self.0 {
            while let Some(key) = map.next_key::<String>()? {
                if key == *wanted {
                    return map.next_value_seed(Seek(rest));
                }
                map.next_value::<IgnoredAny>()?;
            }
        }
        Err(de::Error::custom("here"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        if let [Item(wanted), rest @ ..] = self.0 {
            for _ in 0..*wanted {
                items.next_element::<IgnoredAny>()?;
            }
            items.next_element_seed(Seek(rest))?;
        }
        Err(de::Error::custom("here"))
    }
}
