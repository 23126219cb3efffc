//! One scored pair of texts.

use std::ops::Range;

use serde::Serialize;
use wer::{Alignment, Counts, Op};

/// An utterance, a recording or a file, scored. Tokens and speakers are ids in the vocabulary of
/// the [`Score`](super::Score) that holds it. Its tokens and alignment are there only with
/// [`Options::alignments`](super::Options::alignments).
#[derive(Debug, Clone, Serialize)]
pub struct Item {
    /// Its id, file stem, recording or line number.
    pub id: String,
    /// What became of its tokens.
    #[serde(flatten)]
    pub counts: Counts,
    /// The path from the reference to the hypothesis.
    #[serde(skip)]
    pub alignment: Alignment,
    /// The reference's, then the hypothesis's.
    #[serde(skip)]
    pub(super) tokens: Box<[u32]>,
    #[serde(skip)]
    pub(super) turns: Box<[TurnStart]>,
}

/// Where a speaker takes over.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct TurnStart {
    /// The index of their first token.
    pub token: usize,
    /// Their name's id, if they have a name.
    pub speaker: Option<u32>,
    /// When they start.
    pub seconds: Option<f64>,
}

impl Item {
    /// The reference's tokens.
    pub fn reference(&self) -> &[u32] {
        self.tokens.get(..self.counts.ref_length()).unwrap_or_default()
    }

    /// The hypothesis's tokens.
    pub fn hypothesis(&self) -> &[u32] {
        self.tokens.get(self.counts.ref_length()..).unwrap_or_default()
    }

    /// The reference's turns. Plain text has none.
    pub fn turns(&self) -> &[TurnStart] {
        self.turns_within(0..self.counts.ref_length())
    }

    fn turns_within(&self, side: Range<usize>) -> &[TurnStart] {
        let before = |limit| self.turns.partition_point(|turn| turn.token < limit);
        &self.turns[before(side.start)..before(side.end)]
    }

    /// Each column of the alignment, with its reference token and its hypothesis token.
    pub fn columns(&self) -> impl Iterator<Item = (Op, Option<u32>, Option<u32>)> + '_ {
        let (reference, hypothesis) = (self.reference(), self.hypothesis());
        self.alignment.steps().map(|step| {
            let token = |side: &[u32], at: Option<usize>| side.get(at?).copied();
            (step.op, token(reference, step.source), token(hypothesis, step.target))
        })
    }

    /// The counts of each turn of the reference. An insertion goes to whoever spoke last.
    pub(super) fn counts_by_turn(&self) -> impl Iterator<Item = (Option<u32>, Counts)> + '_ {
        let turns = self.turns();
        let mut steps = self.alignment.steps().peekable();
        turns.iter().enumerate().map(move |(index, turn)| {
            let next = turns.get(index + 1).map(|next| next.token);
            let mut counts = Counts::default();
            while let Some(step) = steps.next_if(|step| next.is_none() || step.source != next) {
                *match step.op {
                    Op::Match => &mut counts.hits,
                    Op::Substitute => &mut counts.substitutions,
                    Op::Delete => &mut counts.deletions,
                    Op::Insert => &mut counts.insertions,
                } += 1;
            }
            (turn.speaker, counts)
        })
    }

    /// Everything that each speaker said, in order of first turn: the reference's speakers, and the
    /// hypothesis's.
    pub(super) fn tokens_by_speaker(&self) -> [Vec<(Option<u32>, Vec<u32>)>; 2] {
        let middle = self.counts.ref_length();
        [0..middle, middle..self.tokens.len()].map(|side| {
            let turns = self.turns_within(side.clone());
            if turns.is_empty() && !side.is_empty() {
                return vec![(None, self.tokens[side].to_vec())];
            }
            let mut positions = foldhash::HashMap::default();
            let mut speakers: Vec<(Option<u32>, Vec<u32>)> = Vec::new();
            let ends = turns.iter().skip(1).map(|turn| turn.token).chain([side.end]);
            for (turn, end) in turns.iter().zip(ends) {
                let position = *positions.entry(turn.speaker).or_insert_with(|| {
                    speakers.push((turn.speaker, Vec::new()));
                    speakers.len() - 1
                });
                speakers[position].1.extend(&self.tokens[turn.token..end]);
            }
            speakers
        })
    }

    pub(super) fn renumber(&mut self, ids: &[u32]) {
        let speakers = self.turns.iter_mut().filter_map(|turn| turn.speaker.as_mut());
        self.tokens.iter_mut().chain(speakers).for_each(|id| *id = ids[*id as usize]);
    }
}
