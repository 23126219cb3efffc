//! What a score comes to, in sentences and tables.

use std::io::{self, Write};

use super::table::{Table, grouped, percent, printable};
use crate::score::{Confusion, Costs, Counts, Evaluation, Interval, Pairing, Score};

/// Writes each system's rates and breakdowns, then the tests between systems. A table of items or
/// speakers shows the worst `rows`.
pub fn write_summary(out: &mut dyn Write, evaluation: &Evaluation, rows: usize) -> io::Result<()> {
    for (index, score) in evaluation.systems.iter().enumerate() {
        if evaluation.systems.len() > 1 {
            let gap = if index == 0 { "" } else { "\n" };
            writeln!(out, "{gap}== {} ==", printable(&score.hypothesis))?;
        }
        writeln!(
            out,
            "{} {}  {}",
            score.unit.rate_name(),
            percent(score.counts.wer()),
            headline(score)
        )?;
        for line in details(score) {
            writeln!(out, "{}", printable(&line))?;
        }
        let tables = [item_table(score, rows), speaker_table(score, rows), confusion_table(score)];
        tables.iter().flatten().try_for_each(|table| table.write(out))?;
    }
    system_tables(evaluation).iter().try_for_each(|table| table.write(out))
}

pub(super) fn headline(score: &Score) -> String {
    let errors = counted(score.counts.errors(), "error");
    let length = counted(score.counts.ref_length(), score.unit.plural().trim_end_matches('s'));
    let interval = score.interval.map(|interval| format!("; 95% interval {}", span(interval)));
    format!("({errors} in {length}{})", interval.unwrap_or_default())
}

pub(super) fn details(score: &Score) -> Vec<String> {
    let pairing = match score.pairing {
        Pairing::Ids => "Paired by ids",
        Pairing::Lines => "Paired by lines",
        Pairing::Whole => "Scored whole",
        Pairing::Recordings => "Paired by recording",
        Pairing::Files => "Paired by file name",
    };
    let costs = match score.costs {
        Costs::Unit => "unit costs",
        Costs::Sclite => "sclite costs (insert 3, delete 3, substitute 4)",
    };
    let mut lines = vec![
        kinds(score.counts),
        format!(
            "MER {}, WIL {}, WIP {}; sentence errors {} ({} of {})",
            percent(score.mer),
            percent(score.wil),
            percent(score.wip),
            percent(score.ser),
            grouped(score.sentence_errors),
            counted(score.items.len(), "item"),
        ),
    ];
    lines.extend(score.cpwer.iter().map(|cp| {
        format!("cp{} {}: {}", score.unit.rate_name(), percent(cp.counts.wer()), kinds(cp.counts))
    }));
    let mut normalised = score.normalize.to_owned();
    if score.substitution_rules > 0 {
        normalised += &format!(", with {}", counted(score.substitution_rules, "substitution rule"));
    }
    if !score.ignored.is_empty() {
        normalised += &format!(", ignoring {}", score.ignored.join(", "));
    }
    lines.push(format!("{pairing}; normalised: {normalised}; {costs}"));
    let sides =
        [("reference", &score.columns.reference), ("hypothesis", &score.columns.hypothesis)];
    let read = sides
        .iter()
        .flat_map(|(side, names)| names.iter().map(move |name| format!("`{name}` as the {side}")));
    if !score.columns.is_empty() {
        lines.push(format!("Columns read: {}", Vec::from_iter(read).join(", ")));
    }
    if !score.missing.is_empty() || !score.unscored.is_empty() {
        lines.push(format!(
            "{} with no hypothesis, counted as deletions; {} with no reference, not scored",
            counted(score.missing.len(), "item"),
            grouped(score.unscored.len()),
        ));
    }
    lines
}

fn kinds(counts: Counts) -> String {
    format!(
        "{} correct, {}, {}, {}",
        grouped(counts.hits),
        counted(counts.substitutions, "substitution"),
        counted(counts.deletions, "deletion"),
        counted(counts.insertions, "insertion"),
    )
}

fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

fn span(interval: Interval) -> String {
    format!("{} to {}", percent(interval.low), percent(interval.high))
}

fn item_table(score: &Score, rows: usize) -> Option<Table> {
    let items = score.items.iter().map(|item| (item.id.as_str(), item.counts));
    worst_table("item", score, items.collect(), rows)
}

pub(super) fn speaker_table(score: &Score, rows: usize) -> Option<Table> {
    let speakers = score.speakers.iter().map(|it| (it.speaker.as_str(), it.counts));
    worst_table("speaker", score, speakers.collect(), rows)
}

