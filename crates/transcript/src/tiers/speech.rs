//! Tells which tiers hold speech, and whose.

use std::collections::BTreeMap;

use foldhash::HashMap;
use normalize::basic_word;

use super::tier::{Interval, Role, Tier, is_pause};
use super::turns::Layer;
use crate::error::{Malformed, Setting, listed, quoted};
use crate::selection::{Parsed, Part};

/// How many tiers without a speaker another is held against.
const MOST_GENERAL_TIERS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// It shares a boundary with the speech, lies within one word, or repeats it.
    Describes,
    Crosses,
    InPause,
}

/// How a label of another tier lies to the speech of `tier`.
fn fit(tier: &Tier, label: &Interval) -> Fit {
    const SAME_TIME: f64 = 0.002;
    let spoken_at = |time: f64| {
        let latest =
            tier.intervals[..tier.intervals.partition_point(|i| i.span.start <= time)].last();
        latest.filter(|interval| time < interval.span.end && !is_pause(&interval.label))
    };
    let span = label.span;
    let (first, last) = (spoken_at(span.start + SAME_TIME), spoken_at(span.end - SAME_TIME));
    let within = |word: &Interval| tier.role == Role::Words && span.end <= word.span.end;
    let is_repeated = |speech: &Interval| {
        let [a, b] = [speech, label].map(|i| i.label.split_whitespace().next().map(basic_word));
        a == b
    };
    let middle = spoken_at(span.middle());
    if first.is_some_and(|first| span.start - first.span.start < SAME_TIME || within(first))
        || last.is_some_and(|last| last.span.end - span.end < SAME_TIME)
        || first.into_iter().chain(middle).any(is_repeated)
    {
        Fit::Describes
    } else if middle.is_some() {
        Fit::Crosses
    } else {
        Fit::InPause
    }
}

/// Beside a tier called just `words` or `text`, one whose name tells nothing either annotates that
/// speech or is another speaker's. Where most of its labels lie tells which.
fn role_beside(general: &[&Tier], tier: &Tier) -> Result<Role, Malformed> {
    let fit = |label| general.iter().map(|speech| fit(speech, label)).min().unwrap_or(Fit::InPause);
    let mut fits: Vec<Fit> =
        tier.intervals.iter().filter(|it| !is_pause(&it.label)).map(fit).collect();
    fits.sort_unstable();
    match fits.get(fits.len() / 2) {
        None | Some(Fit::Describes) => Ok(Role::Other),
        Some(Fit::InPause) => Ok(Role::Unknown),
        Some(Fit::Crosses) => {
            let (name, speech) = (quoted(&tier.name), quoted(&general[0].name));
            let cause = format!("the tier {name} may be a speaker's, or notes on {speech}");
            Err(Malformed::whole(cause).settled_by(Setting::Tiers))
        }
    }
}

/// What each tier holds, by its name and where its labels lie.
fn inferred_roles(tiers: &[Tier]) -> Result<Vec<Role>, Malformed> {
    let is_general = |tier: &&Tier| {
        tier.speaker.is_none() && [Role::Words, Role::Utterances].contains(&tier.role)
    };
    let general: Vec<&Tier> = tiers.iter().filter(is_general).take(MOST_GENERAL_TIERS).collect();
    let role = |tier: &Tier| match tier.role {
        Role::Unknown => role_beside(&general, tier),
        role => Ok(role),
    };
    tiers.iter().map(role).collect()
}

/// What each tier holds, if only those that are `wanted` are speech.
fn named_roles(tiers: &[Tier], wanted: &[String]) -> Vec<Role> {
    let role = |tier: &Tier| match (
        tier.role,
        wanted.iter().any(|name| name.trim().eq_ignore_ascii_case(&tier.name)),
    ) {
        (Role::Words, true) => Role::Words,
        (_, true) => Role::Unknown,
        (Role::Doubts, false) => Role::Doubts,
        (_, false) => Role::Other,
    };
    tiers.iter().map(role).collect()
}

/// The utterances of all speakers, in order of time. `wanted` names the speech, unless it is empty.
pub(super) fn read(mut tiers: Vec<Tier>, wanted: &[String]) -> Result<Parsed, Malformed> {
    tiers.retain(|tier| !tier.intervals.is_empty());
    tiers.dedup_by(|a, b| {
        (&a.name, &a.speaker, &a.intervals) == (&b.name, &b.speaker, &b.intervals)
    });
    let roles =
        if wanted.is_empty() { inferred_roles(&tiers)? } else { named_roles(&tiers, wanted) };
    if !tiers.is_empty() && roles.iter().all(|role| matches!(role, Role::Other | Role::Doubts)) {
        let names = listed(tiers.iter().map(|tier| &tier.name));
        let cause = match wanted {
            [] => format!("no tier holds speech, to judge by their names: {names}"),
            _ => format!("no tier with labels is called {}, only {names}", listed(wanted)),
        };
        return Err(Malformed::whole(cause).settled_by(Setting::Tiers));
    }

    let (mut layers, mut used) = (BTreeMap::<_, Layer>::new(), Vec::new());
    let mut namesakes = HashMap::<String, usize>::default();
    for (tier, role) in tiers.into_iter().zip(roles).filter(|(_, role)| *role != Role::Other) {
        let Tier { name, speaker, layer, mut intervals, .. } = tier;
        let earlier = *namesakes.entry(name.clone()).and_modify(|count| *count += 1).or_default();
        let layer = layers.entry((earlier, layer, speaker)).or_default();
        if name.contains("utterances") && layer.words.is_empty() {
            layer.leading_tier = Some(name.clone());
        }
        let kept = match role {
            Role::Words => &mut layer.words,
            Role::Doubts => &mut layer.doubts,
            _ => &mut layer.turns,
        };
        // `sentence` beside `phrase` is the same speech again; two tiers of one name are not.
        if kept.is_empty() || role == Role::Unknown {
            kept.append(&mut intervals);
            used.extend((role != Role::Doubts).then_some(name));
        }
    }
    let (mut utterances, mut warnings) = (Vec::new(), Vec::new());
    for ((_, _, speaker), layer) in layers {
        let said = layer.utterances(&mut warnings).into_iter();
        utterances.extend(said.map(|(start, it)| (start, it.with_speaker(speaker.clone()))));
    }
    utterances.sort_by(|a, b| a.0.total_cmp(&b.0));
    let transcript = utterances.into_iter().map(|(_, utterance)| utterance).collect();
    Ok(Parsed { transcript, part: Part::Tiers(used), warnings })
}
