//! Marks where a transcript differs from a gold one, in CHAT's `%xsrep` and `%xsmor` tiers.

mod metrics;
mod pairs;
mod words;

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use transcript::{Format, chat};
use wer::compare::{Mark, Marked};
pub use wer::compare::{MarkCounts, Metrics};

use crate::convert::{self, read_chat, stem};
use crate::files;
pub use metrics::{metrics_csv, summary_csv};
use words::Spelling;

/// How words are compared.
#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    /// Folds letter case and nothing else: no filler is dropped and no word is split or respelled.
    pub exact: bool,
}

/// A pair of files could not be compared.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An input could not be read.
    #[error(transparent)]
    Read(#[from] convert::Error),
    /// A folder could not be listed, or an output written.
    #[error(transparent)]
    Files(#[from] files::Error),
    /// A hypothesis has no gold transcript.
    #[error("{} has no gold transcript: expected {name}.gold.cha or template.gold.cha, or {name}.cha in a folder of gold files", path.display())]
    NoGold {
        /// The hypothesis.
        path: PathBuf,
        /// Its name without the extension.
        name: String,
    },
    /// Two files differ only in their extensions, and neither is CHAT.
    #[error("{} and {} have the same name; keep one", .0.display(), .1.display())]
    SameStem(PathBuf, PathBuf),
    /// A gold transcript has no hypothesis.
    #[error("{} has no hypothesis to compare with it", .0.display())]
    NoHypothesis(PathBuf),
}

/// The gold file with the two tiers added, and the figures.
pub fn annotate(
    gold: &chat::Document,
    hypothesis: chat::Document,
    options: Options,
) -> (String, Metrics) {
    let spelling = Spelling::new(gold.language(), options);
    let hypothesis_words = spelling.tokens(&hypothesis);
    drop(hypothesis);
    let gold_words = spelling.tokens(gold);
    let (marked, metrics) = wer::compare::compare(&gold_words, &hypothesis_words);
    let mut rest = &marked[..];
    let mut editor = gold.edit();
    for (index, utterance) in gold.utterances().iter().enumerate() {
        let own = rest
            .split_off(..rest.partition_point(|word| word.utterance <= index))
            .unwrap_or_default();
        if own.is_empty() {
            editor.remove_tier(index, "xsrep");
            editor.remove_tier(index, "xsmor");
        } else {
            let terminator = utterance.terminator.as_deref();
            editor.set_tier(index, "xsrep", tier(own, |word| &word.token.text, terminator));
            editor.set_tier(index, "xsmor", tier(own, |word| &word.token.tag, terminator));
        }
    }
    (editor.finish(), metrics)
}

fn tier<'a>(
    words: &[Marked<'a>],
    shown: fn(&Marked<'a>) -> &'a str,
    terminator: Option<&str>,
) -> String {
    let mut text = String::new();
    for word in words {
        let sign = match word.mark {
            Mark::Both => "",
            Mark::Gold => "-",
            Mark::Hypothesis => "+",
        };
        text.extend([sign, shown(word), " "]);
    }
    text += terminator.unwrap_or_default();
    text.trim_end().to_owned()
}

/// Compares two files. Writes the annotated gold text to `output`, which may be the gold file
/// itself, and the figures beside it, in `NAME.compare.csv`.
pub fn file(
    gold: &Path,
    hypothesis: &Path,
    output: &Path,
    options: Options,
) -> Result<Metrics, Error> {
    let table = output.with_extension("compare.csv");
    let unless_chat = (Format::from_path(gold) != Some(Format::Chat)).then_some(gold);
    files::refuse_overwrite(output, unless_chat.into_iter().chain([hypothesis]))?;
    files::refuse_overwrite(&table, [gold, hypothesis])?;
    let gold = read_chat(gold, transcript::read_reference, &stem(output))?;
    let hypothesis = read_chat(hypothesis, transcript::read, &stem(output))?;
    let (text, metrics) = annotate(&gold, hypothesis, options);
    files::write(output, text)?;
    // A device, such as /dev/stdout, has nothing beside it.
    if output.is_file() && !output.starts_with("/dev") {
        files::write(&table, metrics_csv(&metrics))?;
    }
    Ok(metrics)
}

/// What came of a folder.
#[derive(Debug, Default)]
pub struct Batch {
    /// Each file that was compared, by its path without the extension.
    pub compared: Vec<(String, Metrics)>,
    /// Why the others were not.
    pub failures: Vec<Error>,
}

/// Compares each transcript below `hypotheses` with its gold one, and writes a row for each to
/// `compare.csv` in `output`. `gold` is one file for all, or a folder, which may be `hypotheses`
/// itself. There `NAME.cha` pairs with `NAME.gold.cha`, else `NAME.cha`, else `template.gold.cha`.
pub fn folder(
    gold: &Path,
    hypotheses: &Path,
    output: &Path,
    options: Options,
) -> Result<Batch, Error> {
    let (pairs, failures) = pairs::pairs(gold, hypotheses, output)?;
    let compare = |pair: &pairs::Pair| {
        let target = output.join(format!("{}.cha", pair.name));
        if pair.is_gold_shared {
            files::refuse_overwrite(&target, [&pair.gold])?;
        }
        Ok((pair.name.clone(), file(&pair.gold, &pair.hypothesis, &target, options)?))
    };
    let mut batch = Batch { failures, ..Batch::default() };
    for result in pairs.par_iter().map(compare).collect::<Vec<_>>() {
        match result {
            Ok(compared) => batch.compared.push(compared),
            Err(failure) => batch.failures.push(failure),
        }
    }
    if !batch.compared.is_empty() {
        files::write(&output.join(pairs::SUMMARY), summary_csv(&batch.compared))?;
    }
    Ok(batch)
}
