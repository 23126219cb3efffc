//! Which text of the hypothesis answers which text of the reference.

use std::borrow::Cow;
use std::mem::take;

use serde::Serialize;
use transcript::{Document, Format};

use super::input::Named;
use super::keys::{Keyed, match_keys};
use super::passage::{Passage, Recording, recordings};
use super::problems::Notes;
use super::{Error, Options, Pair, Warning};

/// How the two sides were paired.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Pairing {
    /// By utterance id.
    Ids,
    /// Line by line.
    #[default]
    Lines,
    /// Each file as one text.
    Whole,
    /// By recording and channel.
    Recordings,
    /// By file stem.
    Files,
}

pub(super) struct TextPair<'a> {
    pub id: Cow<'a, str>,
    pub reference: Passage<'a>,
    pub hypothesis: Passage<'a>,
}

#[derive(Default)]
pub(super) struct Paired<'a> {
    pub how: Pairing,
    pub pairs: Vec<TextPair<'a>>,
    pub notes: Notes,
}

pub(super) fn pair_files<'a>(
    reference: &'a Named,
    hypothesis: &'a Named,
    how: Option<Pair>,
    options: &Options,
) -> Result<Paired<'a>, Error> {
    let both = [reference, hypothesis];
    match how {
        Some(Pair::Whole) => return Ok(whole(reference, hypothesis)),
        Some(Pair::Lines) => return by_lines(reference, hypothesis),
        Some(Pair::Ids) => {
            return by_keys(require_keys(reference)?, require_keys(hypothesis)?);
        }
        None => {}
    }
    if both.iter().all(|file| matches!(file.document.format(), Format::Stm | Format::Ctm)) {
        return Ok(by_recordings(reference, hypothesis, !options.cpwer));
    }
    let keyed = both.map(Keyed::of);
    let counts = keyed.each_ref().map(|it| it.as_ref().map_or(0, |it| it.keys.len()));
    let shaped = [0, 1].map(|side| match &keyed[side] {
        Some(keyed) if is_plain(both[side]) => keyed.count_shaped(),
        _ => counts[side],
    });
    let mut doubt = "not every line of both files has one, or none is shared".to_owned();
    if let ([Some(one), Some(other)], true) = (keyed, shaped == counts && counts[0] > 0) {
        let repeats = one.require_unique(reference).and_then(|()| other.require_unique(hypothesis));
        let are_declared = !both.into_iter().any(is_plain);
        match repeats {
            Ok(()) => match by_keys(one, other) {
                Ok(paired) => return Ok(paired),
                Err(unshared) if are_declared && counts != [1, 1] => return Err(unshared),
                Err(_) => {}
            },
            Err(repeat) if are_declared => return Err(repeat),
            Err(repeat) => doubt = repeat.to_string(),
        }
    }
    let mut paired = if both.iter().any(|file| is_running_speech(&file.document)) {
        let holds_many = |file: &&Named| recordings(&file.document, false).len() > 1;
        if let Some(file) = both.into_iter().find(holds_many) {
            return Err(Error::SeveralRecordings(file.path.clone()));
        }
        whole(reference, hypothesis)
    } else {
        by_lines(reference, hypothesis)?
    };
    let has_ids = |&side: &usize| is_plain(both[side]) && shaped[side] > (counts[side] / 2).max(1);
    if let Some(side) = (0..2).find(has_ids) {
        let path = both[side].path.clone();
        paired.notes.warnings.push(Warning::IdsScoredAsWords { path, why: doubt });
    }
    Ok(paired)
}

/// Whether a document is one stretch of speech cut at will, and not a list of utterances.
fn is_running_speech(document: &Document) -> bool {
    let utterances = || document.transcript().utterances.iter();
    match document.format() {
        Format::Text | Format::Trn => false,
        Format::Csv | Format::Tsv | Format::JsonLines => {
            utterances().any(|said| said.id.is_none() && said.start.is_some())
        }
        Format::Json => utterances().any(|said| said.id.is_none() || said.start.is_some()),
        _ => true,
    }
}

pub(super) fn require_keys(file: &Named) -> Result<Keyed<'_>, Error> {
    let keyed = Keyed::of(file).ok_or_else(|| Error::NoIds(file.path.clone()))?;
    keyed.require_unique(file)?;
    Ok(keyed)
}

fn is_plain(file: &Named) -> bool {
    file.document.format() == Format::Text
}

fn whole<'a>(reference: &'a Named, hypothesis: &'a Named) -> Paired<'a> {
    let both = [reference, hypothesis];
    let [one, other] =
        joined_without_ids(both).unwrap_or_else(|| both.map(|file| Passage::whole(&file.document)));
    let mut paired = Paired { how: Pairing::Whole, ..Paired::default() };
    paired.push(reference.path.file_stem().unwrap_or_default().to_string_lossy(), one, Some(other));
    paired
}

/// Two files of several utterances that have the same ids, each as one text in the reference's
/// order. Kaldi's ids are then no more scored than trn's are.
fn joined_without_ids(files: [&Named; 2]) -> Option<[Passage<'_>; 2]> {
    let keyed = |file| {
        let is_number = |key: &&str| key.parse::<f64>().is_ok();
        let has_ids =
            |it: &Keyed<'_>| it.count_shaped() == it.keys.len() && !it.keys.iter().all(is_number);
        Keyed::of(file).filter(|it| {
            it.keys.len() > 1 && (!is_plain(file) || has_ids(it)) && it.repeated().is_none()
        })
    };
    let paired = by_keys(keyed(files[0])?, keyed(files[1])?)
        .ok()
        .filter(|it| it.notes.unscored.is_empty())?;
    let (references, hypotheses): (Vec<_>, Vec<_>) =
        paired.pairs.into_iter().map(|pair| (pair.reference, pair.hypothesis)).unzip();
    Some(
        [references, hypotheses]
            .map(|side| Passage::joined(side.into_iter().flat_map(Passage::into_turns))),
    )
}

