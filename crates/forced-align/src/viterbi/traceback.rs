//! The path, from a few saved rows.
//!
//! A sweep cuts its frames into pieces and keeps the row before each. The path gains at most one
//! slot a frame, so behind a known node only a narrow wedge of each piece matters. The wedge is
//! swept in turn, down to one strip, whose rows are all kept. A skip can come from outside the
//! wedge: then the wedge fails to reproduce the node's score, and is widened.

use std::ops::Range;

use fearless_simd::Level;

use super::input::{Emissions, Error, Options};
use super::kernel::Kernel;
use super::trellis::{COLUMN, NEVER, Row, RowView, STRIP, Trellis, place};

/// With this many pieces, recomputing adds under a tenth to the first sweep.
const FANOUT: usize = 32;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Token,
    Blank,
    Away,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Node {
    pub slot: usize,
    pub state: State,
}

impl Node {
    fn score(self, row: RowView) -> f32 {
        row.get(self.slot, self.state as usize)
    }
}

/// The most pieces a sweep may have within the memory limit.
pub(super) fn fanout(
    emissions: Emissions,
    tokens: usize,
    options: &Options,
) -> Result<usize, Error> {
    let frames = emissions.frames();
    let slots = (tokens + 1).next_multiple_of(COLUMN);
    let leeway = options.leeway.is_some();
    let row_bytes = |slots: usize| slots * size_of::<f32>() * (2 + usize::from(leeway));
    let wedge = |strips: usize| if leeway { slots } else { slots.min((strips + 2) * STRIP) };
    let needed = |fanout: usize| {
        let tables = 16 * frames + 32 * slots + 4 * (STRIP + 2) * emissions.classes.max(32);
        let mut bytes = tables + STRIP * row_bytes(wedge(1));
        let (mut strips, mut width) = (frames.div_ceil(STRIP), slots);
        while strips > 1 {
            bytes += (fanout.min(strips) + 3) * row_bytes(width);
            strips = strips.div_ceil(fanout);
            width = wedge(strips);
        }
        bytes
    };
    let fanouts = || (2..=FANOUT).rev();
    let limit = options.memory_limit;
    fanouts().find(|&fanout| needed(fanout) <= limit).ok_or_else(|| Error::MemoryLimit {
        needed: fanouts().map(needed).fold(usize::MAX, usize::min),
        limit,
    })
}

/// Calls `visit` with each frame and its node on the best path, from the last to the first.
pub(super) fn walk_back(
    level: Level,
    trellis: &Trellis,
    fanout: usize,
    visit: impl FnMut(usize, Node),
) -> Result<(), Error> {
    if trellis.strips() == 0 {
        return Ok(());
    }
    let kernel = Kernel::new(level, trellis);
    let mut search =
        Search { trellis, kernel, fanout, shifts: Vec::new(), history: Vec::new(), visit };
    let (strips, last) = (0..trellis.strips(), trellis.last_slot);
    let slack = if trellis.has_leeway() { last } else { 0 };
    let rows = search.sweep(&Row::initial(trellis), strips.clone(), last, slack);
    let (end, score) = best_ready(trellis, rows[rows.len() - 1].view(), last);
    if score == NEVER {
        return Err(Error::NoPath);
    }
    search.descend(&rows, strips, end);
    Ok(())
}

struct Search<'a, V> {
    trellis: &'a Trellis<'a>,
    kernel: Kernel<'a>,
    fanout: usize,
    /// What the first sweep subtracted before each strip. Later ones must round as it did.
    shifts: Vec<f32>,
    history: Vec<f32>,
    visit: V,
}

