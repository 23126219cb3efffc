//! The inputs of a folder run.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::names::by_stem;
use super::record::Record;
use crate::files::{self, Error};

/// The files below a folder.
#[derive(Debug)]
pub struct Sources {
    files: BTreeMap<String, Vec<PathBuf>>,
    record: Record,
}

impl Sources {
    /// If `output` is a folder inside `folder`, what that holds is an earlier run's, and is left out.
    pub fn list(folder: &Path, output: &Path) -> Result<Self, Error> {
        let real = |path: &Path| path.canonicalize().ok();
        let nested = real(output).zip(real(folder)).and_then(|(output, root)| {
            Some(folder.join(output.strip_prefix(&root).ok().filter(|_| output != root)?))
        });
        let mut files = by_stem(folder)?;
        if let Some(nested) = nested {
            files.values_mut().for_each(|paths| paths.retain(|path| !path.starts_with(&nested)));
        }
        Ok(Self { files, record: Record::open(folder)? })
    }

    /// The files that are `wanted`, by relative path without the extension.
    pub fn named(&self, wanted: impl Fn(&Path) -> bool) -> Vec<(&str, Vec<&Path>)> {
        let all = self.files.iter().map(|(name, paths)| {
            (
                name.as_str(),
                paths.iter().map(PathBuf::as_path).filter(|path| wanted(path)).collect::<Vec<_>>(),
            )
        });
        all.filter(|(_, paths)| !paths.is_empty()).collect()
    }

    /// The input among files of one name. What an earlier run made gives way to any other, and so
    /// does a file that stands where this run's `output` will.
    pub fn choose<'a>(&self, paths: &[&'a Path], output: Option<&Path>) -> Result<&'a Path, Error> {
        let is_output = |path: &Path| output.is_some_and(|output| files::is_same(output, path));
        let was_made = |path: &Path| {
            let written = self.record.of(path);
            let is_as_written = |found| written.iter().any(|entry| entry.contents == found);
            !written.is_empty() && files::digest(path).is_ok_and(|it| it.is_some_and(is_as_written))
        };
        let mut left = paths.to_vec();
        for gives_way in [&is_output as &dyn Fn(&Path) -> bool, &was_made] {
            if left.len() > 1 && !left.iter().all(|path| gives_way(path)) {
                left.retain(|path| !gives_way(path));
            }
        }
        match left[..] {
            [only] => Ok(only),
            _ => {
                let path = |at: usize| left.get(at).map(|it| it.to_path_buf()).unwrap_or_default();
                Err(Error::SameName(path(0), path(1)))
            }
        }
    }
}
