//! The one door: a path to bytes, bytes to text, and text to a document.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use model::Transcript;

use crate::document::Document;
use crate::encoding::{Encoding, decode, tidied};
use crate::error::{Error, MAX_FILE_BYTES, Malformed};
use crate::format::Format;
use crate::selection::{Selection, Side};

/// How to read files. The path `-` is standard input.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Reader {
    /// The format, where a file's name and contents would mislead.
    pub format: Option<Format>,
    /// The encoding of files that are not UTF-8, and do not name their own.
    pub encoding: Option<Encoding>,
    /// Which columns or tiers hold the speech.
    pub selection: Selection,
    /// Whether CHAT is read around its malformed lines, which [`Document::skipped`] then lists.
    pub skips_bad_lines: bool,
    /// Is told of each document that is read.
    pub listener: Option<Listener>,
}

/// Is told, from any thread, of a document and its path, so that it can pass on what was read.
#[derive(Clone)]
pub struct Listener(Arc<Hear>);

type Hear = dyn Fn(&Path, &Document) + Send + Sync;

impl Listener {
    /// One that calls `hear`.
    pub fn new(hear: impl Fn(&Path, &Document) + Send + Sync + 'static) -> Self {
        Self(Arc::new(hear))
    }
}

impl fmt::Debug for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Listener")
    }
}

impl Reader {
    /// A copy that reads this side of a table which has both.
    pub fn for_side(&self, side: Side) -> Self {
        let mut reader = self.clone();
        reader.selection.side = side;
        reader
    }

    /// A copy that [skips bad lines](Self::skips_bad_lines).
    pub fn skipping_bad_lines(&self) -> Self {
        Self { skips_bad_lines: true, ..self.clone() }
    }

    /// Spells out all that it would read differently from another reader.
    pub fn settings(&self) -> String {
        let Selection { column, tiers, .. } = &self.selection;
        let (format, encoding) =
            (self.format.map(Format::extension), self.encoding.map(Encoding::name));
        format!("{format:?} {encoding:?} {column:?} {tiers:?}")
    }

    /// Reads a transcript. Its extension tells the format; for `.txt` or an unknown one, its contents.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Document, Error> {
        let path = path.as_ref();
        self.parse(self.decode(path)?, path)
    }

    /// A file's text. `str::lines` finds its lines.
    pub fn read_text(&self, path: impl AsRef<Path>) -> Result<String, Error> {
        self.decode(path.as_ref()).map(tidied)
    }

    /// [`Reader::read`], for text that is in memory already. `path` is what it is called.
    pub fn parse(&self, text: String, path: &Path) -> Result<Document, Error> {
        let format = self.format_of(path).map_or_else(|| Format::detect(&text), Ok);
        let document = format.and_then(|format| Document::of(text, format, &self.selection));
        let document =
            if self.skips_bad_lines { document } else { document.and_then(Document::whole) };
        let document = document.map_err(|fault| fault.in_file(path))?;
        self.listener.iter().for_each(|listener| listener.0(path, &document));
        Ok(document)
    }

    /// `None` leaves it to the contents.
    pub(crate) fn format_of(&self, path: &Path) -> Option<Format> {
        self.format.or(Format::from_path(path).filter(|&format| format != Format::Text))
    }

    fn decode(&self, path: &Path) -> Result<String, Error> {
        let (source, size) = open(path)?;
        let mut bytes = Vec::new();
        if size <= MAX_FILE_BYTES {
            bytes.reserve_exact(size as usize + 1);
            let read = source.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes);
            read.map_err(|source| Error::Io { path: path.to_owned(), source })?;
        }
        if size.max(bytes.len() as u64) > MAX_FILE_BYTES {
            return Err(Error::TooLarge { path: path.to_owned() });
        }
        decode(bytes, self.encoding).map_err(|fault| fault.in_file(path))
    }
}

/// Whether `path` is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A file's bytes, and their number. A pipe gives that as zero.
pub(crate) fn open(path: &Path) -> Result<(Box<dyn Read + Send>, u64), Error> {
    if is_standard_stream(path) {
        return Ok((Box::new(io::stdin()), 0));
    }
    let unreadable = |source| Error::Io { path: path.to_owned(), source };
    let file = File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    Ok((Box::new(file), size))
}

/// [`Reader::read`], with the defaults.
pub fn read(path: impl AsRef<Path>) -> Result<Document, Error> {
    Reader::default().read(path)
}

/// [`Reader::read_text`], with the defaults.
pub fn read_text(path: impl AsRef<Path>) -> Result<String, Error> {
    Reader::default().read_text(path)
}

/// Parses text that is in memory already.
pub fn parse(text: &str, format: Format) -> Result<Transcript, Malformed> {
    Document::new(text.to_owned(), format).map(Document::into_transcript)
}
