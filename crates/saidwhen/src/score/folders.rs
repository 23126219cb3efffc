//! Folders. Two are scored a pair of files at a time, so that memory does not grow with their text.

use std::collections::HashSet;

use rayon::prelude::*;
use transcript::Side;

use super::input::{Entry, Named};
use super::keys::Keyed;
use super::options::Options;
use super::pairing::{
    Paired, by_keys, match_some, pair_files, require_keys, unmatched, whole_text,
};
use super::problems::Error;
use super::tokens::{Scored, Scorer, score_each, score_pairs};

pub(super) fn score_folders(
    reference: &[Entry],
    hypothesis: &[Entry],
    options: &Options,
) -> Result<Scored, Error> {
    let stems =
        [reference, hypothesis].map(|side| side.iter().map(|it| &*it.stem).collect::<Vec<_>>());
    let partners = match_some(&stems[0], &stems[1])?;
    let answers = partners.iter().map(|partner| partner.map(|index| &hypothesis[index]));
    let mut scored = score_entries(reference.iter().zip(answers).collect(), options);
    scored.notes.unscored.extend(unmatched(&stems[1], &partners));
    Ok(scored)
}

pub(super) fn score_entries(jobs: Vec<(&Entry, Option<&Entry>)>, options: &Options) -> Scored {
    score_each(jobs, None, None, options, |scorer, (reference, hypothesis)| {
        if let Err(failure) = score_file(scorer, reference, hypothesis, options) {
            scorer.notes().failures.push(failure);
        }
    })
}

fn score_file(
    scorer: &mut Scorer<'_>,
    reference: &Entry,
    hypothesis: Option<&Entry>,
    options: &Options,
) -> Result<(), Error> {
    let stem = reference.stem.as_str();
    let one = reference.read(&options.reader_for(Side::Reference))?;
    let other =
        hypothesis.map(|entry| entry.read(&options.reader_for(Side::Prediction))).transpose()?;
    let mut paired = Paired::default();
    if let Some(other) = &other {
        paired = pair_files(&one, other, true, options)?;
    } else {
        paired.push(stem.into(), whole_text(&one), None);
    }
    scorer.set_language(paired.language);
    scorer.notes().columns.add([Some(&one), other.as_ref()].map(|file| file?.column()));
    let is_one_item = paired.pairs.len() == 1 && paired.notes.unscored.is_empty();
    let qualified = |id: &str| if is_one_item { stem.to_owned() } else { format!("{stem}/{id}") };
    for id in paired.notes.missing.iter_mut().chain(&mut paired.notes.unscored) {
        *id = qualified(id);
    }
    scorer.notes().append(paired.notes);
    for mut pair in paired.pairs {
        pair.id = qualified(&pair.id).into();
        scorer.score(pair);
    }
    Ok(())
}

/// A folder against a file: its stems are the file's ids. `side` is the folder's.
pub(super) fn score_folder_and_file(
    folder: &[Entry],
    side: Side,
    file: &Named,
    options: &Options,
) -> Result<Scored, Error> {
    let (mut read, mut failed, mut failures) = (Vec::new(), HashSet::new(), Vec::new());
    let reader = options.reader_for(side);
    for (stem, result) in
        folder.par_iter().map(|it| (&*it.stem, it.read(&reader))).collect::<Vec<_>>()
    {
        match result {
            Ok(named) => read.push((stem, named)),
            Err(failure) => {
                failed.insert(stem);
                failures.push(failure);
            }
        }
    }
    let stems = read.iter().map(|(stem, named)| (*stem, whole_text(named))).collect();
    let Keyed { keys, passages } = require_keys(file)?;
    let ids = keys.into_iter().zip(passages).filter(|(id, _)| !failed.contains(id)).collect();
    let mut paired = match side {
        Side::Reference => by_keys(stems, ids),
        Side::Prediction => by_keys(ids, stems),
    }?;
    paired.language = file.language();
    paired
        .notes
        .columns
        .add([Side::Reference, Side::Prediction].map(|it| file.column().filter(|_| it != side)));
    paired.notes.failures = failures;
    Ok(score_pairs(paired, options))
}
