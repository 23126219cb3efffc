//! Praat's TextGrid and ELAN's EAF: tiers of labelled intervals, which may not overlap.

mod corrections;
mod dependents;
pub(crate) mod eaf;
mod layers;
mod speech;
pub(crate) mod textgrid;
mod tier;
mod turns;
