//! Time-aware placement.
//!
//! The backbone's surest matches bound where each word can be (`outline`). Within those bounds each
//! utterance weighs every way of saying its words (`chain`), on its own, so speech may cross.
//! Utterances bid against each other for tokens, and pass on what order and turn-taking imply
//! (`network`). Between sweeps the model's chances are estimated from the recording (`habits`).
//! `docs/utr-model.md` has the equations.

mod anchors;
mod chain;
mod clock;
mod curve;
mod evidence;
mod habits;
mod network;
mod outline;
mod passing;
mod reading;

use self::anchors::{Anchor, Anchors};
use self::clock::{Clock, FRAME};
use self::evidence::{Evidence, Spelling};
use self::network::{Network, Node, Placement};
use self::outline::{Line, Search};
use crate::input::Utterance;
use crate::overlap::top_mark;
use crate::pieces::Pieces;
use crate::recovered::{Miss, Recovered};
use model::{Doubt, Millis, Timing};

/// No one speaks faster than a word in this many milliseconds.
const SHORTEST_WORD: u64 = 120;

pub(crate) fn place(
    utterances: &[Utterance<'_>],
    given: &[Option<Millis>],
    pieces: &Pieces,
    backbone: &[(usize, usize)],
    duration: Option<u64>,
) -> Vec<Recovered> {
    let known = pieces.heard.iter().map(|piece| piece.span).chain(given.iter().flatten().copied());
    let clock = Clock::new(known, duration);
    let last_frame = clock.frame(clock.end());
    let evidence = Evidence::new(pieces, &clock);
    let words = pieces.said.iter().map(|piece| {
        let mut spelling = evidence.spellings[piece.id as usize];
        spelling.is_minor |= !piece.is_whole;
        spelling
    });
    let words: Vec<Spelling> = words.collect();

    let first_word = |index: usize| pieces.said.partition_point(|piece| piece.utterance < index);
    let lines = utterances.iter().zip(given).enumerate().map(|(index, (utterance, given))| Line {
        speaker: utterance.speaker,
        words: first_word(index)..first_word(index + 1),
        given: given.map(|span| clock.frame(span.start)..clock.frame(span.end)),
    });
    let lines: Vec<Line<'_>> = lines.collect();
    let anchors = Anchors::new(pieces, backbone, &evidence.token_frames);
    let guide = |&(word, token): &(usize, usize)| Anchor::new(word, &evidence.token_frames[token]);
    let guides: Vec<Anchor> = backbone.iter().map(guide).collect();
    let searches = outline::searches(&lines, &words, &anchors, &guides, last_frame);

    let (mut nodes, mut owners) = (Vec::new(), Vec::new());
    for (index, (line, search)) in lines.iter().zip(searches).enumerate() {
        let is_linked = matches!(search, Search::InOrder(_));
        if let (Search::InOrder(bands) | Search::Elsewhere(bands), false) =
            (search, line.words.is_empty())
        {
            let mark =
                starts_at_mark(&utterances[index]).then(|| top_mark(utterances, index, |_| false));
            let onset = mark.flatten().and_then(|(host, mark)| {
                let said = &pieces.said[lines[host].words.clone()];
                let word = said.partition_point(|piece| piece.words_before < mark.words_before);
                Some((owners.binary_search(&host).ok()?, word))
            });
            let (words, given) = (&words[line.words.clone()], line.given.clone());
            let is_overlap = utterances[index].is_overlap() || utterances[index].overlap.precedes;
            nodes.push(Node {
                speaker: line.speaker,
                words,
                bands,
                given,
                is_overlap,
                is_linked,
                onset,
            });
            owners.push(index);
        }
    }

    let covered = backbone
        .first()
        .zip(backbone.last())
        .map_or(0..pieces.heard.len(), |(first, last)| first.1..last.1 + 2);
    let mut network = Network::new(nodes, evidence, covered);
    network.sweep(0..owners.len(), false);
    network.sweep((0..owners.len()).rev(), true);
    network.sweep(0..owners.len(), true);
    let unplaced =
        |line: &Line<'_>| if line.words.is_empty() { Miss::NoWords } else { Miss::NoRoom };
    let mut timings: Vec<Recovered> = lines.iter().map(|line| unplaced(line).into()).collect();
    for (node, &index) in owners.iter().enumerate().rev() {
        timings[index] = match given[index] {
            Some(span) => Timing::Given(span).into(),
            None => timing(&network.settle(node), lines[index].words.len(), &clock),
        };
    }
    doubt_lone_matches(&mut timings, &lines, &guides);
    share_out_gaps(&mut timings, &lines, clock.end());
    timings
}

/// Whether its first word lies under a `⌊`.
fn starts_at_mark(utterance: &Utterance<'_>) -> bool {
    utterance.overlap.bottom.first().is_some_and(|mark| mark.words_before == 0)
}

fn timing(placement: &Placement, words: usize, clock: &Clock) -> Recovered {
    let Placement { start, end, reading } = placement;
    let doubt = match () {
        () if !reading.is_recognised() => Some(Doubt::BetweenNeighbours),
        () if start.mass < 0.5 && reading.recognised < 2.0 => Some(Doubt::Ambiguous),
        // Any stretch of speech has a few of a long utterance's common words.
        () if reading.recognised < (words as f64 / 5.0).min(10.0) => Some(Doubt::Ambiguous),
        () => None,
    };
    let [first, last] = &reading.edges;
    let start = first.exact().unwrap_or_else(|| clock.time(start.frame));
    let end = last.exact().unwrap_or_else(|| clock.time(end.frame));
    let end = if end > start { end } else { start.saturating_add(FRAME) };
    let span = Millis { start, end };
    doubt.map_or(Timing::Measured(span), |doubt| Timing::Estimated(span, doubt)).into()
}

/// Far from any match of the backbone, the text may not be this speech at all, and a short
/// utterance finds its words by chance.
fn doubt_lone_matches(timings: &mut [Recovered], lines: &[Line<'_>], guides: &[Anchor]) {
    const NEAR: usize = 150;
    for (found, line) in timings.iter_mut().zip(lines) {
        let next = guides.get(guides.partition_point(|guide| guide.word + NEAR < line.words.start));
        let is_lone =
            !guides.is_empty() && next.is_none_or(|guide| guide.word > line.words.end + NEAR);
        if is_lone && matches!(found.timing, Timing::Measured(_)) {
            found.timing = found.timing.doubted(Doubt::Ambiguous);
        }
    }
}

/// Gives proportional estimates to the runs that were not sought, if the recording has time for them.
fn share_out_gaps(timings: &mut [Recovered], lines: &[Line<'_>], duration: u64) {
    let sized: Vec<_> = timings
        .iter()
        .zip(lines)
        .map(|(found, line)| (found.timing.span(), line.words.len()))
        .collect();
    for ((timing, share), line) in
        timings.iter_mut().zip(crate::estimate::shares(&sized, duration)).zip(lines)
    {
        if timing.miss == Some(Miss::NoRoom)
            && share.length() >= SHORTEST_WORD * line.words.len() as u64
        {
            *timing = Recovered::between_neighbours(share);
        }
    }
}
