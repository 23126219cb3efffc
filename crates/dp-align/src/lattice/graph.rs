//! A word graph, as arcs in an order where each follows all that can precede it.

use std::ops::Range;

pub(super) const SUBSTITUTION: f32 = 4.0;
pub(super) const GAP: f32 = 3.0;
pub(super) const OPTIONAL_GAP: f32 = 2.0;
pub(super) const NULL_GAP: f32 = 0.001;

/// One piece of a sequence with alternatives, as in `a { b / c d / @ } (e)`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Element {
    /// A symbol.
    Required(u32),
    /// A symbol that costs less to leave unpaired.
    Optional(u32),
    /// Nothing: what an empty alternative holds.
    Null,
    /// Starts a set of alternatives, which may nest.
    Open,
    /// Parts two alternatives.
    Or,
    /// Ends a set of alternatives.
    Close,
}

#[derive(Debug, Clone)]
pub(super) struct Arc {
    /// `None` for a null, and for the arcs that stand for the start and the end.
    pub symbol: Option<u32>,
    pub gap: f32,
    /// Among the elements.
    pub position: usize,
    /// The last arc that can follow this one.
    pub last_successor: usize,
    /// The fewest required symbols on a path from here to the end.
    pub fewest_left: i32,
    /// The most symbols on a path from here to the end.
    pub most_left: i32,
    predecessors: Range<usize>,
}

/// A sequence of symbols with alternatives.
#[derive(Debug, Clone)]
pub struct Lattice {
    pub(super) arcs: Vec<Arc>,
    predecessors: Vec<usize>,
}

impl Lattice {
    /// An alternative with no element in it is left out, as is an `Or` or `Close` that nothing
    /// opened. The end closes whatever is still open.
    pub fn new(elements: impl IntoIterator<Item = Element>) -> Self {
        let mut lattice = Self { arcs: Vec::new(), predecessors: Vec::new() };
        let mut tails = lattice.push(None, f32::INFINITY, 0, 0..0);
        // For each open set: the arcs before it, and the last arcs of its finished alternatives.
        let mut open: Vec<(Range<usize>, Vec<usize>)> = Vec::new();
        for (position, element) in elements.into_iter().enumerate() {
            tails = match element {
                Element::Required(symbol) => lattice.push(Some(symbol), GAP, position, tails),
                Element::Optional(symbol) => {
                    lattice.push(Some(symbol), OPTIONAL_GAP, position, tails)
                }
                Element::Null => lattice.push(None, NULL_GAP, position, tails),
                Element::Open => {
                    open.push((tails.clone(), Vec::new()));
                    tails
                }
                Element::Or => match open.last_mut() {
                    Some(set) => lattice.end_alternative(set, tails),
                    None => tails,
                },
                Element::Close => match open.pop() {
                    Some(set) => lattice.end_set(set, tails),
                    None => tails,
                },
            };
        }
        while let Some(set) = open.pop() {
            tails = lattice.end_set(set, tails);
        }
        lattice.push(None, f32::INFINITY, usize::MAX, tails);
        lattice.look_ahead();
        lattice
    }

    /// Orders tied alternatives as sclite does once it has split words into characters. The word that
    /// starts at position `p` was rewritten as `pieces(p)` elements, or, at 0, left as it was.
    ///
    /// Alternatives that end in an unchanged word come first, and the rest as a depth-first walk
    /// over the words meets them.
    pub fn split_from_words(mut self, pieces: impl Fn(usize) -> usize) -> Self {
        // A junction is known by where its predecessors are listed.
        let junction_before = |arc: usize| self.arcs[arc].predecessors.start;
        let mut leaving = vec![Vec::new(); self.predecessors.len()];
        (1..self.end()).for_each(|arc| leaving[junction_before(arc)].push(arc));
        let (mut ranks, mut rank) = (vec![0; self.arcs.len()], 0);
        let mut junctions = vec![0];
        while let Some(junction) = junctions.pop() {
            for first in std::mem::take(&mut leaving[junction]) {
                let pieces = pieces(self.arcs[first].position);
                let last = first.saturating_add(pieces.saturating_sub(1)).min(self.end() - 1);
                if pieces > 0 {
                    rank += 1;
                    ranks[last] = rank;
                }
                junctions.push(junction_before(self.arcs[last].last_successor));
            }
        }
        for arc in &self.arcs {
            self.predecessors[arc.predecessors.clone()].sort_by_key(|&before| ranks[before]);
        }
        self
    }

    pub(super) fn predecessors(&self, arc: usize) -> &[usize] {
        &self.predecessors[self.arcs[arc].predecessors.clone()]
    }

    pub(super) fn end(&self) -> usize {
        self.arcs.len() - 1
    }

    /// Adds an arc, and returns the predecessors of whatever follows it.
    fn push(
        &mut self,
        symbol: Option<u32>,
        gap: f32,
        position: usize,
        predecessors: Range<usize>,
    ) -> Range<usize> {
        self.predecessors.push(self.arcs.len());
        let (last_successor, fewest_left, most_left) = (0, i32::MAX, 0);
        self.arcs.push(Arc {
            symbol,
            gap,
            position,
            last_successor,
            fewest_left,
            most_left,
            predecessors,
        });
        self.predecessors.len() - 1..self.predecessors.len()
    }

    fn end_alternative(
        &self,
        (before, finished): &mut (Range<usize>, Vec<usize>),
        tails: Range<usize>,
    ) -> Range<usize> {
        if tails != *before {
            finished.extend(&self.predecessors[tails]);
        }
        before.clone()
    }

    fn end_set(
        &mut self,
        mut set: (Range<usize>, Vec<usize>),
        tails: Range<usize>,
    ) -> Range<usize> {
        if set.1.is_empty() {
            return tails;
        }
        self.end_alternative(&mut set, tails);
        let start = self.predecessors.len();
        self.predecessors.extend(set.1);
        start..self.predecessors.len()
    }

    fn look_ahead(&mut self) {
        let end = self.end();
        self.arcs[end].fewest_left = 0;
        self.arcs[end].last_successor = end;
        for index in (0..=end).rev() {
            let arc = self.arcs[index].clone();
            let fewest = arc.fewest_left + i32::from(arc.gap == GAP);
            let most = arc.most_left + i32::from(arc.symbol.is_some());
            for &before in &self.predecessors[arc.predecessors] {
                let before = &mut self.arcs[before];
                before.last_successor = before.last_successor.max(index);
                before.fewest_left = before.fewest_left.min(fewest);
                before.most_left = before.most_left.max(most);
            }
        }
    }
}
