//! whisper.cpp's output. It writes each token's bytes as they are, even where they hold part of a
//! character.

use model::{Timing, Utterance};
use serde::Deserialize;

use super::records::Reply;
use super::values::Loose;
use crate::assemble::{Piece, attach_tokens, whole_words, word};
use crate::time::checked;

const DAMAGE: char = char::REPLACEMENT_CHARACTER;

#[derive(Deserialize)]
pub(super) struct Output {
    #[serde(default)]
    result: Outcome,
    transcription: Vec<Segment>,
}

#[derive(Default, Deserialize)]
struct Outcome {
    language: Option<String>,
}

/// A segment, or one of its tokens.
#[derive(Deserialize)]
struct Segment {
    text: String,
    #[serde(default)]
    offsets: Offsets,
    p: Option<f64>,
    #[serde(default)]
    speaker: Loose,
    #[serde(default)]
    tokens: Vec<Self>,
}

/// In milliseconds. A negative one stands for none.
#[derive(Default, Deserialize)]
struct Offsets {
    from: Option<f64>,
    to: Option<f64>,
}

impl Output {
    pub fn read(self) -> Result<Reply, String> {
        Ok(Reply::new(self.transcription.into_iter().map(Segment::utterance), self.result.language))
    }
}

impl Segment {
    fn seconds(&self) -> [Option<f64>; 2] {
        let seconds = |ms: Option<f64>| checked(ms.filter(|&ms| ms >= 0.0)? / 1e3).ok();
        [self.offsets.from, self.offsets.to].map(seconds)
    }

    fn utterance(self) -> Utterance {
        let [start, end] = self.seconds();
        let is_text = |token: &Self| !token.text.starts_with("[_") && !token.text.starts_with("<|");
        let piece = |token: Self| {
            let [start, end] = token.seconds();
            Piece::from(word(token.text, start, end, token.p))
        };
        let mut pieces: Vec<Piece> = self.tokens.into_iter().filter(is_text).map(piece).collect();
        let said = if pieces.iter().any(|piece| piece.word.timing.is_timed()) {
            respell(&mut pieces, &self.text);
            attach_tokens(&mut pieces);
            Utterance::from_words(whole_words(pieces).into_iter().map(|piece| piece.word).collect())
        } else {
            Utterance::from_text(self.text.trim())
        };
        let timing = Timing::given(start.or(said.start()), end.or(said.end()));
        said.with_timing(timing).with_speaker(self.speaker.text())
    }
}

/// Gives each run of damaged tokens what the segment's own `text` has between their neighbours.
fn respell(pieces: &mut [Piece], mut text: &str) {
    let is_damaged = |piece: &Piece| piece.word.text.contains(DAMAGE);
    let mut runs = pieces.chunk_by_mut(|a, b| is_damaged(a) && is_damaged(b)).peekable();
    while let Some(run) = runs.next() {
        if !is_damaged(&run[0]) {
            let own = run[0].word.text.trim_start();
            let Some(rest) = text.trim_start().strip_prefix(own) else { return };
            text = rest;
            continue;
        }
        let next = runs.peek().map(|next| next[0].word.text.as_str());
        let Some(length) = next.map_or(Some(text.len()), |next| text.find(next)) else { return };
        run.iter_mut().for_each(|piece| piece.word.text.clear());
        if length == 0 {
            run.iter_mut().for_each(|piece| piece.word.timing = Timing::Untimed);
        }
        text[..length].clone_into(&mut run[0].word.text);
        text = &text[length..];
    }
}

/// The file as text, with each split character whole in the string that held its first byte.
/// `None` unless it is whisper.cpp's.
pub(crate) fn mended(bytes: &[u8]) -> Option<String> {
    let has = |key: &str| memchr::memmem::find(bytes, key.as_bytes()).is_some();
    (bytes.trim_ascii_start().starts_with(b"{") && has("\"transcription\"") && has("\"offsets\""))
        .then_some(())?;
    let mut parts = Vec::<String>::new();
    // Segments can be split too, so they and tokens each have an unfinished character: its part,
    // and its bytes so far.
    let mut unfinished: [Option<(usize, Vec<u8>)>; 2] = [None, None];
    let mut is_token = false;
    for chunk in bytes.utf8_chunks() {
        parts.push(chunk.valid().to_owned());
        // `text` is a token's first key, and comes later in a segment.
        if let Some((before, _)) = chunk.valid().rsplit_once("\"text\"") {
            is_token = before.trim_end().ends_with('{');
        }
        match (chunk.invalid(), &mut unfinished[usize::from(is_token)]) {
            ([], _) => {}
            (&[byte @ 0x80..0xc0], open @ Some(_)) => {
                let (part, mut so_far) = open.take()?;
                so_far.push(byte);
                match String::from_utf8(so_far) {
                    Ok(character) => parts[part] = character,
                    Err(short) => {
                        *open = Some((part, short.into_bytes())).filter(|o| o.1.len() < 4)
                    }
                }
            }
            (first, open) => {
                *open = Some((parts.len(), first.to_vec()));
                parts.push(DAMAGE.into());
            }
        }
    }
    Some(parts.concat())
}
