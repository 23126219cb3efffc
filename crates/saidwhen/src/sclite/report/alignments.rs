//! The `pralign` and `prf` reports: each reference above its hypothesis.

use std::io::{self, Write};
use std::iter::repeat_n;

use wer::Op;
use wer::sclite::{Case, Lexicon, Step, Timing, Token};

use crate::sclite::System;
use crate::sclite::system::Segment;

const HEADING: &str = "\n\n\t\tDUMP OF SYSTEM ALIGNMENT STRUCTURE\n\nSystem name:   ";
const LABEL_WIDTH: usize = "Eval: ".len();
const CONTINUED: &str = ">> ";
/// The narrowest column that has a time in it.
const TIMED_WIDTH: usize = 7;

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Reference,
    Hypothesis,
}

/// What a line shows for each step.
#[derive(Clone, Copy, PartialEq)]
enum Line {
    Words(Side),
    Starts(Side),
    Ends(Side),
    Confidences,
    Verdicts,
}

pub(super) fn by_speaker(system: &System, width: usize, out: &mut dyn Write) -> io::Result<()> {
    let lines = [Line::Words(Side::Reference), Line::Words(Side::Hypothesis), Line::Verdicts];
    let mut block = Block::new(&system.detail.lexicon, &lines, width);
    writeln!(out, "{HEADING}{}\n", system.title)?;
    write_speakers(system, out)?;
    for (index, speaker) in system.speakers.iter().enumerate() {
        let count = speaker.segments.len();
        writeln!(out, "Speaker sentences {index:3}:  {}   #utts: {count}", speaker.name)?;
        for segment in speaker.segments.iter().map(|&index| &system.detail.segments[index]) {
            write_heading(segment, out)?;
            if system.detail.lexicon.rules().case == Case::Sensitive {
                writeln!(out, "Attributes: Case_sensitve ")?;
            }
            block.write(segment, out)?;
        }
    }
    writeln!(out)
}

pub(super) fn in_order(system: &System, width: usize, out: &mut dyn Write) -> io::Result<()> {
    let (detail, rules) = (&system.detail, system.detail.lexicon.rules());
    write_preamble(system, out)?;
    let is_timed = detail.segments.iter().any(|segment| segment.heading.place.is_some());
    let lines = [
        (Line::Words(Side::Reference), true),
        (Line::Starts(Side::Reference), detail.has_reference_times),
        (Line::Ends(Side::Reference), detail.has_reference_times),
        (Line::Words(Side::Hypothesis), true),
        (Line::Starts(Side::Hypothesis), is_timed),
        (Line::Ends(Side::Hypothesis), is_timed),
        (Line::Confidences, detail.has_confidences),
        (Line::Verdicts, true),
    ];
    let lines: Vec<Line> = lines.iter().filter(|line| line.1).map(|line| line.0).collect();
    let mut block = Block::new(&detail.lexicon, &lines, width);
    let attributes = [
        if rules.characters.is_some() { "Character_align " } else { "" },
        if rules.case == Case::Sensitive { "Case_sensitve " } else { "" },
    ]
    .concat();
    for segment in &detail.segments {
        let (index, number) = (segment.heading.speaker, segment.heading.number);
        let Some(speaker) = system.speakers.get(index) else { continue };
        let (name, count) = (&speaker.name, speaker.segments.len());
        writeln!(out, "Speaker sentences {index:3}:  {name}   utt# {number} of {count}")?;
        write_heading(segment, out)?;
        if !attributes.is_empty() {
            writeln!(out, "Attributes: {attributes}")?;
        }
        if let Some((start, end)) = segment.heading.place.as_ref().and_then(|place| place.span) {
            writeln!(out, "Ref times: t1= {:.2} t2= {:.2}", start as f32, end as f32)?;
        }
        block.write(segment, out)?;
    }
    writeln!(out)
}

fn write_preamble(system: &System, out: &mut dyn Write) -> io::Result<()> {
    let (definitions, rules) = (&system.detail.definitions, system.detail.lexicon.rules());
    writeln!(out, "NIST_TEXT_ALIGNMENT\nVERSION 0.1\n{HEADING}{}", system.title)?;
    writeln!(out, "Ref file:      {}", system.reference.display())?;
    writeln!(out, "Hyp file:      {}\nCreation date: \"\"", system.hypothesis.display())?;
    if rules.match_fragments {
        writeln!(out, "Fragment Correct Flag Set")?;
    }
    if rules.forgive_optional {
        writeln!(out, "Optionally Deletable Flag Set")?;
    }
    writeln!(out, "\nSpeaker Count: {}", system.speakers.len())?;
    write_speakers(system, out)?;
    if !definitions.is_empty() {
        writeln!(out, "Utterance Label definitions:")?;
    }
    for (kind, is_category) in [("Category", true), ("Label", false)] {
        for defined in definitions.iter().filter(|defined| defined.is_category == is_category) {
            let (id, title, text) = (&defined.id, &defined.title, &defined.description);
            writeln!(out, r#"    {kind}: id: "{id}" title: "{title}" description: "{text}""#)?;
        }
    }
    writeln!(out)
}

fn write_speakers(system: &System, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "Speakers: ")?;
    for (index, speaker) in system.speakers.iter().enumerate() {
        writeln!(out, "{index:5}:  {}", speaker.name)?;
    }
    writeln!(out)
}

