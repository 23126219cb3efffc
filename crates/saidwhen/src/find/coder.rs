//! Text to the symbols that are searched, and from a symbol back to its text.

use std::ops::Range;

use dp_align::Interner;
use normalize::{Normalizer, Preset};

use super::Unit;

/// Characters are coded about this many bytes at a time.
const BLOCK: usize = 128;
/// Stands for every word that the pattern does not have.
const OTHER_WORD: u32 = u32::MAX;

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

    /// Replaces what `coded` holds.
    pub fn encode(&self, text: &str, coded: &mut Coded) {
        coded.symbols.clear();
        coded.marks.clear();
        match self {
            Self::Chars { ignore_case } => encode_chars(text, *ignore_case, coded),
            Self::Words { normalizer, known } => {
                let mut byte = 0;
                for field in text.split_inclusive(char::is_whitespace) {
                    coded.mark(byte);
                    byte += field.len();
                    normalizer.for_each_word(field, |word| {
                        coded.symbols.push(known.get(word).unwrap_or(OTHER_WORD));
                    });
                }
            }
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
        let was_in_run = std::mem::replace(&mut self.in_run, is_space(letter));
        !(was_in_run & self.in_run)
    }
}

/// `char::is_whitespace`, without a branch that spaces between words would keep upsetting.
#[inline]
fn is_space(letter: char) -> bool {
    if letter.is_ascii() { is_ascii_space(letter as u8) } else { letter.is_whitespace() }
}

#[inline]
fn is_ascii_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') <= b'\r' - b'\t')
}

fn encode_chars(text: &str, ignore_case: bool, coded: &mut Coded) {
    let double_space = memchr::memmem::Finder::new("  ");
    let (mut bytes, mut symbols) = ([0; BLOCK], [0; BLOCK]);
    let mut start = 0;
    while start < text.len() {
        coded.mark(start);
        let end = text.floor_char_boundary(start + BLOCK);
        let (block, mut spaces) = (&text[start..end], Spaces::after(&text[..start]));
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
            let mut count = 0;
            for letter in block.chars() {
                symbols[count] = symbol(letter, ignore_case);
                count += usize::from(spaces.keeps(letter));
            }
            coded.symbols.extend_from_slice(&symbols[..count]);
        }
        start = end;
    }
}

#[inline]
fn symbol(letter: char, ignore_case: bool) -> u32 {
    let letter = match letter {
        _ if !ignore_case => letter,
        // The final sigma is the one common letter that shares its capital with another.
        'ς' => 'σ',
        _ => letter.to_lowercase().next().unwrap_or(letter),
    };
    std::hint::select_unpredictable(is_space(letter), ' ', letter).into()
}
