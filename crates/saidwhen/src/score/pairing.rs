//! Which text of the hypothesis answers which text of the reference.

use std::borrow::Cow;
use std::mem::take;

use model::Language;
use serde::Serialize;
use transcript::{Document, Format};

use super::input::Named;
use super::keys::{Keyed, Look};
use super::options::{Options, Pair};
use super::passage::{Passage, Recording, recordings};
use super::problems::{Error, Notes};
use crate::batch::partners;

/// How the two sides were paired.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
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
    /// The language that a side declares.
    pub language: Option<&'a Language>,
}

/// In a folder, a plain file `is_one_item`.
pub(super) fn pair_files<'a>(
    reference: &'a Named,
    hypothesis: &'a Named,
    is_one_item: bool,
    options: &Options,
) -> Result<Paired<'a>, Error> {
    let both = [reference, hypothesis];
    let paired = match options.pair {
        Some(Pair::Whole) => whole(reference, hypothesis),
        Some(Pair::Lines) => by_lines(reference, hypothesis)?,
        Some(Pair::Ids) => by_keys(require_keys(reference)?, require_keys(hypothesis)?)?,
        None if both
            .iter()
            .all(|file| matches!(file.document.format(), Format::Stm | Format::Ctm)) =>
        {
            by_recordings(reference, hypothesis, !options.cpwer)
        }
        None if is_one_item && both.into_iter().any(Named::is_plain) => {
            whole(reference, hypothesis)
        }
        None => by_contents(both)?,
    };
    Ok(Paired { language: reference.language().or(hypothesis.language()), ..paired })
}

/// Pairs two files in the one way that is plausible.
fn by_contents(files: [&Named; 2]) -> Result<Paired<'_>, Error> {
    let [reference, hypothesis] = files;
    let keyed = files.map(Keyed::of);
    let look = |side: usize| keyed[side].as_ref().map_or(Ok(Look::Word), |it| it.look(files[side]));
    let looks = [look(0)?, look(1)?];
    let keys = keyed.each_ref().map(|it| it.as_ref().map_or(&[][..], |it| &it.keys));
    let is_speech = files.iter().any(|file| is_running_speech(&file.document));
    // One line against a timed file is the whole text, and may well open with `Q3`.
    let least = if is_speech { 2 } else { 1 };
    let guessed = (0..2).find(|&side| {
        files[side].is_plain()
            && looks[side] != Look::Word
            && keys[side].len() >= least
            && !files[1 - side].document.source().trim().is_empty()
    });
    let doubt = guessed.map(|side| {
        let (path, first) = (files[side].path.clone(), keys[side][0].to_owned());
        match looks[1 - side] {
            Look::Word => Error::OneSidedIds { path, first, other: files[1 - side].path.clone() },
            _ => Error::IdsOrWords { path, first },
        }
    });
    // Numbers that stand in the same order on both sides may as well be words.
    let stays = |(to, from): (Option<usize>, usize)| to.is_none_or(|to| to == from);
    let may_be_words = looks == [Look::Either; 2]
        && keys[0].len() == keys[1].len()
        && partners(keys[0], keys[1]).into_iter().zip(0..).all(stays);
    let are_single = keys.map(<[_]>::len) == [1, 1];
    if !looks.contains(&Look::Word)
        && !may_be_words
        && !keys[0].is_empty()
        && let [Some(one), Some(other)] = keyed
    {
        one.require_unique(reference)?;
        other.require_unique(hypothesis)?;
        match by_keys(one, other) {
            Err(_) if doubt.is_none() && (are_single || files.into_iter().any(Named::is_plain)) => {
            }
            paired => return paired,
        }
    }
    if let Some(doubt) = doubt {
        return Err(doubt);
    }
    if !is_speech {
        return by_lines(reference, hypothesis);
    }
    match files.into_iter().find(|file| recordings(&file.document, false).len() > 1) {
        Some(file) => Err(Error::SeveralRecordings(file.path.clone())),
        None => Ok(whole(reference, hypothesis)),
    }
}

/// Whether a document is one stretch of speech cut at will, and not a list of utterances.
fn is_running_speech(document: &Document) -> bool {
    let utterances = || document.transcript().utterances.iter();
    match document.format() {
        Format::Text | Format::Trn => false,
        Format::Csv | Format::Tsv | Format::JsonLines => {
            utterances().any(|said| said.id.is_none() && said.start().is_some())
        }
        Format::Json => utterances().any(|said| said.id.is_none() || said.start().is_some()),
        _ => true,
    }
}

pub(super) fn require_keys(file: &Named) -> Result<Keyed<'_>, Error> {
    let keyed = Keyed::of(file).ok_or_else(|| Error::NoIds(file.path.clone()))?;
    keyed.require_unique(file)?;
    Ok(keyed)
}

fn whole<'a>(reference: &'a Named, hypothesis: &'a Named) -> Paired<'a> {
    let both = [reference, hypothesis];
    let [one, other] = joined_without_ids(both).unwrap_or_else(|| both.map(whole_text));
    let mut paired = Paired { how: Pairing::Whole, ..Paired::default() };
    paired.push(reference.path.file_stem().unwrap_or_default().to_string_lossy(), one, Some(other));
    paired
}

/// All that a file says. Kaldi's ids are no more scored than trn's are.
pub(super) fn whole_text(file: &Named) -> Passage<'_> {
    match file.is_plain().then(|| utterances_with_ids(file)).flatten() {
        Some(keyed) => Passage::joined(keyed.passages.into_iter().flat_map(Passage::into_turns)),
        None => Passage::whole(&file.document),
    }
}

fn utterances_with_ids(file: &Named) -> Option<Keyed<'_>> {
    let are_ids = |it: &Keyed<'_>| matches!(it.look(file), Ok(Look::Id)) && it.repeated().is_none();
    Keyed::of(file).filter(|it| it.keys.len() > 1 && are_ids(it))
}

/// Two files that have the same ids, each as one text in the reference's order.
fn joined_without_ids(files: [&Named; 2]) -> Option<[Passage<'_>; 2]> {
    let paired = by_keys(utterances_with_ids(files[0])?, utterances_with_ids(files[1])?)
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
    let mut paired = Paired { how: Pairing::Ids, notes, ..Paired::default() };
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
    let partners = partners(reference, hypothesis);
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
    let partners = partners(&keys[0], &keys[1]);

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