impl<V: FnMut(usize, Node)> Search<'_, V> {
    fn pieces(&self, strips: &Range<usize>) -> Vec<Range<usize>> {
        let size = strips.len().div_ceil(self.fanout);
        strips.clone().step_by(size).map(|first| first..strips.end.min(first + size)).collect()
    }

    /// The row before each piece of `strips`, and the row after the last. They hold what can
    /// reach `last_slot` by then, skipping at most `slack` slots.
    fn sweep(
        &mut self,
        start: &Row,
        strips: Range<usize>,
        last_slot: usize,
        slack: usize,
    ) -> Vec<Row> {
        let mut rows = Vec::with_capacity(self.fanout + 1);
        let mut row = start.over(self.wedge(strips.clone(), last_slot, slack));
        for piece in self.pieces(&strips) {
            rows.push(row.clone());
            for strip in piece {
                self.enter(&mut row, strip..strips.end, last_slot, slack);
                self.kernel.advance(&mut row, strip, self.shifts[strip], last_slot, &mut []);
            }
        }
        rows.push(row);
        rows
    }

    /// The columns that matter during the first of `strips`.
    fn wedge(&self, strips: Range<usize>, last_slot: usize, slack: usize) -> Range<usize> {
        let frames = self.trellis.frames_of(strips);
        let reached = if self.trellis.has_leeway() { last_slot } else { frames.start + STRIP };
        let end = reached.min(last_slot) / COLUMN + 1;
        (last_slot.saturating_sub(frames.len() + slack) / COLUMN).min(end - 1)..end
    }

    /// Readies `row` for the first of `strips`.
    fn enter(&mut self, row: &mut Row, strips: Range<usize>, last_slot: usize, slack: usize) {
        let strip = strips.start;
        let columns = self.wedge(strips, last_slot, slack);
        if row.columns() != columns {
            *row = row.over(columns);
        }
        if strip == self.shifts.len() {
            let best = self.kernel.best(row);
            self.shifts.push(if best == NEVER { 0.0 } else { best });
        }
    }

    /// Visits `strips`, which were swept into `rows` and end at `node`. Returns the node before.
    fn descend(&mut self, rows: &[Row], strips: Range<usize>, mut node: Node) -> Node {
        for (piece, around) in self.pieces(&strips).into_iter().zip(rows.windows(2)).rev() {
            let score = node.score(around[1].view());
            let mut slack = 0;
            node = loop {
                // Once the wedge holds every slot, widening cannot help.
                let wanted = if slack >= node.slot { NEVER } else { score };
                match self.retrace(&around[0], piece.clone(), node, wanted, slack) {
                    Some(before) => break before,
                    None => slack = 4 * slack + COLUMN,
                }
            };
        }
        node
    }

    /// Visits `strips`, unless `node` scores less than `wanted` within this wedge.
    fn retrace(
        &mut self,
        start: &Row,
        strips: Range<usize>,
        mut node: Node,
        wanted: f32,
        slack: usize,
    ) -> Option<Node> {
        if strips.len() > 1 {
            let rows = self.sweep(start, strips.clone(), node.slot, slack);
            let short = node.score(rows[rows.len() - 1].view()) < wanted;
            return (!short).then(|| self.descend(&rows, strips, node));
        }
        let mut row = start.over(self.wedge(strips.clone(), node.slot, slack));
        let row_len = row.scores.len();
        if self.history.len() < STRIP * row_len {
            self.history = Vec::new();
            self.history.resize(STRIP * row_len, 0.0);
        }
        let shift = self.shifts[strips.start];
        self.kernel.advance(&mut row, strips.start, shift, node.slot, &mut self.history);
        if node.score(row.view()) < wanted {
            return None;
        }
        let mut after = row.view();
        let frames = self.trellis.frames_of(strips);
        for (frame, scores) in frames.zip(self.history.chunks_exact(row_len)).rev() {
            (self.visit)(frame, node);
            let before = RowView { scores, ..after };
            node = predecessor(self.trellis, node, frame, before, after);
            after = before;
        }
        Some(node)
    }
}

/// Where `node` came from. The order of the comparisons is the tie rule.
#[inline]
fn predecessor(
    trellis: &Trellis,
    node: Node,
    frame: usize,
    before: RowView,
    after: RowView,
) -> Node {
    let stay = node.score(before);
    match node.state {
        State::Blank => best_here(before, node.slot).0,
        State::Token => match best_ready(trellis, before, node.slot - 1) {
            (earlier, score) if score > stay => earlier,
            _ => node,
        },
        State::Away if stay + trellis.away[frame] >= node.score(after) => node,
        State::Away => {
            let mut best = (node, stay);
            for slot in (before.first_column * COLUMN..=node.slot).rev() {
                let (here, score) = best_here(before, slot);
                best = better(best, (here, score + trellis.leave[place(slot)]));
            }
            best.0
        }
    }
}

/// The better of a slot's blank and token.
#[inline]
fn best_here(row: RowView, slot: usize) -> (Node, f32) {
    better(scored(row, slot, State::Blank, 0.0), scored(row, slot, State::Token, 0.0))
}

/// The best state of a slot from which to go on to the next.
#[inline]
fn best_ready(trellis: &Trellis, row: RowView, slot: usize) -> (Node, f32) {
    let token = scored(row, slot, State::Token, trellis.straight[place(slot)]);
    let best = better(scored(row, slot, State::Blank, 0.0), token);
    match trellis.rejoin.get(place(slot)) {
        Some(&rejoin) => better(best, scored(row, slot, State::Away, rejoin)),
        None => best,
    }
}

#[inline]
fn scored(row: RowView, slot: usize, state: State, extra: f32) -> (Node, f32) {
    let node = Node { slot, state };
    (node, node.score(row) + extra)
}

#[inline]
fn better(preferred: (Node, f32), other: (Node, f32)) -> (Node, f32) {
    if other.1 > preferred.1 { other } else { preferred }
}
