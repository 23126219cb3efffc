//! Text to tokens, with each distinct word examined once.

use std::ops::Range;

use dp_align::Interner;
use dp_align::lattice::Element;

use super::markup::{self, Piece, UnclosedBrace};
use super::{Rules, Spelling};

/// When a word was heard, and how surely.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Timing {
    /// In seconds.
    pub start: f64,
    /// In seconds.
    pub duration: f64,
    /// The recogniser's own estimate that the word is right.
    pub confidence: Option<f64>,
}

/// A word, or a mark of an alternation. The [`Lexicon`] that made it knows the rest.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token {
    pub(super) entry: u32,
    timing: u32,
}

impl Token {
    /// `{`
    pub const OPEN: Self = Self::untimed(0);
    /// `/`
    pub const OR: Self = Self::untimed(1);
    /// `}`
    pub const CLOSE: Self = Self::untimed(2);
    /// `@`
    pub const NULL: Self = Self::untimed(3);

    const fn untimed(entry: u32) -> Self {
        Self { entry, timing: u32::MAX }
    }
}

#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub spelling: Spelling,
    pub element: Element,
    /// Only ever true when fragments are to match.
    pub is_fragment: bool,
    /// How many pieces its word was rewritten as, or 0 if that is unchanged.
    pub pieces: usize,
}

/// The words of one scoring run.
#[derive(Debug, Clone)]
pub struct Lexicon {
    rules: Rules,
    written: Interner,
    /// For each written word, its entries: one, or one for each of its characters.
    pieces: Vec<Range<u32>>,
    entries: Vec<Entry>,
    symbols: Interner,
    timings: Vec<Timing>,
}

impl Lexicon {
    /// A lexicon with no words yet.
    pub fn new(rules: Rules) -> Self {
        let mark = |element| Entry {
            spelling: Spelling::default(),
            element,
            is_fragment: false,
            pieces: 0,
        };
        Self {
            rules,
            written: Interner::new(),
            pieces: Vec::new(),
            entries: [Element::Open, Element::Or, Element::Close, Element::Null].map(mark).into(),
            symbols: Interner::new(),
            timings: Vec::new(),
        }
    }

    /// The rules that it reads by.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The tokens of a trn or STM text. Only ASCII white space parts words.
    pub fn read(&mut self, text: &str) -> Result<Vec<Token>, UnclosedBrace> {
        let mut tokens = Vec::with_capacity(text.len() / 5 + 1);
        markup::scan(text, |piece| match piece {
            Piece::Word(word) => tokens.extend(self.entries_of(word).map(Token::untimed)),
            Piece::Open => tokens.push(Token::OPEN),
            Piece::Or => tokens.push(Token::OR),
            Piece::Close => tokens.push(Token::CLOSE),
        })?;
        Ok(tokens)
    }

    /// Appends one timed word. Its characters, if it is split, share its time equally.
    pub(super) fn read_timed(&mut self, word: &str, timing: Timing, tokens: &mut Vec<Token>) {
        let entries = self.entries_of(word);
        let duration = timing.duration / entries.len() as f64;
        for (index, entry) in entries.enumerate() {
            let start = timing.start + duration * index as f64;
            tokens.push(Token { entry, timing: self.timings.len() as u32 });
            self.timings.push(Timing { start, duration, ..timing });
        }
    }

    /// How `token` is spelled.
    pub fn spelling(&self, token: Token) -> &Spelling {
        &self.entry(token).spelling
    }

    /// When `token` was heard, if it came from a timed word.
    pub fn timing(&self, token: Token) -> Option<Timing> {
        self.timings.get(token.timing as usize).copied()
    }

    pub(super) fn entry(&self, token: Token) -> &Entry {
        &self.entries[token.entry as usize]
    }

    fn entries_of(&mut self, word: &str) -> Range<u32> {
        let id = self.written.intern(word) as usize;
        if id == self.pieces.len() {
            let first = self.entries.len() as u32;
            let spelling = Spelling::parse(word, self.rules);
            match self.rules.characters {
                Some(how) => {
                    let pieces = spelling.split(how, self.rules);
                    let is_unchanged = !spelling.is_optional && pieces == [spelling];
                    let count = if is_unchanged { 0 } else { pieces.len() };
                    pieces.into_iter().for_each(|piece| self.add(piece, count));
                }
                None => self.add(spelling, 0),
            }
            self.pieces.push(first..self.entries.len() as u32);
        }
        self.pieces[id].clone()
    }

    fn add(&mut self, spelling: Spelling, pieces: usize) {
        let symbol = self.symbols.intern(spelling.bare());
        let element = match spelling.text.as_str() {
            "@" => Element::Null,
            _ if spelling.is_optional => Element::Optional(symbol),
            _ => Element::Required(symbol),
        };
        let is_fragment = self.rules.match_fragments && spelling.is_fragment();
        self.entries.push(Entry { spelling, element, is_fragment, pieces });
    }
}
