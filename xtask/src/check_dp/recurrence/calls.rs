//! What a call does in a [`Run`]: closures and the file's own functions are entered, and anything
//! else is taken at its name.

use proc_macro2::Span;
use syn::{FnArg, Ident};

use super::functions::names_the_best;
use super::ledger::OWN_CALLS;
use super::run::{Run, site};
use super::value::{Contest, Number, Place, Value, number};

/// How many calls deep a helper is followed.
const MOST_HELPERS: usize = 3;

impl<'a> Run<'a> {
    /// What the function at `function` returns.
    pub fn enter(&mut self, function: usize, arguments: Vec<Value<'a>>) -> Value<'a> {
        let function = self.functions.all[function];
        self.returning(|this| {
            for (parameter, argument) in function.signature.inputs.iter().zip(arguments) {
                match parameter {
                    FnArg::Typed(parameter) => this.bind(&parameter.pat, argument),
                    FnArg::Receiver(_) => this.declare(&this.functions.receiver, argument),
                }
            }
            this.block(function.body)
        })
    }

    fn returning(&mut self, body: impl FnOnce(&mut Self) -> Value<'a>) -> Value<'a> {
        let outer = std::mem::take(&mut self.returned);
        let last = self.scoped(body);
        let early = std::mem::replace(&mut self.returned, outer);
        early.into_iter().fold(last, |last, early| self.ledger.either(early, last))
    }

    /// Calls a closure, or a function that was passed by name.
    pub fn apply(&mut self, callee: &Value<'a>, arguments: Vec<Value<'a>>) -> Value<'a> {
        match (callee.closure, callee.function) {
            // A closure that shadows one which it calls would otherwise call itself.
            (Some(closure), _) if !self.closures.contains(&site(closure)) => {
                self.closures.push(site(closure));
                let result = self.returning(|this| {
                    let arguments =
                        arguments.into_iter().chain(std::iter::repeat(Value::default()));
                    closure.inputs.iter().zip(arguments).for_each(|(p, value)| this.bind(p, value));
                    this.expr(&closure.body)
                });
                self.closures.pop();
                result
            }
            (_, Some(name)) => self.named(name, arguments, false),
            _ => self.unknown(),
        }
    }

    pub fn function_call(&mut self, call: &'a syn::ExprCall) -> Value<'a> {
        let (callee, arguments) = (self.expr(&call.func), self.exprs(&call.args));
        self.apply(&callee, arguments)
    }

    pub fn method_call(&mut self, call: &'a syn::ExprMethodCall) -> Value<'a> {
        let arguments = self.exprs(std::iter::once(&*call.receiver).chain(&call.args));
        self.named(&call.method, arguments, true)
    }

    fn named(&mut self, ident: &'a Ident, arguments: Vec<Value<'a>>, is_method: bool) -> Value<'a> {
        let name = ident.to_string();
        let caller = self.calls[self.calls.len() - 1];
        let own = self.functions.called(&name, arguments.len(), caller).filter(|&function| {
            !is_method || self.functions.all[function].signature.receiver().is_some()
        });
        if own == Some(self.calls[0]) {
            let index = Value::made_of(0, arguments).number;
            return Value::numbered(OWN_CALLS).at(index, site(ident));
        }
        // Only a loop or a memo can make a helper's work part of a recurrence.
        let may_matter = self.loops > 0 || !self.ledger.looked_up.is_empty();
        let may_go_on = self.calls.len() <= MOST_HELPERS && !self.is_tired();
        match own.filter(|function| may_matter && may_go_on && !self.calls.contains(function)) {
            Some(function) if !names_the_best(&name) || arguments.len() > 2 => {
                self.helper(function, arguments, ident.span())
            }
            _ if is_method => self.method(&name, ident, arguments),
            _ => self.function(&name, ident, arguments),
        }
    }

    fn helper(&mut self, function: usize, arguments: Vec<Value<'a>>, call: Span) -> Value<'a> {
        let outer = self.called_at;
        self.called_at.get_or_insert(call);
        self.calls.push(function);
        let result = self.enter(function, arguments);
        self.calls.pop();
        self.called_at = outer;
        result
    }

    fn function(&mut self, name: &str, ident: &Ident, mut arguments: Vec<Value<'a>>) -> Value<'a> {
        match (name, &arguments[..]) {
            ("swap", [a, b]) => {
                if let (Some(a), Some(b)) = (a.place, b.place) {
                    self.copy(a, b);
                    self.copy(b, a);
                }
                Value::default()
            }
            ("replace", [old, new]) => {
                self.store(old.clone(), new.clone(), [ident.span(); 2]);
                old.clone()
            }
            ("Some" | "Ok" | "take" | "from", [_]) => arguments.remove(0),
            ("zip", [_, _]) => Value::tuple(arguments),
            (_, [_, _, ..]) if names_the_best(name) => self.ledger.best(arguments),
            _ if is_arithmetic(name) => Value::made_of(name, arguments).extended(),
            _ if name == "new" || name.starts_with(char::is_uppercase) => {
                Value::made_of(name, arguments)
            }
            _ => {
                for closure in arguments.iter().filter(|argument| argument.closure.is_some()) {
                    self.apply(closure, Vec::new());
                }
                Value::numbered(Value::made_of(name, arguments).number)
            }
        }
    }

    fn method(&mut self, name: &str, ident: &Ident, mut arguments: Vec<Value<'a>>) -> Value<'a> {
        let (receiver, site, at) = (arguments.remove(0), site(ident), [ident.span(); 2]);
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        let is_callable =
            |last: &Value| last.closure.is_some() || last.function.is_some_and(|f| !is_constant(f));
        if let Some(callee) = arguments.pop_if(|last| is_callable(last)) {
            return match name {
                "map_or" | "is_some_and" | "is_none_or" => self.apply(&callee, vec![receiver]),
                _ => self.adaptor(name, receiver, arguments.pop(), &callee, site),
            };
        }
        match (name, &arguments[..]) {
            ("min" | "max", []) => self.best_item(receiver, site),
            (_, [_, ..]) if names_the_best(name) => {
                arguments.push(receiver);
                self.ledger.best(arguments)
            }
            ("cmp" | "partial_cmp" | "total_cmp" | "lt" | "le" | "gt" | "ge", [other]) => {
                self.ledger.compare([&receiver, other]);
                self.unknown()
            }
            _ if is_arithmetic(name) => {
                arguments.retain(|_| !name.contains("sub"));
                Value::made_of(site, [receiver].into_iter().chain(arguments)).extended()
            }
            (_, [index @ .., value]) if starts(&["push", "insert", "set", "put", "extend"]) => {
                if let (Some(list), []) = (receiver.place, index) {
                    self.pushed.entry(list).or_default().extend(&value.reads);
                }
                let index = if index.is_empty() { self.turn ^ 1 } else { index_of(index) };
                self.store(receiver.at(index, site), value.clone(), at);
                Value::default()
            }
            ("or_insert", [value]) => {
                self.store(receiver.clone(), value.clone(), at);
                receiver
            }
            (_, [source]) if starts(&["copy_from", "clone_from", "assign"]) => {
                self.store(receiver, source.clone(), at);
                Value::default()
            }
            ("zip", [other]) => Value::tuple(vec![receiver, other.clone()]),
            ("enumerate", []) => Value::tuple(vec![self.unknown(), receiver]),
            ("chain", [other]) => {
                let turn = self.unknown().number;
                Value::made_of(name, [receiver, other.clone()].map(|side| side.item(turn, site)))
            }
            _ if starts(&["split_"]) => {
                Value::tuple([0, 1].map(|half| receiver.clone().at(number(half), site)).into())
            }
            ("clone" | "to_vec" | "to_owned", [])
                if receiver.place.is_some_and(Place::is_whole) =>
            {
                let copy = Place::whole(site);
                receiver.place.into_iter().for_each(|original| self.copy(original, copy));
                Value { place: Some(copy), ..receiver }
            }
            ("len" | "count" | "recip", []) => Value::numbered(number((name, receiver.number))),
            ("last" | "last_mut" | "first" | "back" | "front" | "next" | "pop", []) => {
                receiver.item(number((name, self.turn)), site)
            }
            (_, []) => receiver,
            _ if starts(&["unwrap", "expect", "or", "ok_or", "take", "clamp"]) => receiver,
            _ if receiver.parts.is_empty() && receiver.place.is_some() => {
                self.look_up(receiver, arguments, site)
            }
            _ => receiver,
        }
    }

    pub fn look_up(&mut self, store: Value<'a>, index: Vec<Value<'a>>, site: Number) -> Value<'a> {
        let mut cell = store.at(index_of(&index), site);
        self.ledger.looked_up.extend(cell.place);
        // The cell that an argmax of this store names is the best of it.
        let mut winners: Vec<_> = index.into_iter().flat_map(|index| index.reads).collect();
        winners.retain(|read| {
            read.contest > Contest::None && cell.place.is_some_and(|p| p.store == read.place.store)
        });
        cell.absorb(&winners);
        cell
    }

    fn best_item(&mut self, items: Value<'a>, site: Number) -> Value<'a> {
        let pushed = items.place.and_then(|list| self.pushed.remove(&list)).unwrap_or_default();
        let mut item = items.item(self.unknown().number, site);
        item.absorb(&pushed);
        Value { place: None, ..self.ledger.won(item, Contest::Best) }
    }

    /// A method that hands each item of `items` to `callee`, after the result so far if it folds.
    fn adaptor(
        &mut self,
        name: &str,
        items: Value<'a>,
        start: Option<Value<'a>>,
        callee: &Value<'a>,
        site: Number,
    ) -> Value<'a> {
        let folds = name.contains("fold") || name == "scan" || name == "reduce";
        let (mut result, mut so_far) = (Value::default(), start.unwrap_or_default());
        let home = *so_far.place.get_or_insert(Place::whole(site));
        self.repeat(true, |this| {
            let item = items.clone().item(this.turn, site);
            let arguments = if folds { vec![so_far.clone(), item] } else { vec![item] };
            let returned = this.apply(callee, arguments);
            if let Some(row) = returned.place.filter(|_| folds) {
                this.copy(row, home);
            }
            so_far.absorb(&returned.reads);
            result = returned;
        });
        let result = Value { place: None, reads: so_far.reads, ..result };
        match name {
            _ if names_the_best(name) => {
                let keys = self.ledger.won(result, Contest::Best);
                let mut best = self.best_item(items, site);
                best.absorb(&keys.reads);
                best
            }
            _ if folds || name.contains("map") || name.contains("then") => result,
            "position" | "rposition" | "any" | "all" | "partition_point" => self.unknown(),
            _ => items,
        }
    }
}

fn index_of(indices: &[Value]) -> Number {
    indices.iter().map(|index| index.number).reduce(|a, b| number((a, b))).unwrap_or_default()
}

fn is_constant(name: &Ident) -> bool {
    name.to_string().starts_with(char::is_uppercase)
}

/// Whether `name` is like `saturating_add` or `_mm_subs_epu8`.
fn is_arithmetic(name: &str) -> bool {
    name.split('_').any(|word| ["add", "adds", "sub", "subs", "mul", "sum"].contains(&word))
}
