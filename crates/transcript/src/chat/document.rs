//! A file's lines, grouped into headers and utterances.

use std::ops::Range;

use super::main_tier;
use super::utterance::{Tier, Utterance};
use crate::error::Malformed;

const MAIN_TIER_RULE: &str = "an utterance starts with `*`, the speaker's code and a colon";

/// A CHAT file. Every span in it is a range of bytes of [`Document::source`].
#[derive(Debug, Clone, PartialEq)]
pub struct Document {
    source: String,
    pub(super) headers: Vec<Tier>,
    utterances: Vec<Utterance>,
    faults: Vec<Malformed>,
}

/// The `@Media` header.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Media<'a> {
    /// The recording's file name, without its extension.
    pub name: &'a str,
    /// `audio` or `video`.
    pub kind: &'a str,
    /// `unlinked`, `missing` or `notrans`.
    pub status: Option<&'a str>,
}

impl Document {
    /// Reads CHAT. Unknown lines and codes are carried through, and dependent tiers are not checked.
    pub fn parse(text: impl Into<String>) -> Result<Self, Malformed> {
        let document = Self::parse_around_faults(text.into())?;
        document.faults.first().cloned().map_or(Ok(document), Err)
    }

    /// A malformed utterance is carried through with its tiers, and listed among the faults.
    pub(crate) fn parse_around_faults(source: String) -> Result<Self, Malformed> {
        let mut document = Self { source, headers: vec![], utterances: vec![], faults: vec![] };
        let mut is_under_fault = false;
        let mut conversation_analysis = false;
        for (line, span) in logical_lines(&document.source) {
            let text = &document.source[span.clone()];
            match text.as_bytes()[0] {
                b'@' => {
                    document.headers.push(tier(&document.source, span));
                    conversation_analysis |= document
                        .headers
                        .last()
                        .is_some_and(|header| header.is("Options") && lists(&header.text, "CA"));
                }
                b'%' => {
                    if let Some(utterance) =
                        document.utterances.last_mut().filter(|_| !is_under_fault)
                    {
                        utterance.tiers.push(tier(&document.source, span));
                    }
                }
                first => match text.strip_prefix('*').and_then(speaker) {
                    Some(code) => {
                        let mut utterance = Utterance::new(code.trim_end(), line, span.clone());
                        let body = span.start + code.len() + 2..span.end;
                        main_tier::read(
                            &document.source,
                            body,
                            conversation_analysis,
                            &mut utterance,
                        );
                        utterance.words.shrink_to_fit();
                        document.utterances.push(utterance);
                        is_under_fault = false;
                    }
                    // Above `@Begin` it is a title; below, passing over it would drop words.
                    None if document.headers.is_empty() && document.utterances.is_empty() => {}
                    None if first != b'*' && !text.contains(char::is_alphanumeric) => {}
                    None => {
                        document.faults.push(Malformed::at(line, MAIN_TIER_RULE));
                        is_under_fault = true;
                    }
                },
            }
        }
        if document.utterances.is_empty() && document.header("Begin").is_none() {
            return Err(Malformed::whole(
                "this is not CHAT: it has no `@Begin` and no `*SPEAKER:` line",
            ));
        }
        Ok(document)
    }

    /// The text that was read.
    pub fn source(&self) -> &str {
        &self.source
    }

    pub(crate) fn faults(&self) -> &[Malformed] {
        &self.faults
    }

    /// The main tiers, each with its dependent tiers.
    pub fn utterances(&self) -> &[Utterance] {
        &self.utterances
    }

    /// The first header of this name, which is given without `@` and in any letter case.
    pub fn header(&self, name: &str) -> Option<&Tier> {
        self.headers.iter().find(|header| header.is(name))
    }

    /// The first of `@Languages`, unless it is undetermined.
    pub fn language(&self) -> Option<&str> {
        let first = self.header("Languages")?.text.split([',', ' ']).next()?;
        (!matches!(first, "" | "und")).then_some(first)
    }

    /// Whether `@Options` lists `option`.
    pub fn has_option(&self, option: &str) -> bool {
        self.header("Options").is_some_and(|header| lists(&header.text, option))
    }

    /// Whether the file asks not to be timed, with `NoAlign` or the older `dummy`.
    pub fn declines_alignment(&self) -> bool {
        self.has_option("NoAlign") || self.has_option("dummy")
    }

    /// The recording that the file names.
    pub fn media(&self) -> Option<Media<'_>> {
        let mut fields = self.header("Media")?.text.split(',').map(str::trim);
        Some(Media {
            name: fields.next()?,
            kind: fields.next().unwrap_or("audio"),
            status: fields.next(),
        })
    }

    /// The file's way of ending a line.
    pub(super) fn newline(&self) -> &'static str {
        match self.source.find(['\r', '\n']).map(|at| &self.source.as_bytes()[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }
}

fn lists(list: &str, item: &str) -> bool {
    list.split(',').any(|listed| listed.trim().eq_ignore_ascii_case(item))
}

/// What stands before the colon, if that is one word.
fn speaker(line: &str) -> Option<&str> {
    let code = line.split_once(':')?.0;
    (!code.is_empty() && !code.trim_end_matches(' ').contains(char::is_whitespace)).then_some(code)
}

fn lacks_its_star(line: &str) -> bool {
    speaker(line).is_some_and(|code| {
        code.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
            && line[code.len()..].starts_with(":\t")
    })
}

fn tier(source: &str, span: Range<usize>) -> Tier {
    let line = &source[span.start + 1..span.end];
    let (name, text) = line.split_once([':', '\t', '\r', '\n']).unwrap_or((line, ""));
    let lines = text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty());
    Tier { name: name.trim_end().to_owned(), text: lines.collect::<Vec<_>>().join(" "), span }
}

/// Each line with its continuation lines, and the number of its first. A span holds no final line
/// break, and is never empty.
fn logical_lines(source: &str) -> Vec<(usize, Range<usize>)> {
    let mut lines = Vec::<(usize, Range<usize>)>::new();
    let mut at = source.len() - source.trim_start_matches('\u{feff}').len();
    let mut number = 0;
    while at < source.len() {
        let rest = &source[at..];
        let length = rest.bytes().position(|b| b == b'\n' || b == b'\r').unwrap_or(rest.len());
        let (line, end) = (&rest[..length], at + length);
        number += 1;
        let unindented = line.trim_start();
        if !unindented.is_empty() {
            match lines.last_mut() {
                Some((_, open)) if continues(&source[open.clone()], line) => open.end = end,
                _ => lines.push((number, end - unindented.len()..end)),
            }
        }
        at = end + if rest[length..].starts_with("\r\n") { 2 } else { 1 };
    }
    lines
}

/// CHAT continues a line after a tab. Editors also indent with spaces, or wrap with no indent.
fn continues(open: &str, line: &str) -> bool {
    let unindented = line.trim_start();
    if line.starts_with('\t') {
        true
    } else if unindented.starts_with(['@', '*', '%']) || lacks_its_star(unindented) {
        false
    } else {
        let is_finished = open.trim_end().ends_with(['.', '?', '!', super::bullet::DELIMITER]);
        unindented.len() < line.len() || !open.starts_with('*') || !is_finished
    }
}
