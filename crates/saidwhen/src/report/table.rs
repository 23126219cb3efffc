//! Tables that the terminal and the page both show.

use std::borrow::Cow;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

/// A titled table, whose first `labels` columns are text and the rest figures.
pub(super) struct Table {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub labels: usize,
}

impl Table {
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let lines = || [&self.header].into_iter().chain(&self.rows);
        let width = |column: usize| lines().map(|row| printable(&row[column]).width()).max();
        // One long name should not push every figure off the screen.
        let widths: Vec<usize> =
            (0..self.header.len()).map(|column| width(column).unwrap_or(0).min(80)).collect();
        writeln!(out, "\n{}", self.title)?;
        for row in lines() {
            let mut line = String::new();
            for (column, (cell, width)) in row.iter().zip(&widths).enumerate() {
                let cell = printable(cell);
                let padding = " ".repeat(width.saturating_sub(cell.width()));
                let (left, right) =
                    if column < self.labels { ("", &*padding) } else { (&*padding, "") };
                line.extend(["  ", left, &cell, right]);
            }
            writeln!(out, "{}", line.trim_end())?;
        }
        Ok(())
    }
}

/// Users' text with no control characters, which a terminal would obey.
pub(super) fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) {
        text.replace(char::is_control, "\u{fffd}").into()
    } else {
        text.into()
    }
}

pub(super) fn percent(rate: f64) -> String {
    format!("{:.2}%", rate * 100.0)
}

/// A count with its thousands parted: `52,343`.
pub(super) fn grouped(count: usize) -> String {
    match count / 1000 {
        0 => count.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), count % 1000),
    }
}
