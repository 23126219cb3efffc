//! From the caller's items to the small integers that the kernels index by.

use std::cell::Cell;

use crate::bits::{Problem, Scratch};
use crate::fuzzy::Partners;
use crate::{Alignable, Costs, Interner, MatchMode, Options, Symbol, fold_case};

/// Ids below this index tables as they are. Every character does.
const DIRECT_IDS: u32 = 1 << 21;
/// After more items than this, a thread gives its memory back.
const KEPT_ITEMS: usize = 1 << 18;
/// A larger interner would be slow to clear for each short pair that follows.
const KEPT_WORDS: usize = 1 << 10;

/// What a thread keeps, so that a short pair allocates nothing but its result.
#[derive(Default)]
struct Workspace {
    words: Interner,
    codes: Vec<u32>,
    tripled: Vec<u32>,
    scratch: Scratch,
}

thread_local! {
    static WORKSPACE: Cell<Option<Box<Workspace>>> = const { Cell::new(None) };
}

/// Poses two sequences, neither of them empty, as a [`Problem`] for `solve`.
#[inline]
pub(crate) fn with_problem<T: Alignable, R>(
    source: &[T],
    target: &[T],
    options: Options,
    solve: impl FnOnce(&Problem, &mut Scratch) -> R,
) -> R {
    let mut workspace = WORKSPACE.try_with(Cell::take).ok().flatten().unwrap_or_default();
    let Workspace { words, codes, tripled, scratch } = &mut *workspace;
    let items = source.len() + target.len();

    let mut partners = None;
    let direct = T::as_ids(source).zip(T::as_ids(target));
    let direct = direct.map(|(source, target)| (source, target, ceiling(source) | ceiling(target)));
    let (mut source, mut target, mut alphabet) = match direct {
        Some((source, target, most)) if most < DIRECT_IDS => (source, target, most as usize + 1),
        _ => {
            let all_words = encode(source, target, options.mode, words, codes);
            let (source, target) = codes.split_at(source.len());
            match options.mode {
                MatchMode::Fuzzy { threshold } if all_words => {
                    partners = Some(Partners::new(words, source, target, threshold));
                    (source, target, words.len())
                }
                _ => (source, target, ceiling(codes) as usize + 1),
            }
        }
    };
    if options.costs == Costs::Sclite {
        // With each item `w` spelled `$ w w`, a gap is 3 insertions or deletions, and a
        // substitution 4, since it keeps the `$`.
        tripled.clear();
        tripled.extend(source.iter().chain(target).flat_map(|&id| [alphabet as u32, id, id]));
        (source, target) = tripled.split_at(3 * source.len());
        alphabet += 1;
    }
    let (partners, costs) = (partners.as_ref(), options.costs);
    let result = solve(&Problem { source, target, alphabet, partners, costs }, scratch);

    if words.len() > KEPT_WORDS {
        *words = Interner::new();
    }
    if items <= KEPT_ITEMS {
        // A thread that is ending has nowhere to keep it.
        let _ = WORKSPACE.try_with(|kept| kept.set(Some(workspace)));
    }
    result
}

/// A number that no id exceeds, and less than twice the largest.
#[inline]
fn ceiling(ids: &[u32]) -> u32 {
    ids.iter().fold(0, |bits, id| bits | id)
}

/// Fills `codes` with the source's and then the target's, equal where the items match exactly
/// or by case. Says whether they are ids in `words` that fuzzy matching can look up.
fn encode<T: Alignable>(
    source: &[T],
    target: &[T],
    mode: MatchMode,
    words: &mut Interner,
    codes: &mut Vec<u32>,
) -> bool {
    let symbols = || source.iter().chain(target).map(T::symbol);
    let exact = mode == MatchMode::Exact;
    let direct = |symbol| match symbol {
        Symbol::Id(id) if id < DIRECT_IDS => Some(id),
        Symbol::Char(letter) if exact => Some(letter.into()),
        _ => None,
    };
    codes.clear();
    codes.extend(symbols().map_while(direct));
    if codes.len() == source.len() + target.len() {
        return false;
    }

    words.clear();
    codes.clear();
    codes.extend(symbols().map(|symbol| match symbol {
        Symbol::Word(word) if exact => words.intern(word),
        Symbol::Word(word) => words.intern(&fold_case(word)),
        Symbol::Char(letter) => words.intern(&fold_case(letter.encode_utf8(&mut [0; 4]))),
        Symbol::Id(id) => words.intern_number(id),
    }));
    symbols().all(|symbol| matches!(symbol, Symbol::Word(_)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_and_characters_are_their_own_codes() {
        let (mut words, mut codes) = Default::default();
        encode(b"ab", b"c", MatchMode::Exact, &mut words, &mut codes);
        assert_eq!(codes, [97, 98, 99]);
        encode(&['é'], &['ж'], MatchMode::Exact, &mut words, &mut codes);
        assert_eq!(codes, [0xe9, 0x436]);
    }
}
