//! Plain text of any size, a piece at a time.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};

use crate::document::Document;
use crate::encoding::{decode, tidied};
use crate::error::{Error, MAX_FILE_BYTES};
use crate::format::Format;
use crate::reader::{Reader, open};

/// A piece, and what a caller makes of it, should fit in the cache.
const PIECE_BYTES: usize = 1 << 16;

/// A file that [`Reader::open`] has opened.
pub enum Opened {
    /// Plain text, still to be read.
    Text(Pieces),
    /// Any other format, read whole.
    Document(Box<Document>),
}

/// The text that [`read_text`](crate::read_text) gives, cut between any two characters.
pub struct Pieces {
    path: PathBuf,
    /// `None` after the last piece.
    reader: Option<Box<dyn Read + Send>>,
    /// Read, but not yet given out.
    bytes: Vec<u8>,
    lines: usize,
}

impl Reader {
    /// Like [`Reader::read`], but plain UTF-8 text may have any length, and is never in memory all
    /// at once.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Opened, Error> {
        let path = path.as_ref();
        if self.format_of(path).is_some() {
            return self.read(path).map(|document| Opened::Document(document.into()));
        }
        let reader = Some(open(path)?.0);
        let mut pieces = Pieces { path: path.to_owned(), reader, bytes: Vec::new(), lines: 0 };
        pieces.fill(PIECE_BYTES as u64)?;
        let opening = pieces.bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        // UTF-16 opens with bytes that are not UTF-8.
        let is_utf8 = !opening.is_empty() && self.encoding.is_none();
        if is_utf8 && Format::detect(opening) == Ok(Format::Text) {
            return Ok(Opened::Text(pieces));
        }
        pieces.fill(MAX_FILE_BYTES)?;
        if pieces.reader.is_some() {
            return Err(Error::TooLarge { path: pieces.path });
        }
        let text = decode(std::mem::take(&mut pieces.bytes), self.encoding);
        let text = text.map_err(|fault| fault.in_file(path))?;
        Ok(match Format::detect(&text) {
            Ok(Format::Text) => {
                Opened::Text(Pieces { reader: Some(Box::new(Cursor::new(text))), ..pieces })
            }
            _ => Opened::Document(self.parse(text, path)?.into()),
        })
    }
}

impl Pieces {
    /// Reads `count` more bytes, or to the end.
    fn fill(&mut self, count: u64) -> Result<(), Error> {
        let Some(mut reader) = self.reader.take() else { return Ok(()) };
        self.bytes.reserve(PIECE_BYTES + 1);
        let read = reader.by_ref().take(count).read_to_end(&mut self.bytes);
        let read = read.map_err(|source| Error::Io { path: self.path.clone(), source })?;
        self.reader = (read as u64 == count).then_some(reader);
        Ok(())
    }

    fn next_piece(&mut self) -> Result<String, Error> {
        self.fill(PIECE_BYTES as u64)?;
        let mut end = self.bytes.len();
        if self.reader.is_some() {
            // Cut neither a character nor a CR LF.
            let may_cut = |pair: &[u8]| pair[1] & 0xc0 != 0x80 && pair[0] != b'\r';
            end = self.bytes.windows(2).rposition(may_cut).map_or(end, |before| before + 1);
        }
        let rest = self.bytes.split_off(end);
        let piece =
            decode(std::mem::replace(&mut self.bytes, rest), None).map_err(|mut fault| {
                fault.line = fault.line.map(|line| line + self.lines);
                fault.in_file(&self.path)
            })?;
        self.lines += memchr::memchr_iter(b'\n', piece.as_bytes()).count();
        Ok(tidied(piece))
    }
}

impl Iterator for Pieces {
    type Item = Result<String, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.reader.is_none() && self.bytes.is_empty() {
            return None;
        }
        Some(self.next_piece().inspect_err(|_| (self.reader, self.bytes) = (None, Vec::new())))
    }
}
