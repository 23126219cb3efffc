//! An utterance, and the lists of words that timing and morphology each see in it.

use std::ops::Range;

use model::{Kind, Millis, Overlap, Span};

use super::scanner::word_times;

/// The word by which an entry of `%xalign` says that the utterance's bullet was not measured.
pub(super) const ESTIMATED: &str = "estimated";
/// The word before a list of the words whose times are doubtful.
pub(super) const DOUBTFUL: &str = "doubtful";

/// A main tier and its dependent tiers.
#[derive(Debug, Clone, PartialEq)]
pub struct Utterance {
    /// The speaker's code.
    pub speaker: String,
    /// The main tier's line, counted from 1.
    pub line: usize,
    /// The main tier, from its `*` up to its last line break.
    pub span: Range<usize>,
    /// Every word and separator. [`Self::timing_words`] and [`Self::mor_words`] choose among them.
    pub words: Vec<Word>,
    /// The code in `[- spa]`.
    pub language: Option<String>,
    /// Such as `.` or `+//?`.
    pub terminator: Option<String>,
    /// The bullet that closes the main tier.
    pub bullet: Option<Millis>,
    /// Where other speech crosses it.
    pub overlap: Overlap,
    /// The dependent tiers.
    pub tiers: Vec<Tier>,
    pub(super) bullet_span: Option<Range<usize>>,
    pub(super) inner_bullets: Vec<(Millis, Range<usize>)>,
}

/// A header or a dependent tier.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tier {
    /// Without its `@` or `%`.
    pub name: String,
    /// What follows the colon, with continuation lines joined by spaces.
    pub text: String,
    /// From its `@` or `%` up to its last line break.
    pub span: Range<usize>,
}

/// A word or separator of a main tier.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    /// Its spelling without markup: `(be)cause` is `because`, and `&-um` is `um`.
    pub text: String,
    /// Where it is written, markup included.
    pub span: Range<usize>,
    /// What it stands for.
    pub kind: Kind,
    /// Whether it is retraced or marked `[e]`, and so has no morphology.
    pub excluded: bool,
    /// Whether a code in square brackets applies to it alone, or it stands inside `[: …]`.
    pub annotated: bool,
    /// The words of the `[: …]` that follows it.
    pub replacement: Vec<Word>,
}

impl Tier {
    pub(super) fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

impl Word {
    /// Whether it is timed, and has a place in `%wor`.
    pub fn is_timed(&self) -> bool {
        self.kind.is_word()
    }
}

impl Utterance {
    pub(super) fn new(speaker: &str, line: usize, span: Range<usize>) -> Self {
        Self {
            speaker: speaker.to_owned(),
            line,
            span,
            words: vec![],
            language: None,
            terminator: None,
            bullet: None,
            overlap: Overlap::default(),
            tiers: vec![],
            bullet_span: None,
            inner_bullets: vec![],
        }
    }

    /// The words that are timed: what the speaker said, fillers and retraces included.
    pub fn timing_words(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().filter(|word| word.is_timed())
    }

    /// The words and separators that `%mor` describes, with replacements in place of what they replace.
    pub fn mor_words(&self) -> impl Iterator<Item = &Word> {
        let included = self.words.iter().filter(|word| !word.excluded);
        let meant = included.flat_map(|word| match word.replacement.as_slice() {
            [] => std::slice::from_ref(word),
            replacement => replacement,
        });
        meant.filter(|word| matches!(word.kind, Kind::Plain | Kind::Separator))
    }

    /// The part of speech of each of [`Self::mor_words`], as written. `None` without a `%mor` tier
    /// that has one item for each.
    pub fn mor_tags(&self) -> Option<Vec<&str>> {
        let items = self.tier("mor")?.text.split_whitespace();
        let tags = items.filter_map(|item| item.split_once('|')?.0.rsplit('#').next());
        let tags: Vec<&str> = tags.collect();
        (tags.len() == self.mor_words().count()).then_some(tags)
    }

    /// The time of each of [`Self::timing_words`]. `None` without a `%wor` tier that has one item
    /// for each.
    pub fn wor_times(&self) -> Option<Vec<Option<Millis>>> {
        let times = word_times(&self.tier("wor")?.text);
        (times.len() == self.timing_words().count()).then_some(times)
    }

    /// The dependent tier of this name, which is given without `%`.
    pub fn tier(&self, name: &str) -> Option<&Tier> {
        self.tiers.iter().find(|tier| tier.is(name))
    }

    /// What its bullets cover, those between words included.
    pub fn extent(&self) -> Option<Millis> {
        let bullets = self.inner_bullets.iter().map(|(bullet, _)| *bullet).chain(self.bullet);
        Span::around(bullets)
    }

    /// Whether `%xalign` marks its bullet as an estimate, with an entry like `utr:auto estimated`.
    pub fn is_estimated(&self) -> bool {
        self.tier("xalign")
            .is_some_and(|tier| tier.text.split(';').any(|entry| gives(entry, ESTIMATED)))
    }

    /// The timing words, counted from 0, whose `%wor` times `%xalign` marks as doubtful.
    pub fn doubtful_words(&self) -> impl Iterator<Item = usize> {
        let entries = self.tier("xalign").into_iter().flat_map(|tier| tier.text.split(';'));
        let places = entries.filter(|entry| gives(entry, DOUBTFUL)).flat_map(str::split_whitespace);
        places.filter_map(|place| place.parse::<usize>().ok()?.checked_sub(1))
    }
}

/// Whether an entry of `%xalign`, which is `module:strategy reason`, gives this reason.
pub(super) fn gives(entry: &str, reason: &str) -> bool {
    entry.split_whitespace().nth(1) == Some(reason)
}
