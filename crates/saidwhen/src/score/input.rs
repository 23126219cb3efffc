//! One side of a comparison, read from a file or a folder.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use transcript::{Document, Format};

use super::{Error, alternations};
use crate::files;

pub(super) enum Input {
    File(Named),
    /// In order of name. A file that failed has no document.
    Folder(Vec<(String, Option<Named>)>),
}

/// A manifest may hold both a reference and a prediction, so each side has its own reader.
pub(super) type Reader = fn(&Path) -> Result<Document, transcript::Error>;

/// A document, and where it came from.
pub(super) struct Named {
    pub path: PathBuf,
    pub document: Document,
}

impl Named {
    fn read(path: &Path, reader: Reader) -> Result<Self, Error> {
        let document = reader(path)?;
        if matches!(document.format(), Format::Trn | Format::Stm) {
            alternations::check(document.source()).map_err(|fault| fault.in_file(path))?;
        }
        Ok(Self { path: path.to_owned(), document })
    }

    /// Whisper writes one transcript in five formats; any of them will do if they agree.
    fn read_any(paths: &[PathBuf], reader: Reader) -> Result<Self, Error> {
        let mut paths: Vec<&PathBuf> = paths.iter().collect();
        if paths.iter().any(|path| Format::from_path(path).is_some()) {
            paths.retain(|path| Format::from_path(path).is_some());
        }
        let first = Self::read(paths[0], reader)?;
        for other in &paths[1..] {
            if Self::read(other, reader)?.words() != first.words() {
                return Err(Error::SameStem(first.path, other.to_path_buf()));
            }
        }
        Ok(first)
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
    path.extension()
        .is_some_and(|found| MEDIA.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

impl Input {
    /// Reads `path`. The files of a folder that cannot be read join `failures`.
    pub fn read(path: &Path, reader: Reader, failures: &mut Vec<Error>) -> Result<Self, Error> {
        if !path.is_dir() {
            return Named::read(path, reader).map(Self::File);
        }
        let mut stems: Vec<_> = files::by_stem(path)?.into_iter().collect();
        stems.retain_mut(|(_, paths)| {
            paths.retain(|path| !is_media(path));
            !paths.is_empty()
        });
        if stems.is_empty() {
            return Err(Error::EmptyFolder(path.to_owned()));
        }
        let read: Vec<_> = stems
            .into_par_iter()
            .map(|(stem, paths)| (stem, Named::read_any(&paths, reader)))
            .collect();
        let kept = |(stem, named): (_, Result<_, _>)| {
            (stem, named.map_err(|failure| failures.push(failure)).ok())
        };
        Ok(Self::Folder(read.into_iter().map(kept).collect()))
    }
}
