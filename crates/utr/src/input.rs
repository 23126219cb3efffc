//! What recovery is given.

use model::{Kind, Millis, Overlap, Span};

/// A recognised word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Token<'a> {
    /// As the recogniser wrote it.
    pub text: &'a str,
    /// When it was heard.
    pub span: Millis,
}

/// A line of the transcript.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Utterance<'a> {
    /// Who says it.
    pub speaker: &'a str,
    /// What is said.
    pub words: Vec<Word<'a>>,
    /// The time that it already has.
    pub bullet: Option<Millis>,
    /// Where other speech crosses it.
    pub overlap: Overlap,
}

/// Something that a speaker says. Only [`Strategy::Auto`] looks for a fragment, and allows time for
/// speech that was not made out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Word<'a> {
    /// What it stands for.
    pub kind: Kind,
    /// In any spelling.
    pub text: &'a str,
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

impl<'a> Token<'a> {
    /// A word heard from `start` to `end`.
    pub fn new(text: &'a str, start: u64, end: u64) -> Self {
        Self { text, span: Span { start, end } }
    }
}

impl<'a> Utterance<'a> {
    /// An untimed utterance of whole words, with no marks.
    pub fn new(speaker: &'a str, words: impl IntoIterator<Item = &'a str>) -> Self {
        let words = words.into_iter().map(|text| Word { kind: Kind::Plain, text }).collect();
        Self { speaker, words, ..Self::default() }
    }

    pub(crate) fn whole_words(&self) -> impl Iterator<Item = &'a str> {
        self.words.iter().filter(|word| word.kind.is_word()).map(|word| word.text)
    }

    pub(crate) fn is_transcribed(&self) -> bool {
        self.words.iter().any(|word| word.kind.is_transcribed())
    }

    pub(crate) fn is_overlap(&self) -> bool {
        self.overlap.starts_early()
    }
}
