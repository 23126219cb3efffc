//! The hidden record of what was written into a folder.
//!
//! It is JSON Lines, and only ever grows by whole lines, so that several processes can share it and
//! a run that is killed leaves it sound.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::files::{Digest, Error};

const NAME: &str = ".saidwhen-record";

/// One version of an output.
#[derive(Debug)]
pub(super) struct Entry {
    pub contents: Digest,
    /// What it was made from, unless it must be made again.
    pub origin: Option<Digest>,
}

#[derive(Serialize, Deserialize)]
struct Line {
    output: String,
    contents: String,
    origin: Option<String>,
}

#[derive(Debug)]
pub(super) struct Record {
    folder: PathBuf,
    /// As it stood when it was opened, by path within the folder.
    entries: HashMap<String, Vec<Entry>>,
    file: Mutex<Option<File>>,
}

impl Record {
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(NAME);
        let bytes = path.is_file().then(|| std::fs::read(&path)).transpose();
        let bytes = bytes.map_err(|source| Error::Read { path, source })?.unwrap_or_default();
        let mut entries = HashMap::<_, Vec<_>>::default();
        // A line that a full disk cut short vouches for nothing.
        for line in bytes
            .split(|&byte| byte == b'\n')
            .filter_map(|it| serde_json::from_slice::<Line>(it).ok())
        {
            let origin = line.origin.and_then(|origin| origin.parse().ok());
            let entry = line.contents.parse().map(|contents| Entry { contents, origin });
            entries.entry(line.output).or_default().extend(entry);
        }
        Ok(Self { folder: folder.to_owned(), entries, file: Mutex::new(None) })
    }

    pub fn of(&self, output: &Path) -> &[Entry] {
        self.entries.get(&self.name(output)).map_or(&[], Vec::as_slice)
    }

    pub fn add(
        &self,
        output: &Path,
        contents: Digest,
        origin: Option<Digest>,
    ) -> Result<(), Error> {
        if self.of(output).iter().any(|entry| (entry.contents, entry.origin) == (contents, origin))
        {
            return Ok(());
        }
        let origin = origin.map(|origin| origin.to_string());
        let line = Line { output: self.name(output), contents: contents.to_string(), origin };
        self.append(&line).map_err(|source| Error::Write { path: self.folder.join(NAME), source })
    }

    fn append(&self, line: &Line) -> io::Result<()> {
        let mut slot = self.file.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        let file = match &mut *slot {
            Some(file) => file,
            none => {
                std::fs::create_dir_all(&self.folder)?;
                none.insert(File::options().append(true).create(true).open(self.folder.join(NAME))?)
            }
        };
        // On a network disk, only a lock makes appending safe. Where there are no locks, it is local.
        let _ = file.lock();
        let written = file.write_all(format!("\n{}", serde_json::to_string(line)?).as_bytes());
        let _ = file.unlock();
        written
    }

    fn name(&self, output: &Path) -> String {
        let parts = output.strip_prefix(&self.folder).unwrap_or(output).iter();
        Vec::from_iter(parts.map(|part| part.to_string_lossy())).join("/")
    }
}
