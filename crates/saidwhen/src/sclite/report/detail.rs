//! The `dtl` and `spk` reports: rates, then the commonest errors.

use std::cmp::Reverse;
use std::io::{self, Write};

use foldhash::HashMap;
use wer::{Counts, Op};

use super::fields::{percent, rounded};
use crate::sclite::system::Segment;
use crate::sclite::{Speaker, System, Tally};

const SUBSTITUTED_NOTE: &str = "\
* NOTE: The 'Substitution' words are those reference words
        for which the recognizer supplied an incorrect word.

";
const FALSE_NOTE: &str = "\
* NOTE: The 'Falsely Recognized' words are those hypothesis words
        which the recognizer incorrectly substituted for a reference word.
";

pub(super) fn overall(system: &System, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "DETAILED OVERALL REPORT FOR THE SYSTEM: {}", system.title)?;
    let segments = system.detail.segments.iter();
    write_rates(&system.total(), segments.clone(), out)?;
    write_errors(system, segments, out)
}

impl System {
    /// Writes the part of [`Report::Speakers`](super::Report::Speakers) for one of its speakers.
    pub fn write_speaker(&self, speaker: &Speaker, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "SCORING FOR SPEAKER: {}\n     of {}", speaker.name, self.title)?;
        let segments = speaker.segments.iter().filter_map(|&index| self.detail.segments.get(index));
        write_rates(&speaker.tally, segments.clone(), out)?;
        write_errors(self, segments, out)
    }
}

fn write_rates<'a>(
    tally: &Tally,
    segments: impl Iterator<Item = &'a Segment> + Clone,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (counts, words) = (tally.counts, tally.counts.ref_length());
    let shown = |percent: f64, whole| match whole {
        0 => " UNDEF%".to_owned(),
        _ => format!(" {:5.1}%", rounded(percent, 1)),
    };
    let share = |part, whole| format!("{}   ({part:4})", shown(percent(part, whole), whole));
    let sentences_with = |errors: fn(&Counts) -> usize| {
        let wrong = segments.clone().filter(|segment| errors(&segment.aligned.counts) > 0);
        share(wrong.count(), tally.sentences)
    };
    write!(
        out,
        "
SENTENCE RECOGNITION PERFORMANCE

 sentences                             {:15}
 with errors                           {}

   with substitions                    {}
   with deletions                      {}
   with insertions                     {}


WORD RECOGNITION PERFORMANCE

Percent Total Error       = {}

Percent Correct           = {}

Percent Substitution      = {}
Percent Deletions         = {}
Percent Insertions        = {}
Percent Word Accuracy     = {}


Ref. words                =           ({words:4})
Hyp. words                =           ({:4})
Aligned words             =           ({:4})

",
        tally.sentences,
        sentences_with(Counts::errors),
        sentences_with(|counts| counts.substitutions),
        sentences_with(|counts| counts.deletions),
        sentences_with(|counts| counts.insertions),
        share(counts.errors(), words),
        share(counts.hits, words),
        share(counts.substitutions, words),
        share(counts.deletions, words),
        share(counts.insertions, words),
        shown(100.0 - percent(counts.errors(), words), words),
        counts.hyp_length(),
        words + counts.insertions,
    )
}

fn write_errors<'a>(
    system: &System,
    segments: impl Iterator<Item = &'a Segment>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let lexicon = &system.detail.lexicon;
    let text = |word: Option<_>| word.map_or("", |word| lexicon.spelling(word).text.as_str());
    let mut errors: HashMap<(Op, &str, &str), usize> = HashMap::default();
    let steps = segments.flat_map(|segment| segment.aligned.steps(lexicon));
    for step in steps.filter(|step| step.op != Op::Match) {
        *errors.entry((step.op, text(step.reference), text(step.hypothesis))).or_default() += 1;
    }
    let mut list = |title: &str, kind: Op, name: fn(&str, &str) -> String, after: &str| {
        let mut named: HashMap<String, usize> = HashMap::default();
        for (&(_, said, heard), count) in errors.iter().filter(|((op, ..), _)| *op == kind) {
            *named.entry(name(said, heard)).or_default() += count;
        }
        let mut ranked: Vec<_> =
            named.iter().map(|(name, &count)| (Reverse(count), name)).collect();
        ranked.sort_unstable();
        writeln!(out, "{title:33}Total                 ({})", ranked.len())?;
        writeln!(out, "{:33}With >=  1 occurrences ({})\n", "", ranked.len())?;
        for (rank, (Reverse(count), name)) in (1..).zip(ranked) {
            writeln!(out, "{rank:4}: {count:4}  ->  {name}")?;
        }
        writeln!(out, "     -------\n{:10}\n\n\n{after}", named.values().sum::<usize>())
    };
    list("CONFUSION PAIRS", Op::Substitute, |said, heard| format!("{said} ==> {heard}"), "")?;
    list("INSERTIONS", Op::Insert, |_, heard| heard.to_owned(), "")?;
    list("DELETIONS", Op::Delete, |said, _| said.to_owned(), "")?;
    list("SUBSTITUTIONS", Op::Substitute, |said, _| said.to_owned(), SUBSTITUTED_NOTE)?;
    list("FALSELY RECOGNIZED", Op::Substitute, |_, heard| heard.to_owned(), FALSE_NOTE)
}
