//! The top-level objects of a file, and the line of each fault.

use model::{Language, Span};
use serde::de::DeserializeOwned;
use serde_json::Deserializer;

use super::values::Loose;
use crate::assemble::Row;
use crate::error::{Malformed, quoted};

pub(super) const UNKNOWN: &str = "this JSON is no known transcript: \
    expected objects with `utterances`, `segments`, `words`, `results` or `text`";

/// What one top-level object says.
#[derive(Debug, Default)]
pub(super) struct Reply {
    pub rows: Vec<Row>,
    pub language: Option<Language>,
    pub untranscribed: Option<Vec<Span>>,
}

impl Reply {
    pub fn new(rows: impl IntoIterator<Item = impl Into<Row>>, language: Option<String>) -> Self {
        let rows = rows.into_iter().map(Into::into).collect();
        Self { rows, language: language.map(Language::new), untranscribed: None }
    }
}

/// The objects, whether they stand alone, in a list or one to a line, each with its first byte.
pub(super) fn records<T: DeserializeOwned>(text: &str) -> Result<Vec<(usize, T)>, Malformed> {
    let mut records = Vec::new();
    let mut stream = Deserializer::from_str(text).into_iter::<Loose<T>>();
    loop {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        let Some(value) = stream.next() else { return Ok(records) };
        let values = match value.map_err(malformed)? {
            Loose::List(values) => values,
            value => vec![value],
        };
        for value in values {
            let record = value.object().ok_or_else(|| Malformed::at_byte(text, start, UNKNOWN))?;
            records.push((start, record));
        }
    }
}

/// A service's reply to a job that failed, or is not done, must not pass for silence.
pub(super) fn require_finished(status: Option<&str>, error: Option<&str>) -> Result<(), String> {
    const UNFINISHED: [&str; 9] = [
        "error",
        "failed",
        "queued",
        "pending",
        "processing",
        "running",
        "in_progress",
        "cancelled",
        "rejected",
    ];
    let status = status.filter(|it| UNFINISHED.iter().any(|name| it.eq_ignore_ascii_case(name)));
    let error = error.filter(|error| !matches!(*error, "" | "false"));
    let said = [("status", status), ("error", error)].into_iter();
    let said: Vec<_> =
        said.filter_map(|(key, value)| Some(format!("its {key} is {}", quoted(value?)))).collect();
    match said.is_empty() {
        true => Ok(()),
        false => Err(format!("this job has given no transcript: {}", said.join(", and "))),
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
pub(super) fn without_nan(mut text: &str) -> String {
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
