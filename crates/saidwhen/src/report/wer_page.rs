//! The scoring report as one self-contained page.
//!
//! The summary is plain HTML. Items go in as compact data, which the page's script draws as they
//! are needed, so that a large corpus opens quickly.

use std::io::{self, Write};

use askama::Template;
use serde::Serialize;

use super::summary::{
    confusion_table, details, headline, speaker_table, system_tables, worst_first,
};
use super::table::{Table, percent};
use crate::advice::{Dialect, explain};
use crate::score::{Evaluation, Item, Op, Score, Unit};

/// Speakers past this many are in the JSON only.
const SPEAKER_ROWS: usize = 1000;

#[derive(Template)]
#[template(path = "wer.html")]
struct Page<'a> {
    reference: &'a str,
    failures: Vec<String>,
    tables: Vec<Table>,
    systems: Vec<System<'a>>,
    data: Vec<Data<'a>>,
}

struct System<'a> {
    score: &'a Score,
    rate: String,
    headline: String,
    details: Vec<String>,
    tables: Vec<Table>,
}

#[derive(Serialize)]
struct Data<'a> {
    /// What stands between two tokens.
    separator: &'a str,
    unit: &'a str,
    vocabulary: Vec<&'a str>,
    /// Worst first.
    items: Vec<ItemData<'a>>,
}

#[derive(Serialize)]
struct ItemData<'a> {
    id: &'a str,
    /// Reference length, substitutions, deletions, insertions.
    counts: [usize; 4],
    /// A letter for each column: `=`, `S`, `D` or `I`.
    ops: String,
    reference: &'a [u32],
    /// The hypothesis's tokens in `S` and `I` columns; the rest are the reference's.
    wrong: Vec<u32>,
    /// First token, speaker and seconds.
    turns: Vec<(usize, Option<u32>, Option<f64>)>,
}

/// Writes a page that needs no network and no other file.
pub fn write_wer_page(out: &mut dyn Write, evaluation: &Evaluation) -> io::Result<()> {
    let system = |score| System {
        score,
        rate: percent(score.counts.wer()),
        headline: headline(score),
        details: details(score),
        tables: [confusion_table(score), speaker_table(score, SPEAKER_ROWS)]
            .into_iter()
            .flatten()
            .collect(),
    };
    let page = Page {
        reference: &evaluation.reference,
        failures: evaluation.failures.iter().map(|it| explain(it, Dialect::CommandLine)).collect(),
        tables: system_tables(evaluation),
        systems: evaluation.systems.iter().map(system).collect(),
        data: evaluation.systems.iter().map(data).collect(),
    };
    page.write_into(out)
}

fn data(score: &Score) -> Data<'_> {
    let order = worst_first(score.items.iter().map(|item| item.counts), usize::MAX);
    Data {
        separator: if score.unit == Unit::Char { "" } else { " " },
        unit: score.unit.plural(),
        vocabulary: (0..score.vocabulary.len() as u32)
            .map(|id| score.vocabulary.resolve(id))
            .collect(),
        items: order.into_iter().map(|index| item_data(&score.items[index])).collect(),
    }
}

fn item_data(item: &Item) -> ItemData<'_> {
    let letter = |op: &Op| match op {
        Op::Match => '=',
        Op::Substitute => 'S',
        Op::Delete => 'D',
        Op::Insert => 'I',
    };
    let counts = item.counts;
    ItemData {
        id: &item.id,
        counts: [counts.ref_length(), counts.substitutions, counts.deletions, counts.insertions],
        ops: item.alignment.ops.iter().map(letter).collect(),
        reference: item.reference(),
        wrong: item.columns().filter(|it| it.0 != Op::Match).filter_map(|it| it.2).collect(),
        turns: item.turns().iter().map(|turn| (turn.token, turn.speaker, turn.seconds)).collect(),
    }
}
