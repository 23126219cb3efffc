//! Finds the functions that look like dynamic programming.
//!
//! Each function is run once on unknown values, with every branch taken and every loop turned
//! twice. A `value` remembers which cells it was made from, and whether they have been through
//! arithmetic or met a rival. The `ledger` then judges what was stored.

mod calls;
mod expressions;
mod functions;
mod ledger;
mod run;
mod value;

use proc_macro2::Span;

pub use functions::Functions;
use ledger::OWN_CALLS;
use run::Run;
use value::{Contest, Value};

/// A function that looks like DP.
pub struct Found {
    /// Where it is named.
    pub name: Span,
    /// The first and last token of its update.
    pub update: [Span; 2],
}

pub fn find(functions: &Functions) -> Vec<Found> {
    let updates: Vec<_> = (0..functions.all.len()).map(|at| updates(functions, at)).collect();
    // The caller of a recurrence is not one itself.
    let is_own = |through: &[usize]| through.iter().all(|&helper| updates[helper].is_empty());
    let found = functions.all.iter().zip(&updates).filter_map(|(function, updates)| {
        let &(update, _) = updates.iter().find(|(_, through)| is_own(through))?;
        Some(Found { name: function.signature.ident.span(), update })
    });
    found.collect()
}

/// Each update that makes `function` a recurrence, and the helpers that it lies in.
fn updates(functions: &Functions, function: usize) -> Vec<([Span; 2], Vec<usize>)> {
    let functions::Function { attributes, signature, .. } = functions.all[function];
    let mut run = Run::new(functions, function);
    let arguments: Vec<Value> = signature.inputs.iter().map(|_| run.unknown()).collect();
    let result = run.enter(function, arguments);

    let names = attributes.iter().filter_map(|attribute| attribute.path().segments.last());
    let is_cached = names.into_iter().any(|last| last.ident == "cached" || last.ident == "memoize");
    let mut own_calls = result.reads.iter().filter(|read| read.place.store == OWN_CALLS);
    if is_cached && own_calls.any(|read| read.contest > Contest::None) {
        return vec![([signature.ident.span(); 2], Vec::new())];
    }
    run.ledger.recurrences().map(|update| (update.at, update.through.clone())).collect()
}
