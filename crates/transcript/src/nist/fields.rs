//! Lines and fields, as all three formats have them.

use model::Utterance;

use crate::layout::one_field;

/// The lines that are neither blank nor `;;` comments, trimmed, with their numbers.
pub(super) fn data_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with(";;"))
}

/// Takes the first field off `line`, if it has one.
pub(super) fn next_field<'a>(line: &mut &'a str) -> Option<&'a str> {
    let end = line.bytes().position(|byte| byte.is_ascii_whitespace()).unwrap_or(line.len());
    let (field, rest) = line.split_at(end);
    *line = rest.trim_ascii_start();
    (!field.is_empty()).then_some(field)
}

/// `name` as a field, which may be neither empty nor the start of a comment.
pub(super) fn field_or(name: Option<&str>, default: &str) -> String {
    let field = |name: &str| one_field(name).trim_start_matches(';').to_owned();
    let mut fields = name.into_iter().chain([default]).map(field);
    fields.find(|field| !field.is_empty()).unwrap_or_else(|| "unknown".to_owned())
}

/// The recording and channel fields of an utterance's lines.
pub(super) fn source_fields(utterance: &Utterance, recording: &str) -> (String, String) {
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
