//! What can be aligned.

use std::borrow::Cow;

use crate::{MatchMode, fold_case, jaro_winkler};

/// An item as the aligner sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Symbol<'a> {
    /// An opaque id, such as an [`Interner`](crate::Interner) gives.
    Id(u32),
    /// A character.
    Char(char),
    /// A word.
    Word(&'a str),
}

/// An item of a sequence that can be aligned. All items of one type give one kind of [`Symbol`].
pub trait Alignable: Sized {
    /// What to compare this item by.
    fn symbol(&self) -> Symbol<'_>;

    /// The items as ids, if that is what they already are.
    #[inline]
    fn as_ids(_items: &[Self]) -> Option<&[u32]> {
        None
    }
}

impl Alignable for u32 {
    #[inline]
    fn symbol(&self) -> Symbol<'_> {
        Symbol::Id(*self)
    }

    #[inline]
    fn as_ids(items: &[Self]) -> Option<&[u32]> {
        Some(items)
    }
}

impl Alignable for u8 {
    #[inline]
    fn symbol(&self) -> Symbol<'_> {
        Symbol::Id((*self).into())
    }
}

impl Alignable for char {
    #[inline]
    fn symbol(&self) -> Symbol<'_> {
        Symbol::Char(*self)
    }
}

macro_rules! alignable_words {
    ($($word:ty),*) => {$(
        impl Alignable for $word {
            #[inline]
            fn symbol(&self) -> Symbol<'_> {
                Symbol::Word(self)
            }
        }
    )*};
}
alignable_words!(&str, String, Box<str>, Cow<'_, str>);

impl<T: Alignable> Alignable for &T {
    #[inline]
    fn symbol(&self) -> Symbol<'_> {
        (*self).symbol()
    }
}

impl MatchMode {
    /// Whether two items match in this mode. The aligner gives the same verdicts, faster.
    #[inline]
    pub fn matches<T: Alignable>(self, a: &T, b: &T) -> bool {
        let (a, b) = (a.symbol(), b.symbol());
        match (self, a, b) {
            _ if a == b => true,
            (MatchMode::Exact, ..) => false,
            (_, Symbol::Char(a), Symbol::Char(b)) => {
                fold_case(a.encode_utf8(&mut [0; 4])) == fold_case(b.encode_utf8(&mut [0; 4]))
            }
            (_, Symbol::Word(a), Symbol::Word(b)) => {
                let (a, b) = (fold_case(a), fold_case(b));
                a == b
                    || matches!(self, MatchMode::Fuzzy { threshold } if jaro_winkler(&a, &b) >= threshold)
            }
            _ => false,
        }
    }
}
