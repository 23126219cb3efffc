//! ELAN's EAF. It is read as a stream, so nesting costs no stack, and no entity is ever expanded
//! but XML's own five.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};
use model::{Span, Transcript};
use quick_xml::escape::{escape, unescape};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::dependents::{Dependent, family};
use super::layers::layers;
use super::speech;
use super::tier::{Interval, Role, Tier};
use crate::error::{Malformed, quoted};
use crate::selection::Parsed;
use crate::time::{checked, ordered};

/// How far below its independent tier a dependent one is looked for.
const DEEPEST: usize = 16;

#[derive(Default)]
struct File<'a> {
    text: &'a str,
    is_eaf: bool,
    /// Each slot's time. One that has none stands at the time before it.
    slots: HashMap<&'a str, f64>,
    latest: f64,
    tiers: Vec<FileTier<'a>>,
    /// The linguistic types whose labels come from a controlled vocabulary.
    coded_types: HashSet<String>,
}

struct FileTier<'a> {
    id: String,
    parent: Option<String>,
    participant: Option<String>,
    kind: Option<String>,
    annotations: Vec<Annotation<'a>>,
}

struct Annotation<'a> {
    id: &'a str,
    anchor: Anchor<'a>,
    label: String,
}

#[derive(Clone, Copy)]
enum Anchor<'a> {
    Times(f64, f64),
    Annotation(&'a str),
}

pub(crate) fn parse(text: &str, wanted: &[String]) -> Result<Parsed, Malformed> {
    let mut reader = Reader::from_str(text);
    let mut file = File { text, ..File::default() };
    let (mut depth, mut in_value) = (0_usize, false);
    loop {
        let at = reader.buffer_position() as usize;
        let fault = |cause: String| Malformed::at_byte(text, at, cause);
        let event = reader.read_event().map_err(|error| fault(error.to_string()))?;
        let label = match &event {
            Event::Start(element) | Event::Empty(element) => {
                file.open(element).map_err(fault)?;
                if matches!(event, Event::Start(_)) {
                    depth += 1;
                    in_value = element.name().as_ref() == "ANNOTATION_VALUE";
                }
                continue;
            }
            Event::End(_) => {
                (depth, in_value) = (depth.saturating_sub(1), false);
                continue;
            }
            Event::Text(piece) if in_value => piece.xml10_content().into_owned(),
            Event::CData(piece) if in_value => piece.xml10_content().into_owned(),
            Event::GeneralRef(name) if in_value => {
                let entity = format!("&{};", name.xml10_content());
                let unknown =
                    |_| fault(format!("{} is not one of XML's entities", quoted(&entity)));
                unescape(&entity).map_err(unknown)?.into_owned()
            }
            Event::Eof if !file.is_eaf => return Err(Malformed::at(1, NOT_EAF)),
            Event::Eof if depth > 0 => {
                return Err(fault("the file ends inside an element".to_owned()));
            }
            Event::Eof => break,
            _ => continue,
        };
        if let Some(annotation) = file.tiers.last_mut().and_then(|tier| tier.annotations.last_mut())
        {
            annotation.label += &label;
        }
    }
    speech::read(file.into_tiers(!wanted.is_empty())?, wanted)
}

const NOT_EAF: &str = "an EAF file is XML whose root is <ANNOTATION_DOCUMENT>";

