//! The `sum` and `rsum` tables.

use std::io::{self, Write};

use super::fields::{percent, rounded};
use crate::sclite::{System, Tally};

const PAGE: usize = 80;
const HEADINGS: [&str; 10] = [
    " SPKR ", "# Snt", "# Wrd ", " Corr ", "  Sub ", "  Del ", "  Ins ", "  Err ", "S.Err ",
    " NCE ",
];
/// The columns that a bar stands before.
const GROUPS: [usize; 3] = [1, CORRECT, NCE];
const CORRECT: usize = 3;
const NCE: usize = 9;
/// What sclite prints for a cross entropy that is not defined.
const UNDEFINED: f64 = i32::MIN as f64 / 1000.0;
const FOOTNOTES: &str = "
* No Reference words for this/these speaker(s).  Word counts supplied
  rather than percents.
# No Reference words for this/these speaker(s).  NCE not computable.
+ Speaker(s) with no reference data is ignored
";

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Percentages,
    Counts,
}

type Cells = Vec<String>;

pub(super) fn percentages(system: &System, out: &mut dyn Write) -> io::Result<()> {
    write_table(system, Kind::Percentages, out)
}

pub(super) fn counts(system: &System, out: &mut dyn Write) -> io::Result<()> {
    write_table(system, Kind::Counts, out)
}

/// A row's figures, under [`HEADINGS`] from the second on.
fn figures(tally: &Tally, kind: Kind) -> [f64; 9] {
    let (counts, words) = (tally.counts, tally.counts.ref_length());
    let share = |part, whole| if kind == Kind::Counts { part as f64 } else { percent(part, whole) };
    [
        tally.sentences as f64,
        words as f64,
        share(counts.hits, words),
        share(counts.substitutions, words),
        share(counts.deletions, words),
        share(counts.insertions, words),
        share(counts.errors(), words),
        share(tally.wrong_sentences, tally.sentences),
        tally.entropy.normalised(),
    ]
}

/// Whether a column has no figure for a speaker without reference words.
fn needs_words(column: usize, kind: Kind) -> bool {
    column == NCE || (kind == Kind::Percentages && (CORRECT..CORRECT + 5).contains(&column))
}

fn cell(column: usize, value: f64, is_count: bool, mark: char) -> String {
    match column {
        NCE => format!("{:7.3}{mark}", if value.is_nan() { UNDEFINED } else { rounded(value, 3) }),
        _ if is_count => format!("{value:5}{mark}"),
        _ => format!("{:5.1}{mark}", rounded(value, 1)),
    }
}

fn tally_row(label: String, tally: &Tally, kind: Kind, lacks_words: bool) -> Cells {
    let (values, counts) = (figures(tally, kind), figures(tally, Kind::Counts));
    let cell = |column: usize| match lacks_words && needs_words(column, kind) {
        true if column == NCE => "#".to_owned(),
        true => cell(column, counts[column - 1], true, '*'),
        false => cell(column, values[column - 1], kind == Kind::Counts || column < CORRECT, ' '),
    };
    [label].into_iter().chain((1..=NCE).map(cell)).collect()
}

/// The mean, the sample's standard deviation and the median.
fn statistics(mut values: Vec<f64>) -> [f64; 3] {
    let count = values.len();
    if count == 0 {
        return [0.0; 3];
    }
    let mean = values.iter().sum::<f64>() / count as f64;
    if mean.is_nan() {
        return [mean; 3];
    }
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    values.sort_by(f64::total_cmp);
    let median = (values[count / 2] + values[(count - 1) / 2]) / 2.0;
    [mean, (squares / (count - 1).max(1) as f64).sqrt(), median]
}

