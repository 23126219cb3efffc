//! Words whose tokens are beyond doubt.

use std::ops::Range;

use foldhash::HashMap;

use super::clock::Frame;
use super::curve::Band;
use crate::pieces::Pieces;

/// A phrase that comes again within this many pieces could be matched to either place.
const NEARBY: usize = 200;
/// Word lists and chants have no sure match, so this many in a row are trusted instead.
const LONG_AGREEMENT: usize = 8;

/// A piece of the transcript, and the first and last frame of its token.
#[derive(Debug, Clone, Copy)]
pub(super) struct Anchor {
    pub word: usize,
    pub frame: Frame,
    pub last_frame: Frame,
}

impl Anchor {
    pub(super) fn new(word: usize, token: &Band) -> Self {
        Self { word, frame: token.start, last_frame: token.end - 1 }
    }
}

/// Every run of three pieces on one side.
struct Triples {
    /// Where each starts, if it is found once only.
    only: HashMap<[u32; 3], Option<usize>>,
    /// For each, the first of its copies that follow closely on one another.
    leaders: Vec<usize>,
    /// By leader: how many such copies there are, and whether the backbone left one unmatched.
    copies: Vec<(usize, bool)>,
    /// Whether the backbone matches the pair that starts at each piece.
    is_matched: Vec<bool>,
}

impl Triples {
    fn new(ids: &[u32], matches: impl Iterator<Item = usize>) -> Self {
        let mut is_matched = vec![false; ids.len()];
        matches.for_each(|at| is_matched[at] = true);
        let mut latest = HashMap::<[u32; 3], (usize, bool)>::default();
        latest.reserve(ids.len());
        let (mut leaders, mut copies) = (Vec::new(), vec![(0, false); ids.len()]);
        for (at, triple) in ids.array_windows().enumerate() {
            let (previous, is_repeated) = latest.entry(*triple).or_insert((at, false));
            *is_repeated = *previous != at;
            let leader =
                if *is_repeated && at - *previous <= NEARBY { leaders[*previous] } else { at };
            leaders.push(leader);
            copies[leader].0 += 1;
            copies[leader].1 |= !(is_matched[at] && is_matched[at + 1]);
            *previous = at;
        }
        let only = latest
            .into_iter()
            .map(|(triple, (at, is_repeated))| (triple, (!is_repeated).then_some(at)));
        Self { only: only.collect(), leaders, copies, is_matched }
    }

    /// How often the triple at `at` comes nearby, unless a copy is left over that it could be instead.
    fn matched_copies(&self, at: usize) -> Option<usize> {
        let (count, is_left_over) = self.copies[self.leaders[at]];
        (!is_left_over).then_some(count)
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
        let triples = [
            Triples::new(&said, backbone.iter().map(|pair| pair.0)),
            Triples::new(&heard, backbone.iter().map(|pair| pair.1)),
        ];
        let is_sure = |&(word, token): &(usize, usize)| {
            let is_inside = pieces.said[word - 1].utterance == pieces.said[word + 1].utterance;
            // Only their order can tell lines apart that are all alike.
            let copies =
                triples[0].matched_copies(word - 1).and(triples[1].matched_copies(token - 1));
            copies.is_some_and(|copies| is_inside || copies > 2)
        };
        let runs = backbone.chunk_by(|a, b| *b == (a.0 + 1, a.1 + 1));
        let stretches = runs.flat_map(|run| run[1..].chunk_by(|a, b| is_sure(a) == is_sure(b)));
        let trusted =
            stretches.filter(|stretch| is_sure(&stretch[0]) || stretch.len() >= LONG_AGREEMENT);
        let anchor = |&(word, token): &(usize, usize)| Anchor::new(word, &token_frames[token]);
        let in_order = trusted.flatten().map(anchor).collect();
        Self { in_order, said, triples, token_frames }
    }

    /// Anchors for an utterance that the backbone passed over, from tokens anywhere that it left
    /// unused. Much of the utterance must be there, in phrases that are found nowhere else.
    pub(super) fn anywhere(&self, words: Range<usize>) -> Vec<Anchor> {
        let found = self.said[words.clone()].array_windows().filter_map(|triple| {
            Some((self.triples[0].only_place(triple)?, self.triples[1].only_place(triple)?))
        });
        let found: Vec<_> =
            found.filter(|&(_, token)| !self.triples[1].is_matched[token]).collect();
        let runs = found.chunk_by(|a, b| a.1 < b.1 && b.1 - a.1 <= 2 * (b.0 - a.0) + 5);
        let best = runs
            .max_by_key(|run| run.len())
            .filter(|run| run.len() >= (words.len() / 3).clamp(2, 10));
        let anchor =
            |&(word, token): &(usize, usize)| Anchor::new(word + 1, &self.token_frames[token + 1]);
        best.unwrap_or_default().iter().map(anchor).collect()
    }
}
