//! What every pipeline does with paths: list a folder, and write without ever losing data.

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use walkdir::WalkDir;

/// Outputs that are still being written, under their temporary names.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// A file or folder could not be used.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A folder could not be listed.
    #[error("cannot list {}", path.display())]
    List {
        /// The folder.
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
}

/// The files below `folder`, hidden ones aside, by relative path without the extension.
pub fn by_stem(folder: &Path) -> Result<BTreeMap<String, Vec<PathBuf>>, Error> {
    let mut files = BTreeMap::<String, Vec<PathBuf>>::new();
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    for entry in
        walk.into_iter().filter_entry(|e| !e.file_name().as_encoded_bytes().starts_with(b"."))
    {
        let entry = entry.map_err(|error| Error::List {
            path: error.path().unwrap_or(folder).to_owned(),
            source: error.into(),
        })?;
        if entry.file_type().is_file() {
            let relative = entry.path().strip_prefix(folder).unwrap_or(entry.path());
            let stem = relative.with_extension("").to_string_lossy().into_owned();
            files.entry(stem).or_default().push(entry.into_path());
        }
    }
    Ok(files)
}

/// Fails when `output` names one of `inputs`, however either is spelled.
pub fn refuse_overwrite(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<(), Error> {
    let Ok(target) = output.canonicalize() else { return Ok(()) };
    let is_target = |input: &Path| input.canonicalize().is_ok_and(|input| input == target);
    if target.is_file() && inputs.into_iter().any(|input| is_target(input.as_ref())) {
        return Err(Error::OutputIsInput(output.to_owned()));
    }
    Ok(())
}

/// Writes `path` whole or not at all, making its folder if need be.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<(), Error> {
    write_with(path, |file| file.write_all(contents.as_ref()))
}

/// [`write()`], for contents that are produced piece by piece.
pub fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), Error> {
    replace(path, fill).map_err(|source| Error::Write { path: path.to_owned(), source })
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let existing = path.metadata().ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        // Renaming over a device or a pipe, such as /dev/stdout, would replace it.
        return fill_buffered(&std::fs::File::create(path)?, fill);
    }
    // Resolved, so that a link keeps pointing at the result.
    let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(&target);
    std::fs::create_dir_all(folder)?;
    let mut unfinished = drafts();
    // Created as any new file is, so that the umask sets its permissions.
    let draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    let draft_path = draft.path().to_owned();
    unfinished.push(draft_path.clone());
    drop(unfinished);
    let written = existing
        .map_or(Ok(()), |existing| draft.as_file().set_permissions(existing.permissions()))
        .and_then(|()| fill_buffered(draft.as_file(), fill));
    let mut unfinished = drafts();
    unfinished.retain(|path| *path != draft_path);
    written?;
    draft.persist(&target)?;
    Ok(())
}

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Deletes every half-written output, and calls `stop` before another can be begun or finished.
#[cfg(unix)]
pub(crate) fn abandon_drafts(stop: impl FnOnce()) {
    let unfinished = drafts();
    for path in unfinished.iter() {
        let _ = std::fs::remove_file(path);
    }
    stop();
}

fn fill_buffered(
    file: &std::fs::File,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut buffered = BufWriter::new(file);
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
    fn an_input_is_recognised_under_another_spelling() {
        let folder = tempfile::tempdir().unwrap();
        let input = folder.path().join("sub/in.txt");
        write(&input, "words").unwrap();
        assert!(refuse_overwrite(&folder.path().join("sub/../sub/in.txt"), [&input]).is_err());
        assert!(refuse_overwrite(&folder.path().join("sub/out.txt"), [&input]).is_ok());
    }
}
