//! The frames in which each word is sought. Anchors and bullets keep them few.

use std::ops::Range;

use foldhash::HashMap;

use super::anchors::{Anchor, Anchors};
use super::clock::{Frame, SECOND};
use super::curve::Band;
use super::evidence::Spelling;

/// Speech is never taken to be more than this many times slower than usual, but for one pause.
const SLOWEST: f64 = 2.5;
const LONGEST_PAUSE: Frame = 8 * SECOND;
/// How far a transcript may be out of order, or a bullet may miss its words.
const SLACK: Frame = 2 * SECOND;
/// Far from any anchor, a word is sought this far to either side of the backbone.
const DRIFT: Frame = 30 * SECOND;
/// Up to this many words may each search all the time between two anchors. More must share it,
/// so that the work stays linear.
const FREE_WORDS: Frame = 50;
/// No word is sought further from the backbone than this.
const FURTHEST: Frame = 20 * 60 * SECOND;
/// The frames that the words of one very long utterance may search together, which bounds memory.
const MOST_CELLS: Frame = 4_000_000;

/// An utterance, before it is timed.
pub(super) struct Line<'a> {
    pub speaker: &'a str,
    /// Its pieces.
    pub words: Range<usize>,
    pub given: Option<Band>,
}

/// Where an utterance is sought.
pub(super) enum Search {
    /// Among its neighbours, with a band before each word and one for its end.
    InOrder(Vec<Band>),
    /// Where it was heard, which is not where the transcript puts it.
    Elsewhere(Vec<Band>),
    /// Nowhere: it has no words, or is among more words than there is time for.
    Nowhere,
}

/// What the other utterances leave to one.
#[derive(Clone, Copy)]
struct Room {
    earliest_start: Frame,
    latest_start: Frame,
    latest_end: Frame,
}

struct Outline<'a> {
    /// The usual time of all the words before each.
    elapsed: Vec<f64>,
    anchors: &'a [Anchor],
    /// The backbone's matches, sure or not.
    guides: &'a [Anchor],
    last_frame: Frame,
}

pub(super) fn searches(
    lines: &[Line<'_>],
    words: &[Spelling],
    anchors: &Anchors<'_>,
    guides: &[Anchor],
    last_frame: Frame,
) -> Vec<Search> {
    let mut elapsed = vec![0.0];
    words.iter().for_each(|word| elapsed.push(elapsed[elapsed.len() - 1] + word.frames));
    let outline = Outline { elapsed, anchors: &anchors.in_order, guides, last_frame };
    let rooms = outline.rooms(lines);
    let is_crowded = outline.crowding(lines, &rooms);
    let search = |((line, room), is_crowded): ((&Line<'_>, Room), bool)| {
        let own = within(outline.anchors, &line.words);
        if let Some(given) = &line.given {
            return Search::InOrder(outline.bands_under(given, line, own));
        }
        let found = if own.is_empty() { anchors.anywhere(line.words.clone()) } else { vec![] };
        let own = if own.is_empty() { &found } else { own };
        let fits = |first: &Anchor| {
            first.frame >= room.earliest_start
                && first.frame - outline.longest(line.words.start, first.word) + LONGEST_PAUSE
                    <= room.latest_start
        };
        match own.first() {
            Some(first) if fits(first) => Search::InOrder(outline.bands(line, own, room)),
            Some(_) => Search::Elsewhere(outline.bands(line, own, outline.anywhere())),
            None if line.words.is_empty() => Search::Nowhere,
            None if is_crowded && 2 * within(guides, &line.words).len() < line.words.len() => {
                Search::Nowhere
            }
            None => Search::InOrder(outline.bands(line, own, room)),
        }
    };
    lines.iter().zip(rooms).zip(is_crowded).map(search).collect()
}

fn within<'a>(anchors: &'a [Anchor], words: &Range<usize>) -> &'a [Anchor] {
    let at = |word: usize| anchors.partition_point(|anchor| anchor.word < word);
    &anchors[at(words.start)..at(words.end)]
}

