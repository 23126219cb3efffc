//! One run of a function on unknown values: its variables, loops and updates.

use foldhash::HashMap;
use proc_macro2::Span;
use syn::{Ident, Pat};

use super::functions::Functions;
use super::ledger::{Ledger, Update};
use super::value::{Number, Place, Read, Value, number};

/// Past this many expressions, no loop is repeated and no call followed.
const MOST_STEPS: usize = 20_000;

/// The site of what a cell held before an update, which is a rival even if it is not read.
const UNREAD: Number = 0;

struct Variable<'a> {
    name: &'a Ident,
    value: Value<'a>,
    /// How many branches are around its declaration.
    branches: usize,
}

pub struct Run<'a> {
    pub functions: &'a Functions<'a>,
    /// The function being judged, and then the helpers that it is in the middle of.
    pub calls: Vec<usize>,
    /// Where the first of those helpers is called.
    pub called_at: Option<Span>,
    /// The closures that it is in the middle of.
    pub closures: Vec<Number>,
    /// Innermost last.
    variables: Vec<Variable<'a>>,
    /// What the function or closure being read returns early.
    pub returned: Vec<Value<'a>>,
    /// What has been stored in each cell.
    cells: HashMap<Place, Value<'a>>,
    /// What has been pushed onto each list.
    pub pushed: HashMap<Place, Vec<Read>>,
    /// A number for this turn of the innermost loop.
    pub turn: Number,
    pub loops: usize,
    pub sweeps: usize,
    /// How many branches are around the code being read.
    branches: usize,
    pub steps: usize,
    pub ledger: Ledger,
}

/// A number for a node of the syntax tree.
pub fn site<T>(node: &T) -> Number {
    number(std::ptr::from_ref(node))
}

impl<'a> Run<'a> {
    pub fn new(functions: &'a Functions<'a>, function: usize) -> Self {
        Self {
            functions,
            calls: vec![function],
            called_at: None,
            closures: Vec::new(),
            variables: Vec::new(),
            returned: Vec::new(),
            cells: HashMap::default(),
            pushed: HashMap::default(),
            turn: 0,
            loops: 0,
            sweeps: 0,
            branches: 0,
            steps: 0,
            ledger: Ledger::default(),
        }
    }

    pub fn is_tired(&self) -> bool {
        self.steps > MOST_STEPS
    }

    /// A value that is like no other.
    pub fn unknown(&mut self) -> Value<'a> {
        self.steps += 1;
        Value::numbered(number(self.steps))
    }

    /// Runs code whose variables end with it.
    pub fn scoped<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.variables.len();
        let result = run(self);
        self.variables.truncate(before);
        result
    }

    /// Runs code that may be skipped.
    pub fn perhaps<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        self.branches += 1;
        let result = self.scoped(run);
        self.branches -= 1;
        result
    }

    /// Runs a loop's body twice, so that the second turn sees what the first left in variables.
    pub fn repeat(&mut self, is_sweep: bool, mut body: impl FnMut(&mut Self)) {
        let before = (self.turn, self.loops, self.sweeps);
        self.loops += 1;
        self.sweeps += usize::from(is_sweep);
        for _ in 0..if self.is_tired() { 1 } else { 2 } {
            let comparisons = self.ledger.comparisons.len();
            self.turn = self.unknown().number;
            self.scoped(&mut body);
            self.ledger.comparisons.truncate(comparisons);
        }
        (self.turn, self.loops, self.sweeps) = before;
    }

    pub fn variable(&self, name: &Ident) -> Option<&Value<'a>> {
        self.variables.iter().rfind(|known| known.name == name).map(|known| &known.value)
    }

    pub fn declare(&mut self, name: &'a Ident, mut value: Value<'a>) {
        value.place.get_or_insert(Place::whole(site(name)));
        self.variables.push(Variable { name, value, branches: self.branches });
    }

    pub fn bind(&mut self, pattern: &'a Pat, value: Value<'a>) {
        let mut bind_each = |patterns: &mut dyn Iterator<Item = &'a Pat>| {
            for (position, pattern) in patterns.enumerate() {
                self.bind(pattern, value.clone().field(&position.into(), site(pattern)));
            }
        };
        match pattern {
            Pat::Ident(variable) => {
                self.declare(&variable.ident, value);
            }
            Pat::Paren(syn::PatParen { pat, .. })
            | Pat::Reference(syn::PatReference { pat, .. })
            | Pat::Type(syn::PatType { pat, .. }) => self.bind(pat, value),
            Pat::Guard(guarded) => {
                self.bind(&guarded.pat, value);
                self.expr(&guarded.guard);
            }
            Pat::Or(choice) => choice.cases.iter().for_each(|case| self.bind(case, value.clone())),
            Pat::TupleStruct(variant) if variant.elems.len() == 1 => {
                self.bind(&variant.elems[0], value);
            }
            Pat::TupleStruct(syn::PatTupleStruct { elems, .. })
            | Pat::Tuple(syn::PatTuple { elems, .. }) => bind_each(&mut elems.iter()),
            Pat::Slice(slice) => {
                for (position, pattern) in slice.elems.iter().enumerate() {
                    self.bind(pattern, value.clone().at(number(position), site(pattern)));
                }
            }
            Pat::Struct(record) => {
                for field in &record.fields {
                    self.bind(&field.pat, value.clone().field(&field.member, site(field)));
                }
            }
            _ => {}
        }
    }

    pub fn assign(&mut self, name: &Ident, mut value: Value<'a>, at: [Span; 2]) {
        let Some(known) = self.variables.iter().rposition(|known| known.name == name) else {
            return;
        };
        let old = std::mem::take(&mut self.variables[known].value);
        let whole = old.place.filter(|place| place.is_whole());
        if let Some(place) = whole {
            self.record(place, &value, at);
        }
        let place = whole.or(value.place).or(Some(Place::whole(site(name))));
        if self.variables[known].branches < self.branches {
            value = self.ledger.either(old, value);
        }
        self.variables[known].value = Value { place, ..value };
    }

    /// Puts `value` where `target` was read from.
    pub fn store(&mut self, target: Value<'a>, value: Value<'a>, at: [Span; 2]) {
        let Some(place) = target.place else { return };
        let old = self.cells.remove(&place).unwrap_or(Value::default().narrowed(place, UNREAD));
        let mut new = Value { place: value.place, ..self.ledger.either(value, old) };
        self.cells.insert(place, new.clone());
        new.reads.retain(|read| read.site != UNREAD);
        self.record(place, &new, at);
    }

    fn record(&mut self, place: Place, value: &Value, at: [Span; 2]) {
        if let Some(source) = value.place {
            self.copy(source, place);
        }
        self.ledger.updates.push(Update {
            place,
            reads: value.reads.clone(),
            loops: self.loops,
            sweeps: self.sweeps,
            at: self.called_at.map_or(at, |call| [call; 2]),
            through: self.calls[1..].to_vec(),
        });
    }

    pub fn copy(&mut self, from: Place, to: Place) {
        if self.loops > 0 && !from.is_field() {
            self.ledger.copies.insert([from.store, to.store]);
        }
    }
}
