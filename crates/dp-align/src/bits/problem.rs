//! Two sequences to align, and the space to do it in.

use super::lanes::AlignedWords;
use crate::Costs;
use crate::fuzzy::Partners;

/// Two sequences to align, neither of them empty.
pub(crate) struct Problem<'a> {
    pub source: &'a [u32],
    pub target: &'a [u32],
    /// Every symbol is below this.
    pub alphabet: usize,
    /// Which symbols match, where that is not just the equal ones.
    pub partners: Option<&'a Partners>,
    /// For [`Costs::Sclite`] each item is already spelled as three symbols.
    pub costs: Costs,
}

/// Memory that is kept from one problem to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    /// By symbol, the rows of a short source that it matches. All zero between uses.
    pub(super) short_masks: Vec<u64>,
    pub(super) buffers: Buffers,
    pub(super) record: AlignedWords,
}

/// How many rows share a word: whole items only. A spare top bit matches nothing, and so hands on
/// what it is given.
#[inline(always)]
pub(super) fn lane_rows(costs: Costs) -> usize {
    if costs == Costs::Sclite { 63 } else { 64 }
}

/// Makes a table of zeros long enough to index by symbol. Untouched pages cost nothing.
#[inline]
pub(super) fn cover<T: Clone + From<u8>>(table: &mut Vec<T>, alphabet: usize) {
    if table.len() < alphabet {
        *table = vec![0.into(); alphabet.next_power_of_two()];
    }
}

/// Memory that stripes use in turn.
#[derive(Default)]
pub(super) struct Buffers {
    /// By symbol, where its masks start. All zero between uses, and the masks at zero are blank.
    pub starts: Vec<u32>,
    pub masks: AlignedWords,
    /// Past this many words the masks are blank.
    pub masks_used: usize,
    pub columns: Vec<u32>,
}
