//! Alignments for a terminal: the reference above the hypothesis, column by column.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use super::table::{percent, printable};
use crate::score::{Item, Op, Score, Unit};

const LINE_WIDTH: usize = 100;
const MARGINS: [&str; 3] = ["REF: ", "HYP: ", "     "];

/// Writes the alignment of each item that has an error.
pub fn write_alignments(out: &mut dyn Write, score: &Score, colour: bool) -> io::Result<()> {
    for item in score.items.iter().filter(|item| item.counts.errors() > 0) {
        let (name, rate) = (score.unit.rate_name(), percent(item.counts.wer()));
        writeln!(out, "{}  {name} {rate}", printable(&item.id))?;
        write_item(out, score, item, colour)?;
    }
    Ok(())
}

fn write_item(out: &mut dyn Write, score: &Score, item: &Item, colour: bool) -> io::Result<()> {
    let gap = usize::from(score.unit != Unit::Char);
    let text = |token: Option<u32>| token.map(|id| printable(score.vocabulary.resolve(id)));
    let mut lines = MARGINS.map(String::from);
    let mut used = MARGINS[0].len();
    for (op, reference, hypothesis) in item.columns() {
        let cells = [text(reference), text(hypothesis)];
        let width = cells.iter().flatten().map(|cell| cell.width()).fold(1, usize::max);
        if used + width > LINE_WIDTH && used > MARGINS[0].len() {
            write_lines(out, &std::mem::replace(&mut lines, MARGINS.map(String::from)))?;
            used = MARGINS[0].len();
        }
        let (mark, paint) = match op {
            Op::Match => ("", None),
            Op::Substitute => ("S", Some(AnsiColor::Yellow)),
            Op::Delete => ("D", Some(AnsiColor::Red)),
            Op::Insert => ("I", Some(AnsiColor::Cyan)),
        };
        let style = Style::new().fg_color(paint.filter(|_| colour).map(Into::into));
        let [reference, hypothesis] =
            cells.map(|cell| cell.unwrap_or_else(|| "*".repeat(width).into()));
        for (line, cell) in lines.iter_mut().zip([&reference, &hypothesis, mark]) {
            *line += &format!("{style}{cell}{style:#}");
            line.extend(std::iter::repeat_n(' ', width + gap - cell.width()));
        }
        used += width + gap;
    }
    write_lines(out, &lines)
}

fn write_lines(out: &mut dyn Write, lines: &[String; 3]) -> io::Result<()> {
    let [reference, hypothesis, marks] = lines.each_ref().map(|line| line.trim_end());
    writeln!(out, "{reference}\n{hypothesis}\n{marks}{}", if marks.is_empty() { "" } else { "\n" })
}
