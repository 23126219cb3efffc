//! The global exact alignment that `auto` builds on, and whether the two sides belong together.
//!
//! It aligns pairs of neighbouring words. Single words would let a short transcript scatter over
//! a long recording, since common words can be found anywhere.

use dp_align::MatchMode;
use foldhash::{HashMap, HashSet};

use crate::pieces::Pieces;

/// Matches further apart than this many pieces, on either side, do not support each other.
const REACH: usize = 12;
/// Fewer matches than this, on their own, come about by chance.
const LEAST_SUPPORT: usize = 4;
/// Unrelated conversations stay below this share of supported pairs, and very poor recognition above.
const LEAST_SHARE: f64 = 0.05;
/// Below this many pieces, chance leaves too few pairs to judge by.
const SHORT: usize = 60;

/// Where `said[i..i + 2]` equals `heard[j..j + 2]`, as `(i, j)` rising on both sides.
pub(crate) fn matches(pieces: &Pieces) -> Vec<(usize, usize)> {
    let mut numbers = HashMap::<(u32, u32), u32>::default();
    let said = pieces.said.windows(2).map(|pair| {
        let next = numbers.len() as u32;
        *numbers.entry((pair[0].id, pair[1].id)).or_insert(next)
    });
    let said: Vec<u32> = said.collect();
    // A pair that one side lacks cannot match, and without them the sides differ little.
    let mut is_heard = vec![false; numbers.len()];
    let heard = pieces.heard.windows(2).map(|pair| numbers.get(&(pair[0].id, pair[1].id)));
    let (heard_at, heard): (Vec<usize>, Vec<u32>) =
        heard.enumerate().filter_map(|(at, number)| Some((at, *number?))).unzip();
    heard.iter().for_each(|&number| is_heard[number as usize] = true);
    let (said_at, said): (Vec<usize>, Vec<u32>) =
        said.into_iter().enumerate().filter(|&(_, number)| is_heard[number as usize]).unzip();

    let all = crate::subsequence::matches(&said, &heard, MatchMode::Exact);
    let all: Vec<_> = all.into_iter().map(|(i, j)| (said_at[i], heard_at[j])).collect();
    let clusters = all.chunk_by(|a, b| b.0 - a.0 <= REACH && b.1 - a.1 <= REACH);
    clusters.filter(|cluster| cluster.len() >= LEAST_SUPPORT).flatten().copied().collect()
}

/// Whether the shorter side agrees with the longer more than chance would have it.
pub(crate) fn is_same_recording(pieces: &Pieces, matches: &[(usize, usize)]) -> bool {
    let said = pieces.said.iter().map(|piece| piece.id).filter(|&id| id != Pieces::UNKNOWN);
    let mut sides = [said.collect::<Vec<_>>(), pieces.heard.iter().map(|piece| piece.id).collect()];
    sides.sort_by_key(Vec::len);
    let [shorter, longer] = sides;
    if matches.len() as f64 >= LEAST_SHARE * shorter.len() as f64 {
        return true;
    }
    if shorter.len() >= SHORT {
        return false;
    }
    // A few words are judged by their letters, so that `the` and `a` prove little.
    let vocabulary: HashSet<u32> = longer.iter().copied().collect();
    let text = |id: &u32| pieces.texts.resolve(*id);
    let is_shared = |word: &&str| {
        let is_alike =
            |other| dp_align::jaro_winkler(word, text(other)) >= MatchMode::DEFAULT_THRESHOLD;
        vocabulary.iter().any(is_alike)
    };
    let shared: usize = shorter.iter().map(text).filter(is_shared).map(str::len).sum();
    let all: usize = shorter.iter().map(text).map(str::len).sum();
    // The more words the other side has, the more it shares by chance.
    let chance = vocabulary.len() as f64 / (vocabulary.len() + 2 * SHORT) as f64;
    shared as f64 >= (0.25 + 0.75 * chance) * all as f64
}
