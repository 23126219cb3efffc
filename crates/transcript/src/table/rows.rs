//! The rows below a table's header.

use csv::StringRecord;
use model::{Timing, Utterance};

use super::header::{Column, Header, reader};
use crate::assemble::Row;
use crate::error::Malformed;
use crate::time::{ordered, rounded, seconds};

impl Header {
    /// `words` is the column to take the words from.
    pub fn rows(&self, text: &str, words: usize, quoting: bool) -> Result<Vec<Row>, Malformed> {
        let above: usize = text.split_inclusive('\n').take(self.lines).map(str::len).sum();
        let body = &text[above..];
        // Files that were joined repeat their header.
        let heading = text[..above].lines().last().filter(|_| self.named() > 1).map(str::trim);
        let mut reader = reader(body, self.separator, quoting);
        let (mut record, mut rows) = (StringRecord::new(), Vec::new());
        loop {
            let from = reader.position().byte() as usize;
            let more = reader.read_record(&mut record);
            let raw = body.get(from..reader.position().byte() as usize).unwrap_or_default();
            let blank_lines = raw.len() - raw.trim_start_matches(['\r', '\n']).len();
            let fault = |cause: String| Malformed::at_byte(text, above + from + blank_lines, cause);
            if !more.map_err(|error| fault(error.to_string()))? {
                return Ok(rows);
            }
            // A stray quotation mark swallows the rows below it.
            let is_quoted =
                |cell: &str| raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
            if record.iter().find(|cell| cell.contains('\n')).is_some_and(|cell| !is_quoted(cell)) {
                return Err(fault("a quotation mark opens a cell and is not closed".to_owned()));
            }
            // In `"Stop," she said`, the marks are the speaker's.
            let is_unquoted = |cell: &str| !raw.contains(cell) && !is_quoted(cell);
            if b"\t|".contains(&self.separator)
                && raw.contains('"')
                && self.used().filter_map(|index| record.get(index)).any(is_unquoted)
            {
                return Err(fault("a cell goes on after its closing quotation mark".to_owned()));
            }
            if record.iter().any(|cell| !cell.trim().is_empty()) && Some(raw.trim()) != heading {
                let row = self.row(&record, words).map_err(fault)?;
                // A spreadsheet's line of sums is no utterance.
                let is_total = record[0].trim().eq_ignore_ascii_case("total")
                    && words > 0
                    && row.utterance.text().is_empty();
                rows.extend((!is_total).then_some(row));
            }
        }
    }

    fn row(&self, record: &StringRecord, words: usize) -> Result<Row, String> {
        let last_used = self.used().max().unwrap_or(0);
        // An empty last cell is often saved without its separator.
        if record.len() < last_used
            || record.iter().skip(self.width()).any(|c| !c.trim().is_empty())
        {
            return Err(format!(
                "this row has {} cells where {} are expected; a cell that holds {:?} needs quotation marks",
                record.len(),
                self.width(),
                char::from(self.separator)
            ));
        }
        let cell =
            |column| Some(record.get(self.get(column)?.index)?.trim()).filter(|c| !c.is_empty());
        let name = |column| cell(column).map(str::to_owned);
        let time = |column| {
            let is_missing = |cell: &str| {
                ["na", "n/a", "nan", "null"].iter().any(|m| m.eq_ignore_ascii_case(cell))
            };
            let per_second = self.get(column).and_then(|place| place.per_second).unwrap_or(1.0);
            let value = cell(column).filter(|cell| !is_missing(cell)).map(seconds).transpose();
            value.map(|value| value.map(|value| rounded(value / per_second)))
        };
        // Beside an onset, an offset is where the speech ends; alone, it is where it starts.
        let is_excerpt = self.get(Column::Start).is_none();
        let (start, end) = match (time(Column::Offset)?, time(Column::End)?) {
            (offset, end) if is_excerpt => (offset, end),
            (offset, end) => (time(Column::Start)?, end.or(offset)),
        };
        let duration =
            if end.is_none() && start.is_some() { time(Column::Duration)? } else { None };
        let end = end.or(start.zip(duration).map(|(start, length)| rounded(start + length)));
        start.zip(end).map(|(start, end)| ordered(start, end)).transpose()?;

        let text = [cell(Column::Before), record.get(words).map(str::trim), cell(Column::After)];
        let mut utterance = Utterance::from_text(String::from_iter(text.into_iter().flatten()))
            .with_source(name(Column::Recording), name(Column::Channel))
            .with_speaker(name(Column::Speaker))
            .with_timing(Timing::given(start, end));
        utterance.id = name(Column::Id);
        let confidence = cell(Column::Confidence).and_then(|c| c.replace(',', ".").parse().ok());
        Ok(Row { utterance, audio: name(Column::Audio), is_excerpt, confidence })
    }
}
