//! Two folders, paired in one place and scored a part at a time in others.

use std::path::{Path, PathBuf};

use super::evaluation::{Evaluation, Score};
use super::folders::score_entries;
use super::input::{Entry, Input};
use super::options::Options;
use super::pairing::{Pairing, match_some, unmatched};
use super::problems::Error;

/// The files that hold both sides of one recording.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FilePair {
    /// What its items are called.
    pub id: String,
    /// The reference, in one format or several.
    pub reference: Vec<PathBuf>,
    /// The hypothesis. With none, the reference counts as deleted.
    pub hypothesis: Vec<PathBuf>,
}

/// The pairs that [`score_files`](super::score_files) finds in two folders, and the stems of the
/// hypotheses that have no reference.
pub fn pair_folders(
    reference: &Path,
    hypothesis: &Path,
) -> Result<(Vec<FilePair>, Vec<String>), Error> {
    let list = |folder: &Path| match Input::open(folder, &Default::default())? {
        Input::Folder(entries) => Ok(entries),
        Input::File(_) => Err(Error::EmptyFolder(folder.to_owned())),
    };
    let sides = [list(reference)?, list(hypothesis)?];
    let stems = sides.each_ref().map(|side| side.iter().map(|it| &*it.stem).collect::<Vec<_>>());
    let partners = match_some(&stems[0], &stems[1])?;
    let pairs = sides[0].iter().zip(&partners).map(|(entry, partner)| FilePair {
        id: entry.stem.clone(),
        reference: entry.paths.clone(),
        hypothesis: partner.map(|index| sides[1][index].paths.clone()).unwrap_or_default(),
    });
    Ok((pairs.collect(), unmatched(&stems[1], &partners)))
}

/// Scores some of the pairs, each as it would be scored among all. One with no reference is left out.
pub fn score_file_pairs(pairs: Vec<FilePair>, options: &Options) -> Evaluation {
    let entry = |id: &str, paths: Vec<PathBuf>| {
        (!paths.is_empty()).then(|| Entry { stem: id.to_owned(), paths })
    };
    let entries: Vec<_> = pairs
        .into_iter()
        .filter_map(|pair| {
            Some((entry(&pair.id, pair.reference)?, entry(&pair.id, pair.hypothesis)))
        })
        .collect();
    let jobs = entries.iter().map(|(reference, hypothesis)| (reference, hypothesis.as_ref()));
    let mut scored = score_entries(jobs.collect(), options);
    let failures = std::mem::take(&mut scored.notes.failures);
    let score = Score::new("the hypothesis".to_owned(), Pairing::Files, scored, options, 1);
    Evaluation::new("the reference".to_owned(), vec![score], failures, options)
}
