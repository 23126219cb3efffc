//! Praat's TextGrid. The long and short forms hold the same values, with and without labels.

use std::fmt::Write;

use super::lanes::lanes;
use super::speech::{self, Interval, Tier};
use crate::error::quoted;
use crate::layout::Span;
use crate::time::{Seconds, ordered, seconds};
use crate::{Malformed, Transcript};

pub(crate) fn parse(text: &str) -> Result<Transcript, Malformed> {
    let mut values = Values { text, rest: text, last: 0 };
    let mut opening = || values.string().unwrap_or_default();
    if !opening().starts_with("ooTextFile") || opening() != "TextGrid" {
        return Err(Malformed::at(
            1,
            "a TextGrid saved as text opens with `File type = \"ooTextFile\"` and `Object class = \"TextGrid\"`",
        ));
    }
    values.span()?;
    let count = if values.next()? == "<absent>" { 0 } else { values.count()? };
    let mut tiers = Vec::new();
    for _ in 0..count {
        let class = values.string()?;
        if !["IntervalTier", "TextTier"].contains(&class.as_str()) {
            return Err(values.fault(format!(
                "expected a tier's class, not {}; is a `size` above wrong?",
                quoted(&class)
            )));
        }
        let name = values.string()?;
        values.span()?;
        let mut intervals = Vec::new();
        for _ in 0..values.count()? {
            if class == "TextTier" {
                values.time().and_then(|_| values.string())?;
            } else {
                let (start, end) = values.span()?;
                intervals.push(Interval { start, end, label: values.string()? });
            }
        }
        tiers.push(Tier::named(&name, intervals));
    }
    if values.next().is_ok() {
        return Err(values.fault("there is more here than the `size` above announces"));
    }
    speech::transcript(tiers)
}

/// The numbers, strings and flags of a Praat file.
struct Values<'a> {
    text: &'a str,
    rest: &'a str,
    /// Where the latest one starts.
    last: usize,
}

impl<'a> Values<'a> {
    fn next(&mut self) -> Result<&'a str, Malformed> {
        let mut is_assigned = false;
        loop {
            self.rest = self.rest.trim_start();
            let Some(first) = self.rest.chars().next() else {
                return Err(self.fault("the file ends before its last tier does"));
            };
            self.last = self.text.len() - self.rest.len();
            let until = |end: fn(char) -> bool| self.rest.find(end).unwrap_or(self.rest.len());
            let length = match first {
                '"' => self.string_length()?,
                '=' => 1,
                '!' => until(|c| c == '\n'),
                '[' => until(|c| c == ']' || c == '\n'),
                _ => until(|c| c.is_whitespace() || c == '='),
            };
            let (token, rest) = self.rest.split_at(length);
            self.rest = rest;
            if is_assigned || matches!(first, '"' | '<' | '-' | '.' | '0'..='9') {
                return Ok(token);
            }
            is_assigned = first == '=';
        }
    }

    /// A quotation mark inside a string is doubled.
    fn string_length(&self) -> Result<usize, Malformed> {
        let mut length = 0;
        while self.rest[length..].starts_with('"') {
            let inside = self.rest[length + 1..].find('"');
            length += 2 + inside.ok_or_else(|| self.fault("this quotation mark is not closed"))?;
        }
        Ok(length)
    }

    fn string(&mut self) -> Result<String, Malformed> {
        let token = self.next()?;
        let inside = token.strip_prefix('"').and_then(|token| token.strip_suffix('"'));
        let wrong =
            || self.fault(format!("expected text in quotation marks, not {}", quoted(token)));
        Ok(inside.ok_or_else(wrong)?.replace("\"\"", "\""))
    }

    fn count(&mut self) -> Result<usize, Malformed> {
        let token = self.next()?;
        token.parse().map_err(|_| self.fault(format!("{} is not a count", quoted(token))))
    }

    fn time(&mut self) -> Result<f64, Malformed> {
        seconds(self.next()?).map_err(|cause| self.fault(cause))
    }

    fn span(&mut self) -> Result<(f64, f64), Malformed> {
        ordered(self.time()?, self.time()?).map_err(|cause| self.fault(cause))
    }

    fn fault(&self, cause: impl std::fmt::Display) -> Malformed {
        Malformed::at_byte(self.text, self.last, cause)
    }
}

/// The long form.
pub(crate) fn render(transcript: &Transcript) -> Option<String> {
    let lanes = lanes(transcript)?;
    let mut tiers = Vec::new();
    for lane in &lanes {
        tiers.push((lane.name("utterances"), &lane.utterances[..]));
        tiers.extend((!lane.words.is_empty()).then(|| (lane.name("words"), &lane.words[..])));
    }
    if tiers.is_empty() {
        tiers.push(("utterances".to_owned(), &[]));
    }
    let ends = tiers.iter().filter_map(|(_, intervals)| intervals.last()).map(|(span, _)| span.end);
    let end = ends.max().unwrap_or(1000);
    let bounds = |indent: &str, Span { start, end }| {
        format!("{indent}xmin = {}\n{indent}xmax = {}\n", Seconds(start), Seconds(end))
    };
    let whole = Span { start: 0, end };
    let mut out = "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n".to_owned();
    let _ = write!(out, "{}tiers? <exists>\nsize = {}\nitem []:\n", bounds("", whole), tiers.len());
    for (number, (name, intervals)) in (1..).zip(tiers) {
        let intervals = without_gaps(intervals, end);
        let _ = writeln!(out, "    item [{number}]:\n        class = \"IntervalTier\"");
        let _ = writeln!(out, "        name = \"{}\"", name.replace('"', "\"\""));
        let _ = writeln!(
            out,
            "{}        intervals: size = {}",
            bounds("        ", whole),
            intervals.len()
        );
        for (number, (span, label)) in (1..).zip(intervals) {
            let _ = write!(out, "        intervals [{number}]:\n{}", bounds("            ", span));
            let _ = writeln!(out, "            text = \"{}\"", label.replace('"', "\"\""));
        }
    }
    Some(out)
}

/// Praat wants a tier covered from end to end.
fn without_gaps(intervals: &[(Span, String)], end: u64) -> Vec<(Span, &str)> {
    let gap = |start, end| (start < end).then_some((Span { start, end }, ""));
    let (mut covered, mut reached) = (Vec::new(), 0);
    for (span, label) in intervals {
        covered.extend(gap(reached, span.start));
        covered.push((*span, label.as_str()));
        reached = span.end;
    }
    covered.extend(gap(reached, end));
    covered
}
