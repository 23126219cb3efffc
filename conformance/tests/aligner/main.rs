//! Holds every kernel of the aligner to a plain full table, to reference values and to the laws
//! of edit distance.

mod damage;
mod harness;
mod invariants;
mod kernels;
mod matching;
mod reference;
mod search;
