//! Edit distance and alignment of two sequences.

pub mod lattice;
pub mod table;
