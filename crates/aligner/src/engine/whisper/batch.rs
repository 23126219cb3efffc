//! One hearing. The encoder costs the same for one second as for thirty, so short pieces of the
//! recording are spliced together and their texts read as one.

use std::ops::Range;

use acoustic::whisper::Language;
use acoustic::{Error, Whisper};
use model::Millis;
use whisper_dtw::{Focus, attention_share};

use super::recognition::{attention, unusable};
use super::samples::{FRAME_MS, SAMPLES_PER_MS, Samples};
use crate::tuning::whisper::{FEWEST_LETTERS, FREE_SURPRISE, JOIN, LEAST_CHARGED, NEAR, SPLICE};

/// The most audio in one hearing.
pub(super) const LONGEST: u64 = (Whisper::MAX_SAMPLES / SAMPLES_PER_MS) as u64;

/// A word for the decoder to read, or the part of one that lies in a piece.
#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub text: String,
    /// Its place in the passage's words, unless it only explains other speech.
    pub own: Option<usize>,
    pub is_recognised: bool,
    pub after_break: bool,
}

/// Up to [`LONGEST`] of audio, and all that is said in it.
#[derive(Debug, Clone)]
pub(super) struct Piece {
    pub passage: usize,
    pub audio: Millis,
    /// Where its words may be, if the hearing takes in more than `audio`.
    pub search: Millis,
    pub entries: Vec<Entry>,
}

/// Where an own entry was heard.
#[derive(Debug, Clone)]
pub(super) struct Hit {
    pub passage: usize,
    pub word: usize,
    pub span: Millis,
    pub fit: f64,
    pub attention: f64,
    pub is_recognised: bool,
    pub after_break: bool,
}

/// A piece in a batch.
struct Member {
    piece: Piece,
    segment: usize,
    rows: Range<usize>,
    /// For each entry, the rows of what is spoken.
    spoken: Vec<Range<usize>>,
}

#[derive(Default)]
pub(super) struct Batch {
    /// Each stretch of the recording, and where it starts in the hearing.
    segments: Vec<(Millis, u64)>,
    tokens: Vec<u32>,
    members: Vec<Member>,
}

/// Deals pieces into as few batches as their order allows.
pub(super) fn pack(model: &Whisper, pieces: Vec<Piece>) -> Vec<Batch> {
    let mut batches = Vec::<Batch>::new();
    for piece in pieces.into_iter().filter(|piece| piece.audio.length() >= FRAME_MS) {
        let (tokens, spoken) = tokenise(model, &piece.entries);
        let fits = |batch: &Batch| {
            let (segment, (audio, at)) = batch.segment_for(&piece);
            // The decoder could not tell two copies of one sound apart.
            let is_apart =
                |(other, _): &(Millis, _)| other.end <= audio.start || audio.end <= other.start;
            batch.segments[..segment].iter().all(is_apart)
                && at + audio.length() <= LONGEST
                && batch.tokens.len() + tokens.len() <= model.max_tokens()
        };
        if !batches.last().is_some_and(fits) {
            batches.push(Batch::default());
        }
        let Some(batch) = batches.last_mut() else { continue };
        let (segment, grown) = batch.segment_for(&piece);
        batch.segments.truncate(segment);
        batch.segments.push(grown);
        let first = batch.tokens.len();
        batch.tokens.extend(tokens);
        let spoken = spoken.into_iter().map(|rows| first + rows.start..first + rows.end).collect();
        batch.members.push(Member { piece, segment, rows: first..batch.tokens.len(), spoken });
    }
    batches
}

/// The tokens of as many entries as the decoder can take, and which of each are spoken.
fn tokenise(model: &Whisper, entries: &[Entry]) -> (Vec<u32>, Vec<Range<usize>>) {
    let tokenizer = model.tokenizer();
    let is_shouted =
        !entries.iter().any(|entry| entry.own.is_some() && entry.text.contains(char::is_lowercase));
    let (mut tokens, mut spoken, mut after_unspaced) = (Vec::new(), Vec::new(), true);
    for Entry { text, .. } in entries {
        let space =
            if after_unspaced && text.starts_with(normalize::is_unspaced) { "" } else { " " };
        after_unspaced = text.contains(normalize::is_unspaced);
        let text = if is_shouted { &text.to_lowercase() } else { text };
        let own = tokenizer.encode(&format!("{space}{text}"));
        if tokens.len() + own.len() > model.max_tokens() {
            break;
        }
        let words = whisper_dtw::words(&Vec::from_iter(own.iter().map(|&id| tokenizer.bytes(id))));
        let first = words.first().map_or(0, |word| word.spoken.start);
        let end = words.last().map_or(0, |word| word.spoken.end);
        spoken.push(tokens.len() + first..tokens.len() + end);
        tokens.extend(own);
    }
    (tokens, spoken)
}

