//! Makes bullets valid CHAT, at the least cost in timing.

use foldhash::HashMap;

use crate::order::longest_ordered;
use model::{Millis, Timing};

/// How far a speaker's utterance may run into their next.
const SELF_OVERLAP: u64 = 500;
/// How far a start may always move, rather than its bullet be lost.
pub(crate) const NUDGE: u64 = 1000;
/// How much sooner an utterance may start, so that it starts no later than the one below it.
const HEAD_START: u64 = 5000;

const GIVEN: u8 = 2;

/// An utterance as [`repair`] sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Slot<'a> {
    /// Who says it.
    pub speaker: &'a str,
    /// Its bullet, which is never changed for the sake of a less trusted one.
    pub timing: Timing<u64>,
    /// Whether it has a transcribed word. Without one it may overlap its speaker's other utterances.
    pub is_transcribed: bool,
}

impl Slot<'_> {
    /// How far its bullet is trusted: an estimate least, and a given one most.
    fn rank(&self) -> u8 {
        match self.timing {
            Timing::Given(_) => GIVEN,
            Timing::Measured(_) => 1,
            _ => 0,
        }
    }

    fn set(&mut self, span: Option<Millis>) {
        self.timing = self.timing.at(span);
    }
}

/// Changes or removes spans until each lasts, none starts before the one above it (TalkBank's
/// E362), and none runs more than 500 ms into its speaker's next (E704). Valid spans are left alone.
///
/// Overlap between speakers stays. A start that is a little out of order moves. Of spans that are
/// far out of order, the fewest are removed. Takes O(n log n) time.
pub fn repair(slots: &mut [Slot<'_>]) {
    for slot in slots.iter_mut() {
        slot.set(slot.timing.span().filter(|span| span.length() > 0));
    }
    for trust in (0..=GIVEN).rev() {
        let room = room_for_starts(slots, trust);
        for &(index, earliest, latest) in &room {
            move_start(&mut slots[index], earliest, latest);
        }
        put_in_order(slots, &room);
        cut_self_overlap(slots, trust);
    }
}

/// Each slot of this trust, with the earliest and latest start that more trusted ones leave it.
fn room_for_starts(slots: &[Slot<'_>], trust: u8) -> Vec<(usize, u64, u64)> {
    let mut room = Vec::<(usize, u64, u64)>::new();
    let (mut start, mut bounded, mut ends) = (0, 0, HashMap::<&str, u64>::default());
    for (index, slot) in slots.iter().enumerate() {
        let Some(span) = slot.timing.span() else { continue };
        if slot.rank() > trust {
            room[bounded..].iter_mut().for_each(|(_, _, latest)| *latest = span.start);
            (start, bounded) = (span.start, room.len());
            if slot.is_transcribed {
                ends.insert(slot.speaker, span.end);
            }
        } else if slot.rank() == trust {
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
    let moved = slot.timing.span().filter(|_| earliest <= latest).and_then(|span| {
        let start = span.start.clamp(earliest, latest);
        let is_near = start.abs_diff(span.start) <= NUDGE.max(span.length() / 2);
        if slot.rank() == 0 && (start >= span.end || !is_near) {
            return Some(Millis { start, end: start.checked_add(span.length())? });
        }
        (is_near && start < span.end).then_some(Millis { start, ..span })
    });
    slot.set(moved);
}

fn put_in_order(slots: &mut [Slot<'_>], room: &[(usize, u64, u64)]) {
    // Starting a little sooner loses no speech, so that is tried first.
    let mut next = u64::MAX;
    let (mut timed, mut own_starts) = (Vec::new(), HashMap::default());
    for &(index, earliest, latest) in room.iter().rev() {
        let speaker = slots[index].speaker;
        if let Some(mut span) = slots[index].timing.span() {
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
                slots[index].set(Some(span));
            }
            next = span.start;
            own_starts.insert(speaker, next);
            timed.push((index, earliest, latest, span));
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
        previous = slots[index].timing.start().unwrap_or(previous);
    }
}

fn cut_self_overlap(slots: &mut [Slot<'_>], trust: u8) {
    let mut next_starts = HashMap::default();
    for slot in slots.iter_mut().rev().filter(|slot| slot.rank() >= trust && slot.is_transcribed) {
        if let Some(span) = slot.timing.span()
            && let Some(next) = next_starts.insert(slot.speaker, span.start)
        {
            slot.set(Some(Millis {
                end: span.end.min(u64::saturating_add(next, SELF_OVERLAP)),
                ..span
            }));
        }
    }
}
