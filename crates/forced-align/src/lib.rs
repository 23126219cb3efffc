//! CTC forced alignment and word boundary refinement.

pub mod refine;
