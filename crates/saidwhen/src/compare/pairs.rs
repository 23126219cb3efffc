//! Finds each hypothesis's gold transcript.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use transcript::Format;

use super::Error;
use crate::convert::transcripts_below;

/// The table with a row for each file of a folder.
pub(super) const SUMMARY: &str = "compare.csv";

const TEMPLATE: &str = "template.gold";

pub(super) struct Pair {
    pub name: String,
    pub gold: PathBuf,
    pub hypothesis: PathBuf,
    /// Whether other hypotheses may have the same gold file.
    pub is_gold_shared: bool,
}

/// The pairs, and why other files are in none.
pub(super) fn pairs(
    gold: &Path,
    hypotheses: &Path,
    output: &Path,
) -> Result<(Vec<Pair>, Vec<Error>), Error> {
    let (mut pairs, mut failures) = (Vec::new(), Vec::new());
    let real = |path: &Path| path.canonicalize().ok();
    let is_one_folder = real(gold) == real(hypotheses);
    let mut found = transcripts(hypotheses, output, &mut failures)?;
    let mut golds = match gold.is_dir() {
        true if is_one_folder => found.clone(),
        true => transcripts(gold, output, &mut failures)?,
        false => BTreeMap::new(),
    };
    golds.retain(|name, _| !is_one_folder || name.ends_with(".gold"));
    found.retain(|name, path| {
        !name.ends_with(".gold") && (gold.is_dir() || real(path) != real(gold))
    });
    for (name, hypothesis) in found {
        let template = Path::new(&name).with_file_name(TEMPLATE);
        let own =
            golds.remove(&format!("{name}.gold")).into_iter().chain(golds.remove(&name)).next();
        let is_gold_shared = own.is_none();
        let shared = || match gold.is_dir() {
            true => golds.get(&*template.to_string_lossy()).cloned(),
            false => Some(gold.to_owned()),
        };
        // Notes and tables lie about in folders of CHAT files.
        if is_gold_shared && Format::from_path(&hypothesis) != Some(Format::Chat) && is_one_folder {
            continue;
        }
        match own.or_else(shared) {
            Some(gold) => pairs.push(Pair { name, gold, hypothesis, is_gold_shared }),
            None => failures.push(Error::NoGold { path: hypothesis, name }),
        }
    }
    let is_missed = |name: &String, path: &Path| {
        !name.ends_with(TEMPLATE) && Format::from_path(path) == Some(Format::Chat)
    };
    golds.retain(|name, path| is_missed(name, path));
    failures.extend(golds.into_values().map(Error::NoHypothesis));
    Ok((pairs, failures))
}

/// The transcripts below `folder` by name, CHAT first, without the results of an earlier run.
fn transcripts(
    folder: &Path,
    output: &Path,
    failures: &mut Vec<Error>,
) -> Result<BTreeMap<String, PathBuf>, Error> {
    let mut found = BTreeMap::new();
    for (name, mut paths) in transcripts_below(folder, output)? {
        paths.retain(|path| !path.to_string_lossy().ends_with(SUMMARY));
        let chat = paths.iter().find(|path| Format::from_path(path) == Some(Format::Chat));
        match (chat, &paths[..]) {
            (Some(path), _) | (None, [path]) => drop(found.insert(name, path.clone())),
            (None, [a, b, ..]) => failures.push(Error::SameStem(a.clone(), b.clone())),
            (None, []) => {}
        }
    }
    Ok(found)
}
