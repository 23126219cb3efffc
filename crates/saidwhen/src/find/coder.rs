//! Text to the symbols that are searched, and from a symbol back to its text.

use std::ops::Range;

use dp_align::Interner;
use normalize::{Normalizer, Preset};

/// What one edit inserts, deletes or replaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    /// A Unicode code point. Any run of white space, line breaks too, is one space.
    Char {
        /// Whether capitals match small letters.
        ignore_case: bool,
    },
    /// A word, under the `basic` normaliser.
    Word,
}

/// Characters are coded about this many bytes at a time.
const BLOCK: usize = 128;
/// Stands for every word that the pattern does not have.
const OTHER_WORD: u32 = u32::MAX;
/// How many characters can be remembered. Untouched pages cost nothing.
const LETTERS: usize = 1 << 16;
/// At most this many fields are remembered, of at most this many bytes.
const MOST_FIELDS: usize = 1 << 16;
const LONGEST_FIELD: usize = 64;

#[derive(Debug, Clone)]
pub(super) enum Coder {
    Chars { ignore_case: bool },
    Words { normalizer: Box<Normalizer>, known: Box<Interner> },
}

#[derive(Default)]
pub(super) struct Coded {
    pub symbols: Vec<u32>,
    /// One for each block of characters, or each field between spaces.
    marks: Vec<Mark>,
    /// By a hash of its bytes, a character that was met and its symbol.
    letters: Vec<[u32; 2]>,
    /// Fields that were one word, and their symbols: to look one up is faster than to normalise it.
    fields: Interner,
    field_symbols: Vec<u32>,
}

/// A symbol, and the byte from which coding leads to it.
#[derive(Clone, Copy)]
struct Mark {
    symbol: usize,
    byte: usize,
}

impl Coded {
    fn mark(&mut self, byte: usize) {
        self.marks.push(Mark { symbol: self.symbols.len(), byte });
    }

    fn remember(&mut self, field: &str, symbol: u32) {
        if self.fields.len() == MOST_FIELDS {
            self.fields.clear();
            self.field_symbols.clear();
        }
        self.fields.intern(field);
        self.field_symbols.push(symbol);
    }
}

impl Coder {
    pub fn new(pattern: &str, unit: Unit) -> Self {
        match unit {
            Unit::Char { ignore_case } => Self::Chars { ignore_case },
            Unit::Word => {
                let (normalizer, mut known) = (Normalizer::new(Preset::Basic), Interner::new());
                normalizer.for_each_word(pattern, |word| _ = known.intern(word));
                Self::Words { normalizer: normalizer.into(), known: known.into() }
            }
        }
    }

    /// Replaces the symbols of `coded`, which no other coder may have used.
    pub fn encode(&self, text: &str, coded: &mut Coded) {
        coded.symbols.clear();
        coded.marks.clear();
        match self {
            Self::Chars { ignore_case } => encode_chars(text, *ignore_case, coded),
            Self::Words { normalizer, known } => encode_words(text, normalizer, known, coded),
        }
    }

    /// The longest start of `text` whose symbols no further text can change.
    pub fn settled<'a>(&self, text: &'a str) -> &'a str {
        match self {
            Self::Chars { .. } => text,
            Self::Words { .. } => text.trim_end_matches(|letter: char| !letter.is_whitespace()),
        }
    }

    /// The bytes of `text` that gave a symbol, and how many earlier symbols they gave too.
    pub fn locate(&self, text: &str, coded: &Coded, symbol: usize) -> (Range<usize>, usize) {
        let mark = coded.marks[coded.marks.partition_point(|mark| mark.symbol <= symbol) - 1];
        let (before, rest) = text.split_at(mark.byte);
        let (bytes, earlier) = match self {
            Self::Words { .. } => {
                (0..rest.find(char::is_whitespace).unwrap_or(rest.len()), symbol - mark.symbol)
            }
            Self::Chars { .. } => {
                let mut spaces = Spaces::after(before);
                let mut kept = rest.char_indices().filter(|&(_, letter)| spaces.keeps(letter));
                let (at, letter) = kept.nth(symbol - mark.symbol).expect("it was coded from here");
                (at..at + letter.len_utf8(), 0)
            }
        };
        (mark.byte + bytes.start..mark.byte + bytes.end, earlier)
    }
}

/// Lets only the first of a run of white space through.
pub(super) struct Spaces {
    in_run: bool,
}

impl Spaces {
    pub fn after(text: &str) -> Self {
        Self { in_run: text.ends_with(char::is_whitespace) }
    }

    #[inline]
    pub fn keeps(&mut self, letter: char) -> bool {
        self.keeps_if(letter.is_whitespace())
    }

    #[inline]
    fn keeps_if(&mut self, is_space: bool) -> bool {
        let was_in_run = std::mem::replace(&mut self.in_run, is_space);
        !(was_in_run & self.in_run)
    }
}

#[inline]
fn is_ascii_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}

