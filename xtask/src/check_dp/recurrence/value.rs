//! What is known of a value: where it is kept, and which cells it was made from.

use std::hash::{BuildHasher, Hash};

/// Two expressions have the same number if they are sure to have the same value.
pub type Number = u64;

pub fn number(parts: impl Hash) -> Number {
    foldhash::quality::FixedState::default().hash_one(parts)
}

/// A store, or a part of it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Place {
    pub store: Number,
    /// The fields named after an index, as in `cells[i].cost`; or 0.
    field: Number,
    /// All the indices, or 0 for the whole store.
    cell: Number,
    /// All but the last index.
    row: Number,
}

impl Place {
    pub fn whole(store: Number) -> Self {
        Self { store, ..Self::default() }
    }

    pub fn is_whole(self) -> bool {
        self.cell == 0
    }

    pub fn is_field(self) -> bool {
        self.field != 0
    }

    pub fn at(self, index: Number) -> Self {
        Self { cell: number((self.cell, index)), row: self.cell, ..self }
    }

    pub fn field(self, name: Number) -> Self {
        match self.is_whole() {
            true => Self::whole(number((self.store, name))),
            false => Self { field: number((self.field, name)), ..self },
        }
    }

    /// Whether the two are different cells for the same field, be they of one store or two.
    pub fn is_beside(self, other: Self) -> bool {
        let overlaps = self.cell == other.cell
            || (!other.is_whole() && (self.row == other.cell || self.cell == other.row));
        !overlaps && (self.field == other.field || self.field == 0 || other.field == 0)
    }
}

/// How a candidate has met a rival.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Contest {
    None,
    /// By `if`, which is also how sorts move items about.
    Compared,
    /// By `min` or `max`.
    Best,
}

/// A cell that a value was made from.
#[derive(Clone, Copy)]
pub struct Read {
    pub place: Place,
    /// The expression that read it, which is the same on each turn of a loop.
    pub site: Number,
    /// Whether it has been through arithmetic.
    pub is_extended: bool,
    pub contest: Contest,
}

/// More than any recurrence has candidates. It keeps the time linear in the size of a function.
const MOST_READS: usize = 48;

#[derive(Clone, Default)]
pub struct Value<'a> {
    pub number: Number,
    pub place: Option<Place>,
    pub reads: Vec<Read>,
    /// The members of a tuple, or the sides of a `zip`.
    pub parts: Vec<Self>,
    pub closure: Option<&'a syn::ExprClosure>,
    /// The last segment of a path that is no variable.
    pub function: Option<&'a syn::Ident>,
}

impl Value<'_> {
    pub fn numbered(number: Number) -> Self {
        Self { number, ..Self::default() }
    }

    pub fn tuple(parts: Vec<Self>) -> Self {
        Self { parts: parts.clone(), ..Self::made_of("tuple", parts) }
    }

    pub fn made_of(operation: impl Hash, operands: impl IntoIterator<Item = Self>) -> Self {
        let mut made = Self::numbered(number(operation));
        for operand in operands {
            made.number = number((made.number, operand.number));
            made.absorb(&operand.reads);
        }
        made
    }

    pub fn absorb(&mut self, reads: &[Read]) {
        for read in reads {
            let known = self.reads.iter().position(|known| known.place == read.place);
            match known.map(|at| &mut self.reads[at]) {
                Some(known) => {
                    known.is_extended |= read.is_extended;
                    known.contest = known.contest.max(read.contest);
                }
                None => self.reads.push(*read),
            }
        }
        self.reads.drain(..self.reads.len().saturating_sub(MOST_READS));
    }

    /// Whether it was made from `place`, or from the cell that `place` is a field of.
    pub fn has_read(&self, place: Place) -> bool {
        self.reads.iter().any(|read| [place, Place { field: 0, ..place }].contains(&read.place))
    }

    pub fn extended(mut self) -> Self {
        self.reads.iter_mut().for_each(|read| read.is_extended = true);
        self
    }

    /// What lies at `place`, which is inside this value.
    pub fn narrowed(mut self, place: Place, site: Number) -> Self {
        let outer = self.reads.extract_if(.., |read| Some(read.place) == self.place).last();
        if !place.is_whole() {
            let contest = outer.map_or(Contest::None, |read| read.contest);
            self.absorb(&[Read { place, site, is_extended: false, contest }]);
        }
        Self { number: number(place), place: Some(place), reads: self.reads, ..Self::default() }
    }

    pub fn at(self, index: Number, site: Number) -> Self {
        let place = self.place.unwrap_or(Place::whole(self.number));
        self.narrowed(place.at(index), site)
    }

    pub fn field(mut self, member: &syn::Member, site: Number) -> Self {
        match (member, self.place) {
            (syn::Member::Unnamed(at), _) if (at.index as usize) < self.parts.len() => {
                self.parts.swap_remove(at.index as usize)
            }
            (syn::Member::Unnamed(at), Some(place)) => {
                self.narrowed(place.field(number(at.index)), site)
            }
            (syn::Member::Named(name), Some(place)) => {
                self.narrowed(place.field(number(name)), site)
            }
            (_, None) => Self::made_of(site, [self]),
        }
    }

    /// What iterating over it gives on one turn of a loop.
    pub fn item(self, turn: Number, site: Number) -> Self {
        match (self.parts.is_empty(), self.place) {
            (false, _) => Self::tuple(self.parts.into_iter().map(|p| p.item(turn, site)).collect()),
            (true, Some(_)) => self.at(turn, site),
            // A counter, which indexes the cell that its turn does.
            (true, None) => Self { number: turn, place: None, ..self.at(turn, site) },
        }
    }
}
