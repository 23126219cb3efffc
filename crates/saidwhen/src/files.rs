//! Writing without ever losing data.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use transcript::is_standard_stream;

/// Outputs that are still being written, under their temporary names.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file or folder could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read, or a folder listed.
    #[error("cannot read {}", path.display())]
    Read {
        /// The file or folder.
        path: PathBuf,
        /// Why.
        source: io::Error,
    },
    /// An output could not be written. Whatever was at its path is unchanged.
    #[error("cannot write {}", path.display())]
    Write {
        /// The output.
        path: PathBuf,
        /// Why.
        source: io::Error,
    },
    /// Writing the output would destroy an input.
    #[error("{} is also an input; choose another output path", .0.display())]
    OutputIsInput(PathBuf),
    /// Someone else saved the output while it was being made.
    #[error("{} was saved by someone else meanwhile, and is left as they saved it", .0.display())]
    Changed(PathBuf),
    /// A folder run would replace a file that it did not write, or that was changed since.
    #[error("{} is kept, since saidwhen has no record of writing it as it is", .0.display())]
    NotOurs(PathBuf),
    /// Two files of a folder have one name, and nothing says which to take.
    #[error("cannot choose between {} and {}; move one away", .0.display(), .1.display())]
    SameName(PathBuf, PathBuf),
}

/// What a file holds, in short.
pub(crate) type Digest = blake3::Hash;

/// `None` unless a plain file is there.
pub(crate) fn digest(path: &Path) -> Result<Option<Digest>, Error> {
    let hash = |file| Ok(blake3::Hasher::new().update_reader(file)?.finalize());
    let found = path.is_file().then(|| File::open(path).and_then(hash)).transpose();
    found.map_err(|source| Error::Read { path: path.to_owned(), source })
}

/// A file's name without its extension. Standard input and output are called `recording`.
pub fn stem(path: &Path) -> Cow<'_, str> {
    let stem = path.file_stem().filter(|_| !is_standard_stream(path));
    stem.map_or("recording".into(), |stem| stem.to_string_lossy())
}

/// Whether two paths name one file that exists, however either is spelled.
pub fn is_same(one: &Path, other: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok().filter(|_| !is_standard_stream(path));
    real(one).is_some_and(|one| one.is_file() && real(other) == Some(one))
}

/// Fails when `output` names one of `inputs`.
pub fn refuse_overwrite(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), Error> {
    if output.exists() && inputs.into_iter().any(|input| is_same(output, input.as_ref())) {
        return Err(Error::OutputIsInput(output.to_owned()));
    }
    Ok(())
}

/// An output as it was before the work began. If anyone saves it meanwhile, their version stays.
#[derive(Debug)]
pub struct Claim {
    path: PathBuf,
    pub(crate) before: Option<Digest>,
}

impl Claim {
    /// Looks at `path`. Do this before reading any input.
    pub fn new(path: &Path) -> Result<Self, Error> {
        let before = if is_standard_stream(path) { None } else { digest(path)? };
        Ok(Self { path: path.to_owned(), before })
    }

    /// Fails now if writing would later, because the file is read-only.
    pub fn writable(self) -> Result<Self, Error> {
        refuse_read_only(&self.path).map(|()| self)
    }

    /// [`write()`], unless the file has changed.
    pub fn write(self, contents: impl AsRef<[u8]>) -> Result<(), Error> {
        let is_unchanged = || match digest(&self.path)? == self.before {
            true => Ok(()),
            false => Err(Error::Changed(self.path.clone())),
        };
        replace(&self.path, |file| file.write_all(contents.as_ref()), is_unchanged)
    }
}

/// Writes `path` whole or not at all, making its folder if need be. `-` is standard output.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    write_with(path, |file| file.write_all(contents.as_ref()))
}

/// [`write()`], for contents that are produced piece by piece.
pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    replace(path, fill, || Ok(()))
}

/// A rename needs no leave from the file that it replaces, so that is asked here.
fn refuse_read_only(path: &Path) -> Result<(), Error> {
    match path.metadata() {
        Ok(found) if found.is_file() && found.permissions().readonly() => {
            let source = io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only");
            Err(Error::Write { path: path.to_owned(), source })
        }
        _ => Ok(()),
    }
}

fn replace(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    last_check: impl FnOnce() -> Result<(), Error>,
) -> Result<(), Error> {
    let failed = |source| Error::Write { path: path.to_owned(), source };
    if is_standard_stream(path) {
        return fill_buffered(io::stdout().lock(), fill).map_err(failed);
    }
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        // Renaming over a device or a pipe, such as /dev/stdout, would replace it.
        return File::create(path).and_then(|device| fill_buffered(device, fill)).map_err(failed);
    }
    refuse_read_only(path)?;
    // Resolved, so that a link keeps pointing at the result.
    let target = path.canonicalize().or_else(|_| std::path::absolute(path)).map_err(failed)?;
    let folder = target.parent().unwrap_or(&target);
    std::fs::create_dir_all(folder).map_err(failed)?;
    let mut unfinished = drafts();
    // Created as any new file is, so that the umask sets its permissions.
    let draft =
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path)).map_err(failed)?;
    let draft_path = draft.path().to_owned();
    unfinished.push(draft_path.clone());
    drop(unfinished);
    let written = existing
        .map_or(Ok(()), |existing| draft.as_file().set_permissions(existing.permissions()))
        .and_then(|()| fill_buffered(draft.as_file(), fill))
        .map_err(failed)
        .and_then(|()| last_check());
    let mut unfinished = drafts();
    unfinished.retain(|path| *path != draft_path);
    written?;
    draft.persist(&target).map(drop).map_err(|error| failed(error.into()))
}

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes every half-written output, and calls `stop` before another can be begun or finished.
#[cfg(all(unix, feature = "cli"))]
pub(crate) fn abandon_drafts(stop: impl FnOnce()) {
    let unfinished = drafts();
    for path in unfinished.iter() {
        let _ = std::fs::remove_file(path);
    }
    stop();
}

fn fill_buffered(
    file: impl Write,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffered = BufWriter::with_capacity(1 << 16, file);
    fill(&mut buffered)?;
    buffered.flush()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("out.txt");
        write(&path, "old").unwrap();
        let failed = write_with(&path, |out| {
            out.write_all(&[b'x'; 100_000])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert!(matches!(failed, Err(Error::Write { .. })));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
        assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_save_that_comes_between_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("visit.cha");
        for theirs in ["made meanwhile", "saved meanwhile"] {
            let claim = Claim::new(&path).unwrap();
            write(&path, theirs).unwrap();
            assert!(matches!(claim.write("ours"), Err(Error::Changed(_))));
            assert_eq!(std::fs::read_to_string(&path).unwrap(), theirs);
        }
        Claim::new(&path).unwrap().write("ours").unwrap();
    }

    #[test]
    fn an_input_is_recognised_under_another_spelling() {
        let folder = tempfile::tempdir().unwrap();
        let input = folder.path().join("sub/in.txt");
        write(&input, "words").unwrap();
        assert!(refuse_overwrite(&folder.path().join("sub/../sub/in.txt"), [&input]).is_err());
        assert!(refuse_overwrite(&folder.path().join("sub/out.txt"), [&input]).is_ok());
    }
}
