//! A recording's bytes, opened once and read any number of times.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use symphonia::core::io::MediaSource;

/// What a look at the container shows before any decoding.
pub(super) enum Flaw {
    CutShort,
    BadPage {
        offset: usize,
    },
    /// It is in this encoding, which no decoder here reads.
    Encoding(String),
}

/// A stretch of a file, perhaps behind a header of our own. Each clone has its own position.
#[derive(Clone)]
pub(super) struct Source {
    file: Arc<Mutex<File>>,
    header: Arc<[u8]>,
    range: Range<u64>,
    position: u64,
}

impl Source {
    /// `-` is standard input. A pipe is copied to a nameless file, since some containers keep their
    /// index at the end.
    pub fn open(path: &Path) -> io::Result<Self> {
        let copied = |pipe: &mut dyn Read| {
            let mut copy = tempfile::tempfile()?;
            io::copy(pipe, &mut copy).map(|_| copy)
        };
        let file = match (path.as_os_str() != "-").then(|| File::open(path)).transpose()? {
            Some(file) if file.metadata()?.is_file() => file,
            Some(mut pipe) => copied(&mut pipe)?,
            None => copied(&mut io::stdin())?,
        };
        let range = 0..file.metadata()?.len();
        Ok(Self { file: Arc::new(file.into()), header: Arc::default(), range, position: 0 })
    }

    pub fn len(&self) -> u64 {
        self.header.len() as u64 + self.range.end - self.range.start
    }

    /// As much of `range` as there is, behind `header`.
    pub fn part(&self, header: &[u8], range: Range<u64>) -> Self {
        let place = |offset: u64| self.range.start.saturating_add(offset).min(self.range.end);
        let range = place(range.start)..place(range.end.max(range.start));
        Self { file: self.file.clone(), header: header.into(), range, position: 0 }
    }

    /// `count` bytes from `start`, or as many as can be read.
    pub fn bytes(&self, start: u64, count: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(count);
        let _ = Self { position: start, ..self.clone() }.take(count as u64).read_to_end(&mut bytes);
        bytes
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.len().saturating_sub(self.position);
        let count = match self.position.checked_sub(self.header.len() as u64) {
            _ if left == 0 => 0,
            None => (&self.header[self.position as usize..]).read(buffer)?,
            Some(offset) => {
                let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
                file.seek(SeekFrom::Start(self.range.start + offset))?;
                (&*file).take(left).read(buffer)?
            }
        };
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => self.len().checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

impl MediaSource for Source {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.len())
    }
}
