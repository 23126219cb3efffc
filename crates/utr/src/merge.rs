//! A transcript's own bullets, and what was found beside them, made valid.

use model::{Doubt, Millis, Timing};

use crate::input::Utterance;
use crate::recovered::{Miss, Recovered};
use crate::repair::{NUDGE, Slot, repair};

fn slot<'a>(utterance: &Utterance<'a>, timing: Timing<u64>) -> Slot<'a> {
    Slot { speaker: utterance.speaker, timing, is_transcribed: utterance.is_transcribed() }
}

/// The transcript's own bullets, made valid.
pub(crate) fn given(utterances: &[Utterance<'_>]) -> Vec<Option<Millis>> {
    let timing =
        |utterance: &Utterance<'_>| utterance.bullet.map_or(Timing::Untimed, Timing::Given);
    let mut slots: Vec<_> = utterances.iter().map(|it| slot(it, timing(it))).collect();
    repair(&mut slots);
    slots.iter().map(|slot| slot.timing.span()).collect()
}

/// The given bullets, and what was found for the other utterances, made valid together.
pub(crate) fn merge(
    utterances: &[Utterance<'_>],
    given: &[Option<Millis>],
    mut found: Vec<Recovered>,
) -> Vec<Recovered> {
    let mut slots = Vec::with_capacity(found.len());
    for ((utterance, given), found) in utterances.iter().zip(given).zip(&mut found) {
        *found = given.map_or(*found, |span| Timing::Given(span).into());
        slots.push(slot(utterance, found.timing));
    }
    repair(&mut slots);
    for (found, slot) in
        found.iter_mut().zip(slots).filter(|(found, slot)| found.timing != slot.timing)
    {
        found.heard = found.timing.span().filter(|_| matches!(found.timing, Timing::Measured(_)));
        found.timing = slot.timing;
        match (found.heard, slot.timing.start()) {
            (Some(heard), Some(start)) if heard.start.abs_diff(start) > NUDGE => {
                found.timing = found.timing.doubted(Doubt::Moved);
            }
            (_, Some(_)) => {}
            (Some(_), None) => found.miss = Some(Miss::OutOfOrder),
            (None, None) => found.miss = Some(Miss::NoRoom),
        }
    }
    found
}
