//! What recovery is given.

/// A stretch of the recording, in milliseconds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Span {
    /// When it starts.
    pub start: u64,
    /// When it ends.
    pub end: u64,
}

/// A recognised word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token<'a> {
    /// As the recogniser wrote it.
    pub text: &'a str,
    /// When it was heard.
    pub span: Span,
}

/// A line of the transcript.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Utterance<'a> {
    /// Who says it.
    pub speaker: &'a str,
    /// What is said.
    pub words: Vec<Word<'a>>,
    /// The time that it already has.
    pub bullet: Option<Span>,
    /// Whether it is marked as starting before an earlier utterance ends (`+<`).
    pub lazy_overlap: bool,
    /// Whether some of it is marked as said during an earlier utterance (`[<]`).
    pub overlap_precedes: bool,
    /// Where later utterances start to overlap it (`⌈`).
    pub top_marks: Vec<Mark>,
    /// Where it starts to overlap earlier ones (`⌊`).
    pub bottom_marks: Vec<Mark>,
}

/// Something that a speaker says.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Word<'a> {
    /// A whole word or a filler, in any spelling.
    Whole(&'a str),
    /// Part of a word. Only [`Strategy::Auto`] looks for it.
    Fragment(&'a str),
    /// Speech that the transcriber could not make out. It takes time, and any token may be it.
    Unintelligible,
    /// A word that is transcribed but was not said. It takes no time.
    Omitted,
}

/// Where an overlap starts in an utterance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mark {
    /// Pairs a top mark with a bottom mark.
    pub index: Option<u8>,
    /// How many [`Word::Whole`] stand before it.
    pub words_before: usize,
}

/// How to recover times.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Options {
    /// The method.
    pub strategy: Strategy,
    /// The recording's length, if known.
    pub duration: Option<u64>,
}

/// A method of recovery.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Strategy {
    /// A global alignment, then each utterance is placed in time, so that speech may cross.
    #[default]
    Auto,
    /// One monotonic alignment of all words, exact but for case.
    Global,
    /// A fuzzy global alignment without the marked overlaps, which are then sought near their hosts.
    TwoPass(TwoPass),
}

/// The settings of [`Strategy::TwoPass`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TwoPass {
    /// Whether `⌈` and `⌊` are used.
    pub ca_markers: bool,
    /// The largest share of overlap utterances that the first pass leaves out.
    pub density_threshold: f64,
    /// The first margin tried around an overlap's onset.
    pub tight_buffer: u64,
    /// The Jaro-Winkler similarity at which words match; 1 is exact.
    pub fuzzy: f64,
}

impl Default for TwoPass {
    fn default() -> Self {
        let fuzzy = dp_align::MatchMode::DEFAULT_THRESHOLD;
        Self { ca_markers: true, density_threshold: 0.3, tight_buffer: 500, fuzzy }
    }
}

impl Span {
    /// How long it lasts.
    pub fn length(self) -> u64 {
        self.end.saturating_sub(self.start)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    /// The part from `from` to `to`, of `whole` equal parts.
    pub fn part(self, from: usize, to: usize, whole: usize) -> Self {
        let at = |part: usize| u128::from(self.length()) * part as u128 / whole.max(1) as u128;
        Self { start: self.start + at(from) as u64, end: self.start + at(to) as u64 }
    }
}

impl<'a> Token<'a> {
    /// A word heard from `start` to `end`.
    pub fn new(text: &'a str, start: u64, end: u64) -> Self {
        Self { text, span: Span { start, end } }
    }
}

impl<'a> Utterance<'a> {
    /// An untimed utterance of whole words, with no marks.
    pub fn new(speaker: &'a str, words: impl IntoIterator<Item = &'a str>) -> Self {
        Self { speaker, words: words.into_iter().map(Word::Whole).collect(), ..Self::default() }
    }

    pub(crate) fn whole_words(&self) -> impl Iterator<Item = &'a str> {
        self.words.iter().filter_map(|word| match word {
            Word::Whole(text) => Some(*text),
            _ => None,
        })
    }

    pub(crate) fn is_transcribed(&self) -> bool {
        self.words.iter().any(|word| *word != Word::Unintelligible)
    }

    pub(crate) fn is_overlap(&self) -> bool {
        self.lazy_overlap || !self.bottom_marks.is_empty()
    }
}