fn by_lines<'a>(reference: &'a Named, hypothesis: &'a Named) -> Result<Paired<'a>, Error> {
    let mut sides = [reference, hypothesis].map(|file| Passage::each(&file.document));
    // A file with no bytes is one empty line. Spare blank lines at the end are the editor's.
    let count = sides[0].len().min(sides[1].len()).max(1);
    if sides.iter().any(|lines| !lines.iter().skip(count).all(Passage::is_blank)) {
        return Err(Error::LineCounts {
            reference: (reference.path.clone(), sides[0].len()),
            hypothesis: (hypothesis.path.clone(), sides[1].len()),
        });
    }
    sides.iter_mut().for_each(|lines| lines.resize_with(count, Passage::default));
    let [references, hypotheses] = sides;
    Ok(numbered(references, hypotheses))
}

/// Pairs two lists in order, with ids that count from 1.
pub(super) fn numbered<'a>(
    references: impl IntoIterator<Item = Passage<'a>>,
    hypotheses: impl IntoIterator<Item = Passage<'a>>,
) -> Paired<'a> {
    let pairs = (references.into_iter().zip(hypotheses).enumerate()).map(
        |(index, (reference, hypothesis))| TextPair {
            id: (index + 1).to_string().into(),
            reference,
            hypothesis,
        },
    );
    Paired { how: Pairing::Lines, pairs: pairs.collect(), ..Paired::default() }
}

pub(super) fn by_keys<'a>(
    reference: Keyed<'a>,
    mut hypothesis: Keyed<'a>,
) -> Result<Paired<'a>, Error> {
    let partners = match_some(&reference.keys, &hypothesis.keys)?;
    let unscored = unmatched(&hypothesis.keys, &partners);
    let notes = Notes { unscored, ..Notes::default() };
    let mut paired = Paired { how: Pairing::Ids, pairs: Vec::new(), notes };
    paired.pairs.reserve_exact(partners.len());
    for ((id, passage), partner) in reference.keys.into_iter().zip(reference.passages).zip(partners)
    {
        paired.push(id.into(), passage, partner.map(|index| take(&mut hypothesis.passages[index])));
    }
    Ok(paired)
}

/// Two sides with no key in common are the wrong files, not a recogniser that got all wrong.
pub(super) fn match_some(
    reference: &[&str],
    hypothesis: &[&str],
) -> Result<Vec<Option<usize>>, Error> {
    let partners = match_keys(reference, hypothesis);
    match (reference, hypothesis) {
        ([one, ..], [other, ..]) if partners.iter().all(Option::is_none) => {
            Err(Error::NothingShared { reference: one.to_string(), hypothesis: other.to_string() })
        }
        _ => Ok(partners),
    }
}

fn by_recordings<'a>(reference: &'a Named, hypothesis: &'a Named, by_channel: bool) -> Paired<'a> {
    let sides = [reference, hypothesis].map(|file| recordings(&file.document, by_channel));
    let keys = sides.each_ref().map(|side| {
        side.keys().map(|(name, channel)| format!("{name} {channel}")).collect::<Vec<_>>()
    });
    let keys = keys.each_ref().map(|keys| keys.iter().map(String::as_str).collect::<Vec<_>>());
    let partners = match_keys(&keys[0], &keys[1]);

    let mut channels = sides.iter().flat_map(|side| side.keys().map(|(_, channel)| channel));
    let first_channel = channels.next();
    let has_channels = channels.any(|channel| Some(channel) != first_channel);
    let label = |((name, _), recording): (&(&str, String), &Recording<'_>)| match recording
        .channel()
        .filter(|_| has_channels)
    {
        Some(channel) => format!("{name} channel {channel}"),
        None => (*name).to_owned(),
    };
    let mut paired = Paired { how: Pairing::Recordings, ..Paired::default() };
    let answers: Vec<_> = sides[1].values().collect();
    for (entry @ (_, recording), partner) in sides[0].iter().zip(&partners) {
        let answer =
            partner.map(|index| Passage::joined(answers[index].turns(&recording.excluded())));
        paired.push(label(entry).into(), Passage::joined(recording.turns(&[])), answer);
    }
    let labels: Vec<String> = sides[1].iter().map(label).collect();
    let names = unmatched(&labels, &partners);
    if !names.is_empty() {
        paired
            .notes
            .failures
            .push(Error::UnknownRecordings { path: hypothesis.path.clone(), names });
    }
    paired
}

pub(super) fn unmatched(keys: &[impl AsRef<str>], partners: &[Option<usize>]) -> Vec<String> {
    let mut is_spare = vec![true; keys.len()];
    partners.iter().flatten().for_each(|&index| is_spare[index] = false);
    let spare = keys.iter().zip(is_spare).filter(|&(_, is_spare)| is_spare);
    spare.map(|(key, _)| key.as_ref().to_owned()).collect()
}

impl<'a> Paired<'a> {
    pub fn push(
        &mut self,
        id: Cow<'a, str>,
        reference: Passage<'a>,
        hypothesis: Option<Passage<'a>>,
    ) {
        if hypothesis.is_none() {
            self.notes.missing.push(id.to_string());
        }
        self.pairs.push(TextPair { id, reference, hypothesis: hypothesis.unwrap_or_default() });
    }
}
