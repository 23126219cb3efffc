//! Comparing each transcript of a folder with its gold one.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use transcript::Format;
use wer::compare::Metrics;

use super::files::{Error, Options, compared, is_chat, table};
use super::metrics::{metrics_csv, summary_csv};
use crate::batch::{self, Batch, Outcome, Policy, Sources, Task};
use crate::files;

/// The table with a row for each file of a folder.
const SUMMARY: &str = "compare.csv";
const GOLD: &str = ".gold";
const TEMPLATE: &str = "template.gold";

/// What came of a folder.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Compared {
    /// Each file that was compared, by its path without the extension.
    pub files: Vec<(String, Metrics)>,
    /// How many outputs are someone else's work, and were kept.
    pub kept: usize,
    /// Why others were not compared, or their outputs not written.
    pub failures: Vec<Error>,
}

struct Pair {
    name: String,
    gold: PathBuf,
    hypothesis: PathBuf,
    /// Whether other hypotheses may have the same gold file.
    is_gold_shared: bool,
}

/// Compares each transcript below `hypotheses` with its gold one, and writes a row for each to
/// `compare.csv` in `output`. `gold` is one file for all, or a folder, which may be `hypotheses`
/// itself. There `NAME.cha` pairs with `NAME.gold.cha`, else `NAME.cha`, else `template.gold.cha`.
pub fn folder(
    gold: &Path,
    hypotheses: &Path,
    output: &Path,
    options: &Options,
    policy: Policy,
) -> Result<Compared, Error> {
    let mut found = Compared::default();
    let pairs = pairs(gold, hypotheses, output, &mut found.failures)?;
    let batch = Batch::open(
        output,
        format!("compare {} {}", options.exact, options.reader.settings()),
        policy,
    )?;
    // The figures are wanted whether or not their files are done, so the work comes first.
    let put = |task, contents| batch.put(task, contents).map_err(Error::from);
    let compare = |pair: &Pair| {
        let Pair { name, gold, hypothesis, is_gold_shared } = pair;
        let target = output.join(format!("{name}.cha"));
        let mut marked = Task::new([hypothesis, gold], &target);
        if files::is_same(&target, gold) && is_chat(gold) && !is_gold_shared {
            marked.inputs.pop();
            marked.updates = Some(false);
        }
        let before = files::digest(gold)?;
        let (text, metrics) = compared(gold, hypothesis, &target, options)?;
        if marked.updates.is_some() && files::digest(gold)? != before {
            return Err(files::Error::Changed(target).into());
        }
        let figures = put(Task::new([hypothesis], table(&target)), metrics_csv(&metrics));
        Ok(((name.clone(), metrics), [put(marked, text), figures]))
    };
    let mut outcomes = Vec::new();
    for result in pairs.par_iter().map(compare).collect::<Vec<_>>() {
        match result {
            Ok((row, written)) => {
                found.files.push(row);
                outcomes.extend(written);
            }
            Err(failure) => found.failures.push(failure),
        }
    }
    if !found.files.is_empty() {
        let task = Task::new(pairs.iter().map(|pair| &pair.hypothesis), output.join(SUMMARY));
        outcomes.push(put(task, summary_csv(&found.files)));
    }
    found.kept = outcomes.iter().filter(|it| matches!(it, Ok(Outcome::Kept))).count();
    found.failures.extend(outcomes.into_iter().filter_map(Result::err));
    Ok(found)
}

/// The pairs. Why other files are in none goes to `failures`.
fn pairs(
    gold: &Path,
    hypotheses: &Path,
    output: &Path,
    failures: &mut Vec<Error>,
) -> Result<Vec<Pair>, Error> {
    let is_one_folder = gold.canonicalize().ok() == hypotheses.canonicalize().ok();
    let mut found = transcripts(hypotheses, output, failures)?;
    let mut golds = match gold.is_dir() {
        true if is_one_folder => {
            found.iter().filter(|(name, _)| name.ends_with(GOLD)).cloned().collect()
        }
        true => transcripts(gold, output, failures)?,
        false => Vec::new(),
    };
    found.retain(|(name, path)| !name.ends_with(GOLD) && !files::is_same(path, gold));
    // Of two with one name, the later is taken.
    golds.sort_by_key(|(name, _)| name.ends_with(GOLD));
    let names = [&found, &golds]
        .map(|side| Vec::from_iter(side.iter().map(|(name, _)| name.trim_end_matches(GOLD))));
    let partners = batch::partners(&names[0], &names[1]);
    let mut is_answered = vec![false; golds.len()];
    let mut pairs = Vec::new();
    for ((name, hypothesis), own) in found.iter().cloned().zip(partners) {
        own.into_iter().for_each(|index| is_answered[index] = true);
        let template = Path::new(&name).with_file_name(TEMPLATE);
        let shared = || match gold.is_dir() {
            true => {
                golds.iter().find(|(name, _)| Path::new(name) == template).map(|it| it.1.clone())
            }
            false => Some(gold.to_owned()),
        };
        // Notes and tables lie about in folders of CHAT files.
        if own.is_none() && !is_chat(&hypothesis) && is_one_folder {
            continue;
        }
        match own.map(|index| golds[index].1.clone()).or_else(shared) {
            Some(gold) => {
                pairs.push(Pair { name, gold, hypothesis, is_gold_shared: own.is_none() })
            }
            None => failures.push(Error::NoGold { path: hypothesis, name }),
        }
    }
    let answered: foldhash::HashSet<_> =
        names[1].iter().zip(is_answered).filter(|it| it.1).map(|it| it.0).collect();
    let missed = golds.iter().zip(&names[1]).filter(|((name, path), bare)| {
        !answered.contains(bare) && !name.ends_with(TEMPLATE) && is_chat(path)
    });
    failures.extend(missed.map(|((_, path), _)| Error::NoHypothesis(path.clone())));
    Ok(pairs)
}

/// The transcripts below `folder` by name, CHAT first, without the results of an earlier run.
fn transcripts(
    folder: &Path,
    output: &Path,
    failures: &mut Vec<Error>,
) -> Result<Vec<(String, PathBuf)>, Error> {
    let is_transcript = |path: &Path| {
        Format::from_path(path).is_some() && !path.to_string_lossy().ends_with(SUMMARY)
    };
    let (sources, mut found) = (Sources::list(folder, output)?, Vec::new());
    for (name, paths) in sources.named(is_transcript) {
        match paths
            .iter()
            .copied()
            .find(|path| is_chat(path))
            .map_or_else(|| sources.choose(&paths, None), Ok)
        {
            Ok(path) => found.push((name.to_owned(), path.to_owned())),
            Err(doubt) => failures.push(doubt.into()),
        }
    }
    Ok(found)
}