impl File<'_> {
    fn open(&mut self, element: &BytesStart<'_>) -> Result<(), String> {
        let optional = |name: &str| -> Result<Option<String>, String> {
            let attribute = element.try_get_attribute(name).map_err(|error| error.to_string())?;
            let value = attribute.map(|a| a.normalized_value(XmlVersion::Implicit1_0)).transpose();
            let value = value.map_err(|error| error.to_string())?;
            Ok(value.filter(|value| !value.trim().is_empty()).map(Into::into))
        };
        let required =
            |name: &str| optional(name)?.ok_or_else(|| format!("this element has no {name}"));
        // There are several ids to a word, so they stay in the text, as written.
        let text = self.text;
        let id = |name: &str| {
            let attribute = element.try_get_attribute(name).map_err(|error| error.to_string())?;
            let in_text = |value: &[u8]| {
                let start = value.as_ptr().addr().checked_sub(text.as_ptr().addr())?;
                text.get(start..start + value.len())
            };
            let id = attribute.and_then(|attribute| in_text(attribute.value.as_bytes()));
            id.ok_or_else(|| format!("this element has no {name}"))
        };
        let slot = |name: &str| {
            let id = id(name)?;
            self.slots
                .get(id)
                .copied()
                .ok_or_else(|| format!("there is no time slot {}", quoted(id)))
        };
        let anchor = match element.name().as_ref() {
            "ANNOTATION_DOCUMENT" => {
                self.is_eaf = true;
                None
            }
            _ if !self.is_eaf => return Err(NOT_EAF.to_owned()),
            "TIME_SLOT" => {
                if let Some(value) = optional("TIME_VALUE")? {
                    let millis: f64 = value
                        .trim()
                        .parse()
                        .map_err(|_| format!("{} is not a time", quoted(&value)))?;
                    self.latest = checked(millis / 1e3)?;
                }
                self.slots.insert(id("TIME_SLOT_ID")?, self.latest);
                None
            }
            "TIER" => {
                self.tiers.push(FileTier {
                    id: required("TIER_ID")?,
                    parent: optional("PARENT_REF")?,
                    participant: optional("PARTICIPANT")?,
                    kind: optional("LINGUISTIC_TYPE_REF")?,
                    annotations: Vec::new(),
                });
                None
            }
            "LINGUISTIC_TYPE" if optional("CONTROLLED_VOCABULARY_REF")?.is_some() => {
                self.coded_types.insert(required("LINGUISTIC_TYPE_ID")?);
                None
            }
            "ALIGNABLE_ANNOTATION" => Some((slot("TIME_SLOT_REF1")?, slot("TIME_SLOT_REF2")?))
                .map(|(start, end)| Anchor::Times(start, end)),
            "REF_ANNOTATION" => Some(Anchor::Annotation(id("ANNOTATION_REF")?)),
            _ => None,
        };
        if let Some(anchor) = anchor {
            let tier = self.tiers.last_mut().ok_or("this annotation is in no tier")?;
            if let (Anchor::Times(start, end), None) = (&anchor, &tier.parent) {
                ordered(*start, *end)?;
            }
            let id = id("ANNOTATION_ID")?;
            tier.annotations.push(Annotation { id, anchor, label: String::new() });
        }
        Ok(())
    }

    /// Every tier, each independent one before those that depend on it.
    fn into_tiers(mut self, is_named: bool) -> Result<Vec<Tier>, Malformed> {
        self.slots = HashMap::default();
        let annotations = || self.tiers.iter().flat_map(|tier| &tier.annotations);
        // Only the annotations that others refer to.
        let mut anchors = HashMap::default();
        for annotation in annotations() {
            if let Anchor::Annotation(id) = annotation.anchor {
                anchors.insert(id, None);
            }
        }
        for annotation in annotations() {
            anchors.entry(annotation.id).and_modify(|anchor| *anchor = Some(annotation.anchor));
        }
        let span = |anchor| {
            let upwards = std::iter::successors(Some(anchor), |anchor| match anchor {
                Anchor::Times(..) => None,
                Anchor::Annotation(id) => *anchors.get(id)?,
            });
            match upwards.take(DEEPEST).last()? {
                Anchor::Times(start, end) => Some(Span { start, end }),
                Anchor::Annotation(_) => None,
            }
        };
        let positions: HashMap<&str, usize> =
            self.tiers.iter().map(|it| &*it.id).zip(0..).collect();
        let parent = |&index: &usize| positions.get(self.tiers[index].parent.as_deref()?).copied();
        let root = |index| {
            std::iter::successors(Some(index), parent).take(DEEPEST).last().unwrap_or(index)
        };
        let roots: Vec<usize> = (0..self.tiers.len()).map(root).collect();

        let mut families = Vec::from_iter(self.tiers.iter().map(|_| (None, Vec::new())));
        for (stored, root) in self.tiers.into_iter().zip(roots) {
            let is_timed = stored
                .annotations
                .iter()
                .all(|it| matches!(it.anchor, Anchor::Times(start, end) if start < end));
            let interval =
                |Annotation { anchor, label, .. }| Some(Interval { span: span(anchor)?, label });
            let mut intervals: Vec<_> =
                stored.annotations.into_iter().filter_map(interval).collect();
            // The parts of a symbolic subdivision all have their parent's times.
            intervals.dedup_by(|next, kept| {
                let is_part = !is_timed && stored.parent.is_some() && next.span == kept.span;
                kept.label.extend(is_part.then_some([" ", &next.label]).into_iter().flatten());
                is_part
            });
            let mut tier = Tier::named(&stored.id, intervals);
            if stored.kind.as_ref().is_some_and(|kind| self.coded_types.contains(kind)) {
                tier.role = Role::Other;
            }
            tier.speaker = stored.participant.or(tier.speaker);
            match stored.parent {
                None => families[root].0 = Some(tier),
                Some(_) => families[root].1.push(Dependent { tier, is_timed }),
            }
        }
        let families =
            families.into_iter().filter_map(|(root, below)| Some(family(root?, below, is_named)));
        Ok(families.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }
}

