//! The pipelines that edit CHAT.

use std::path::Path;

use anyhow::{Context, bail};
use pyo3::prelude::*;
use saidwhen::transcript::{Document, Format, Reader, Side, chat};
use saidwhen::utr::{Strategy, TwoPass};

use crate::errors::raised;
use crate::threads;
use crate::transcripts::{Reported, Source, parts, rendered};

fn as_chat(source: Source, reader: &Reader, name: &str) -> anyhow::Result<chat::Document> {
    Ok(chat::Document::parse(rendered(&source.open(reader)?, "cha", name)?)?)
}

fn reported(chat: String, report: &impl serde::Serialize) -> anyhow::Result<Reported> {
    Ok((parts(&Document::new(chat, Format::Chat)?)?, serde_json::to_string(report)?))
}

/// Two-pass's CA markers, density threshold, tight buffer and fuzziness. `None` is the default.
type Tuning = (Option<bool>, Option<f64>, Option<u64>, Option<f64>);

fn strategy(name: &str, tuning: Tuning) -> anyhow::Result<Strategy> {
    let usual = TwoPass::default();
    let share = |given: Option<f64>, usual| {
        Some(given.unwrap_or(usual))
            .filter(|it| (0.0..=1.0).contains(it))
            .context("density_threshold and fuzzy are from 0 to 1")
    };
    Ok(match name {
        "two-pass" => Strategy::TwoPass(TwoPass {
            ca_markers: tuning.0.unwrap_or(usual.ca_markers),
            density_threshold: share(tuning.1, usual.density_threshold)?,
            tight_buffer: tuning.2.unwrap_or(usual.tight_buffer),
            fuzzy: share(tuning.3, usual.fuzzy)?,
        }),
        "auto" | "global" if tuning != Tuning::default() => bail!("only two-pass can be tuned"),
        "auto" => Strategy::Auto,
        "global" => Strategy::Global,
        _ => bail!("strategy is {name:?}, not one of auto, global, two-pass"),
    })
}

#[pyfunction]
pub(crate) fn utr(
    py: Python<'_>,
    source: Source,
    recognised: Source,
    name: String,
    method: &str,
    tuning: Tuning,
) -> PyResult<Reported> {
    let strategy = strategy(method, tuning).map_err(raised)?;
    threads::run_reading(py, Reader::default(), move |reader, _| {
        let (document, words) = (as_chat(source, reader, &name)?, recognised.open(reader)?);
        let names = [document.media().map_or(name.as_str(), |media| media.name), &name];
        let tokens =
            saidwhen::utr::tokens(words.transcript(), names, Path::new("the recogniser's output"))?;
        let timed = saidwhen::utr::time(&document, &tokens, &strategy, &name)?;
        reported(timed.chat, &timed.report)
    })
}

#[pyfunction]
pub(crate) fn compare(
    py: Python<'_>,
    gold: Source,
    hypothesis: Source,
    name: String,
    exact: bool,
) -> PyResult<Reported> {
    threads::run_reading(py, Reader::default(), move |reader, _| {
        let (gold, hypothesis) = (
            as_chat(gold, &reader.for_side(Side::Reference), &name)?,
            as_chat(hypothesis, reader, &name)?,
        );
        let (chat, metrics) = saidwhen::compare::annotate(&gold, hypothesis, exact);
        reported(chat, &metrics)
    })
}

/// A tagger's output: a file, or the tokens of each utterance.
#[derive(FromPyObject)]
pub(crate) enum Tokens {
    File(std::path::PathBuf),
    Lists(Vec<Vec<String>>),
}

#[pyfunction]
pub(crate) fn retokenize(
    py: Python<'_>,
    source: Source,
    tokens: Tokens,
    name: String,
    analysis: bool,
) -> PyResult<Reported> {
    use saidwhen::retokenize::{Options, Sentence, Token, retokenize, sentences};
    threads::run_reading(py, Reader::default(), move |reader, _| {
        let text;
        let sentences = match &tokens {
            Tokens::File(path) => {
                text = saidwhen::transcript::read_text(path)?;
                sentences(&text).map_err(|fault| fault.in_file(path))?
            }
            Tokens::Lists(lists) => lists
                .iter()
                .map(|list| Sentence {
                    tokens: list
                        .iter()
                        .flat_map(|it| it.split_whitespace())
                        .map(Token::plain)
                        .collect(),
                })
                .collect(),
        };
        let mut options = Options::default();
        options.analysis = analysis;
        let (chat, report) = retokenize(&as_chat(source, reader, &name)?, &sentences, options)?;
        reported(chat, &report)
    })
}
