//! What a transcriber notes of an utterance besides its words.

/// What an item of a transcript stands for. The examples are CHAT's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// An ordinary word.
    Plain,
    /// `&-um`.
    Filler,
    /// `&+fr`, or the nonword `&~gaga`.
    Fragment,
    /// `xxx`, `yyy` or `www`: speech that was not made out.
    Untranscribed,
    /// `0is`, which was not said.
    Omitted,
    /// `&*INV:mhm`, which someone else said meanwhile.
    Interposed,
    /// `,`, `‡` or `„`.
    Separator,
}

/// An item that stands among an utterance's words, and gets no time of its own.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unworded {
    /// What it stands for.
    pub kind: Kind,
    /// Its spelling without markup.
    pub text: String,
    /// How many words stand before it.
    pub words_before: usize,
}

/// Where an overlap starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OverlapMark {
    /// The digit that pairs `⌈2` with `⌊2`.
    pub index: Option<u8>,
    /// How many words stand before it.
    pub words_before: usize,
}

/// How an utterance is marked as overlapping others.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Overlap {
    /// `+<`: it starts before an earlier utterance ends.
    pub is_lazy: bool,
    /// `[<]`: some of it was said during an earlier utterance.
    pub precedes: bool,
    /// Each `⌈`, where a later utterance starts to overlap this one.
    pub top: Vec<OverlapMark>,
    /// Each `⌊`, where this one starts to overlap an earlier utterance.
    pub bottom: Vec<OverlapMark>,
}

/// An utterance's marks.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Marks {
    /// In order.
    pub unworded: Vec<Unworded>,
    /// Where other speech crosses it.
    pub overlap: Overlap,
}

impl Kind {
    /// Whether it is a word, and so is timed and scored.
    pub fn is_word(self) -> bool {
        matches!(self, Self::Plain | Self::Filler)
    }

    /// Whether the transcriber made out what the speaker said or meant.
    pub fn is_transcribed(self) -> bool {
        matches!(self, Self::Plain | Self::Filler | Self::Fragment | Self::Omitted)
    }
}

impl Overlap {
    /// Whether it has `+<` or `⌊`.
    pub fn starts_early(&self) -> bool {
        self.is_lazy || !self.bottom.is_empty()
    }
}
