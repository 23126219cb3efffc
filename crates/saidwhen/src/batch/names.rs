//! The names of a folder's files, and which names are the same.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use walkdir::WalkDir;

use crate::files::Error;

/// In lower case. Those that cannot be decoded are still not transcripts.
const RECORDINGS: [&str; 18] = [
    "wav", "rf64", "sph", "flac", "mp3", "ogg", "oga", "opus", "m4a", "m4b", "mp4", "mov", "aac",
    "aif", "aiff", "webm", "mkv", "mka",
];

/// Whether a path's extension is that of a recording.
pub fn is_recording(path: &Path) -> bool {
    path.extension().is_some_and(|found| RECORDINGS.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

/// The files below `folder`, hidden ones aside, by relative path without the extension.
pub fn by_stem(folder: &Path) -> Result<BTreeMap<String, Vec<PathBuf>>, Error> {
    let mut files = BTreeMap::<String, Vec<PathBuf>>::new();
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name();
    for entry in
        walk.into_iter().filter_entry(|e| !e.file_name().as_encoded_bytes().starts_with(b"."))
    {
        let entry = entry.map_err(|error| Error::Read {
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

/// For each of `names`, the index of its partner among `others`.
///
/// Where nothing matches exactly and neither is in doubt, names match that differ only in letter
/// case, in Unicode's composition, in spaces against underscores, or as `audio/a1.wav` does from `a1`.
pub fn partners(names: &[&str], others: &[&str]) -> Vec<Option<usize>> {
    if names == others {
        return (0..names.len()).map(Some).collect();
    }
    let mut spare: HashMap<&str, usize> = others.iter().copied().zip(0..).collect();
    let mut partners: Vec<_> = names.iter().map(|name| spare.remove(name)).collect();
    let mut loose = HashMap::<String, [Vec<usize>; 2]>::default();
    for (name, index) in spare {
        loose.entry(loosened(name)).or_default()[1].push(index);
    }
    for index in (0..names.len()).filter(|&index| partners[index].is_none()) {
        loose.entry(loosened(names[index])).or_default()[0].push(index);
    }
    for [ours, theirs] in loose.into_values() {
        if let ([ours], [theirs]) = (&ours[..], &theirs[..]) {
            partners[*ours] = Some(*theirs);
        }
    }
    partners
}

fn loosened(name: &str) -> String {
    let path = Path::new(name);
    let stem = path.file_stem().filter(|_| is_recording(path)).and_then(|stem| stem.to_str());
    Vec::from_iter(normalize::fold_case(stem.unwrap_or(name)).split_whitespace()).join("_")
}
