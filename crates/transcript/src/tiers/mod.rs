//! Praat's TextGrid and ELAN's EAF: tiers of labelled intervals, which may not overlap.

pub(crate) mod eaf;
mod lanes;
mod speech;
pub(crate) mod textgrid;
