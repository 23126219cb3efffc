//! What a function stores, and which of those updates is a recurrence.

use foldhash::HashSet;
use proc_macro2::Span;

use super::value::{Contest, Number, Place, Read, Value};

/// The store that a function's calls of itself are taken to read.
pub const OWN_CALLS: Number = 1;

pub struct Update {
    pub place: Place,
    /// Of everything that the cell may hold after it.
    pub reads: Vec<Read>,
    /// How many loops are around it.
    pub loops: usize,
    /// How many of those go over a collection or a range.
    pub sweeps: usize,
    /// The first and last token to point at.
    pub at: [Span; 2],
    /// The functions that it was reached through.
    pub through: Vec<usize>,
}

#[derive(Default)]
pub struct Ledger {
    pub updates: Vec<Update>,
    /// Pairs of stores, of which a loop copies the first to the second.
    pub copies: HashSet<[Number; 2]>,
    /// The comparisons that the code being read depends on.
    pub comparisons: Vec<[Vec<Place>; 2]>,
    /// Every cell that has met a rival.
    contested: HashSet<Place>,
    /// Every cell that has been asked for.
    pub looked_up: HashSet<Place>,
}

impl Ledger {
    pub fn compare(&mut self, sides: [&Value; 2]) {
        self.comparisons.push(sides.map(|side| side.reads.iter().map(|read| read.place).collect()));
    }

    /// The best of `candidates`. Against a mere constant, that is a clamp and no contest.
    pub fn best<'a>(&mut self, candidates: Vec<Value<'a>>) -> Value<'a> {
        let varying = candidates.iter().filter(|candidate| !candidate.reads.is_empty()).count();
        let best = Value::made_of("best", candidates);
        if varying > 1 { self.won(best, Contest::Best) } else { best }
    }

    pub fn won<'a>(&mut self, mut value: Value<'a>, contest: Contest) -> Value<'a> {
        for read in &mut value.reads {
            read.contest = read.contest.max(contest);
            self.contested.insert(read.place);
        }
        value.parts = value.parts.into_iter().map(|part| self.won(part, contest)).collect();
        value
    }

    /// One value or the other, which is a contest if they have just been compared.
    pub fn either<'a>(&mut self, one: Value<'a>, other: Value<'a>) -> Value<'a> {
        let stands_for = |value: &Value, side: &[Place], rival: &[Place]| {
            side.iter().any(|place| value.has_read(*place) && !rival.contains(place))
        };
        // The sum of both sides is no choice between them.
        let is_choice = |a: &[Place], b: &[Place]| {
            let is_only = |value, side, rival| {
                stands_for(value, side, rival) && !stands_for(value, rival, side)
            };
            is_only(&one, a, b) && is_only(&other, b, a)
        };
        let compared = self.comparisons.iter().any(|[a, b]| is_choice(a, b) || is_choice(b, a));
        let parts = match (&one.parts[..], &other.parts[..]) {
            (parts, []) | ([], parts) => parts.to_vec(),
            (ones, others) => {
                // Two rows that take turns, as in `if even { (a, b) } else { (b, a) }`.
                let rows = ones.iter().zip(others).filter_map(|(a, b)| Some([a.place?, b.place?]));
                let rows = rows.filter(|rows| rows.iter().all(|row| row.is_whole()));
                self.copies.extend(rows.map(|rows| rows.map(|row| row.store)));
                ones.iter().zip(others).map(|(a, b)| self.either(a.clone(), b.clone())).collect()
            }
        };
        let place = other.place.or(one.place);
        let either = Value { parts, place, ..Value::made_of("either", [one, other]) };
        if compared { self.won(either, Contest::Compared) } else { either }
    }

    pub fn recurrences(&self) -> impl Iterator<Item = &Update> {
        self.updates.iter().filter(|update| self.is_memoised(update) || self.is_tabulated(update))
    }

    fn is_memoised(&self, update: &Update) -> bool {
        let mut own_calls = update.reads.iter().filter(|read| read.place.store == OWN_CALLS);
        self.looked_up.contains(&update.place) && own_calls.any(|r| r.contest > Contest::None)
    }

    fn is_tabulated(&self, update: &Update) -> bool {
        let Update { place, reads, loops, sweeps, .. } = update;
        let stores = self.copies_of(*place);
        let (neighbours, rest): (Vec<&Read>, Vec<_>) = reads
            .iter()
            .partition(|r| stores.contains(&r.place.store) && r.place.is_beside(*place));
        let is_extended = neighbours.iter().any(|read| read.is_extended);
        let is_contested = neighbours.iter().any(|read| read.contest > Contest::None);

        // A running maximum has one neighbour, or this very cell as earlier turns read it.
        let is_own = |site| rest.iter().any(|read| read.site == site);
        let best = neighbours.iter().filter(|r| r.contest == Contest::Best && !is_own(r.site));
        let is_best_of_several = best.map(|read| read.site).collect::<HashSet<_>>().len() > 1;

        // As in the longest common substring: a cell counts on from one neighbour, and the best
        // is kept apart.
        let is_longest_run = *sweeps > 1
            && matches!((&neighbours[..], &rest[..]), ([run], []) if run.is_extended
                && [run.place, *place].iter().any(|cell| self.contested.contains(cell)));

        *loops > 0 && (is_extended && is_contested || is_best_of_several || is_longest_run)
    }

    /// The store of `place`, and for a cell every store that its row goes on to replace.
    fn copies_of(&self, place: Place) -> Vec<Number> {
        let (mut stores, mut done) = (vec![place.store], 0);
        while let Some(&store) = stores.get(done).filter(|_| !place.is_whole()) {
            for &[from, to] in &self.copies {
                if from == store && !stores.contains(&to) {
                    stores.push(to);
                }
            }
            done += 1;
        }
        stores
    }
}
