//! Tables whose header names their columns: CSV, TSV and Rev's NLP.

use csv::{ReaderBuilder, StringRecord};

use crate::assemble::{self, Piece, Row, Side};
use crate::time::{ordered, rounded, seconds};
use crate::{Format, Malformed, Transcript, Utterance};

/// How far down the header may be, below titles and notes.
const HEADER_WITHIN_LINES: usize = 12;

const NO_HEADER: &str = "no header names the column that holds the words; call it `text`, \
    and any others `id`, `speaker`, `start` and `end`";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Column {
    Text,
    Prediction,
    Id,
    Recording,
    Audio,
    Channel,
    Speaker,
    Start,
    Offset,
    End,
    Duration,
    Confidence,
    Before,
    After,
}

/// Each column's names, best first, in lower case and without spaces or punctuation.
const NAMES: [(Column, &str); 14] = [
    (
        Column::Text,
        "text transcript transcription sentence reference ref groundtruth truth reftext referencetext word words wrd token content utterance",
    ),
    (
        Column::Prediction,
        "predtext hypothesis hyp prediction predicted pred hyptext hypothesistext",
    ),
    (Column::Id, "id uttid utteranceid utt segmentid key utterance"),
    (Column::Recording, "recording recordingid session sessionid fileid"),
    (
        Column::Audio,
        "audiofilepath audiopath audiofile audio path filepath filename file wav wavfilename",
    ),
    (Column::Channel, "channel"),
    (Column::Speaker, "speaker speakerid speakername spk spkid participant"),
    (Column::Start, "start starttime begin begintime onset ts tmin from"),
    (Column::Offset, "offset"),
    (Column::End, "end endtime stop stoptime endts tmax to"),
    (Column::Duration, "duration dur"),
    (Column::Confidence, "confidence conf probability score"),
    (Column::Before, "prepunctuation"),
    (Column::After, "punctuation"),
];

/// Where a column is, and how many of its unit make a second if its name says.
#[derive(Clone, Copy)]
struct Place {
    index: usize,
    per_second: Option<f64>,
}

#[derive(Clone, Copy, Default)]
struct Header {
    places: [Option<Place>; NAMES.len()],
    width: usize,
    separator: u8,
    /// The number of lines down to and including it.
    lines: usize,
}

pub(crate) fn parse(text: &str, format: Format, side: Side) -> Result<Transcript, Malformed> {
    if text.trim().is_empty() {
        return Ok(Transcript::default());
    }
    let header = Header::find(text).or_else(|| Header::implied(text));
    let header = header.ok_or_else(|| Malformed::at(1, NO_HEADER))?;
    if format == Format::Nlp {
        let piece = |Row { utterance, confidence, .. }| Piece {
            word: assemble::word(
                utterance.text().into_owned(),
                utterance.start,
                utterance.end,
                confidence,
            ),
            speaker: utterance.speaker,
            ..Piece::default()
        };
        let tokens = header.rows(text, side, false)?.into_iter().map(piece).collect();
        return Ok(assemble::turns(tokens).into_iter().collect());
    }
    let rows = match header.rows(text, side, true) {
        // Most programs that part cells by tabs or bars write quotation marks as they are.
        Err(_) if b"\t|".contains(&header.separator) => header.rows(text, side, false),
        rows => rows,
    }?;
    let mut transcript = assemble::from_rows(rows);
    let names_unit = header.places.iter().flatten().any(|place| place.per_second.is_some());
    if !names_unit && assemble::is_in_millis(&transcript) {
        assemble::millis_to_seconds(&mut transcript);
    }
    Ok(transcript)
}

/// Whether a line is a spreadsheet's header saved as text, or one of Audacity's labels.
pub(crate) fn opens_tabbed_table(line: &str) -> bool {
    let is_time = |cell: &str| cell.contains('.') && seconds(cell).is_ok();
    match line.split('\t').take(2 * NAMES.len() + 1).collect::<Vec<_>>()[..] {
        [_] => false,
        [start, end, _] if is_time(start) && is_time(end) => true,
        ref cells => {
            let header = Header::naming(cells.iter().copied());
            header.has_words() && header.named() > 1 && 2 * header.named() >= header.width
        }
    }
}

fn has_digit(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
}

fn reader(text: &str, separator: u8, quoting: bool) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).quoting(quoting);
    builder.from_reader(text.as_bytes())
}

/// Each of the opening lines, with its number, parted by each separator.
fn opening_rows(text: &str) -> impl Iterator<Item = (usize, u8, StringRecord)> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| line.contains(char::is_alphanumeric));
    lines.take(HEADER_WITHIN_LINES).flat_map(|(number, line)| {
        b"\t,;|".iter().filter_map(move |&separator| {
            Some((number, separator, reader(line, separator, true).records().next()?.ok()?))
        })
    })
}

