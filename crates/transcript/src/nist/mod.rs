//! NIST's trn, STM and CTM.
//!
//! Each has `records`, which borrow from the text and keep line numbers, labels and alternations
//! for a scorer that follows sclite's rules. Markup such as `{ a / b }` and `(uh)` stays in the text.

pub mod ctm;
pub mod stm;
pub mod trn;

use crate::layout::one_field;
use crate::{Format, Utterance};

/// The lines that are neither blank nor `;;` comments, trimmed, with their numbers.
fn data_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(";;"))
}

/// Takes the first field off `line`, if it has one.
fn next_field<'a>(line: &mut &'a str) -> Option<&'a str> {
    let end = line.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(line.len());
    let (field, rest) = line.split_at(end);
    *line = rest.trim_ascii_start();
    (!field.is_empty()).then_some(field)
}

/// `name` as a field, which may be neither empty nor the start of a comment.
fn field_or(name: Option<&str>, default: &str) -> String {
    let field = |name: &str| one_field(name).trim_start_matches(';').to_owned();
    let mut fields = name.into_iter().chain([default]).map(field);
    fields.find(|field| !field.is_empty()).unwrap_or_else(|| "unknown".to_owned())
}

/// The recording and channel fields of an utterance's lines.
fn source_fields(utterance: &Utterance, recording: &str) -> (String, String) {
    (
        field_or(utterance.recording.as_deref(), recording),
        field_or(utterance.channel.as_deref(), "1"),
    )
}

pub(crate) const RTTM: &str = "this is RTTM, which says who spoke when and holds no words";

pub(crate) fn is_rttm(line: &str) -> bool {
    let kind = line.split_ascii_whitespace().next();
    matches!(kind, Some("SPEAKER" | "SPKR-INFO")) && line.contains("<NA>")
}

/// Which of the three a text is, when its opening lines could hardly be prose.
pub(crate) fn detect(text: &str) -> Option<Format> {
    const LINES: usize = 20;
    data_lines(text).next()?;
    let all =
        |fits: &dyn Fn(&str) -> bool| data_lines(text).take(LINES).all(|(_, line)| fits(line));
    let decimals_at = |line: &str, first: usize| {
        let is_decimal = |field: &&str| field.contains('.') && field.parse::<f64>().is_ok();
        line.split_ascii_whitespace().skip(first).take(2).filter(is_decimal).count() == 2
    };
    let is_ctm =
        |line: &str| decimals_at(line, 2) && ctm::records(line).all(|record| record.is_ok());
    let is_id = |id: &str| {
        !id.contains(' ') && id.contains(|c: char| c.is_ascii_digit()) && id.parse::<f64>().is_err()
    };
    if all(&|line| is_ctm(line) || line.contains(" * <ALT")) {
        Some(Format::Ctm)
    } else if all(&|line| decimals_at(line, 3)) {
        Some(Format::Stm)
    } else if all(&|line| trn::split_id(line).is_some_and(|(_, id)| is_id(id))) {
        Some(Format::Trn)
    } else {
        None
    }
}
