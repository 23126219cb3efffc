//! Tables whose header names their columns: CSV, TSV and Rev's NLP.

mod header;
mod rows;

use model::{Transcript, Word};

use crate::assemble::{self, Piece, Row};
use crate::columns;
use crate::error::{Malformed, Setting};
use crate::format::Format;
use crate::selection::{Parsed, Part, Selection};
use header::Header;
pub(crate) use header::opened_by;

const NO_HEADER: &str = "no header names the column that holds the words; call it `text`, \
    and any others `id`, `speaker`, `start` and `end`";

pub(crate) fn parse(
    text: &str,
    format: Format,
    selection: &Selection,
) -> Result<Parsed, Malformed> {
    if text.trim().is_empty() {
        return Ok(Parsed::default());
    }
    let header = match (Header::find(text, selection), &selection.column) {
        (Some(header), _) => header,
        (None, None) => Header::implied(text)
            .ok_or_else(|| Malformed::at(1, NO_HEADER).settled_by(Setting::Column))?,
        (None, Some(wanted)) => {
            let names = Header::find(text, &Selection::default()).map(|header| header.names);
            let first_line = || text.trim_start().lines().take(1).map(str::to_owned).collect();
            return Err(columns::missing(wanted, names.unwrap_or_else(first_line)));
        }
    };
    let name = |index: usize| header.names[index].clone();
    let transcript = read(&header, text, format, header.words[0])?;
    for &rival in &header.words[1..] {
        if read(&header, text, format, rival)? != transcript {
            return Err(columns::tie(header.lines, &name(header.words[0]), &name(rival)));
        }
    }
    let others = (0..header.width()).filter(|&index| !header.uses(index)).map(name);
    let part = match format {
        // Its columns are fixed.
        Format::Nlp => Part::All,
        _ if header.lines == 0 => Part::All,
        _ => Part::Column { name: name(header.words[0]), others: others.collect() },
    };
    Ok(Parsed { part, ..transcript.into() })
}

fn read(
    header: &Header,
    text: &str,
    format: Format,
    words: usize,
) -> Result<Transcript, Malformed> {
    if format == Format::Nlp {
        let piece = |Row { utterance, confidence, .. }| Piece {
            word: Word::new(utterance.text(), utterance.timing).with_confidence(confidence),
            speaker: utterance.speaker,
            ..Piece::default()
        };
        let tokens = header.rows(text, words, false)?.into_iter().map(piece).collect();
        return Ok(assemble::turns(tokens).into_iter().collect());
    }
    let rows = match header.rows(text, words, true) {
        // Most programs that part cells by tabs or bars write quotation marks as they are.
        Err(_) if b"\t|".contains(&header.separator) => header.rows(text, words, false),
        rows => rows,
    }?;
    let mut transcript = assemble::from_rows(rows);
    let names_unit = header.places.iter().flatten().any(|place| place.per_second.is_some());
    if !names_unit && assemble::is_in_millis(&transcript) {
        assemble::millis_to_seconds(&mut transcript);
    }
    Ok(transcript)
}
