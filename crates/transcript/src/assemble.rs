//! What the readers share: pieces into words, words into turns, and rows into a transcript.

use foldhash::HashSet;
use model::{Content, Timing, Transcript, Utterance, Word};
use normalize::is_unspaced;

use crate::time::{millis, rounded};

/// A word or part of one, as a recogniser lists it.
#[derive(Debug, Default)]
pub(crate) struct Piece {
    pub word: Word,
    pub speaker: Option<String>,
    pub channel: Option<String>,
    /// Whether it goes on from the piece before with no space.
    pub is_attached: bool,
}

impl From<Word> for Piece {
    fn from(word: Word) -> Self {
        Self { word, ..Self::default() }
    }
}

/// A word with what a recogniser says of it.
pub(crate) fn word(
    text: String,
    start: Option<f64>,
    end: Option<f64>,
    confidence: Option<f64>,
) -> Word {
    Word::new(text, Timing::given(start, end)).with_confidence(confidence)
}

/// Lets `word` last until `piece` ends.
fn extend(word: &mut Word, piece: &Word) {
    let end = word.end().into_iter().chain(piece.end()).reduce(f64::max);
    word.timing = Timing::given(word.start(), end);
}

/// Whisper marks the start of a word with a space, so ` well` and `-known` are one word.
/// Pieces of an unspaced script stay apart, to keep their times.
pub(crate) fn attach_tokens(pieces: &mut [Piece]) {
    for piece in pieces {
        piece.is_attached = !piece.word.text.starts_with(opens_word);
    }
}

/// [`attach_tokens`], for a list of words that may or may not follow Whisper's habit.
pub(crate) fn attach_if_marked(pieces: &mut [Piece]) {
    let is_marked = |piece: &&Piece| piece.word.text.starts_with(' ') && piece.word.text != " ";
    if pieces.iter().filter(is_marked).count() * 2 >= pieces.len() {
        attach_tokens(pieces);
    }
}

/// Attaches the pieces that `text` writes without a space between. False if they do not spell it.
pub(crate) fn attach_as_in(mut text: &str, pieces: &mut [Piece]) -> bool {
    let mut attached = Vec::with_capacity(pieces.len());
    for piece in pieces.iter() {
        if piece.word.text.trim().is_empty() {
            attached.push(false);
            continue;
        }
        let Some(rest) = text.trim_start().strip_prefix(piece.word.text.trim()) else {
            return false;
        };
        attached.push(!text.starts_with(opens_word));
        text = rest;
    }
    if text.contains(char::is_alphanumeric) {
        return false;
    }
    pieces.iter_mut().zip(attached).for_each(|(piece, attached)| piece.is_attached = attached);
    true
}

fn opens_word(c: char) -> bool {
    c.is_whitespace() || (is_unspaced(c) && c.is_alphanumeric())
}

/// Joins attached pieces, and drops blank ones.
pub(crate) fn whole_words(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut words: Vec<Piece> = Vec::with_capacity(pieces.len());
    let mut after_space = true;
    for mut piece in pieces {
        let text = piece.word.text.trim();
        let (is_blank, continues) = (text.is_empty(), piece.is_attached && !after_space);
        after_space = piece.word.text.ends_with(' ');
        match words.last_mut() {
            // The rest of a character that the piece before began.
            Some(Piece { word, .. }) if continues && piece.word.text.is_empty() => {
                extend(word, &piece.word);
            }
            _ if is_blank => {}
            Some(Piece { word, .. }) if continues => {
                word.text += text;
                // Punctuation is not spoken: its time is the pause after the word.
                if text.contains(char::is_alphanumeric) {
                    extend(word, &piece.word);
                    let confidences = word.confidence.into_iter().chain(piece.word.confidence);
                    word.confidence = confidences.reduce(f64::min);
                }
            }
            _ => {
                if text.len() != piece.word.text.len() {
                    piece.word.text = text.to_owned();
                }
                words.push(piece);
            }
        }
    }
    words
}

/// One utterance for each run of words by one speaker on one channel.
pub(crate) fn turns(pieces: Vec<Piece>) -> Vec<Utterance> {
    let mut utterances = Vec::new();
    let mut pieces = whole_words(pieces).into_iter().peekable();
    while let Some(Piece { word, speaker, channel, .. }) = pieces.next() {
        let mut words = vec![word];
        // Diarisation leaves the odd word without a speaker.
        let goes_on = |next: &Piece| {
            (next.speaker.is_none() || next.speaker == speaker) && next.channel == channel
        };
        words.extend(std::iter::from_fn(|| pieces.next_if(goes_on)).map(|piece| piece.word));
        utterances
            .push(Utterance::from_words(words).with_speaker(speaker).with_source(None, channel));
    }
    utterances
}

