//! Which of ELAN's dependent tiers hold speech.

use super::tier::{Role, Tier};
use crate::error::{Malformed, Setting, listed, quoted};

/// A tier that depends on another.
pub(super) struct Dependent {
    pub tier: Tier,
    /// Whether each of its labels has times of its own.
    pub is_timed: bool,
}

/// An independent tier and all below it, each marked as speech only if it times the root's words,
/// or holds the text that the root lacks. With `is_named`, the user says which are speech.
pub(super) fn family(
    mut root: Tier,
    dependents: Vec<Dependent>,
    is_named: bool,
) -> Result<Vec<Tier>, Malformed> {
    let with_role = |role| {
        let found = dependents.iter().enumerate();
        found.filter(move |(_, it)| it.tier.role == role && !it.tier.intervals.is_empty())
    };
    // Toolbox's habit: `ref` numbers the utterances, and `tx` below it has their text.
    let is_number = |label: &str| {
        label.contains(|c: char| c.is_ascii_digit()) && label.split_whitespace().nth(2).is_none()
    };
    let is_index = ["ref", "seg"].iter().any(|name| root.name.to_lowercase().contains(name));
    let only_divides = (root.role != Role::Other || is_index)
        && root.intervals.iter().all(|interval| is_number(&interval.label));
    let mut text =
        with_role(Role::Utterances).next().filter(|_| only_divides || root.role == Role::Other);
    if text.is_none() && only_divides {
        let unknown: Vec<_> = with_role(Role::Unknown).collect();
        if unknown.len() > 1 && !is_named {
            let (parent, names) =
                (quoted(&root.name), listed(unknown.iter().map(|it| &it.1.tier.name)));
            let cause = format!("the speech below {parent} may be in any of {names}");
            return Err(Malformed::whole(cause).settled_by(Setting::Tiers));
        }
        text =
            unknown.first().copied().or_else(|| with_role(Role::Words).find(|it| !it.1.is_timed));
    }
    let text =
        text.map(|(index, dependent)| (index, dependent.tier.speaker.clone(), dependent.tier.role));
    if let Some((_, speaker, role)) = &text {
        // In `id@Ann`, the whole name is not the speaker's.
        if *role != Role::Unknown && root.speaker.as_ref().is_none_or(|it| *it == root.name) {
            root.speaker = speaker.clone().or(root.speaker);
        }
        root.role = Role::Other;
    }
    let has_speech = root.role != Role::Other || text.is_some();
    let marked = dependents.into_iter().enumerate().map(|(index, Dependent { tier, is_timed })| {
        let role = match tier.role {
            _ if text.as_ref().is_some_and(|text| text.0 == index) => Role::Utterances,
            Role::Words | Role::Doubts if is_timed && has_speech => tier.role,
            _ => Role::Other,
        };
        Tier { role, speaker: root.speaker.clone(), layer: root.layer, ..tier }
    });
    let marked: Vec<_> = marked.collect();
    Ok([root].into_iter().chain(marked).collect())
}