const OPENING: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT AUTHOR="" DATE="1970-01-01T00:00:00Z" FORMAT="2.8" VERSION="2.8"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv2.8.xsd">
  <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">
"#;

const CLOSING: &str = r#"  <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="utterances" TIME_ALIGNABLE="true" GRAPHIC_REFERENCES="false"/>
  <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="words" TIME_ALIGNABLE="true" GRAPHIC_REFERENCES="false" CONSTRAINTS="Included_In"/>
  <CONSTRAINT STEREOTYPE="Included_In" DESCRIPTION="Timed annotations within the parent's interval; gaps are allowed"/>
</ANNOTATION_DOCUMENT>
"#;

pub(crate) fn render(transcript: &Transcript) -> Option<String> {
    // Annotation `n` lies between slots `2n - 1` and `2n`.
    let (mut slots, mut tiers) = (Vec::new(), String::new());
    for layer in layers(transcript)? {
        let participant =
            layer.speaker.as_deref().map(|name| format!(" PARTICIPANT=\"{}\"", xml(name)));
        let participant = participant.unwrap_or_default();
        let parent = format!(" PARENT_REF=\"{}\"", xml(&layer.name("utterances")));
        for (role, intervals) in layer.tiers() {
            let (kind, parent) =
                if role == "utterances" { (role, "") } else { ("words", &*parent) };
            let name = xml(&layer.name(role));
            let _ = writeln!(
                tiers,
                "  <TIER TIER_ID=\"{name}\" LINGUISTIC_TYPE_REF=\"{kind}\"{participant}{parent}>"
            );
            for (span, label) in intervals {
                let (first, second) = (slots.len() + 1, slots.len() + 2);
                slots.extend([(span.start, first), (span.end, second)]);
                let _ = writeln!(
                    tiers,
                    "    <ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID=\"a{}\" \
                    TIME_SLOT_REF1=\"ts{first}\" TIME_SLOT_REF2=\"ts{second}\">\
                    <ANNOTATION_VALUE>{}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>",
                    second / 2,
                    xml(label),
                );
            }
            tiers += "  </TIER>\n";
        }
    }
    let mut out = OPENING.to_owned();
    let _ =
        writeln!(out, "    <PROPERTY NAME=\"lastUsedAnnotationId\">{}</PROPERTY>", slots.len() / 2);
    out += "  </HEADER>\n  <TIME_ORDER>\n";
    slots.sort_unstable();
    for (time, id) in slots {
        let _ = writeln!(out, "    <TIME_SLOT TIME_SLOT_ID=\"ts{id}\" TIME_VALUE=\"{time}\"/>");
    }
    Some(out + "  </TIME_ORDER>\n" + &tiers + CLOSING)
}

/// Escaped, with the characters that XML cannot hold replaced.
fn xml(text: &str) -> String {
    escape(text).replace(|c| c < ' ' || matches!(c, '\u{fffe}' | '\u{ffff}'), "\u{fffd}")
}
