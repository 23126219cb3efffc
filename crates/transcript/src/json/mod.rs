//! JSON and JSON Lines: our own, manifests, and what recognisers write.
//!
//! The dialects differ little but in their keys, so one lenient [`node::Node`] reads them all,
//! in one pass that knows the line of each fault.

mod node;
mod own;
mod services;
mod split_tokens;
mod values;
mod words;

use serde_json::Deserializer;

use crate::assemble::{Side, from_rows, is_in_millis, millis_to_seconds};
use crate::{Content, Malformed, Transcript, Utterance};
use node::{Found, Node};
pub(crate) use own::render;
pub(crate) use split_tokens::mended;
use values::Loose;

const UNKNOWN: &str = "this JSON is no known transcript: \
    expected objects with `utterances`, `segments`, `words`, `results` or `text`";

pub(crate) fn parse(text: &str, side: Side) -> Result<Transcript, Malformed> {
    let records = match records(text) {
        Err(_) if text.contains("NaN") || text.contains("Infinity") => records(&without_nan(text)),
        records => records,
    }?;
    let language = records.iter().find_map(|record| record.language.clone());
    if records.iter().all(|record| record.is_own) {
        let rows = records.into_iter().flat_map(|record| record.rows);
        return Ok(Transcript { language, ..rows.map(|row| row.utterance).collect() });
    }
    let (says_millis, is_alone) =
        (records.iter().any(|record| record.says_millis), records.len() == 1);
    let mut rows = Vec::with_capacity(records.len());
    let has_predictions = records.iter().any(|record| record.is_predicted);
    for mut record in records {
        match (side, record.reference, &mut record.rows[..]) {
            (Side::Reference, Some(text), [row]) => row.utterance.content = Content::Text(text),
            // Its reference must not stand in for a prediction that it lacks.
            (Side::Prediction, _, [row]) if has_predictions && !record.is_predicted => {
                row.utterance.content = Content::default();
            }
            _ => {}
        }
        // A service's job number pairs with nothing in another file.
        if is_alone && record.rows.iter().any(|row| row.utterance.is_timed() && row.audio.is_none())
        {
            for row in &mut record.rows {
                row.utterance.id = None;
            }
        }
        rows.append(&mut record.rows);
    }
    let mut transcript = Transcript { language, ..from_rows(rows) };
    transcript.utterances.iter_mut().for_each(trim);
    let has_words = |utterance: &Utterance| matches!(utterance.content, Content::Words(_));
    if says_millis || (transcript.utterances.iter().all(has_words) && is_in_millis(&transcript)) {
        millis_to_seconds(&mut transcript);
    }
    Ok(transcript)
}

fn trim(utterance: &mut Utterance) {
    if let Content::Text(text) = &mut utterance.content
        && text.trim().len() < text.len()
    {
        *text = text.trim().to_owned();
    }
}

/// The top-level objects, whether they stand alone, in a list or one to a line.
fn records(text: &str) -> Result<Vec<Found>, Malformed> {
    let mut records = Vec::new();
    let mut stream = Deserializer::from_str(text).into_iter::<Loose<Node>>();
    loop {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        let Some(value) = stream.next() else { return Ok(records) };
        let values = match value.map_err(malformed)? {
            Loose::List(values) => values,
            value => vec![value],
        };
        for value in values {
            match value {
                Loose::Object(Node(Some(found))) => records.push(found),
                _ => return Err(Malformed::at_byte(text, start, UNKNOWN)),
            }
        }
    }
}

fn malformed(error: serde_json::Error) -> Malformed {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let cause: String = match cause.strip_prefix("EOF while parsing") {
        Some(what) => format!("the JSON stops in the middle of{what}"),
        None if cause.starts_with("recursion limit") => "the JSON nests over 128 deep".to_owned(),
        None => cause.chars().take(200).collect(),
    };
    Malformed::at(error.line().max(1), format!("{cause} (column {})", error.column()))
}

/// Python writes `NaN` and `Infinity`, which JSON lacks; they become `null`.
fn without_nan(mut text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let (mut in_string, mut escaped) = (false, false);
    while let Some(c) = text.chars().next() {
        let mut after =
            ["NaN", "Infinity", "-Infinity"].iter().filter_map(|name| text.strip_prefix(name));
        if !in_string && let Some(rest) = after.next() {
            out += "null";
            text = rest;
            continue;
        }
        in_string ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        out.push(c);
        text = &text[c.len_utf8()..];
    }
    out
}
