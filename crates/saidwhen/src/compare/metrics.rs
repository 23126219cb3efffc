//! The figures as batchalign's CSV files lay them out.
//!
//! `insertions` and `deletions` keep batchalign's meaning, the number of `+` and `-` marks. `wer`
//! is the standard rate, in which each pair that is a substitution counts once.

use std::collections::BTreeSet;

use wer::compare::Metrics;

/// `metric,value`, with four rows for each part of speech.
pub fn metrics_csv(metrics: &Metrics) -> String {
    let rows =
        figures(metrics, metrics.tags.keys()).into_iter().map(|(name, value)| vec![name, value]);
    csv([vec!["metric".to_owned(), "value".to_owned()]].into_iter().chain(rows))
}

/// The same figures as columns, with a row for each file.
pub fn summary_csv(files: &[(String, Metrics)]) -> String {
    let tags: BTreeSet<&String> =
        files.iter().flat_map(|(_, metrics)| metrics.tags.keys()).collect();
    let row = |first: &str, metrics: &Metrics, cell: fn((String, String)) -> String| {
        let cells = figures(metrics, tags.iter().copied()).into_iter().map(cell);
        [as_text(first)].into_iter().chain(cells).collect()
    };
    let header = row("file", &Metrics::default(), |(name, _)| name);
    let rows = files.iter().map(|(name, metrics)| row(name, metrics, |(_, value)| value));
    csv([header].into_iter().chain(rows))
}

fn figures<'a>(metrics: &Metrics, tags: impl Iterator<Item = &'a String>) -> Vec<(String, String)> {
    let counts = metrics.counts;
    let rates = [("wer", counts.wer()), ("accuracy", (1.0 - counts.wer()).max(0.0))];
    let totals = [
        ("matches", counts.hits),
        ("insertions", counts.insertions + counts.substitutions),
        ("deletions", counts.deletions + counts.substitutions),
        ("total_gold_words", counts.ref_length()),
        ("total_main_words", counts.hyp_length()),
        ("substituted_pairs", counts.substitutions),
    ];
    let mut figures = rates.map(|(name, rate)| (name.to_owned(), format!("{rate:.4}"))).to_vec();
    figures.extend(totals.map(|(name, count)| (name.to_owned(), count.to_string())));
    for tag in tags {
        let marks = metrics.tags.get(tag).copied().unwrap_or_default();
        let counts = [
            ("matches", marks.matches),
            ("insertions", marks.insertions),
            ("deletions", marks.deletions),
            ("total", marks.matches + marks.deletions),
        ];
        figures.extend(
            counts.map(|(name, count)| (as_text(&format!("{tag}:{name}")), count.to_string())),
        );
    }
    figures
}

/// Keeps a spreadsheet from running the cell as a formula.
fn as_text(cell: &str) -> String {
    let guard = if cell.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("{guard}{cell}")
}

fn csv(rows: impl Iterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row).expect("rows of one length go into memory");
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