fn encode_words(text: &str, normalizer: &Normalizer, known: &Interner, coded: &mut Coded) {
    // This preset only splits, so each field is a slice of the text.
    Normalizer::new(Preset::None).for_each_word(text, |field| {
        coded.mark(field.as_ptr().addr() - text.as_ptr().addr());
        if let Some(id) = coded.fields.get(field) {
            return coded.symbols.push(coded.field_symbols[id as usize]);
        }
        let first = coded.symbols.len();
        normalizer.for_each_word(field, |word| {
            coded.symbols.push(known.get(word).unwrap_or(OTHER_WORD));
        });
        if let [symbol] = coded.symbols[first..]
            && field.len() <= LONGEST_FIELD
        {
            coded.remember(field, symbol);
        }
    });
}

fn encode_chars(text: &str, ignore_case: bool, coded: &mut Coded) {
    let double_space = memchr::memmem::Finder::new("  ");
    let mut bytes = [0; BLOCK];
    let mut start = 0;
    while start < text.len() {
        coded.mark(start);
        let end = text.floor_char_boundary(start + BLOCK);
        let (block, spaces) = (&text[start..end], Spaces::after(&text[..start]));
        if block.is_ascii() {
            // Each of these loops is simple enough to vectorise.
            let bytes = &mut bytes[..block.len()];
            bytes.copy_from_slice(block.as_bytes());
            bytes
                .iter_mut()
                .for_each(|byte| *byte = if is_ascii_space(*byte) { b' ' } else { *byte });
            if ignore_case {
                bytes.make_ascii_lowercase();
            }
            let mut rest = if spaces.in_run { bytes.trim_ascii_start() } else { bytes };
            while let Some(run) = double_space.find(rest) {
                coded.symbols.extend(rest[..=run].iter().map(|&byte| u32::from(byte)));
                rest = rest[run..].trim_ascii_start();
            }
            coded.symbols.extend(rest.iter().map(|&byte| u32::from(byte)));
        } else {
            encode_wide(block, ignore_case, spaces, coded);
        }
        start = end;
    }
}

/// Codes a block that is not ASCII. `str::chars` would branch on each character's length, which
/// changes at every space.
fn encode_wide(block: &str, ignore_case: bool, mut spaces: Spaces, coded: &mut Coded) {
    if coded.letters.is_empty() {
        coded.letters = vec![[0; 2]; LETTERS];
    }
    let known = &mut coded.letters[..LETTERS];
    // Any byte can index these, which spares the checks.
    let (mut starts, mut bytes, mut symbols) = ([0_u8; 256], [0; 256 + 4], [0; 256]);
    bytes[..block.len()].copy_from_slice(block.as_bytes());
    let mut letters = 0;
    for (at, &byte) in block.as_bytes().iter().enumerate() {
        starts[letters % 256] = at as u8;
        letters += usize::from(byte & 0xc0 != 0x80);
    }
    starts[letters] = block.len() as u8;

    let mut count = 0;
    for &[start, end] in starts[..=letters].array_windows() {
        let four = bytes[start.into()..].first_chunk().map_or(0, |&four| u32::from_le_bytes(four));
        let key = four & [!0, 0xff, 0xffff, 0xff_ffff][usize::from(end - start) % 4];
        let entry = &mut known[key.wrapping_mul(0x9e37_79b1) as usize / LETTERS];
        if entry[0] != key {
            *entry = [key, first_symbol(&block[start.into()..], ignore_case)];
        }
        symbols[count % 256] = entry[1];
        count += usize::from(spaces.keeps_if(entry[1] == u32::from(b' ')));
    }
    coded.symbols.extend_from_slice(&symbols[..count]);
}

#[cold]
fn first_symbol(text: &str, ignore_case: bool) -> u32 {
    let letter = text.chars().next().unwrap_or_default();
    let letter = match letter {
        _ if !ignore_case => letter,
        // The final sigma is the one common letter that shares its capital with another.
        'ς' => 'σ',
        _ => letter.to_lowercase().next().unwrap_or(letter),
    };
    if letter.is_whitespace() { ' ' } else { letter }.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn symbols(pattern: &str, unit: Unit, text: &str) -> Vec<u32> {
        let mut coded = Coded::default();
        Coder::new(pattern, unit).encode(text, &mut coded);
        coded.symbols
    }

    #[test]
    fn every_character_is_decoded() {
        let text = String::from_iter('\0'..=char::MAX);
        let mut spaces = Spaces::after("");
        let plain = text
            .chars()
            .filter(|&c| spaces.keeps(c))
            .map(|c| if c.is_whitespace() { 32 } else { c.into() });
        assert!(plain.eq(symbols("", Unit::Char { ignore_case: false }, &text)));
    }

    #[test]
    fn words_keep_their_symbols_when_there_are_too_many_to_remember() {
        let text = String::from_iter((0..MOST_FIELDS + 9).map(|n| format!("{n}x Да, да—нет ")));
        let expected = [OTHER_WORD, 1, 1, 0].repeat(MOST_FIELDS + 9);
        assert!(symbols("нет да", Unit::Word, &text) == expected);
    }
}