fn write_heading(Segment { heading, aligned }: &Segment, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "id: ({})", heading.id)?;
    if let Some(place) = &heading.place {
        if let Some(labels) = &place.labels {
            writeln!(out, "Labels: <{labels}>")?;
        }
        writeln!(out, "File: {}\nChannel: {}", place.recording, place.channel)?;
    }
    let wer::Counts { hits, substitutions, deletions, insertions } = aligned.counts;
    writeln!(out, "Scores: (#C #S #D #I) {hits} {substitutions} {deletions} {insertions}")
}

impl Side {
    fn of(self, step: Step) -> Option<Token> {
        if self == Self::Reference { step.reference } else { step.hypothesis }
    }
}

impl Line {
    fn label(self) -> &'static str {
        match self {
            Self::Words(Side::Reference) => "REF:  ",
            Self::Words(Side::Hypothesis) => "HYP:  ",
            Self::Starts(Side::Reference) => "R_T1: ",
            Self::Starts(Side::Hypothesis) => "H_T1: ",
            Self::Ends(Side::Reference) => "R_T2: ",
            Self::Ends(Side::Hypothesis) => "H_T2: ",
            Self::Confidences => "CONF: ",
            Self::Verdicts => "Eval: ",
        }
    }
}

/// Lines that are filled together, a step at a time. Widths are in bytes, as sclite's are.
struct Block<'a> {
    lexicon: &'a Lexicon,
    lines: Vec<(Line, Vec<u8>)>,
    page_width: usize,
    narrowest: usize,
}

impl<'a> Block<'a> {
    fn new(lexicon: &'a Lexicon, lines: &[Line], page_width: usize) -> Self {
        let is_timed = lines.contains(&Line::Starts(Side::Hypothesis));
        let lines = lines.iter().map(|&line| (line, Vec::new())).collect();
        Self { lexicon, lines, page_width, narrowest: if is_timed { TIMED_WIDTH } else { 0 } }
    }

    fn write(&mut self, segment: &Segment, out: &mut dyn Write) -> io::Result<()> {
        let lexicon = self.lexicon;
        let (mut prefix, mut used) = ("", 0);
        for step in segment.aligned.steps(lexicon) {
            let length = |word: Option<_>| word.map_or(0, |word| lexicon.spelling(word).text.len());
            let word_width = length(step.reference).max(length(step.hypothesis));
            let width = word_width.max(self.narrowest) + 1;
            if used > 0 && prefix.len() + LABEL_WIDTH + used + width >= self.page_width {
                self.flush(prefix, out)?;
                (prefix, used) = (CONTINUED, 0);
            }
            used += width;
            for (line, text) in &mut self.lines {
                let end = text.len() + width;
                write_cell(lexicon, *line, step, word_width, text)?;
                text.resize(end.max(text.len() + 1), b' ');
            }
        }
        if used == 0 { writeln!(out) } else { self.flush(prefix, out) }
    }

    fn flush(&mut self, prefix: &str, out: &mut dyn Write) -> io::Result<()> {
        for (line, text) in &mut self.lines {
            text.push(b'\n');
            write!(out, "{prefix}{}", line.label())?;
            out.write_all(text)?;
            text.clear();
        }
        writeln!(out)
    }
}

fn write_cell(
    lexicon: &Lexicon,
    line: Line,
    step: Step,
    word_width: usize,
    out: &mut Vec<u8>,
) -> io::Result<()> {
    let mut figure = |side: Side, decimals, of: fn(Timing) -> f64| {
        let timing = super::fields::timing(lexicon, step.op, side.of(step));
        timing.map_or(Ok(()), |timing| write!(out, "{:.decimals$}", of(timing)))
    };
    match line {
        Line::Starts(side) => figure(side, 2, |timing| timing.start)?,
        Line::Ends(side) => figure(side, 2, |timing| timing.start + timing.duration)?,
        Line::Confidences => figure(Side::Hypothesis, 4, |t| t.confidence.unwrap_or(0.0))?,
        Line::Words(side) => match (side.of(step).map(|w| &lexicon.spelling(w).text), step.op) {
            (Some(text), Op::Match) => out.extend(text.as_bytes()),
            (Some(text), _) => out.extend(lexicon.rules().case.capitals(text).as_bytes()),
            (None, Op::Match) => {}
            (None, _) => out.extend(repeat_n(b'*', word_width)),
        },
        Line::Verdicts if step.op == Op::Match => {}
        Line::Verdicts => out.extend(super::letter(step.op).as_bytes()),
    }
    Ok(())
}
