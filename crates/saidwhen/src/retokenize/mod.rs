//! Splits and joins a CHAT file's words as a tagger does.

mod dependent_tiers;
mod main_tier;
mod tokens;

use std::path::{Path, PathBuf};

use ::retokenize::Method;
use model::Kind;
use serde::Serialize;
use transcript::Reader;
use transcript::chat::{Document, Utterance};

use crate::convert::{self, read_chat};
use crate::files::{self, stem};
use main_tier::Plan;
pub use tokens::{Column, Sentence, Tagged, Token, sentences};

/// What to write besides the words.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct Options {
    /// Writes the tagger's `%mor` and `%gra` for every utterance, not only in place of stale ones.
    pub analysis: bool,
}

/// What was done.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How many utterances there are.
    pub utterances: usize,
    /// How many have other words now.
    pub changed: usize,
    /// What the user should look at, in the file's order.
    pub diagnostics: Vec<Diagnostic>,
}

/// A remark on one utterance.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Its line in the input.
    pub line: usize,
    /// Whether its tokens could not be used, so that it keeps its words and no analysis of the
    /// tokens lines up with it.
    pub tainted: bool,
    /// What happened.
    pub message: String,
}

/// The tokens are not for these utterances.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("expected tokens for {utterances} utterances ({spoken} with words), and found {sentences}")]
#[non_exhaustive]
pub struct CountMismatch {
    /// The lines or sentences of tokens, blank ones aside.
    pub sentences: usize,
    /// The main tiers.
    pub utterances: usize,
    /// The main tiers that have a word for a tagger.
    pub spoken: usize,
}

/// A file could not be retokenized.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The transcript could not be read.
    #[error(transparent)]
    Transcript(#[from] convert::Error),
    /// The tokens could not be read.
    #[error(transparent)]
    Tokens(#[from] transcript::Error),
    /// The output could not be written.
    #[error(transparent)]
    Files(#[from] files::Error),
    /// The tokens are for another file.
    #[error("{} does not fit the transcript", path.display())]
    Unfit {
        /// The tokens.
        path: PathBuf,
        /// How.
        source: CountMismatch,
    },
}

/// Retokenizes the transcript at `input` with the tokens at `tokens`.
pub fn file(
    input: &Path,
    tokens: &Path,
    output: &Path,
    options: Options,
    reader: &Reader,
) -> Result<Report, Error> {
    files::refuse_overwrite(output, [input, tokens])?;
    let document = read_chat(input, reader, &stem(output))?;
    let text = reader.read_text(tokens)?;
    let sentences = sentences(&text).map_err(|fault| fault.in_file(tokens))?;
    let (text, report) = retokenize(&document, &sentences, options)
        .map_err(|source| Error::Unfit { path: tokens.to_owned(), source })?;
    files::write(output, text)?;
    Ok(report)
}

/// The text of `document` with each utterance's words replaced by its sentence's tokens.
pub fn retokenize(
    document: &Document,
    sentences: &[Sentence<'_>],
    options: Options,
) -> Result<(String, Report), CountMismatch> {
    let utterances = document.utterances();
    let mut report = Report { utterances: utterances.len(), ..Report::default() };
    let mut remark = |utterance: &Utterance, tainted, message: &str| {
        report.diagnostics.push(Diagnostic {
            line: utterance.line,
            tainted,
            message: message.to_owned(),
        });
    };
    let mut editor = document.edit();
    let mut planned = Vec::new();
    for (index, sentence) in paired(utterances, sentences)? {
        match main_tier::plan(document.source(), &utterances[index], sentence) {
            Ok(Plan { splices, method }) => {
                if method == Method::Fallback {
                    let message = "the tokens spell another text, and were dealt to the words by the length-aware fallback";
                    remark(&utterances[index], false, message);
                }
                splices.iter().for_each(|splice| editor.replace(splice.span.clone(), &splice.text));
                report.changed += usize::from(!splices.is_empty());
                if options.analysis || !(splices.is_empty() || utterances[index].tiers.is_empty()) {
                    planned.push((index, sentence, splices));
                }
            }
            Err(why) => {
                remark(&utterances[index], true, &format!("tainted, so its words are kept: {why}"))
            }
        }
    }

    if planned.is_empty() {
        return Ok((editor.finish(), report));
    }
    // The dependent tiers are made from the main tiers as they now read.
    let changed = Document::parse(editor.finish()).expect("only words have changed");
    let mut editor = changed.edit();
    for (index, sentence, splices) in &planned {
        let (old, new) = (&utterances[*index], &changed.utterances()[*index]);
        let is_stale = |name| !splices.is_empty() && old.tier(name).is_some();
        let is_due = |name| is_stale(name) || (options.analysis && !sentence.tokens.is_empty());
        let analysis =
            (is_due("mor") || is_due("gra")).then(|| dependent_tiers::analysis(new, sentence));
        let (mor, gra) = analysis.flatten().unzip();
        let has_new_mor = mor.is_some();
        for (name, text) in [("mor", mor), ("gra", gra.flatten())] {
            match text {
                Some(text) if is_due(name) => editor.set_tier(*index, name, text),
                None if is_stale(name) || (has_new_mor && old.tier(name).is_some()) => {
                    editor.remove_tier(*index, name);
                    remark(old, false, &format!("%{name} described the old words, and is removed"));
                }
                _ => {}
            }
        }
        if is_stale("wor")
            && let Some(times) = dependent_tiers::word_times(old, splices)
        {
            editor.set_wor(*index, &times);
        }
    }
    report.diagnostics.sort_by_key(|diagnostic| diagnostic.line);
    Ok((editor.finish(), report))
}

/// Each sentence with the index of its utterance. Taggers often skip utterances without words.
fn paired<'a, 'b>(
    utterances: &[Utterance],
    sentences: &'a [Sentence<'b>],
) -> Result<Vec<(usize, &'a Sentence<'b>)>, CountMismatch> {
    let has_words =
        |&index: &usize| utterances[index].mor_words().any(|word| word.kind == Kind::Plain);
    let spoken: Vec<usize> = (0..utterances.len()).filter(has_words).collect();
    let filled: Vec<&Sentence<'_>> = sentences.iter().filter(|s| !s.tokens.is_empty()).collect();
    // A blank line at the end does not make up for a skipped utterance.
    let is_padded = filled.len() == spoken.len()
        && sentences.last().is_some_and(|last| last.tokens.is_empty())
        && spoken.last().is_some_and(|last| last + 1 == utterances.len());
    if sentences.len() == utterances.len() && !is_padded {
        Ok(sentences.iter().enumerate().collect())
    } else if filled.len() == spoken.len() {
        Ok(spoken.into_iter().zip(filled).collect())
    } else if filled.len() == utterances.len() {
        Ok(filled.into_iter().enumerate().collect())
    } else {
        Err(CountMismatch {
            sentences: filled.len(),
            utterances: utterances.len(),
            spoken: spoken.len(),
        })
    }
}
