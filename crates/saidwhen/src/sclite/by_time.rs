//! Pairing a CTM file's words with an STM or CTM reference, channel by channel.

use foldhash::{HashMap, HashSet};
use transcript::Malformed;
use transcript::nist::{ctm, stm};
use wer::sclite::{Case, Timeline, Timing, Token};

use super::input::{Error, Source};
use super::system::{Definition, Pairs, Place};

/// What a file holds for one channel of one recording.
struct Channel<T> {
    /// The recording's name and the channel's, case-folded.
    key: (String, String),
    first_line: usize,
    content: T,
}

/// A file's channels, in order of first appearance.
#[derive(Default)]
struct Channels<'a, T> {
    list: Vec<Channel<T>>,
    by_key: HashMap<(String, String), usize>,
    /// The last line's channel as written, which spares most lines the folding.
    latest: Option<((&'a str, &'a str), usize)>,
}

impl<'a, T: Default> Channels<'a, T> {
    fn get(&mut self, written: (&'a str, &'a str), line: usize, case: Case) -> &mut T {
        let index = match self.latest {
            Some((latest, index)) if latest == written => index,
            _ => {
                let key = (case.fold(written.0), case.fold(written.1));
                *self.by_key.entry(key.clone()).or_insert_with(|| {
                    self.list.push(Channel { key, first_line: line, content: T::default() });
                    self.list.len() - 1
                })
            }
        };
        self.latest = Some((written, index));
        &mut self.list[index].content
    }
}

impl<T> Channel<T> {
    fn place(&self) -> Place {
        let (recording, channel) = self.key.clone();
        Place { recording, channel, labels: None, span: None }
    }
}

pub(super) fn pair_with_segments(
    pairs: &mut Pairs,
    reference: &Source,
    hypothesis: &Source,
) -> Result<(), Error> {
    let case = pairs.options.rules.case;
    let mut channels = Channels::<Vec<stm::Record<'_>>>::default();
    for record in stm::records(&reference.text) {
        let record = record.map_err(|fault| reference.fault(fault))?;
        channels.get((record.recording, record.channel), record.line, case).push(record);
    }
    // Files that were joined repeat their definitions.
    let mut defined = HashSet::default();
    let definitions =
        stm::definitions(&reference.text).filter(|d| defined.insert((d.is_category, d.id)));
    pairs.definitions.extend(definitions.map(|definition| Definition {
        is_category: definition.is_category,
        id: definition.id.to_owned(),
        title: definition.title.to_owned(),
        description: definition.description.to_owned(),
    }));
    let timelines = hypothesis_for(&channels, pairs, reference, hypothesis)?;
    for (mut channel, timeline) in channels.list.into_iter().zip(timelines) {
        channel.content.sort_by(|a, b| a.start.total_cmp(&b.start));
        let ends: Vec<f64> = channel.content.iter().map(|segment| segment.end).collect();
        for (segment, heard) in channel.content.iter().zip(timeline.cut_at(&ends)) {
            if is_excluded(segment.text) {
                continue;
            }
            let said = reference.tokens(&mut pairs.lexicon, segment.line, segment.text)?;
            let place = Place {
                labels: segment.labels.map(|labels| case.fold(labels)),
                span: Some((segment.start, segment.end)),
                ..channel.place()
            };
            let speaker = case.fold(segment.speaker);
            pairs.push(&speaker, |n| format!("{speaker}-{n:03}"), Some(place), (said, heard));
        }
    }
    Ok(())
}

pub(super) fn pair_with_words(
    pairs: &mut Pairs,
    reference: &Source,
    hypothesis: &Source,
) -> Result<(), Error> {
    let (channels, _) = read_timelines(pairs, reference)?;
    let timelines = hypothesis_for(&channels, pairs, reference, hypothesis)?;
    for (channel, timeline) in channels.list.into_iter().zip(timelines) {
        let place = channel.place();
        let speaker = format!("{}-{}", place.recording, place.channel);
        for words in channel.content.cut_at_silences(timeline) {
            pairs.push(&speaker, |n| format!("{speaker}-{n:04}"), Some(place.clone()), words);
        }
    }
    Ok(())
}

/// Filters that strip punctuation leave the mark without its underscores.
fn is_excluded(text: &str) -> bool {
    let text = text.to_ascii_uppercase();
    text.contains(stm::EXCLUDED) || text.contains("IGNORETIMESEGMENTINSCORING")
}

/// The hypothesis's words for each of the reference's channels.
fn hypothesis_for<T>(
    channels: &Channels<'_, T>,
    pairs: &mut Pairs,
    reference: &Source,
    hypothesis: &Source,
) -> Result<Vec<Timeline>, Error> {
    let (heard, has_confidences) = read_timelines(pairs, hypothesis)?;
    pairs.has_confidences = has_confidences;
    let mut silent = channels.list.iter().filter(|c| !heard.by_key.contains_key(&c.key));
    if let Some(Channel { key: (recording, channel), .. }) = silent.next() {
        pairs.warnings.push(format!(
            "{} has no words for {} of the reference's {} channels, such as `{recording} {channel}`; \
            theirs count as deleted",
            hypothesis.path.display(),
            1 + silent.count(),
            channels.list.len(),
        ));
    }
    let mut timelines = vec![Timeline::default(); channels.list.len()];
    for Channel { key, first_line, content } in heard.list {
        let Some(&index) = channels.by_key.get(&key) else {
            let ((recording, channel), path) = (key, reference.path.display());
            let cause = format!("recording `{recording}`, channel `{channel}`, is not in {path}");
            return Err(hypothesis.fault(Malformed::at(first_line, cause)));
        };
        timelines[index] = content;
    }
    Ok(timelines)
}

/// A CTM file's channels, and whether any word has a confidence.
fn read_timelines<'a>(
    pairs: &mut Pairs,
    source: &'a Source,
) -> Result<(Channels<'a, Timeline>, bool), Error> {
    let mut channels = Channels::<Timeline>::default();
    let mut has_confidences = false;
    let mut open_lines = Vec::new();
    for record in ctm::records(&source.text) {
        let ctm::Record { line, recording, channel, entry } =
            record.map_err(|fault| source.fault(fault))?;
        let timeline = channels.get((recording, channel), line, pairs.options.rules.case);
        match entry {
            ctm::Entry::Word(ctm::TimedWord { text, start, duration, confidence, .. }) => {
                has_confidences |= confidence.is_some();
                timeline.push_word(
                    &mut pairs.lexicon,
                    text,
                    Timing { start, duration, confidence },
                );
            }
            ctm::Entry::Null => timeline.push_mark(Token::NULL),
            ctm::Entry::AltBegin => {
                open_lines.push(line);
                timeline.push_mark(Token::OPEN);
            }
            _ if !timeline.is_open() => {
                let fault = Malformed::at(line, "no <ALT_BEGIN> opens this alternation");
                return Err(source.fault(fault));
            }
            ctm::Entry::Alt => timeline.push_mark(Token::OR),
            ctm::Entry::AltEnd => {
                open_lines.pop();
                timeline.push_mark(Token::CLOSE);
            }
        }
    }
    match open_lines.pop() {
        Some(line) => {
            Err(source.fault(Malformed::at(line, "no <ALT_END> closes this alternation")))
        }
        None => Ok((channels, has_confidences)),
    }
}
