//! Scoring two sides: files, folders, or texts in memory.

use std::path::Path;

use foldhash::HashSet;
use transcript::Side;

use super::evaluation::{Evaluation, Score};
use super::folders::{score_folder_and_file, score_folders};
use super::input::Input;
use super::options::Options;
use super::pairing::{self, Paired, Pairing};
use super::passage::Passage;
use super::problems::Error;
use super::tokens::{Scored, score_pairs};

/// The word error rate of one text, with case and punctuation aside.
pub fn wer(reference: &str, hypothesis: &str) -> f64 {
    let paired = pairing::numbered([Passage::Plain(reference)], [Passage::Plain(hypothesis)]);
    let options = Options { confusions: 0, alignments: false, ..Options::default() };
    score_pairs(paired, &options).items.iter().map(|item| item.counts.wer()).sum()
}

/// Scores files or folders of any transcript format.
pub fn score_files(
    reference: &Path,
    hypotheses: &[impl AsRef<Path>],
    options: &Options,
) -> Result<Evaluation, Error> {
    let (mut systems, mut failures) = (Vec::new(), Vec::new());
    let mut told = HashSet::default();
    let truth = Input::open(reference, &options.reader_for(Side::Reference))?;
    for path in hypotheses.iter().map(AsRef::as_ref) {
        let (pairing, mut scored) = score_inputs(
            &truth,
            &Input::open(path, &options.reader_for(Side::Prediction))?,
            options,
        )?;
        // A bad reference fails once for each hypothesis.
        failures.extend(scored.notes.failures.drain(..).filter(|it| told.insert(it.to_string())));
        systems.push(Score::new(
            path.display().to_string(),
            pairing,
            scored,
            options,
            hypotheses.len(),
        ));
    }
    Ok(Evaluation::new(reference.display().to_string(), systems, failures, options))
}

fn score_inputs(
    reference: &Input,
    hypothesis: &Input,
    options: &Options,
) -> Result<(Pairing, Scored), Error> {
    Ok(match (reference, hypothesis) {
        (Input::File(one), Input::File(other)) => {
            let mut paired = pairing::pair_files(one, other, false, options)?;
            paired.notes.columns.add([one.column(), other.column()]);
            let (how, scored) = (paired.how, score_pairs(paired, options));
            let is_named = options.reader_for(Side::Prediction).selection.column.is_some();
            if !is_named && scored.items.iter().all(|item| item.counts.errors() == 0) {
                other.doubt_column(one)?;
            }
            (how, scored)
        }
        (Input::Folder(one), Input::Folder(other)) => {
            (Pairing::Files, score_folders(one, other, options)?)
        }
        (Input::Folder(folder), Input::File(file)) => {
            (Pairing::Ids, score_folder_and_file(folder, Side::Reference, file, options)?)
        }
        (Input::File(file), Input::Folder(folder)) => {
            (Pairing::Ids, score_folder_and_file(folder, Side::Prediction, file, options)?)
        }
    })
}

/// Scores lists of texts, each in the order of `references`.
pub fn score_texts<'a, T: AsRef<str>>(
    references: &'a [T],
    systems: &'a [impl AsRef<[T]>],
    options: &Options,
) -> Result<Evaluation, Error> {
    let passages = |texts: &'a [T]| texts.iter().map(|text| Passage::Plain(text.as_ref()));
    let pair = |hypotheses: &'a [T]| match references.len() == hypotheses.len() {
        true => Ok(pairing::numbered(passages(references), passages(hypotheses))),
        false => Err(Error::ListLengths(references.len(), hypotheses.len())),
    };
    score_systems(systems.iter().map(|it| pair(it.as_ref())), options)
}

/// Scores lists of ids and texts, paired by id as files are.
pub fn score_keyed<'a, T: AsRef<str>>(
    references: &'a [(T, T)],
    systems: &'a [impl AsRef<[(T, T)]>],
    options: &Options,
) -> Result<Evaluation, Error> {
    let keyed = |texts: &'a [(T, T)]| {
        texts.iter().map(|(id, text)| (id.as_ref(), Passage::Plain(text.as_ref()))).collect()
    };
    score_systems(
        systems.iter().map(|it| pairing::by_keys(keyed(references), keyed(it.as_ref()))),
        options,
    )
}

fn score_systems<'a>(
    systems: impl ExactSizeIterator<Item = Result<Paired<'a>, Error>>,
    options: &Options,
) -> Result<Evaluation, Error> {
    let (count, mut scores) = (systems.len(), Vec::new());
    for (number, paired) in (1..).zip(systems) {
        let paired = paired?;
        let (how, mut scored) = (paired.how, score_pairs(paired, options));
        scored.notes.failures.pop().map_or(Ok(()), Err)?;
        scores.push(Score::new(format!("hypothesis {number}"), how, scored, options, count));
    }
    Ok(Evaluation::new("the reference".to_owned(), scores, Vec::new(), options))
}
