//! The one door: a file's bytes to text, text to a transcript, and a transcript back to text.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::OnceLock;

use crate::assemble::Side;
use crate::phrases::in_segments;
use crate::{Content, Error, Format, Malformed, Transcript, Unwritable, Utterance};
use crate::{chat, json, nist, plain, subtitles, table, tiers};

/// The longest file that is read.
pub const MAX_FILE_BYTES: u64 = 2 << 30;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// A file that has been read.
#[derive(Debug)]
pub struct Document {
    format: Format,
    /// Empty when `chat` holds it.
    source: String,
    chat: Option<chat::Document>,
    /// Plain text and CHAT fill it on first use, since many callers never ask.
    transcript: OnceLock<Transcript>,
}

impl Document {
    /// Parses `source` as `format`.
    pub fn new(source: String, format: Format) -> Result<Self, Malformed> {
        Self::of_side(source, format, Side::Prediction)
    }

    fn of_side(mut source: String, format: Format, side: Side) -> Result<Self, Malformed> {
        let (mut chat, mut transcript) = (None, OnceLock::new());
        if format == Format::Chat {
            chat = Some(chat::Document::parse(std::mem::take(&mut source))?);
        } else {
            source = tidied(source);
            if format != Format::Text {
                transcript = parse_side(&source, format, side)?.into();
            }
        }
        Ok(Self { format, source, chat, transcript })
    }

    /// The format that it is in.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Its text, as [`read_text`] gives it. CHAT is untouched, byte order mark and all.
    pub fn source(&self) -> &str {
        self.chat.as_ref().map_or(&self.source, chat::Document::source)
    }

    /// What it says. Plain text has an utterance for each of `source().lines()`.
    pub fn transcript(&self) -> &Transcript {
        self.transcript.get_or_init(|| match &self.chat {
            Some(chat) => chat.to_transcript(),
            None => plain::parse(&self.source),
        })
    }

    /// [`Document::transcript`], owned.
    pub fn into_transcript(self) -> Transcript {
        self.transcript();
        self.transcript.into_inner().unwrap_or_default()
    }

    /// Its tiers and headers, if it is CHAT.
    pub fn chat(&self) -> Option<&chat::Document> {
        self.chat.as_ref()
    }

    /// [`Document::chat`], owned.
    pub fn into_chat(self) -> Option<chat::Document> {
        self.chat
    }
}

/// Reads a transcript. Its extension tells the format; for `.txt` or an unknown one, its contents.
pub fn read(path: impl AsRef<Path>) -> Result<Document, Error> {
    read_side(path.as_ref(), Side::Prediction)
}

/// [`read`], for a reference. Where rows hold both `text` and `pred_text`, or a reference and a
/// hypothesis column, this takes the first and [`read`] the second.
pub fn read_reference(path: impl AsRef<Path>) -> Result<Document, Error> {
    read_side(path.as_ref(), Side::Reference)
}

fn read_side(path: &Path, side: Side) -> Result<Document, Error> {
    let source = decode_file(path)?;
    let named = Format::from_path(path).filter(|&format| format != Format::Text);
    let format = named.map_or_else(|| Format::detect(&source), Ok);
    let document = format.and_then(|format| Document::of_side(source, format, side));
    document.map_err(|fault| fault.in_file(path))
}

/// Reads a transcript as `format`, whatever its name.
pub fn read_as(path: impl AsRef<Path>, format: Format) -> Result<Document, Error> {
    let path = path.as_ref();
    Document::new(decode_file(path)?, format).map_err(|fault| fault.in_file(path))
}

/// A file's text: UTF-8, or UTF-16 behind a byte order mark. `str::lines` finds its lines.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    decode_file(path.as_ref()).map(tidied)
}

/// Parses text that is already in memory.
pub fn parse(text: &str, format: Format) -> Result<Transcript, Malformed> {
    parse_side(text, format, Side::Prediction)
}

fn parse_side(text: &str, format: Format, side: Side) -> Result<Transcript, Malformed> {
    let text = text.trim_start_matches(BYTE_ORDER_MARK);
    match format {
        Format::Text => Ok(plain::parse(text)),
        Format::Trn => nist::trn::parse(text),
        Format::Stm => nist::stm::parse(text),
        Format::Ctm => nist::ctm::parse(text),
        Format::Nlp | Format::Csv | Format::Tsv => table::parse(text, format, side),
        Format::Json | Format::JsonLines => json::parse(text, side),
        Format::Srt | Format::Vtt => subtitles::parse(text),
        Format::TextGrid => tiers::textgrid::parse(text),
        Format::Eaf => tiers::eaf::parse(text),
        Format::Chat => Ok(chat::Document::parse(text)?.to_transcript()),
    }
}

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
        let language = transcript.language.clone();
        return render(&Transcript { language, ..speech().cloned().collect() }, format, recording);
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

fn decode_file(path: &Path) -> Result<String, Error> {
    let unreadable = |source| Error::Io { path: path.to_owned(), source };
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    let mut bytes = Vec::new();
    if size <= MAX_FILE_BYTES {
        bytes.reserve_exact(size as usize + 1);
        // A pipe has no size to check in advance.
        file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    }
    if size.max(bytes.len() as u64) > MAX_FILE_BYTES {
        return Err(Error::TooLarge { path: path.to_owned() });
    }
    decode(bytes).map_err(|fault| fault.in_file(path))
}

pub(crate) fn decode(bytes: Vec<u8>) -> Result<String, Malformed> {
    // Valid UTF-8 keeps its buffer. Outside ASCII this check is several times as fast as `std`'s.
    let (text, damaged) = if encoding_rs::Encoding::utf8_valid_up_to(&bytes) == bytes.len() {
        // SAFETY: every byte has just been checked.
        (unsafe { String::from_utf8_unchecked(bytes) }, false)
    } else if let Some(text) = json::mended(&bytes) {
        (text, false)
    } else {
        let (text, _, damaged) = encoding_rs::UTF_8.decode(&bytes);
        (text.into_owned(), damaged)
    };
    let damage = damaged.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
    match damage.or_else(|| memchr::memchr(0, text.as_bytes())) {
        Some(at) => Err(Malformed::at_byte(&text, at, "this is not UTF-8 text; save it as UTF-8")),
        None => Ok(text),
    }
}

/// Without byte order marks, which `cat` leaves in mid-file, and with no line ended by a lone CR.
pub(crate) fn tidied(mut text: String) -> String {
    let bytes = text.as_bytes();
    if memchr::memchr_iter(b'\r', bytes).any(|at| bytes.get(at + 1) != Some(&b'\n')) {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    if memchr::memmem::find(text.as_bytes(), "\u{feff}".as_bytes()).is_some() {
        text = text.replace(BYTE_ORDER_MARK, "");
    }
    text
}
