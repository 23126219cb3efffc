//! Words whose tokens are beyond doubt.

use std::ops::Range;

use foldhash::HashMap;

use super::clock::Frame;
use super::curve::Band;
use crate::pieces::Pieces;

/// A phrase that comes again within this many pieces could be matched to either place.
const NEARBY: usize = 200;
/// Word lists and chants have no sure match. After this many pieces without one, any match will do
/// that has `MARGIN` others on both sides.
const LONGEST_WAIT: usize = 30;
const MARGIN: usize = 3;

/// A piece of the transcript, and the frame where it starts.
#[derive(Debug, Clone, Copy)]
pub(super) struct Anchor {
    pub word: usize,
    pub frame: Frame,
}

/// Every run of three pieces on one side.
struct Triples {
    /// Where each starts, if it is found once only.
    only: HashMap<[u32; 3], Option<usize>>,
    repeats_nearby: Vec<bool>,
}

impl Triples {
    fn new(ids: &[u32]) -> Self {
        let mut latest = HashMap::<[u32; 3], (usize, bool)>::default();
        latest.reserve(ids.len());
        let mut repeats_nearby = vec![false; ids.len()];
        for (at, triple) in ids.array_windows().enumerate() {
            let (previous, is_repeated) = latest.entry(*triple).or_insert((at, false));
            *is_repeated = *previous != at;
            if *is_repeated && at - *previous <= NEARBY {
                (repeats_nearby[*previous], repeats_nearby[at]) = (true, true);
            }
            *previous = at;
        }
        let only = latest
            .into_iter()
            .map(|(triple, (at, is_repeated))| (triple, (!is_repeated).then_some(at)));
        Self { only: only.collect(), repeats_nearby }
    }

    fn only_place(&self, triple: &[u32; 3]) -> Option<usize> {
        *self.only.get(triple)?
    }
}

pub(super) struct Anchors<'a> {
    /// In order on both sides.
    pub in_order: Vec<Anchor>,
    said: Vec<u32>,
    triples: [Triples; 2],
    is_in_backbone: Vec<bool>,
    token_frames: &'a [Band],
}

impl<'a> Anchors<'a> {
    /// Anchors the middle of three words of one utterance that the backbone matches in a row.
    pub(super) fn new(
        pieces: &Pieces,
        backbone: &[(usize, usize)],
        token_frames: &'a [Band],
    ) -> Self {
        let said: Vec<u32> = pieces.said.iter().map(|piece| piece.id).collect();
        let heard: Vec<u32> = pieces.heard.iter().map(|piece| piece.id).collect();
        let triples = [Triples::new(&said), Triples::new(&heard)];
        let mut in_order = Vec::<Anchor>::new();
        let mut latest_sure = 0;
        for run in backbone.chunk_by(|a, b| *b == (a.0 + 1, a.1 + 1)) {
            for (at, &(word, token)) in run.iter().enumerate().skip(1) {
                let is_inside = pieces.said[word - 1].utterance == pieces.said[word + 1].utterance;
                let is_deep_in_run = at >= MARGIN && at + MARGIN <= run.len();
                let is_repeated =
                    triples[0].repeats_nearby[word - 1] || triples[1].repeats_nearby[token - 1];
                let is_sure = is_inside && !is_repeated;
                if is_sure || (is_deep_in_run && word > latest_sure + LONGEST_WAIT) {
                    in_order.push(Anchor { word, frame: token_frames[token].start });
                }
                if is_sure {
                    latest_sure = word;
                }
            }
        }
        let mut is_in_backbone = vec![false; heard.len()];
        backbone.iter().for_each(|&(_, token)| is_in_backbone[token] = true);
        Self { in_order, said, triples, is_in_backbone, token_frames }
    }

    /// Anchors for an utterance that the backbone passed over, from tokens anywhere that it left
    /// unused. Much of the utterance must be there, in phrases that are found nowhere else.
    pub(super) fn anywhere(&self, words: Range<usize>) -> Vec<Anchor> {
        let found = self.said[words.clone()].array_windows().filter_map(|triple| {
            Some((self.triples[0].only_place(triple)?, self.triples[1].only_place(triple)?))
        });
        let found: Vec<_> = found.filter(|&(_, token)| !self.is_in_backbone[token]).collect();
        let runs = found.chunk_by(|a, b| a.1 < b.1 && b.1 - a.1 <= 2 * (b.0 - a.0) + 5);
        let best = runs
            .max_by_key(|run| run.len())
            .filter(|run| run.len() >= (words.len() / 3).clamp(2, 10));
        let anchor = |&(word, token): &(usize, usize)| Anchor {
            word: word + 1,
            frame: self.token_frames[token + 1].start,
        };
        best.unwrap_or_default().iter().map(anchor).collect()
    }
}
