//! What scoring one hypothesis file yields: aligned segments, by speaker.

use std::iter::Sum;
use std::path::PathBuf;

use dp_align::Interner;
use rayon::prelude::*;
use serde::Serialize;
use transcript::Format;
use wer::Counts;
use wer::sclite::{self, Aligned, CrossEntropy, Lexicon, Token, TooLong};

use super::input::{Input, Options};

/// The sums over some segments: a row of sclite's tables.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Tally {
    /// How many segments.
    pub sentences: usize,
    /// How many of them have an error.
    pub wrong_sentences: usize,
    /// Their words.
    #[serde(flatten)]
    pub counts: Counts,
    #[serde(skip)]
    pub(super) entropy: CrossEntropy,
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |mut sum, tally| {
            sum.sentences += tally.sentences;
            sum.wrong_sentences += tally.wrong_sentences;
            sum.counts += tally.counts;
            sum.entropy += tally.entropy;
            sum
        })
    }
}

/// One speaker's results.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Speaker {
    /// Case-folded as words are.
    pub name: String,
    /// The sums over their segments.
    #[serde(flatten)]
    pub tally: Tally,
    #[serde(skip)]
    pub(super) segments: Vec<usize>,
}

/// One hypothesis file, scored.
#[derive(Debug, Clone, Serialize)]
pub struct System {
    /// What reports call it. At first, the hypothesis's path.
    pub title: String,
    /// The reference's path.
    pub reference: PathBuf,
    /// The hypothesis's path.
    pub hypothesis: PathBuf,
    /// In order of first appearance.
    pub speakers: Vec<Speaker>,
    /// What the figures do not show, such as references that were left unscored.
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(super) detail: Detail,
}

#[derive(Debug, Clone)]
pub(super) struct Detail {
    pub lexicon: Lexicon,
    pub segments: Vec<Segment>,
    pub definitions: Vec<Definition>,
    pub has_confidences: bool,
    pub has_reference_times: bool,
}

impl System {
    /// The sums over all speakers.
    pub fn total(&self) -> Tally {
        self.speakers.iter().map(|speaker| speaker.tally).sum()
    }
}

#[derive(Debug, Clone)]
pub(super) struct Segment {
    pub heading: Heading,
    pub aligned: Aligned,
}

#[derive(Debug, Clone)]
pub(super) struct Heading {
    pub id: String,
    pub speaker: usize,
    /// Among that speaker's segments.
    pub number: usize,
    pub place: Option<Box<Place>>,
}

/// Where a segment of a timed file lies.
#[derive(Debug, Clone)]
pub(super) struct Place {
    pub recording: String,
    pub channel: String,
    pub labels: Option<String>,
    pub span: Option<(f64, f64)>,
}

/// An STM file's `LABEL` or `CATEGORY` comment.
#[derive(Debug, Clone)]
pub(super) struct Definition {
    pub is_category: bool,
    pub id: String,
    pub title: String,
    pub description: String,
}

/// Segments that have been paired and await alignment.
pub(super) struct Pairs {
    pub options: Options,
    pub lexicon: Lexicon,
    pub definitions: Vec<Definition>,
    pub has_confidences: bool,
    pub warnings: Vec<String>,
    names: Interner,
    speakers: Vec<Speaker>,
    pairs: Vec<(Heading, Vec<Token>, Vec<Token>)>,
}

impl Pairs {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            lexicon: Lexicon::new(options.rules),
            definitions: Vec::new(),
            has_confidences: false,
            warnings: Vec::new(),
            names: Interner::new(),
            speakers: Vec::new(),
            pairs: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    /// `id` is given how many segments the speaker already has.
    pub fn push(
        &mut self,
        speaker: &str,
        id: impl FnOnce(usize) -> String,
        place: Option<Place>,
        (reference, hypothesis): (Vec<Token>, Vec<Token>),
    ) {
        let index = self.names.intern(speaker) as usize;
        if index == self.speakers.len() {
            let name = speaker.to_owned();
            self.speakers.push(Speaker { name, tally: Tally::default(), segments: Vec::new() });
        }
        let number = self.speakers[index].segments.len();
        self.speakers[index].segments.push(self.pairs.len());
        let heading =
            Heading { id: id(number), speaker: index, number, place: place.map(Box::new) };
        self.pairs.push((heading, reference, hypothesis));
    }

    pub fn check_lengths(&self) -> Result<(), TooLong> {
        self.pairs.iter().try_for_each(|(heading, said, heard)| {
            let has_markup =
                || [said, heard].iter().any(|side| sclite::has_markup(&self.lexicon, side));
            sclite::check_length(&heading.id, said.len().max(heard.len()), has_markup)
        })
    }

    pub fn align(self, reference: &Input, hypothesis: &Input) -> System {
        let Self { lexicon, definitions, has_confidences, warnings, mut speakers, .. } = self;
        let align = |(heading, said, heard)| Segment {
            heading,
            aligned: sclite::score(&lexicon, said, heard),
        };
        let segments: Vec<Segment> = self.pairs.into_par_iter().map(align).collect();
        let tally = |&index: &usize| {
            let aligned = &segments[index].aligned;
            Tally {
                sentences: 1,
                wrong_sentences: usize::from(aligned.counts.errors() > 0),
                counts: aligned.counts,
                entropy: match has_confidences {
                    true => CrossEntropy::of(aligned, &lexicon),
                    false => CrossEntropy::default(),
                },
            }
        };
        for speaker in &mut speakers {
            speaker.tally = speaker.segments.iter().map(tally).sum();
        }
        let has_reference_times = reference.format == Format::Ctm;
        System {
            title: hypothesis.path.display().to_string(),
            reference: reference.path.clone(),
            hypothesis: hypothesis.path.clone(),
            speakers,
            warnings,
            detail: Detail { lexicon, segments, definitions, has_confidences, has_reference_times },
        }
    }
}
