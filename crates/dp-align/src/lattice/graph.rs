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
        let lattice = Self { arcs: Vec::new(), predecessors: Vec::new() };
        let mut builder =
            Builder { lattice, tails: Tails::Listed(0..0), loose: Vec::new(), open: Vec::new() };
        builder.push(None, f32::INFINITY, 0);
        for (position, element) in elements.into_iter().enumerate() {
            match element {
                Element::Required(symbol) => builder.push(Some(symbol), GAP, position),
                Element::Optional(symbol) => builder.push(Some(symbol), OPTIONAL_GAP, position),
                Element::Null => builder.push(None, NULL_GAP, position),
                Element::Open => builder.open_set(),
                Element::Or => builder.end_alternative(),
                Element::Close => builder.close_set(),
            }
        }
        while !builder.open.is_empty() {
            builder.close_set();
        }
        builder.push(None, f32::INFINITY, usize::MAX);
        builder.lattice.look_ahead();
        builder.lattice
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

/// The arcs that the next one follows.
enum Tails {
    /// These of the lattice's predecessors.
    Listed(Range<usize>),
    /// The loose arcs from this index on.
    Loose(usize),
}

struct Builder {
    lattice: Lattice,
    tails: Tails,
    /// Arcs that nothing follows yet. Those of nested sets lie side by side, and merge for free.
    loose: Vec<usize>,
    /// For each open set: the arcs before it, and where its own loose arcs begin.
    open: Vec<(Range<usize>, usize)>,
}

impl Builder {
    fn list_tails(&mut self) -> Range<usize> {
        match &self.tails {
            Tails::Listed(listed) => listed.clone(),
            &Tails::Loose(first) => {
                let start = self.lattice.predecessors.len();
                self.lattice.predecessors.extend(self.loose.drain(first..));
                start..self.lattice.predecessors.len()
            }
        }
    }

    fn push(&mut self, symbol: Option<u32>, gap: f32, position: usize) {
        let predecessors = self.list_tails();
        self.tails = Tails::Loose(self.loose.len());
        self.loose.push(self.lattice.arcs.len());
        let (last_successor, fewest_left, most_left) = (0, i32::MAX, 0);
        let arc =
            Arc { symbol, gap, position, last_successor, fewest_left, most_left, predecessors };
        self.lattice.arcs.push(arc);
    }

    fn open_set(&mut self) {
        let before = self.list_tails();
        self.open.push((before.clone(), self.loose.len()));
        self.tails = Tails::Listed(before);
    }

    fn end_alternative(&mut self) {
        let Some((before, _)) = self.open.last() else { return };
        if let Tails::Listed(listed) = &self.tails
            && listed != before
        {
            self.loose.extend(&self.lattice.predecessors[listed.clone()]);
        }
        self.tails = Tails::Listed(before.clone());
    }

    fn close_set(&mut self) {
        self.end_alternative();
        if let Some((_, first)) = self.open.pop()
            && first < self.loose.len()
        {
            self.tails = Tails::Loose(first);
        }
    }
}
