//! One side of a comparison: a file, or the files of a folder.

use std::path::{Path, PathBuf};

use transcript::{Document, Format};

use super::{Error, alternations};
use crate::files;

pub(super) enum Input {
    File(Box<Named>),
    /// In order of stem.
    Folder(Vec<Entry>),
}

/// Which side a file is read for: a manifest may hold both.
#[derive(Clone, Copy)]
pub(super) enum Role {
    Reference,
    Hypothesis,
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
    pub fn open(path: &Path, role: Role) -> Result<Self, Error> {
        if !path.is_dir() {
            return Ok(Self::File(Box::new(Named::read(path, role)?)));
        }
        let entry = |(stem, mut paths): (String, Vec<PathBuf>)| {
            let has_known = paths.iter().any(|path| Format::from_path(path).is_some());
            paths.retain(|path| match has_known {
                true => Format::from_path(path).is_some(),
                false => {
                    !is_media(path) && !has_extension(path, &["md", "html", "pdf", "png", "log"])
                }
            });
            (!paths.is_empty()).then_some(Entry { stem, paths })
        };
        let entries: Vec<_> = files::by_stem(path)?.into_iter().filter_map(entry).collect();
        if entries.is_empty() {
            return Err(Error::EmptyFolder(path.to_owned()));
        }
        Ok(Self::Folder(entries))
    }
}

impl Entry {
    /// Whisper writes one transcript in five formats; any of them will do if they agree.
    pub fn read(&self, role: Role) -> Result<Named, Error> {
        let first = Named::read(&self.paths[0], role)?;
        for other in &self.paths[1..] {
            if Named::read(other, role)?.words() != first.words() {
                return Err(Error::SameStem(first.path, other.clone()));
            }
        }
        Ok(first)
    }
}

impl Named {
    fn read(path: &Path, role: Role) -> Result<Self, Error> {
        let document = match role {
            Role::Reference => transcript::read_reference(path),
            Role::Hypothesis => transcript::read(path),
        }?;
        if matches!(document.format(), Format::Trn | Format::Stm) {
            alternations::check(document.source()).map_err(|fault| fault.in_file(path))?;
        }
        Ok(Self { path: path.to_owned(), document })
    }

    fn words(&self) -> Vec<String> {
        let utterances = &self.document.transcript().utterances;
        utterances.iter().flat_map(|said| said.words().into_owned()).map(|word| word.text).collect()
    }
}

/// Whether `path` names a recording, which may well lie beside its transcript.
pub(super) fn is_media(path: &Path) -> bool {
    const MEDIA: [&str; 12] =
        ["wav", "flac", "mp3", "ogg", "opus", "m4a", "aac", "sph", "mp4", "mov", "mkv", "webm"];
    has_extension(path, &MEDIA)
}

fn has_extension(path: &Path, among: &[&str]) -> bool {
    path.extension()
        .is_some_and(|found| among.iter().any(|known| found.eq_ignore_ascii_case(known)))
}
