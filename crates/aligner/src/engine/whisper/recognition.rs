//! Times for the words that Whisper itself wrote.

use acoustic::whisper::{Forced, Passage};
use acoustic::{Error, SAMPLE_RATE, Whisper};
use model::{Span, Timing, Word, seconds};
use whisper_dtw::Attention;

use super::samples::FRAME_MS;

/// The words of a transcribed passage, timed from the start of the recording.
pub(crate) fn timed_words(model: &Whisper, passage: &Passage) -> Result<Vec<Word>, Error> {
    let Passage { audio, language, tokens, .. } = passage;
    let forced = model.force(audio, *language, tokens, model.alignment_heads())?;
    let bytes: Vec<&[u8]> = tokens.iter().map(|&token| model.tokenizer().bytes(token)).collect();
    let words = whisper_dtw::time_words(&bytes, attention(&forced)?).map_err(unusable)?;
    let ms = |sample: usize| sample as u64 * 1000 / SAMPLE_RATE as u64;
    let (start, end) = (ms(passage.first_sample), ms(passage.first_sample + audio.samples()));
    let time = |frame: usize| seconds((start + frame as u64 * FRAME_MS).min(end));
    let words =
        words.into_iter().filter(|(word, _)| !word.text.is_empty()).map(|(word, frames)| {
            let log_probs = &forced.log_probs[word.spoken];
            let mean = f64::from(log_probs.iter().sum::<f32>()) / log_probs.len() as f64;
            let span = Span { start: time(frames.start), end: time(frames.end) };
            let is_spaced = bytes[word.tokens.start].starts_with(b" ")
                || word.tokens.start == 0 && !word.text.starts_with(normalize::is_unspaced);
            let mut timed = Word::new(word.text, Timing::Measured(span));
            timed.is_joined = !is_spaced;
            timed.with_confidence(Some((mean.exp() * 1000.0).round() / 1000.0))
        });
    Ok(words.collect())
}

pub(super) fn attention(forced: &Forced) -> Result<Attention<'_>, Error> {
    Attention::new(&forced.scores, forced.rows, forced.frames).map_err(unusable)
}

pub(super) fn unusable(error: whisper_dtw::Error) -> Error {
    Error::Request(format!("in its attention, {error}"))
}