/// A row of a table or manifest.
#[derive(Debug, Default)]
pub(crate) struct Row {
    pub utterance: Utterance,
    /// The path of its recording.
    pub audio: Option<String>,
    /// Whether its start is an `offset`, which tells it from other rows of the same recording.
    pub is_excerpt: bool,
    pub confidence: Option<f64>,
}

impl From<Utterance> for Row {
    fn from(utterance: Utterance) -> Self {
        Self { utterance, ..Self::default() }
    }
}

/// Names rows after their audio, and turns a list of single timed words into word-timed turns.
pub(crate) fn from_rows(mut rows: Vec<Row>) -> Transcript {
    name_after_audio(&mut rows);
    let is_one_word = |Row { utterance, .. }: &Row| match &utterance.content {
        Content::Text(text) => utterance.id.is_none() && text.split_whitespace().nth(1).is_none(),
        Content::Words(_) => false,
    };
    let timed = rows.iter().filter(|row| row.utterance.is_timed()).count();
    if timed < 2 || !rows.iter().all(is_one_word) {
        return rows.into_iter().map(|row| row.utterance).collect();
    }
    let mut transcript = Transcript::default();
    for rows in rows.chunk_by_mut(|a, b| a.utterance.recording == b.utterance.recording) {
        let piece = |Row { utterance, confidence, .. }: &mut Row| Piece {
            word: Word::new(utterance.text(), utterance.timing).with_confidence(*confidence),
            speaker: utterance.speaker.take(),
            channel: utterance.channel.take(),
            is_attached: false,
        };
        let mut pieces: Vec<Piece> = rows.iter_mut().map(piece).collect();
        attach_if_marked(&mut pieces);
        for mut turn in turns(pieces) {
            turn.recording.clone_from(&rows[0].utterance.recording);
            transcript.utterances.push(turn);
        }
    }
    transcript
}

/// A row's recording is its audio's file stem, with the folders where stems alone would collide.
/// That is its id too, if it has none and every row then gets a different one.
fn name_after_audio(rows: &mut [Row]) {
    fn without_extension(path: &str) -> &str {
        let is_extension = |tail: &str| {
            (2..=4).contains(&tail.len())
                && tail.starts_with(char::is_alphabetic)
                && tail.chars().all(char::is_alphanumeric)
        };
        path.rsplit_once('.').filter(|(_, tail)| is_extension(tail)).map_or(path, |(head, _)| head)
    }
    fn stem(path: &str) -> &str {
        without_extension(path.rsplit(['/', '\\']).next().unwrap_or(path))
    }
    let paths: HashSet<&str> = rows.iter().filter_map(|row| row.audio.as_deref()).collect();
    if paths.is_empty() {
        return;
    }
    let stems: HashSet<&str> = paths.iter().map(|path| stem(path)).collect();
    let name = if stems.len() == paths.len() { stem } else { without_extension };
    let mut ids = Vec::with_capacity(rows.len());
    for Row { utterance, audio, is_excerpt, .. } in rows.iter_mut() {
        let name = audio.as_deref().map(name);
        utterance.recording = utterance.recording.take().or(name.map(str::to_owned));
        ids.push(name.map(|name| match utterance.start().map(millis) {
            Some(offset) if *is_excerpt && offset > 0 => format!("{name}-{offset}"),
            _ => name.to_owned(),
        }));
    }
    if ids.iter().flatten().collect::<HashSet<_>>().len() == rows.len() {
        for (row, id) in rows.iter_mut().zip(ids) {
            row.utterance.id = row.utterance.id.take().or(id);
        }
    }
}

/// Whether times that name no unit are milliseconds: they are all whole, and as seconds they
/// would have the average word last longer than anyone's does.
pub(crate) fn is_in_millis(transcript: &Transcript) -> bool {
    const IMPLAUSIBLE_WORD_SECONDS: f64 = 30.0;
    let (mut spoken, mut words) = (0.0, 0);
    for utterance in &transcript.utterances {
        let mut add = |start: Option<f64>, end: Option<f64>, count: usize| {
            if let (Some(start), Some(end), 1..) = (start, end, count) {
                spoken += end - start;
                words += count;
            }
            start.into_iter().chain(end).all(|time| time.fract() == 0.0)
        };
        let is_whole = match &utterance.content {
            Content::Words(words) => words.iter().all(|word| add(word.start(), word.end(), 1)),
            Content::Text(text) => {
                let count = text.split_whitespace().count() + text.matches(is_unspaced).count();
                add(utterance.start(), utterance.end(), count)
            }
        };
        if !is_whole {
            return false;
        }
    }
    spoken > IMPLAUSIBLE_WORD_SECONDS * words as f64
}

pub(crate) fn millis_to_seconds(transcript: &mut Transcript) {
    let convert = |timing: &mut Timing| *timing = timing.map(|time| rounded(time / 1e3));
    for utterance in &mut transcript.utterances {
        convert(&mut utterance.timing);
        if let Content::Words(words) = &mut utterance.content {
            words.iter_mut().for_each(|word| convert(&mut word.timing));
        }
    }
}