impl Outline<'_> {
    fn usual(&self, from: usize, to: usize) -> f64 {
        self.elapsed[to] - self.elapsed[from]
    }

    fn longest(&self, from: usize, to: usize) -> Frame {
        (SLOWEST * self.usual(from, to)) as Frame + LONGEST_PAUSE
    }

    fn anywhere(&self) -> Room {
        Room { earliest_start: 0, latest_start: self.last_frame, latest_end: self.last_frame }
    }

    fn rooms(&self, lines: &[Line<'_>]) -> Vec<Room> {
        // Bullets first, so that an anchor which contradicts them bounds nothing.
        let by_bullets = self
            .rooms_around(lines, |_, line| line.given.clone().map(|given| (given.start, given)));
        self.rooms_around(lines, |index, line| {
            if let Some(given) = &line.given {
                return Some((given.start, given.clone()));
            }
            let own = within(self.anchors, &line.words);
            let (first, last, room) = (own.first()?, own.last()?, by_bullets[index]);
            let earliest = first.frame - self.longest(line.words.start, first.word);
            let agrees = first.frame >= room.earliest_start && earliest <= room.latest_start;
            agrees.then_some((earliest, first.frame..last.frame))
        })
    }

    /// `known` gives an utterance's earliest possible start, and frames that it surely covers.
    fn rooms_around(
        &self,
        lines: &[Line<'_>],
        known: impl Fn(usize, &Line<'_>) -> Option<(Frame, Band)>,
    ) -> Vec<Room> {
        let known: Vec<_> =
            lines.iter().enumerate().map(|(index, line)| known(index, line)).collect();
        let mut rooms = vec![self.anywhere(); lines.len()];
        let (mut start, mut ends) = (0, HashMap::<&str, Frame>::default());
        for ((line, known), room) in lines.iter().zip(&known).zip(&mut rooms) {
            room.earliest_start = (start.max(*ends.get(line.speaker).unwrap_or(&0)) - SLACK).max(0);
            if let Some((earliest, covered)) = known {
                start = start.max(*earliest);
                ends.insert(line.speaker, covered.end);
            }
        }
        let (mut start, mut starts) = (self.last_frame, HashMap::<&str, Frame>::default());
        for ((line, known), room) in lines.iter().zip(&known).zip(&mut rooms).rev() {
            room.latest_start = start + SLACK;
            room.latest_end = starts.get(line.speaker).unwrap_or(&self.last_frame) + SLACK;
            if let Some((_, covered)) = known {
                start = start.min(covered.start);
                starts.insert(line.speaker, covered.start);
            }
        }
        rooms
    }

    /// Whether each utterance is in a run without anchors that has twice the words that would fit.
    fn crowding(&self, lines: &[Line<'_>], rooms: &[Room]) -> Vec<bool> {
        let is_loose =
            |line: &Line<'_>| line.given.is_none() && within(self.anchors, &line.words).is_empty();
        let mut is_crowded = Vec::with_capacity(lines.len());
        for run in lines.chunk_by(|a, b| is_loose(a) && is_loose(b)) {
            let (first, last) = (rooms[is_crowded.len()], rooms[is_crowded.len() + run.len() - 1]);
            // The last may run on beneath what follows.
            let needed = self.usual(run[0].words.start, run[run.len() - 1].words.start) as Frame;
            let available = last.latest_start - first.earliest_start;
            is_crowded.extend(run.iter().map(|_| needed > 2 * available));
        }
        is_crowded
    }

    fn bands_under(&self, given: &Band, line: &Line<'_>, own: &[Anchor]) -> Vec<Band> {
        let (start, end) = (given.start - SLACK / 4, given.end + SLACK / 4);
        let inside = own.iter().filter(|anchor| (start..end).contains(&anchor.frame));
        let room = Room { earliest_start: start.max(0), latest_start: end, latest_end: end };
        self.bands(line, &inside.copied().collect::<Vec<_>>(), room)
    }

    fn bands(&self, line: &Line<'_>, own: &[Anchor], room: Room) -> Vec<Band> {
        let band = |word: usize| {
            let (before, after) = own.split_at(own.partition_point(|anchor| anchor.word < word));
            let (from, to, guess) = match (before.last(), after.first()) {
                (Some(a), Some(b)) => (a.frame, b.last_frame, None),
                (Some(a), None) => {
                    let to = (a.frame + self.longest(a.word, word))
                        .min(room.latest_end.max(a.frame + SLACK));
                    (
                        a.frame,
                        to,
                        Some(self.usual(a.word, word))
                            .map(|usual| (a.frame + usual as Frame, usual)),
                    )
                }
                (None, Some(b)) if b.word == line.words.start => (b.frame, b.last_frame, None),
                (None, Some(b)) => {
                    let from = (b.frame - self.longest(word, b.word))
                        .max(room.earliest_start.min(b.frame - SLACK));
                    (
                        from,
                        b.last_frame,
                        Some(self.usual(word, b.word))
                            .map(|usual| (b.frame - usual as Frame, usual)),
                    )
                }
                (None, None) => {
                    let lead = if word == line.words.start {
                        0
                    } else {
                        self.longest(line.words.start, word)
                    };
                    (room.earliest_start, (room.latest_start + lead).min(room.latest_end), None)
                }
            };
            let to = to.clamp(0, self.last_frame + SLACK / 4);
            let from = from.clamp(0, to);
            if to - from <= 2 * DRIFT {
                return from..to + 1;
            }
            let (centre, reach) = match guess {
                Some((centre, usual)) => (centre, (DRIFT + usual as Frame / 2).min(4 * DRIFT)),
                None => (
                    self.guided(word),
                    DRIFT.max((to - from) * FREE_WORDS / self.unanchored_around(word)),
                ),
            };
            let reach = reach
                .min(FURTHEST)
                .min(SLACK.max(MOST_CELLS / 2 / line.words.len().max(1) as Frame));
            let centre = centre.clamp(from, to);
            (centre - reach).max(from)..(centre + reach).min(to) + 1
        };
        (line.words.start..=line.words.end).map(band).collect()
    }

    /// How many words lie between the anchors around `word`.
    fn unanchored_around(&self, word: usize) -> Frame {
        let (before, after) =
            self.anchors.split_at(self.anchors.partition_point(|anchor| anchor.word < word));
        let to = after.first().map_or(self.elapsed.len(), |anchor| anchor.word);
        (to - before.last().map_or(0, |anchor| anchor.word)).max(1) as Frame
    }

    /// Where the backbone would put `word`.
    fn guided(&self, word: usize) -> Frame {
        let (before, after) =
            self.guides.split_at(self.guides.partition_point(|guide| guide.word < word));
        let onward = |guide: &Anchor, pace: f64| {
            guide.frame + (pace * self.usual(guide.word, word)) as Frame
        };
        match (before.last(), after.first()) {
            (Some(a), Some(b)) => {
                onward(a, (b.frame - a.frame) as f64 / self.usual(a.word, b.word))
            }
            (Some(guide), None) | (None, Some(guide)) => onward(guide, SLOWEST / 2.0),
            (None, None) => 0,
        }
    }
}