fn statistics_rows(system: &System, kind: Kind) -> [Cells; 3] {
    let mut rows = [" Mean ", " S.D. ", "Median"].map(|label| vec![label.to_owned()]);
    for column in 1..=NCE {
        let tallies = system.speakers.iter().map(|speaker| &speaker.tally);
        let values: Vec<f64> = tallies
            .filter(|tally| !needs_words(column, kind) || tally.counts.ref_length() > 0)
            .map(|tally| figures(tally, kind)[column - 1])
            .collect();
        let mark = match values.len() < system.speakers.len() {
            true if column == NCE => '#',
            true => '+',
            false => ' ',
        };
        for (row, value) in rows.iter_mut().zip(statistics(values)) {
            row.push(cell(column, value, false, mark));
        }
    }
    rows
}

fn write_table(system: &System, kind: Kind, out: &mut dyn Write) -> io::Result<()> {
    let lacks_words = |tally: &Tally| tally.counts.ref_length() == 0;
    let mut headings: Cells = HEADINGS.map(str::to_owned).into();
    if system.detail.lexicon.rules().characters.is_some() {
        headings[2] = "# Chr ".to_owned();
    }
    let speakers: Vec<Cells> = (system.speakers.iter())
        .map(|s| tally_row(format!(" {} ", s.name), &s.tally, kind, lacks_words(&s.tally)))
        .collect();
    let label = if kind == Kind::Counts { " Sum" } else { " Sum/Avg" };
    let total = tally_row(label.to_owned(), &system.total(), kind, false);
    let statistics = statistics_rows(system, kind);
    let rows = speakers.iter().chain([&headings, &total]).chain(&statistics);
    let grid = Grid::fitting(rows, NCE + usize::from(system.detail.has_confidences), &system.title);

    writeln!(out, "\n\n\n{:^PAGE$}\n", "SYSTEM SUMMARY PERCENTAGES by SPEAKER")?;
    let inner = grid.inner_width();
    let indent = PAGE.saturating_sub(inner + 2) / 2;
    let mut line = |left, text: &str, right| writeln!(out, "{:indent$}{left}{text}{right}", "");
    let (thin, thick) = ("-".repeat(inner), "=".repeat(inner));
    let crossed =
        grid.row(&vec![String::new(); NCE + 1], false).replace(' ', "-").replace('|', "+");
    line(',', &thin, '.')?;
    line('|', &format!("{:^inner$}", system.title), '|')?;
    line('|', &thin, '|')?;
    line('|', &grid.row(&headings, false), '|')?;
    for speaker in &speakers {
        line('|', &crossed, '|')?;
        line('|', &grid.row(speaker, false), '|')?;
    }
    line('|', &thick, '|')?;
    line('|', &grid.row(&total, false), '|')?;
    line('|', &thick, '|')?;
    for row in &statistics {
        line('|', &grid.row(row, true), '|')?;
    }
    line('`', &thin, '\'')?;
    if kind == Kind::Percentages && system.speakers.iter().any(|s| lacks_words(&s.tally)) {
        out.write_all(FOOTNOTES.as_bytes())?;
    }
    Ok(())
}

/// The width of each column that is shown.
struct Grid(Vec<usize>);

impl Grid {
    fn fitting<'a>(rows: impl Iterator<Item = &'a Cells>, columns: usize, title: &str) -> Self {
        let mut grid = Self(vec![0; columns]);
        for row in rows {
            for (width, cell) in grid.0.iter_mut().zip(row) {
                *width = cell.chars().count().max(*width);
            }
        }
        for spare in 0..title.chars().count().saturating_sub(grid.inner_width()) {
            grid.0[spare % columns] += 1;
        }
        grid
    }

    fn inner_width(&self) -> usize {
        self.0.iter().sum::<usize>() + self.0.len() - 1
    }

    fn row(&self, cells: &[String], is_centred: bool) -> String {
        let mut row = String::new();
        for (column, (&width, cell)) in self.0.iter().zip(cells).enumerate() {
            if column > 0 {
                row.push(if GROUPS.contains(&column) { '|' } else { ' ' });
            }
            row += &match column {
                _ if is_centred || column >= CORRECT => format!("{cell:^width$}"),
                0 => format!("{cell:<width$}"),
                _ => format!("{cell:>width$}"),
            };
        }
        row
    }
}
