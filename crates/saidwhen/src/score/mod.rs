//! Scoring a recogniser's output against a reference: read, pair, normalise, align, count.
//!
//! ```
//! use saidwhen::score::{Options, score_texts};
//!
//! let found = score_texts(&["Shut the gate."], &[["shut a gate"]], &Options::default())?;
//! let counts = found.systems[0].counts;
//! assert_eq!((counts.hits, counts.substitutions), (2, 1));
//! # Ok::<(), saidwhen::score::Error>(())
//! ```

mod alternations;
mod breakdown;
mod folders;
mod input;
mod item;
pub mod jiwer;
mod keys;
mod options;
mod pairing;
mod passage;
mod problems;
mod shards;
mod tokens;

use std::path::Path;

use foldhash::{HashMap, HashSet};
use serde::Serialize;
use wer::Interner;
pub use wer::{Alignment, Confusion, Counts, Difference, Interval, Op, Resampling};

pub use self::breakdown::{Assignment, Commonest, CpWer, Speaker};
use self::folders::{score_folder_and_file, score_folders};
use self::input::{Input, Role};
pub use self::item::{Item, TurnStart};
pub use self::options::{Costs, Options, Pair, Unit};
pub use self::pairing::Pairing;
use self::passage::Passage;
pub use self::problems::{Error, Warning};
pub use self::shards::{FilePair, pair_folders, score_file_pairs};
use self::tokens::{Scored, score_pairs};

/// One hypothesis, scored.
#[derive(Debug, Serialize)]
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

/// Scores files or folders of any transcript format.
pub fn score_files(
    reference: &Path,
    hypotheses: &[impl AsRef<Path>],
    options: &Options,
) -> Result<Evaluation, Error> {
    let (mut systems, mut failures) = (Vec::new(), Vec::new());
    let mut told = HashSet::default();
    let truth = Input::open(reference, Role::Reference)?;
    for path in hypotheses.iter().map(AsRef::as_ref) {
        let (pairing, mut scored) =
            score_inputs(&truth, &Input::open(path, Role::Hypothesis)?, options)?;
        // A bad reference fails once for each hypothesis.
        failures.extend(scored.notes.failures.drain(..).filter(|it| told.insert(it.to_string())));
        systems.push(Score::new(
            path.display().to_string(),
            pairing,
            scored,
            options,
            hypotheses.len(),
        ));
    }
    Ok(Evaluation::new(reference.display().to_string(), systems, failures, options))
}

fn score_inputs(
    reference: &Input,
    hypothesis: &Input,
    options: &Options,
) -> Result<(Pairing, Scored), Error> {
    Ok(match (reference, hypothesis) {
        (Input::File(one), Input::File(other)) => {
            let paired = pairing::pair_files(one, other, options.pair, options)?;
            (paired.how, score_pairs(paired, options))
        }
        (Input::Folder(one), Input::Folder(other)) => {
            (Pairing::Files, score_folders(one, other, options)?)
        }
        (Input::Folder(folder), Input::File(file)) => {
            (Pairing::Ids, score_folder_and_file(folder, Role::Reference, file, options)?)
        }
        (Input::File(file), Input::Folder(folder)) => {
            (Pairing::Ids, score_folder_and_file(folder, Role::Hypothesis, file, options)?)
        }
    })
}

/// Scores lists of texts, each in the order of `references`.
pub fn score_texts<'a, T: AsRef<str>>(
    references: &'a [T],
    systems: &'a [impl AsRef<[T]>],
    options: &Options,
) -> Result<Evaluation, Error> {
    let passages = |texts: &'a [T]| texts.iter().map(|text| Passage::Plain(text.as_ref()));
    let mut scores = Vec::new();
    for (number, hypotheses) in (1..).zip(systems.iter().map(AsRef::as_ref)) {
        if references.len() != hypotheses.len() {
            return Err(Error::ListLengths(references.len(), hypotheses.len()));
        }
        let paired = pairing::numbered(passages(references), passages(hypotheses));
        scores.push(Score::new(
            format!("hypothesis {number}"),
            paired.how,
            score_pairs(paired, options),
            options,
            systems.len(),
        ));
    }
    Ok(Evaluation::new("the reference".to_owned(), scores, Vec::new(), options))
}

impl Evaluation {
    fn new(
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

    /// Each failure, with its causes.
    pub fn failure_messages(&self) -> Vec<String> {
        let causes =
            |failure| anyhow::Chain::new(failure).map(ToString::to_string).collect::<Vec<_>>();
        self.failures.iter().map(|failure| causes(failure).join(": ")).collect()
    }
}

impl Score {
    fn new(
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
            warnings: notes.warnings,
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