/// The `rows` with the highest rates, if there are several to tell apart.
fn worst_table(noun: &str, score: &Score, all: Vec<(&str, Counts)>, rows: usize) -> Option<Table> {
    let title = match all.len() {
        total if total < 2 || rows == 0 => return None,
        total if total <= rows => format!("By {noun}, worst first"),
        total => format!("The worst {rows} of {}", counted(total, noun)),
    };
    let worst = worst_first(all.iter().map(|&(_, counts)| counts), rows);
    Some(counts_table(title, noun, score, worst.into_iter().map(|index| all[index])))
}

/// The indices of the `limit` highest error rates, in falling order.
pub(super) fn worst_first(counts: impl Iterator<Item = Counts>, limit: usize) -> Vec<usize> {
    // Rates are never negative, so their bits are ordered as they are.
    let badness = |counts: Counts| std::cmp::Reverse((counts.wer().to_bits(), counts.errors()));
    let mut ranked: Vec<_> = counts.map(badness).zip(0..).collect();
    if ranked.len() > limit {
        ranked.select_nth_unstable(limit);
        ranked.truncate(limit);
    }
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, index)| index).collect()
}

fn counts_table<'a>(
    title: String,
    noun: &str,
    score: &Score,
    rows: impl Iterator<Item = (&'a str, Counts)>,
) -> Table {
    let header = [noun, score.unit.rate_name(), score.unit.plural(), "sub", "del", "ins"];
    let row = |(name, counts): (&str, Counts)| {
        let figures =
            [counts.ref_length(), counts.substitutions, counts.deletions, counts.insertions];
        [name.to_owned(), percent(counts.wer())].into_iter().chain(figures.map(grouped)).collect()
    };
    Table {
        title,
        header: header.map(str::to_owned).into(),
        rows: rows.map(row).collect(),
        labels: 1,
    }
}

pub(super) fn confusion_table(score: &Score) -> Option<Table> {
    let found = &score.confusions;
    let kinds = [&found.substitutions, &found.deletions, &found.insertions];
    let cell = |confusion: &Confusion<String>| {
        let tokens = [&confusion.reference, &confusion.hypothesis].into_iter().flatten();
        let tokens: Vec<&str> =
            tokens.map(|token| if token == " " { "␣" } else { token }).collect();
        format!("{} ×{}", tokens.join(" → "), grouped(confusion.count))
    };
    let row = |rank: usize| kinds.map(|kind| kind.get(rank).map(cell).unwrap_or_default()).into();
    let rows: Vec<_> = (0..kinds.iter().map(|kind| kind.len()).max()?).map(row).collect();
    (!rows.is_empty()).then(|| Table {
        title: "Commonest errors".into(),
        header: ["substituted", "deleted", "inserted"].map(str::to_owned).into(),
        rows,
        labels: 3,
    })
}

/// The systems side by side, and the tests between them.
pub(super) fn system_tables(evaluation: &Evaluation) -> Vec<Table> {
    let [first, _, ..] = &evaluation.systems[..] else { return Vec::new() };
    let mut ranked: Vec<_> = evaluation.systems.iter().collect();
    ranked.sort_by(|a, b| a.counts.wer().total_cmp(&b.counts.wer()));
    let systems = ranked.iter().map(|score| (score.hypothesis.as_str(), score.counts));
    let mut tables = vec![counts_table("Systems, best first".into(), "hypothesis", first, systems)];
    let rows = evaluation.comparisons.iter().map(|comparison| {
        let found = comparison.difference;
        let verdict = match (found.p_value < 1.0 - wer::CONFIDENCE, found.difference < 0.0) {
            (false, _) => "not significant",
            (true, true) => "second is better",
            (true, false) => "first is better",
        };
        vec![
            comparison.first.clone(),
            comparison.second.clone(),
            verdict.to_owned(),
            format!("{:+.2}", found.difference * 100.0),
            format!("{:+.2} to {:+.2}", found.interval.low * 100.0, found.interval.high * 100.0),
            format!("{:.4}", found.p_value),
        ]
    });
    let header = ["first", "second", "at the 5% level", "points", "95% interval", "p"];
    tables.extend((!evaluation.comparisons.is_empty()).then(|| Table {
        title: "Paired tests: the second's rate less the first's".into(),
        header: header.map(str::to_owned).into(),
        rows: rows.collect(),
        labels: 3,
    }));
    tables
}
