//! Praat's TextGrid. The long and short forms hold the same values, with and without labels.

use std::fmt::Write;

use model::{Millis, Span, Transcript};

use super::layers::layers;
use super::speech;
use super::tier::{Interval, Tier};
use crate::error::{Malformed, quoted};
use crate::selection::Parsed;
use crate::time::{Seconds, ordered, seconds};

const CHRONOLOGICAL: &str = "Praat chronological TextGrid text file";

/// A tier as it is read.
struct Stored {
    name: String,
    has_points: bool,
    intervals: Vec<Interval>,
}

pub(crate) fn parse(text: &str, wanted: &[String]) -> Result<Parsed, Malformed> {
    let mut values = Values { text, rest: text, last: 0 };
    let kind = values.string().unwrap_or_default();
    let is_chronological = kind == CHRONOLOGICAL;
    if !is_chronological
        && (!kind.starts_with("ooTextFile") || values.string().unwrap_or_default() != "TextGrid")
    {
        return Err(Malformed::at(
            1,
            "a TextGrid saved as text opens with `File type = \"ooTextFile\"` and `Object class = \"TextGrid\"`",
        ));
    }
    values.span()?;
    let count =
        if !is_chronological && values.next()? == "<absent>" { 0 } else { values.count()? };
    let mut tiers = Vec::new();
    for _ in 0..count {
        let mut tier = values.heading()?;
        for _ in 0..if is_chronological { 0 } else { values.count()? } {
            values.read_label(&mut tier)?;
        }
        tiers.push(tier);
    }
    // In the chronological form, all labels follow the headings, each behind its tier's number.
    while let Ok(number) = values.next() {
        let index = number.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        match index.and_then(|index| tiers.get_mut(index)) {
            Some(tier) if is_chronological => values.read_label(tier)?,
            _ => return Err(values.fault("there is more here than the `size` above announces")),
        }
    }
    speech::read(tiers.into_iter().map(|it| Tier::named(&it.name, it.intervals)).collect(), wanted)
}

/// The numbers, strings and flags of a Praat file.
struct Values<'a> {
    text: &'a str,
    rest: &'a str,
    /// Where the latest one starts.
    last: usize,
}

impl<'a> Values<'a> {
    fn heading(&mut self) -> Result<Stored, Malformed> {
        let class = self.string()?;
        if !["IntervalTier", "TextTier"].contains(&class.as_str()) {
            let class = quoted(&class);
            return Err(self
                .fault(format!("expected a tier's class, not {class}; is a `size` above wrong?")));
        }
        let name = self.string()?;
        self.span()?;
        Ok(Stored { name, has_points: class == "TextTier", intervals: Vec::new() })
    }

    /// Points are not speech, and are passed over.
    fn read_label(&mut self, tier: &mut Stored) -> Result<(), Malformed> {
        if tier.has_points {
            return self.time().and_then(|_| self.string()).map(drop);
        }
        tier.intervals.push(Interval { span: self.span()?, label: self.string()? });
        Ok(())
    }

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

    fn span(&mut self) -> Result<Span, Malformed> {
        let (start, end) =
            ordered(self.time()?, self.time()?).map_err(|cause| self.fault(cause))?;
        Ok(Span { start, end })
    }

    fn fault(&self, cause: impl std::fmt::Display) -> Malformed {
        Malformed::at_byte(self.text, self.last, cause)
    }
}

/// The long form.
pub(crate) fn render(transcript: &Transcript) -> Option<String> {
    let layers = layers(transcript)?;
    let mut tiers = Vec::new();
    for layer in &layers {
        tiers.extend(layer.tiers().map(|(role, intervals)| (layer.name(role), intervals)));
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
fn without_gaps(intervals: &[(Millis, String)], end: u64) -> Vec<(Millis, &str)> {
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
