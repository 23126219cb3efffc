//! The `sgml` report, which `sc_stats`, `rover` and `sclite -P` read.
//!
//! Those programs know no entities, so words such as `<unk>` are written as they are.

use std::io::{self, Write};

use wer::Op;
use wer::sclite::{Case, Step};

use crate::sclite::System;
use crate::sclite::system::{Detail, Segment};

pub(super) fn write(system: &System, out: &mut dyn Write) -> io::Result<()> {
    let (detail, rules) = (&system.detail, system.detail.lexicon.rules());
    let flag = |is_set| if is_set { "TRUE" } else { "FALSE" };
    writeln!(
        out,
        concat!(
            r#"<SYSTEM title="{}" ref_fname="{}" hyp_fname="{}" creation_date="" format="2.4" "#,
            r#"frag_corr="{}" opt_del="{}" weight_ali="FALSE" weight_filename="">"#,
        ),
        system.title,
        system.reference.display(),
        system.hypothesis.display(),
        flag(rules.match_fragments),
        flag(rules.forgive_optional),
    )?;
    for (tag, is_category) in [("LABEL", false), ("CATEGORY", true)] {
        for defined in detail.definitions.iter().filter(|d| d.is_category == is_category) {
            let (id, title, text) = (&defined.id, &defined.title, &defined.description);
            writeln!(out, "<{tag} id=\"{id}\" title=\"{title}\" desc=\"{text}\">\n</{tag}>")?;
        }
    }
    for speaker in &system.speakers {
        writeln!(out, r#"<SPEAKER id="{}">"#, speaker.name)?;
        for &sequence in &speaker.segments {
            let segment = &detail.segments[sequence];
            write_opening(detail, segment, sequence, out)?;
            for (index, step) in segment.aligned.steps(&detail.lexicon).enumerate() {
                out.write_all(if index == 0 { b"" } else { b":" })?;
                write_step(detail, step, segment.heading.place.is_some(), out)?;
            }
            writeln!(out, "\n</PATH>")?;
        }
        writeln!(out, "</SPEAKER>")?;
    }
    writeln!(out, "</SYSTEM>")
}

fn write_opening(
    detail: &Detail,
    Segment { heading, aligned }: &Segment,
    sequence: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (rules, place) = (detail.lexicon.rules(), heading.place.as_deref());
    let steps = aligned.counts.ref_length() + aligned.counts.insertions;
    write!(out, r#"<PATH id="({})" word_cnt="{steps}""#, heading.id)?;
    if let Some(labels) = place.and_then(|place| place.labels.as_ref()) {
        write!(out, r#" labels="<{labels}>""#)?;
    }
    if let Some(place) = place {
        write!(out, r#" file="{}" channel="{}""#, place.recording, place.channel)?;
    }
    write!(out, r#" sequence="{sequence}""#)?;
    if let Some((start, end)) = place.and_then(|place| place.span) {
        write!(out, r#" R_T1="{:.3}" R_T2="{:.3}""#, start as f32, end as f32)?;
    }
    if rules.case == Case::Sensitive {
        write!(out, r#" case_sense="1""#)?;
    }
    if rules.characters.is_some() {
        write!(out, r#" char_align="1""#)?;
    }
    if place.is_some() {
        let reference = if detail.has_reference_times { "r_t1+t2," } else { "" };
        let confidence = if detail.has_confidences { ",h_conf" } else { "" };
        write!(out, r#" word_aux="{reference}h_t1+t2{confidence}""#)?;
    }
    writeln!(out, ">")
}

fn write_step(detail: &Detail, step: Step, is_timed: bool, out: &mut dyn Write) -> io::Result<()> {
    let lexicon = &detail.lexicon;
    out.write_all(super::letter(step.op).as_bytes())?;
    for word in [step.reference, step.hypothesis] {
        match word.map(|word| lexicon.spelling(word)) {
            Some(word) => write!(out, r#","{}{}""#, word.text.replace(';', r"\;"), word.tags)?,
            None if step.op == Op::Match => write!(out, r#","""#)?,
            None => write!(out, ",")?,
        }
    }
    let timing = |word| super::fields::timing(lexicon, step.op, word);
    let timed = [(step.reference, detail.has_reference_times), (step.hypothesis, is_timed)];
    for (word, _) in timed.into_iter().filter(|&(_, is_shown)| is_shown) {
        match timing(word) {
            Some(word) => write!(out, ",{:.3}+{:.3}", word.start, word.start + word.duration)?,
            None => write!(out, ",")?,
        }
    }
    match timing(step.hypothesis) {
        _ if !detail.has_confidences => Ok(()),
        Some(word) => write!(out, ",{:.6}", word.confidence.unwrap_or(0.0)),
        None => write!(out, ","),
    }
}
