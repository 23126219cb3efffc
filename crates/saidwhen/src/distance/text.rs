//! A measurement as text: the table, the alignment in columns, and the distance.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt;

use dp_align::table::{Edit, Table};
use unicode_width::UnicodeWidthStr;

use super::{Measurement, number};

const LINE_WIDTH: usize = 80;
const GAP: &str = "*";

impl fmt::Display for Measurement<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "distance {}", number(self.distance))?;
        self.write_columns(out)?;
        self.table.iter().try_for_each(|table| self.write_table(out, table))
    }
}

/// A symbol that can be seen, and that does nothing to a terminal.
fn visible(symbol: &str) -> Cow<'_, str> {
    match symbol {
        " " => "␣".into(),
        _ if symbol.contains(char::is_control) => symbol.escape_debug().to_string().into(),
        _ if symbol.width() == 0 => format!("◌{symbol}").into(),
        _ => symbol.into(),
    }
}

fn push_padded(line: &mut String, text: &str, width: usize) {
    line.push_str(text);
    line.extend(std::iter::repeat_n(' ', width.saturating_sub(text.width())));
}

impl Measurement<'_> {
    fn write_columns(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (mut source, mut target) = (self.source.iter(), self.target.iter());
        let (mut lines, mut used) = ([const { String::new() }; 3], 0);
        for (at, &edit) in self.edits.iter().enumerate() {
            let from = if edit == Edit::Insert { None } else { source.next() };
            let to = if edit == Edit::Delete { None } else { target.next() };
            let [from, to] = [from, to].map(|symbol| visible(symbol.unwrap_or(&GAP)));
            let mark = if edit == Edit::Match { ' ' } else { edit.letter() };
            let width = from.width().max(to.width()) + 1;
            for (line, text) in lines.iter_mut().zip([&from, &to, &*mark.encode_utf8(&mut [0; 4])])
            {
                push_padded(line, text, width);
            }
            used += width;
            if used >= LINE_WIDTH || at + 1 == self.edits.len() {
                let [from, to, marks] = lines.each_ref().map(|line| line.trim_end());
                writeln!(out, "\n{from}\n{to}\n{marks}")?;
                lines.iter_mut().for_each(String::clear);
                used = 0;
            }
        }
        Ok(())
    }

    /// The cells that the alignment passes through. It leaps over the inside of a transposition.
    fn path(&self) -> BTreeSet<(usize, usize)> {
        let (mut cell, mut leaping) = ((0, 0), false);
        let mut path = BTreeSet::from([cell]);
        for &edit in &self.edits {
            cell.0 += usize::from(edit != Edit::Insert);
            cell.1 += usize::from(edit != Edit::Delete);
            leaping ^= edit == Edit::Transpose;
            if !leaping {
                path.insert(cell);
            }
        }
        path
    }

    fn write_table(&self, out: &mut fmt::Formatter, table: &Table) -> fmt::Result {
        let path = self.path();
        let arrow = |edit| match edit {
            Edit::Match | Edit::Substitute => '↖',
            Edit::Delete => '↑',
            Edit::Insert => '←',
            Edit::Transpose => '⇄',
        };
        let label = |symbol| format!("{} ", visible(symbol));
        let mut grid = vec![Vec::from_iter(["", "#"].iter().chain(&self.target).map(|s| label(s)))];
        grid[0][0].clear();
        for (i, (symbol, costs)) in ["#"].iter().chain(&self.source).zip(table.rows()).enumerate() {
            let cells = costs.iter().enumerate().map(|(j, cost)| {
                let arrows: String = table.backpointers(i, j).map(arrow).collect();
                let mark = if path.contains(&(i, j)) { '*' } else { ' ' };
                format!("{arrows}{}{mark}", (cost * 100.0).round() / 100.0)
            });
            grid.push([label(symbol)].into_iter().chain(cells).collect());
        }
        let widest = |column: usize| grid.iter().map(|row| row[column].width()).max().unwrap_or(0);
        let widths: Vec<_> = (0..grid[0].len()).map(widest).collect();
        writeln!(out)?;
        for row in &grid {
            let mut line = String::new();
            for (cell, width) in row.iter().zip(&widths) {
                push_padded(&mut line, "", width - cell.width());
                push_padded(&mut line, cell, cell.width() + 1);
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}
