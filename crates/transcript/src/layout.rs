//! What the writers share: a place in time for every word, whether or not it came with one.

use model::{Content, Millis, Span, Status, Timing, Utterance};
use unicode_width::UnicodeWidthStr;

use crate::time::millis;

/// How long an untimed word is taken to last where no neighbour limits it, in milliseconds.
const NOMINAL_WORD: u64 = 300;

/// An utterance with times throughout.
pub(crate) struct Placed<'a> {
    pub utterance: &'a Utterance,
    /// Its speaker, or else its channel if the transcript has several.
    pub voice: Option<&'a str>,
    pub span: Millis,
    pub words: Vec<PlacedWord<'a>>,
    /// Whether any word came with its own times.
    pub has_word_times: bool,
}

pub(crate) struct PlacedWord<'a> {
    pub text: &'a str,
    /// How wide it is on a screen.
    pub columns: usize,
    pub span: Millis,
    pub confidence: Option<f64>,
    pub status: Status,
    pub is_joined: bool,
}

/// Something to place: the times it came with, and its share of a gap if it has none.
struct Slot {
    start: Option<u64>,
    end: Option<u64>,
    words: usize,
}

impl Slot {
    fn new(timing: Timing, words: usize) -> Self {
        Self { start: timing.start().map(millis), end: timing.end().map(millis), words }
    }
}

/// Places each utterance that has words or times, in order. Untimed utterances
/// and words share the gap between their timed neighbours. `None` if there are words but no times.
pub(crate) fn place(utterances: &[Utterance]) -> Option<Vec<Placed<'_>>> {
    let kept = |utterance: &&Utterance| utterance.is_timed() || !utterance.text().trim().is_empty();
    let utterances: Vec<&Utterance> = utterances.iter().filter(kept).collect();
    if !utterances.is_empty() && !utterances.iter().any(|utterance| utterance.is_timed()) {
        return None;
    }
    let same_recording = |a: &&Utterance, b: &&Utterance| a.recording == b.recording;
    Some(utterances.chunk_by(same_recording).flat_map(place_recording).collect())
}

fn place_recording<'a>(utterances: &[&'a Utterance]) -> Vec<Placed<'a>> {
    let words: Vec<_> = utterances.iter().map(|utterance| word_slots(utterance)).collect();
    let outline = |(utterance, (_, slots)): (&&Utterance, &(_, Vec<Slot>))| {
        let own = Slot::new(utterance.timing, slots.len().max(1));
        let times = || slots.iter().flat_map(|slot| slot.start.into_iter().chain(slot.end));
        Slot { start: times().chain(own.start).min(), end: times().chain(own.end).max(), ..own }
    };
    let outlines: Vec<Slot> = utterances.iter().zip(&words).map(outline).collect();
    let spans = fill(&outlines, None);
    let has_channels = utterances.iter().any(|it| it.channel != utterances[0].channel);
    let mut placed = Vec::with_capacity(utterances.len());
    for ((&utterance, (mut words, slots)), span) in utterances.iter().zip(words).zip(spans) {
        for (word, span) in words.iter_mut().zip(fill(&slots, Some(span))) {
            word.span = span;
        }
        let has_word_times = slots.iter().any(|slot| slot.start.or(slot.end).is_some());
        let voice = if has_channels { utterance.voice() } else { utterance.speaker.as_deref() };
        placed.push(Placed { utterance, voice, span, words, has_word_times });
    }
    placed
}

fn word_slots<'a>(utterance: &'a Utterance) -> (Vec<PlacedWord<'a>>, Vec<Slot>) {
    let unplaced = |text: &'a str| {
        let columns = if text.is_ascii() { text.len() } else { text.width() };
        let (span, status) = (Span::default(), Status::Unaligned);
        PlacedWord { text, columns, span, confidence: None, status, is_joined: false }
    };
    match &utterance.content {
        Content::Text(text) => text
            .split_whitespace()
            .map(|text| (unplaced(text), Slot::new(Timing::Untimed, 1)))
            .unzip(),
        Content::Words(words) => words
            .iter()
            .filter(|word| !word.text.trim().is_empty())
            .map(|word| {
                let (confidence, status, is_joined) =
                    (word.confidence, word.status(), word.is_joined);
                let placed =
                    PlacedWord { confidence, status, is_joined, ..unplaced(word.text.trim()) };
                (placed, Slot::new(word.timing, 1))
            })
            .unzip(),
    }
}

/// Gives every slot a span. Each missing time lies between the known ones around it, by word count.
fn fill(slots: &[Slot], within: Option<Millis>) -> Vec<Millis> {
    // Every start and end in order, with the number of words before it.
    let mut edges = Vec::with_capacity(2 * slots.len() + 2);
    let mut words = 0;
    edges.push((within.map(|span| span.start), 0));
    for slot in slots {
        edges.push((slot.start, words));
        words += slot.words as u64;
        edges.push((slot.end, words));
    }
    edges.push((within.map(|span| span.end), words));

    let mut times = Vec::with_capacity(edges.len());
    let mut before: Option<(u64, u64)> = None;
    for run in edges.split_inclusive(|(time, _)| time.is_some()) {
        let (known, last) = run[run.len() - 1];
        let lead_in = || (known.unwrap_or(0).saturating_sub(last * NOMINAL_WORD), 0);
        let (from, first) = before.unwrap_or_else(lead_in);
        let to = known.unwrap_or(from + (last - first) * NOMINAL_WORD);
        let per_word = to.saturating_sub(from) as f64 / (last - first).max(1) as f64;
        let between = |at: u64| from + (per_word * (at - first) as f64).round() as u64;
        times.extend(run.iter().map(|&(time, at)| time.unwrap_or_else(|| between(at))));
        before = Some((to, last));
    }
    let span = |pair: &[u64]| Span { start: pair[0], end: pair[1].max(pair[0]) };
    times[1..].chunks_exact(2).map(span).collect()
}

/// The words of `text`, one space apart.
pub(crate) fn one_line(text: &str) -> String {
    joined(text.split_whitespace(), ' ')
}

/// `name` as a single field of a line.
pub(crate) fn one_field(name: &str) -> String {
    joined(name.split_whitespace(), '_')
}

fn joined<'a>(parts: impl IntoIterator<Item = &'a str>, separator: char) -> String {
    let mut text = String::new();
    for part in parts {
        if !text.is_empty() {
            text.push(separator);
        }
        text.push_str(part);
    }
    text
}
