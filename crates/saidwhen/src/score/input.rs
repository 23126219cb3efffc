//! One side of a comparison: a file, or the files of a folder.

use std::path::{Path, PathBuf};

use model::Language;
use transcript::{Document, Format, Part, Reader, Side};

use super::alternations;
use super::problems::Error;
use crate::batch;

pub(super) enum Input {
    File(Box<Named>),
    /// In order of stem.
    Folder(Vec<Entry>),
}

/// A document, and where it came from.
pub(super) struct Named {
    pub path: PathBuf,
    pub document: Document,
}

/// The files of a folder that have one stem. There is at least one.
pub(super) struct Entry {
    pub stem: String,
    pub paths: Vec<PathBuf>,
}

impl Input {
    /// Reads a file, or lists a folder.
    pub fn open(path: &Path, reader: &Reader) -> Result<Self, Error> {
        if !path.is_dir() {
            return Ok(Self::File(Box::new(Named::read(path, reader)?)));
        }
        let entry = |(stem, mut paths): (String, Vec<PathBuf>)| {
            let has_known = paths.iter().any(|path| Format::from_path(path).is_some());
            paths.retain(|path| match has_known {
                true => Format::from_path(path).is_some(),
                false => {
                    !batch::is_recording(path)
                        && !has_extension(path, &["md", "html", "pdf", "png", "log"])
                }
            });
            (!paths.is_empty()).then_some(Entry { stem, paths })
        };
        let entries: Vec<_> = batch::by_stem(path)?.into_iter().filter_map(entry).collect();
        if entries.is_empty() {
            return Err(Error::EmptyFolder(path.to_owned()));
        }
        Ok(Self::Folder(entries))
    }
}

impl Entry {
    /// Whisper writes one transcript in five formats; any of them will do if they agree.
    pub fn read(&self, reader: &Reader) -> Result<Named, Error> {
        let first = Named::read(&self.paths[0], reader)?;
        for other in &self.paths[1..] {
            if Named::read(other, reader)?.words() != first.words() {
                return Err(Error::SameStem(first.path, other.clone()));
            }
        }
        Ok(first)
    }
}

impl Named {
    fn read(path: &Path, reader: &Reader) -> Result<Self, Error> {
        let document = reader.read(path)?;
        if matches!(document.format(), Format::Trn | Format::Stm) {
            alternations::check(document.source()).map_err(|fault| fault.in_file(path))?;
        }
        Ok(Self { path: path.to_owned(), document })
    }

    pub fn is_plain(&self) -> bool {
        self.document.format() == Format::Text
    }

    pub fn language(&self) -> Option<&Language> {
        (!self.is_plain()).then(|| self.document.transcript().language.as_ref())?
    }

    pub fn column(&self) -> Option<&str> {
        let Part::Column { name, .. } = self.document.part() else { return None };
        Some(name)
    }

    /// For a hypothesis that has no errors: fails if its column would serve as the reference too,
    /// and another may hold what the recogniser wrote.
    pub fn doubt_column(&self, reference: &Self) -> Result<(), Error> {
        let Part::Column { name, others } = self.document.part() else { return Ok(()) };
        let read = |column: Option<&String>| {
            let mut reader = Reader::default().for_side(Side::Reference);
            (reader.format, reader.selection.column) =
                (Some(self.document.format()), column.cloned());
            reader.parse(self.document.source().to_owned(), &self.path).ok()
        };
        let least_words = if self.document.source() == reference.document.source() { 1 } else { 2 };
        let holds_words = |other: &&String| {
            // NeMo keeps other spellings of the reference beside it.
            let is_respelt = ["normali", "process"].iter().any(|part| other.contains(part));
            let has_words = |text: &str| {
                text.split_whitespace().filter(|it| it.contains(char::is_alphabetic)).count()
                    >= least_words
            };
            !is_respelt
                && read(Some(other)).is_some_and(|it| {
                    it.transcript().utterances.iter().any(|said| has_words(&said.text()))
                })
        };
        let is_neutral = || read(None).is_some_and(|found| found.part() == self.document.part());
        match others.iter().find(holds_words).filter(|_| is_neutral()) {
            Some(other) => Err(Error::SameColumn {
                path: self.path.clone(),
                column: name.clone(),
                other: other.clone(),
            }),
            None => Ok(()),
        }
    }

    fn words(&self) -> Vec<String> {
        let utterances = &self.document.transcript().utterances;
        utterances.iter().flat_map(|said| said.words().into_owned()).map(|word| word.text).collect()
    }
}

fn has_extension(path: &Path, among: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| among.iter().any(|known| found.eq_ignore_ascii_case(known)))
}