impl Batch {
    /// The segment that would hold `piece`: the last one grown, or a new one.
    fn segment_for(&self, piece: &Piece) -> (usize, (Millis, u64)) {
        let audio = piece.audio;
        // A piece may repeat its neighbour's words, which the shared audio would say only once.
        let is_bare = |piece: &Piece| piece.entries.iter().all(|entry| entry.own.is_some());
        let may_share =
            is_bare(piece) && self.members.last().is_some_and(|last| is_bare(&last.piece));
        let joins = |last: Millis| {
            (if may_share { last.start } else { last.end }..=last.end + JOIN).contains(&audio.start)
        };
        match self.segments.last() {
            Some(&(last, at)) if joins(last) => {
                (self.segments.len() - 1, (Millis { end: audio.end.max(last.end), ..last }, at))
            }
            Some(&(last, at)) => (self.segments.len(), (audio, at + last.length() + SPLICE)),
            None => (0, (audio, 0)),
        }
    }

    /// How much of the recording it holds.
    pub fn length(&self) -> u64 {
        self.segments.iter().map(|(span, _)| span.length()).sum()
    }

    /// With no `language`, the audio decides it.
    pub fn hear(
        &self,
        model: &Whisper,
        recording: &Samples,
        language: Option<Language>,
    ) -> Result<Vec<Hit>, Error> {
        let mut samples = Vec::new();
        for &(span, at) in &self.segments {
            samples.resize(at as usize * SAMPLES_PER_MS, 0.0);
            samples.extend(recording.within(span));
        }
        let audio = model.encode(&samples)?;
        let language = language.map_or_else(|| model.detect_language(&audio), Ok)?;
        let forced = model.force(&audio, language, &self.tokens, model.alignment_heads())?;
        let focus = Focus::new(attention(&forced)?).map_err(unusable)?;

        let mut hits = Vec::new();
        for Member { piece, segment, rows, spoken } in &self.members {
            let (segment, at) = self.segments[*segment];
            let (from, to) =
                (piece.search.start.max(segment.start), piece.search.end.min(segment.end));
            let frame = |time: u64| (at + time - segment.start).div_ceil(FRAME_MS) as usize;
            let time = |frame: usize| (frame as u64 * FRAME_MS + segment.start - at).min(to);
            // The rows on either side explain the neighbours' speech.
            let first = rows.start.saturating_sub(1);
            let frames = frame(from)..frame(to).min(forced.frames);
            let spans =
                whisper_dtw::spans(&focus, first..rows.end + 1, frames).map_err(unusable)?;
            for (entry, rows) in
                piece.entries.iter().zip(spoken).filter(|(_, rows)| !rows.is_empty())
            {
                let Some(word) = entry.own else { continue };
                let (start, end) =
                    (spans[rows.start - first].start, spans[rows.end - 1 - first].end);
                hits.push(Hit {
                    passage: piece.passage,
                    word,
                    span: Millis { start: time(start), end: time(end) },
                    fit: fit(&entry.text, &forced.log_probs[rows.clone()]),
                    attention: attention_share(
                        &focus,
                        rows.clone(),
                        start.saturating_sub(NEAR)..end + NEAR,
                    )
                    .into(),
                    is_recognised: entry.is_recognised,
                    after_break: entry.after_break,
                });
            }
        }
        Ok(hits)
    }
}

/// The probability per letter, so that a rare long word is not taken for one that was not said.
fn fit(text: &str, log_probs: &[f32]) -> f64 {
    let weight = |c: char| if c >= '\u{2E80}' || c.is_numeric() { FEWEST_LETTERS } else { 1.0 };
    let letters: f64 = text.chars().filter(|c| c.is_alphanumeric()).map(weight).sum();
    let surprise = -f64::from(log_probs.iter().sum::<f32>());
    let charged = (surprise - FREE_SURPRISE).max(surprise * LEAST_CHARGED);
    (-charged / letters.max(FEWEST_LETTERS)).exp()
}
