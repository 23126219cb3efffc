//! Where the errors are: by speaker, by token, and by who was taken for whom.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use wer::{Confusion, Confusions, Counts, Interner};

use super::item::Item;
use super::pairing::Pairing;

/// One speaker of the reference, over all items.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Speaker {
    /// Their name. A label such as `SPEAKER_01` comes after its recording's id and a slash.
    pub speaker: String,
    /// What became of their tokens.
    #[serde(flatten)]
    pub counts: Counts,
}

/// The commonest errors of each kind, commonest first.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Commonest {
    /// Tokens taken for others.
    pub substitutions: Vec<Confusion<String>>,
    /// Tokens missed.
    pub deletions: Vec<Confusion<String>>,
    /// Tokens made up.
    pub insertions: Vec<Confusion<String>>,
}

/// Concatenated minimum-permutation WER.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CpWer {
    /// Summed over `assignment`.
    #[serde(flatten)]
    pub counts: Counts,
    /// Who stands for whom in each item.
    pub assignment: Vec<Assignment>,
}

/// A reference speaker and the hypothesis speaker who stands for them.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Assignment {
    /// The item's id.
    pub item: String,
    /// `None` for a speaker whom only the hypothesis has; empty for one with no name.
    pub reference: Option<String>,
    /// `None` for a speaker whom it missed; empty for one with no name.
    pub hypothesis: Option<String>,
    /// The one's tokens scored against the other's.
    #[serde(flatten)]
    pub counts: Counts,
}

pub(super) fn by_speaker(items: &[Item], vocabulary: &Interner, pairing: Pairing) -> Vec<Speaker> {
    let are_recordings = items.len() > 1 && matches!(pairing, Pairing::Files | Pairing::Recordings);
    let mut speakers = BTreeMap::<(Option<&str>, &str), Counts>::new();
    for item in items {
        for (speaker, counts) in item.counts_by_turn() {
            let Some(name) = speaker.map(|id| vocabulary.resolve(id)) else { continue };
            let within = (are_recordings && is_local_label(name)).then_some(item.id.as_str());
            *speakers.entry((within, name)).or_default() += counts;
        }
    }
    let named = |((within, name), counts): ((Option<&str>, &str), _)| Speaker {
        speaker: within.map_or_else(|| name.to_owned(), |item| format!("{item}/{name}")),
        counts,
    };
    speakers.into_iter().map(named).collect()
}

/// Whether a name is a label such as `0`, `B` or `SPEAKER_01`, which each recording hands out anew.
fn is_local_label(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    let rest =
        name.trim_start_matches("speaker").trim_start_matches("spk").trim_start_matches([' ', '_']);
    rest.len() == 1 || (rest.len() == 2 && rest.bytes().all(|byte| byte.is_ascii_digit()))
}

pub(super) fn commonest(confusions: Confusions, vocabulary: &Interner, limit: usize) -> Commonest {
    let owned = |found: Confusion<&str>| Confusion {
        reference: found.reference.map(str::to_owned),
        hypothesis: found.hypothesis.map(str::to_owned),
        count: found.count,
    };
    let kinds = confusions.commonest(limit, |id| vocabulary.resolve(id));
    let [substitutions, deletions, insertions] =
        kinds.map(|kind| kind.into_iter().map(owned).collect());
    Commonest { substitutions, deletions, insertions }
}

pub(super) fn cpwer(items: &[Item], vocabulary: &Interner) -> CpWer {
    // When characters are scored, each turn but an item's first opens with a space.
    let space = vocabulary.get(" ");
    let assign = |item: &Item| {
        let sides = item.tokens_by_speaker();
        let [references, hypotheses] = sides.each_ref().map(|side| {
            let spoken = side
                .iter()
                .map(|(_, tokens)| tokens.strip_prefix(space.as_slice()).unwrap_or(tokens));
            spoken.collect::<Vec<_>>()
        });
        let name = |side: usize, index: Option<usize>| {
            Some(sides[side][index?].0.map_or("", |id| vocabulary.resolve(id)).to_owned())
        };
        let matches = wer::match_speakers(&references, &hypotheses).into_iter();
        let named = matches.map(|found| Assignment {
            item: item.id.clone(),
            reference: name(0, found.reference),
            hypothesis: name(1, found.hypothesis),
            counts: found.counts,
        });
        named.collect::<Vec<_>>()
    };
    let assignment: Vec<_> = items.par_iter().flat_map_iter(assign).collect();
    CpWer { counts: assignment.iter().map(|found| found.counts).sum(), assignment }
}
