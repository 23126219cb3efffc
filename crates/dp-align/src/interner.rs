//! Text to dense integer ids.

use std::hash::{Hash, Hasher};
use std::hint::select_unpredictable;

use foldhash::HashMap;

/// A text of up to 16 bytes, held so that hashing and comparing it take a few instructions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Short {
    bytes: [u64; 2],
    len: u32,
}

impl Short {
    /// Reads overlapping pieces. It does not branch on the length, which varies unpredictably.
    #[inline(always)]
    fn new(text: &str) -> Option<Self> {
        let (text, len) = (text.as_bytes(), text.len());
        if !(1..=16).contains(&len) {
            return None;
        }
        let tiny = u32::from_le_bytes([text[0], text[len / 2], text[len - 1], 0]);
        let wide = select_unpredictable(len >= 4, text, &[0; 4]);
        let piece = |at: usize| {
            u64::from(wide[at..].first_chunk().map_or(0, |&bytes| u32::from_le_bytes(bytes)))
        };
        let (last, inset) = (wide.len() - 4, (wide.len() - 1) / 8 * 4);
        let first = select_unpredictable(len >= 4, piece(0), tiny.into());
        let bytes = [first | (piece(last) << 32), piece(inset) | (piece(last - inset) << 32)];
        Some(Self { bytes, len: len as u32 })
    }
}

impl Hash for Short {
    #[inline(always)]
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [low, high] = self.bytes;
        state.write_u128(u128::from(low) | (u128::from(high ^ u64::from(self.len)) << 64));
    }
}

/// Gives each distinct text an id, counting from 0 in order of first sight.
///
/// ```
/// let mut words = dp_align::Interner::new();
/// let ids = ["to", "be", "or", "not", "to", "be"].map(|word| words.intern(word));
/// assert_eq!(ids, [0, 1, 2, 3, 0, 1]);
/// assert_eq!(words.resolve(3), "not");
/// ```
#[derive(Debug, Clone, Default)]
pub struct Interner {
    short: HashMap<Short, u32>,
    long: HashMap<Box<str>, u32>,
    /// Every text, end to end.
    texts: String,
    ends: Vec<usize>,
}

impl Interner {
    /// An empty interner. It allocates nothing until it is used.
    pub fn new() -> Self {
        Self::default()
    }

    /// An empty interner with room for this many distinct words.
    pub fn with_capacity(words: usize) -> Self {
        let mut interner = Self::new();
        interner.short.reserve(words);
        interner.texts.reserve(8 * words);
        interner.ends.reserve(words);
        interner
    }

    /// The id of `text`, new if need be.
    #[inline(always)]
    pub fn intern(&mut self, text: &str) -> u32 {
        match Short::new(text) {
            Some(key) => match self.short.get(&key) {
                Some(&id) => id,
                None => self.add_short(key, text),
            },
            None => self.intern_long(text),
        }
    }

    /// The id of `text`, if it has one.
    #[inline]
    pub fn get(&self, text: &str) -> Option<u32> {
        match Short::new(text) {
            Some(key) => self.short.get(&key).copied(),
            None => self.long.get(text).copied(),
        }
    }

    /// The text that was given `id`; empty if none was.
    pub fn resolve(&self, id: u32) -> &str {
        let id = id as usize;
        let Some(&end) = self.ends.get(id) else { return "" };
        &self.texts[id.checked_sub(1).map_or(0, |before| self.ends[before])..end]
    }

    /// How many distinct texts there are.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no texts.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// Forgets every text, and keeps the memory.
    pub fn clear(&mut self) {
        self.short.clear();
        self.long.clear();
        self.texts.clear();
        self.ends.clear();
    }

    /// An id for `number` that no text shares.
    pub(crate) fn intern_number(&mut self, number: u32) -> u32 {
        let key = Short { bytes: [number.into(), 0], len: 0 };
        self.short.get(&key).copied().unwrap_or_else(|| self.add_short(key, ""))
    }

    #[inline(never)]
    fn add_short(&mut self, key: Short, text: &str) -> u32 {
        let id = self.push(text);
        self.short.insert(key, id);
        id
    }

    #[inline(never)]
    fn intern_long(&mut self, text: &str) -> u32 {
        self.long.get(text).copied().unwrap_or_else(|| {
            let id = self.push(text);
            self.long.insert(text.into(), id);
            id
        })
    }

    fn push(&mut self, text: &str) -> u32 {
        self.texts.push_str(text);
        self.ends.push(self.texts.len());
        self.ends.len() as u32 - 1
    }
}

#[cfg(test)]
mod tests {
    use std::hash::BuildHasher;

    use super::*;

    #[test]
    fn the_middle_of_a_text_reaches_its_hash() {
        let hash = |text| foldhash::fast::FixedState::default().hash_one(Short::new(text).unwrap());
        assert_ne!(hash("speaker_01_left"), hash("speaker_02_left"));
    }
}
