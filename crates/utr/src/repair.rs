//! Makes bullets valid CHAT, at the least cost in timing.

use foldhash::HashMap;

use crate::order::longest_ordered;
use crate::{Reason, Span, Status, Timing, Utterance};

/// How far a speaker's utterance may run into their next.
const SELF_OVERLAP: u64 = 500;
/// How far a start may always move, rather than its bullet be lost.
const NUDGE: u64 = 1000;
/// How much sooner an utterance may start, so that it starts no later than the one below it.
const HEAD_START: u64 = 5000;

/// An utterance as [`repair`] sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot<'a> {
    /// Who says it.
    pub speaker: &'a str,
    /// Its bullet.
    pub span: Option<Span>,
    /// Where the bullet comes from.
    pub trust: Trust,
    /// Whether it has a transcribed word. Without one it may overlap its speaker's other utterances.
    pub is_transcribed: bool,
}

/// A bullet is never changed for the sake of a less trusted one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// Inferred from its neighbours.
    Estimated,
    /// Found in the recording.
    Measured,
    /// Part of the transcript.
    Given,
}

/// Changes or removes spans until each lasts, none starts before the one above it (TalkBank's
/// E362), and none runs more than 500 ms into its speaker's next (E704). Valid spans are left alone.
///
/// Overlap between speakers stays. A start that is a little out of order moves. Of spans that are
/// far out of order, the fewest are removed. Takes O(n log n) time.
pub fn repair(slots: &mut [Slot<'_>]) {
    for slot in slots.iter_mut() {
        slot.span = slot.span.filter(|span| span.length() > 0);
    }
    for trust in [Trust::Given, Trust::Measured, Trust::Estimated] {
        let room = room_for_starts(slots, trust);
        for &(index, earliest, latest) in &room {
            move_start(&mut slots[index], earliest, latest);
        }
        put_in_order(slots, &room);
        cut_self_overlap(slots, trust);
    }
}

/// Each slot of this trust, with the earliest and latest start that more trusted ones leave it.
fn room_for_starts(slots: &[Slot<'_>], trust: Trust) -> Vec<(usize, u64, u64)> {
    let mut room = Vec::<(usize, u64, u64)>::new();
    let (mut start, mut bounded, mut ends) = (0, 0, HashMap::<&str, u64>::default());
    for (index, slot) in slots.iter().enumerate() {
        let Some(span) = slot.span else { continue };
        if slot.trust > trust {
            room[bounded..].iter_mut().for_each(|(_, _, latest)| *latest = span.start);
            (start, bounded) = (span.start, room.len());
            if slot.is_transcribed {
                ends.insert(slot.speaker, span.end);
            }
        } else if slot.trust == trust {
            let busy = ends.get(slot.speaker).filter(|_| slot.is_transcribed);
            room.push((
                index,
                busy.map_or(0, |end| end.saturating_sub(SELF_OVERLAP)).max(start),
                u64::MAX,
            ));
        }
    }
    room
}

/// Moves the start between `earliest` and `latest`, or removes a span that would then mislead.
fn move_start(slot: &mut Slot<'_>, earliest: u64, latest: u64) {
    slot.span = slot.span.filter(|_| earliest <= latest).and_then(|span| {
        let start = span.start.clamp(earliest, latest);
        let is_near = start.abs_diff(span.start) <= NUDGE.max(span.length() / 2);
        if slot.trust == Trust::Estimated && (start >= span.end || !is_near) {
            return Some(Span { start, end: start.checked_add(span.length())? });
        }
        (is_near && start < span.end).then_some(Span { start, ..span })
    });
}

fn put_in_order(slots: &mut [Slot<'_>], room: &[(usize, u64, u64)]) {
    // Starting a little sooner loses no speech, so that is tried first.
    let mut next = u64::MAX;
    let (mut timed, mut own_starts) = (Vec::new(), HashMap::default());
    for &(index, earliest, latest) in room.iter().rev() {
        let speaker = slots[index].speaker;
        if let Some(span) = &mut slots[index].span {
            // A speaker's own next utterance would cut off the words for whose sake it moved.
            let own_next = own_starts
                .get(speaker)
                .map_or(u64::MAX, |start: &u64| start.saturating_add(SELF_OVERLAP));
            let is_free = own_next >= span.end;
            let keeps_speech = own_next > span.start + span.length() / 2;
            if keeps_speech
                && (earliest..span.start).contains(&next)
                && span.start - next <= HEAD_START
                && (is_free || span.start - next <= NUDGE)
            {
                span.start = next;
            }
            next = span.start;
            own_starts.insert(speaker, next);
            timed.push((index, earliest, latest, *span));
        }
    }
    timed.reverse();

    let starts: Vec<_> = timed.iter().map(|(.., span)| (span.start, span.length())).collect();
    let mut kept = longest_ordered(&starts).into_iter().peekable();
    let mut previous = 0;
    for (at, &(index, earliest, latest, _)) in timed.iter().enumerate() {
        if kept.next_if_eq(&at).is_none() {
            let next = kept.peek().map_or(latest, |&next| starts[next].0);
            move_start(&mut slots[index], earliest.max(previous), latest.min(next));
        }
        previous = slots[index].span.map_or(previous, |span| span.start);
    }
}

fn cut_self_overlap(slots: &mut [Slot<'_>], trust: Trust) {
    let mut next_starts = HashMap::default();
    for slot in slots.iter_mut().rev().filter(|slot| slot.trust >= trust && slot.is_transcribed) {
        if let Some(span) = &mut slot.span
            && let Some(next) = next_starts.insert(slot.speaker, span.start)
        {
            span.end = span.end.min(u64::saturating_add(next, SELF_OVERLAP));
        }
    }
}

fn slot<'a>(utterance: &Utterance<'a>, span: Option<Span>, trust: Trust) -> Slot<'a> {
    Slot { speaker: utterance.speaker, span, trust, is_transcribed: utterance.is_transcribed() }
}

/// The transcript's own bullets, made valid.
pub(crate) fn given(utterances: &[Utterance<'_>]) -> Vec<Option<Span>> {
    let mut slots: Vec<_> = utterances.iter().map(|u| slot(u, u.bullet, Trust::Given)).collect();
    repair(&mut slots);
    slots.iter().map(|slot| slot.span).collect()
}

/// The given bullets, and what was found for the other utterances, made valid together.
pub(crate) fn merge(
    utterances: &[Utterance<'_>],
    given: &[Option<Span>],
    mut found: Vec<Timing>,
) -> Vec<Timing> {
    let mut slots = Vec::with_capacity(found.len());
    for ((utterance, &given), timing) in utterances.iter().zip(given).zip(&mut found) {
        if let Some(span) = given {
            *timing = Timing::at(
                span,
                if given == utterance.bullet { Reason::Given } else { Reason::Repaired },
            );
        }
        let trust = match timing.reason.status() {
            Status::Kept => Trust::Given,
            Status::Matched => Trust::Measured,
            Status::Estimated | Status::Untimed => Trust::Estimated,
        };
        slots.push(slot(utterance, timing.span, trust));
    }
    repair(&mut slots);
    for (timing, slot) in
        found.iter_mut().zip(slots).filter(|(timing, slot)| timing.span != slot.span)
    {
        let was_heard = slot.trust == Trust::Measured;
        timing.heard = timing.span.filter(|_| was_heard);
        timing.span = slot.span;
        let moved =
            timing.heard.zip(slot.span).map(|(heard, span)| heard.start.abs_diff(span.start));
        if moved > Some(NUDGE) {
            timing.reason = Reason::Reordered;
        } else if slot.span.is_none() {
            timing.reason = if was_heard { Reason::OutOfOrder } else { Reason::NoRoom };
        }
    }
    found
}
