//! Finds a table's header, and what each of its columns holds.

use csv::{ReaderBuilder, StringRecord};

use crate::columns::{self, plain};
use crate::format::Format;
use crate::selection::Selection;
use crate::time::seconds;

/// How far down the header may be, below titles and notes.
const HEADER_WITHIN_LINES: usize = 12;
const SEPARATORS: &[u8] = b"\t,;|";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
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
const NAMES: [(Column, &str); 12] = [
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
pub(super) struct Place {
    pub index: usize,
    pub per_second: Option<f64>,
}

#[derive(Default)]
pub(super) struct Header {
    pub names: Vec<String>,
    /// The columns that are likeliest to hold the words.
    pub words: Vec<usize>,
    pub places: [Option<Place>; NAMES.len()],
    pub separator: u8,
    /// The number of lines down to and including it.
    pub lines: usize,
}

/// The kind of table whose header `line` is, or one of whose rows, if that is one of Audacity's labels.
pub(crate) fn opened_by(line: &str) -> Option<Format> {
    let is_time = |cell: &str| cell.contains('.') && seconds(cell).is_ok();
    let is_opening = |separator: char| {
        match line.split(separator).take(2 * NAMES.len() + 1).collect::<Vec<_>>()[..] {
            [_] => false,
            [start, end, _] if separator == '\t' && is_time(start) && is_time(end) => true,
            // A whole transcript on one line.
            _ if line.len() > 2000 => false,
            ref cells => {
                let header = Header::naming(cells.iter().copied(), &Selection::default());
                // Prose has commas too, so there the names must be most of the line.
                let spare = usize::from(separator != '\t');
                header.has_words()
                    && header.named() > 1
                    && 2 * header.named() >= header.width() + spare
            }
        }
    };
    let kinds = [('\t', Format::Tsv), (',', Format::Csv), (';', Format::Csv)];
    kinds.into_iter().find(|&(separator, _)| is_opening(separator)).map(|(_, format)| format)
}

fn has_digit(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit())
}

pub(super) fn reader(text: &str, separator: u8, quoting: bool) -> csv::Reader<&[u8]> {
    let mut builder = ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator).quoting(quoting);
    builder.from_reader(text.as_bytes())
}

/// Each of the opening lines, with its number, parted by each separator.
fn opening_rows(text: &str) -> impl Iterator<Item = (usize, u8, StringRecord)> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| line.contains(char::is_alphanumeric));
    lines.take(HEADER_WITHIN_LINES).flat_map(|(number, line)| {
        SEPARATORS.iter().filter_map(move |&separator| {
            Some((number, separator, reader(line, separator, true).records().next()?.ok()?))
        })
    })
}

impl Header {
    /// The first row that names the most columns, the words' among them.
    pub fn find(text: &str, selection: &Selection) -> Option<Self> {
        let named = |(lines, separator, row): (usize, u8, StringRecord)| {
            let mut header = Self { lines, separator, ..Self::naming(row.iter(), selection) };
            if row.len() == 1 && !text.contains('\t') {
                header.separator = b',';
            }
            // In `u2, truth`, the speaker happened to say a column's name.
            let is_data = header.named() == 1 && has_digit(row.get(0)?);
            (header.has_words() && !is_data).then_some(header)
        };
        let merit = |header: &Self| (header.named(), header.width());
        let better = |best: Self, next: Self| if merit(&next) > merit(&best) { next } else { best };
        opening_rows(text).filter_map(named).reduce(better)
    }

    /// Without a header, only `id, text`, `start, end, text` and LJSpeech's rows explain themselves.
    pub fn implied(text: &str) -> Option<Self> {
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
            Some(Self { separator, ..Self::naming(names.iter().copied(), &Selection::default()) })
        })
    }

    fn naming<'a>(cells: impl Iterator<Item = &'a str>, selection: &Selection) -> Self {
        let names: Vec<String> = cells.map(|name| name.trim().to_owned()).collect();
        let words = columns::best(names.iter().map(String::as_str), selection).collect();
        let cells: Vec<String> = names.iter().map(|name| plain(name)).collect();
        let mut header = Self { names, words, ..Self::default() };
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
                (!header.uses(index)).then_some(Place { index, per_second })
            };
            let found =
                names.split(' ').find_map(|name| (0..cells.len()).find_map(|i| place(name, i)));
            header.places[column as usize] = found;
        }
        header
    }

    pub fn get(&self, column: Column) -> Option<Place> {
        self.places[column as usize]
    }

    pub fn width(&self) -> usize {
        self.names.len()
    }

    /// The columns that are read, in no order.
    pub fn used(&self) -> impl Iterator<Item = usize> {
        self.places.iter().flatten().map(|place| place.index).chain(self.words.iter().copied())
    }

    pub fn uses(&self, index: usize) -> bool {
        self.used().any(|used| used == index)
    }

    /// How many of its names are known.
    pub fn named(&self) -> usize {
        let is_known =
            |&index: &usize| self.uses(index) || columns::holds(&self.names[index]).is_some();
        (0..self.width()).filter(is_known).count()
    }

    fn has_words(&self) -> bool {
        !self.words.is_empty()
    }
}
