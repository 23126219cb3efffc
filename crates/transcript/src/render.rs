//! A transcript as the text of a file.

use model::{Content, Transcript, Utterance};

use crate::error::Unwritable;
use crate::format::Format;
use crate::phrases::in_segments;
use crate::{chat, json, nist, plain, subtitles, tiers};

/// Writes a transcript, every word of it. `recording` is the recording's name, without an
/// extension, for the formats that need one when the transcript has none.
pub fn render(
    transcript: &Transcript,
    format: Format,
    recording: &str,
) -> Result<String, Unwritable> {
    // Elsewhere, the mark of a stretch that is not scored would be taken for a word.
    let is_speech = |utterance: &&Utterance| match &utterance.content {
        Content::Text(text) => !text.eq_ignore_ascii_case(nist::stm::EXCLUDED),
        Content::Words(_) => true,
    };
    let speech = || transcript.utterances.iter().filter(is_speech);
    if ![Format::Stm, Format::Json].contains(&format)
        && speech().count() < transcript.utterances.len()
    {
        return render(&transcript.with_utterances(speech().cloned()), format, recording);
    }
    // On one time line, different recordings would seem to be said at once.
    let alone = || {
        let timed = transcript.utterances.iter().filter(|utterance| utterance.is_timed());
        let mut names = timed.filter_map(|utterance| utterance.recording.as_deref());
        let first = names.next();
        match first.zip(names.find(|&name| Some(name) != first)) {
            Some((a, b)) => Err(Unwritable::SeveralRecordings(format, [a, b].map(str::to_owned))),
            None => Ok(transcript),
        }
    };
    let written = match format {
        Format::Text => Some(plain::render(transcript)),
        Format::Trn => Some(nist::trn::render(transcript, recording)),
        Format::Stm => nist::stm::render(&in_segments(transcript), recording),
        Format::Ctm => nist::ctm::render(transcript, recording),
        Format::Json => Some(json::render(transcript)),
        Format::Srt => subtitles::srt(alone()?),
        Format::Vtt => subtitles::vtt(alone()?),
        Format::TextGrid => tiers::textgrid::render(&in_segments(alone()?)),
        Format::Eaf => tiers::eaf::render(&in_segments(alone()?)),
        Format::Chat => Some(chat::from_transcript(&in_segments(alone()?), recording)),
        Format::Nlp | Format::Csv | Format::Tsv | Format::JsonLines => {
            return Err(Unwritable::ReadOnly(format));
        }
    };
    written.ok_or(Unwritable::Untimed(format))
}