impl Header {
    /// The first row that names the most columns, the words' among them.
    fn find(text: &str) -> Option<Self> {
        let named = |(lines, separator, row): (usize, u8, StringRecord)| {
            let mut header = Self { lines, separator, ..Self::naming(row.iter()) };
            if row.len() == 1 && !text.contains('\t') {
                header.separator = b',';
            }
            // In `u2, truth`, the speaker happened to say a column's name.
            let is_data = header.named() == 1 && has_digit(row.get(0)?);
            (header.has_words() && !is_data).then_some(header)
        };
        let merit = |header: &Self| (header.named(), header.width);
        let better = |best: Self, next: Self| if merit(&next) > merit(&best) { next } else { best };
        opening_rows(text).filter_map(named).reduce(better)
    }

    /// Without a header, only `id, text`, `start, end, text` and LJSpeech's rows explain themselves.
    fn implied(text: &str) -> Option<Self> {
        let is_id = |id: &str| has_digit(id) && !id.trim().contains(' ');
        let is_audio = |path: &str| {
            [".wav", ".flac", ".mp3"].iter().any(|kind| path.to_lowercase().ends_with(kind))
        };
        opening_rows(text).take(4).find_map(|(_, separator, row)| {
            // Spreadsheets pad rows with empty cells.
            let used = (2..row.len()).rfind(|&at| !row[at].is_empty()).map_or(2, |at| at + 1);
            let names: &[&str] = match used.min(row.len()) {
                2 if is_audio(&row[0]) => &["audio", "text"],
                2 if is_id(&row[0]) && seconds(&row[1]).is_err() => &["id", "text"],
                2 | 3 if row.len() > 2 && seconds(&row[0]).and(seconds(&row[1])).is_ok() => {
                    &["start", "end", "text"]
                }
                3 if separator == b'|' && is_id(&row[0]) && row[1].contains(' ') => {
                    &["id", "text", ""]
                }
                _ => return None,
            };
            Some(Self { separator, ..Self::naming(names.iter().copied()) })
        })
    }

    fn naming<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let plain = |cell: &str| cell.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let cells: Vec<String> = cells.map(plain).collect();
        let mut header = Self { width: cells.len(), ..Self::default() };
        for (column, names) in NAMES {
            let is_time =
                [Column::Start, Column::Offset, Column::End, Column::Duration].contains(&column);
            let place = |name: &str, index: usize| {
                let per_second = match cells[index].strip_prefix(name)? {
                    "" => None,
                    "s" | "sec" | "secs" | "seconds" if is_time => Some(1.0),
                    "ms" | "msec" | "milliseconds" if is_time => Some(1e3),
                    _ => return None,
                };
                let is_taken = header.places.iter().flatten().any(|place| place.index == index);
                (!is_taken).then_some(Place { index, per_second })
            };
            let found =
                names.split(' ').find_map(|name| (0..cells.len()).find_map(|i| place(name, i)));
            header.places[column as usize] = found;
        }
        header
    }

    fn get(&self, column: Column) -> Option<Place> {
        self.places[column as usize]
    }

    fn named(&self) -> usize {
        self.places.iter().flatten().count()
    }

    fn has_words(&self) -> bool {
        self.get(Column::Text).or(self.get(Column::Prediction)).is_some()
    }

    fn rows(&self, text: &str, side: Side, quoting: bool) -> Result<Vec<Row>, Malformed> {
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
                && self.places.iter().flatten().filter_map(|p| record.get(p.index)).any(is_unquoted)
            {
                return Err(fault("a cell goes on after its closing quotation mark".to_owned()));
            }
            if record.iter().any(|cell| !cell.trim().is_empty()) && Some(raw.trim()) != heading {
                let row = self.row(&record, side).map_err(fault)?;
                // A spreadsheet's line of sums is no utterance.
                let is_total = record[0].trim().eq_ignore_ascii_case("total")
                    && self.get(Column::Text).is_some_and(|place| place.index > 0)
                    && row.utterance.text().is_empty();
                rows.extend((!is_total).then_some(row));
            }
        }
    }

    fn row(&self, record: &StringRecord, side: Side) -> Result<Row, String> {
        let last_used = self.places.iter().flatten().map(|place| place.index).max().unwrap_or(0);
        // An empty last cell is often saved without its separator.
        if record.len() < last_used || record.iter().skip(self.width).any(|c| !c.trim().is_empty())
        {
            return Err(format!(
                "this row has {} cells where {} are expected; a cell that holds {:?} needs quotation marks",
                record.len(),
                self.width,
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

        let is_predicted = self.get(Column::Prediction).is_some()
            && (side == Side::Prediction || self.get(Column::Text).is_none());
        let words = if is_predicted { Column::Prediction } else { Column::Text };
        let utterance = Utterance {
            id: name(Column::Id),
            recording: name(Column::Recording),
            channel: name(Column::Channel),
            speaker: name(Column::Speaker),
            start,
            end,
            ..Utterance::from_text(
                [Column::Before, words, Column::After]
                    .into_iter()
                    .filter_map(cell)
                    .collect::<String>(),
            )
        };
        let confidence = cell(Column::Confidence).and_then(|c| c.replace(',', ".").parse().ok());
        Ok(Row { utterance, audio: name(Column::Audio), is_excerpt, confidence })
    }
}
