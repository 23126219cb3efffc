//! What scoring gives.

use foldhash::HashMap;
use serde::Serialize;
use wer::{Counts, Difference, Interner, Interval, Resampling};

use super::breakdown::{self, Commonest, CpWer, Speaker};
use super::item::Item;
use super::options::{Costs, Options, Unit};
use super::pairing::Pairing;
use super::problems::{Columns, Error, Warning};
use super::tokens::Scored;

/// One hypothesis, scored.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// The hypothesis's path.
    pub hypothesis: String,
    /// Summed over the items.
    #[serde(flatten)]
    pub counts: Counts,
    /// The error rate again, when characters were scored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cer: Option<f64>,
    /// Match error rate.
    pub mer: f64,
    /// Word information lost.
    pub wil: f64,
    /// Word information preserved.
    pub wip: f64,
    /// How many items have an error.
    pub sentence_errors: usize,
    /// Their share of the items.
    pub ser: f64,
    /// The error rate's bootstrap interval, if asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interval: Option<Interval>,
    /// How the sides were paired.
    pub pairing: Pairing,
    /// The columns that were read.
    #[serde(skip_serializing_if = "Columns::is_empty")]
    pub columns: Columns,
    /// What was counted.
    pub unit: Unit,
    /// What the alignment minimised.
    pub costs: Costs,
    /// The normaliser's name.
    pub normalize: &'static str,
    /// How many of the user's substitutions were in force.
    pub substitution_rules: usize,
    /// The words dropped from both sides.
    pub ignored: Vec<String>,
    /// Items that have no hypothesis, and count as deletions.
    pub missing: Vec<String>,
    /// Hypotheses that have no reference, and are not scored.
    pub unscored: Vec<String>,
    /// cpWER, if asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cpwer: Option<CpWer>,
    /// The reference's speakers, by name.
    pub speakers: Vec<Speaker>,
    /// The commonest errors.
    pub confusions: Commonest,
    /// In the reference's order.
    pub items: Vec<Item>,
    /// What the user should hear of.
    #[serde(skip)]
    pub warnings: Vec<Warning>,
    /// The text of the items' tokens and speakers.
    #[serde(skip)]
    pub vocabulary: Interner,
}

/// A paired test between two hypotheses.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The path of one.
    pub first: String,
    /// The path of the other.
    pub second: String,
    /// How many items both have.
    pub items: usize,
    /// How the second differs from the first on those.
    #[serde(flatten)]
    pub difference: Difference,
}

/// Every hypothesis, scored against one reference.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The reference's path.
    pub reference: String,
    /// In the order given.
    pub systems: Vec<Score>,
    /// For each two systems.
    pub comparisons: Vec<Comparison>,
    /// Files and recordings that could not be scored, and are in no total.
    #[serde(skip)]
    pub failures: Vec<Error>,
}

impl Evaluation {
    pub(super) fn new(
        reference: String,
        mut systems: Vec<Score>,
        failures: Vec<Error>,
        options: &Options,
    ) -> Self {
        let mut comparisons = Vec::new();
        for second in 1..systems.len() {
            for first in 0..second {
                match compare(&systems[first], &systems[second], options.resampling) {
                    Some(comparison) => comparisons.push(comparison),
                    None => systems[second].warn(Warning::TooFewItems),
                }
            }
        }
        Self { reference, systems, comparisons, failures }
    }

    /// Whether failures left a system with nothing scored, so that its rate of zero means nothing.
    pub fn is_void(&self) -> bool {
        !self.failures.is_empty() && self.systems.iter().any(|system| system.items.is_empty())
    }
}

impl Score {
    pub(super) fn new(
        hypothesis: String,
        pairing: Pairing,
        scored: Scored,
        options: &Options,
        systems: usize,
    ) -> Self {
        let wants_interval = options.interval || systems > 1;
        let Scored { items, confusions, vocabulary, notes } = scored;
        let each = || items.iter().map(|item| item.counts);
        let counts: Counts = each().sum();
        let sentence_errors = each().filter(|counts| counts.errors() > 0).count();
        let mut score = Self {
            hypothesis,
            counts,
            cer: (options.unit == Unit::Char).then(|| counts.wer()),
            mer: counts.mer(),
            wil: counts.wil(),
            wip: counts.wip(),
            sentence_errors,
            ser: wer::error_rate(sentence_errors, items.len()),
            interval: wants_interval.then(|| options.resampling.interval(each())).flatten(),
            pairing,
            columns: notes.columns,
            unit: options.unit,
            costs: options.costs,
            normalize: options.normalize.name(),
            substitution_rules: options.substitutions.len(),
            ignored: options.ignore.clone(),
            missing: notes.missing,
            unscored: notes.unscored,
            cpwer: options.cpwer.then(|| breakdown::cpwer(&items, &vocabulary)),
            speakers: breakdown::by_speaker(&items, &vocabulary, pairing),
            confusions: breakdown::commonest(confusions, &vocabulary, options.confusions),
            warnings: Vec::new(),
            items,
            vocabulary,
        };
        score.look_for_trouble();
        score
    }

    fn look_for_trouble(&mut self) {
        let assignments = self.cpwer.iter().flat_map(|cpwer| &cpwer.assignment);
        let mut names =
            assignments.flat_map(|found| [&found.reference, &found.hypothesis]).flatten();
        let found = [
            (!self.missing.is_empty()).then(|| Warning::Missing(self.missing.clone())),
            (!self.unscored.is_empty()).then(|| Warning::Unscored(self.unscored.clone())),
            (self.counts.ref_length() == 0 && !self.items.is_empty())
                .then_some(Warning::EmptyReference),
            (self.unit == Unit::Word && self.is_unspaced()).then_some(Warning::Unspaced),
            names.any(String::is_empty).then_some(Warning::NoSpeakers),
        ];
        self.warnings.extend(found.into_iter().flatten());
    }

    /// Whether the first words met are really runs of unspaced characters.
    fn is_unspaced(&self) -> bool {
        const SAMPLE: usize = 200;
        let words = (0..self.vocabulary.len() as u32).take(SAMPLE);
        let pieces = words.clone().flat_map(|id| normalize::mixed(self.vocabulary.resolve(id)));
        pieces.count() * 4 > words.count() * 5
    }

    fn warn(&mut self, warning: Warning) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}

fn compare(first: &Score, second: &Score, resampling: Resampling) -> Option<Comparison> {
    let theirs: HashMap<&str, Counts> =
        second.items.iter().map(|item| (item.id.as_str(), item.counts)).collect();
    let both = first.items.iter().filter_map(|item| Some((item.counts, *theirs.get(&*item.id)?)));
    let shared: Vec<_> = both.collect();
    Some(Comparison {
        first: first.hypothesis.clone(),
        second: second.hypothesis.clone(),
        items: shared.len(),
        difference: resampling.compare(shared)?,
    })
}
