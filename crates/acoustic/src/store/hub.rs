//! The Hugging Face cache, in the layout that its Python client shares.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::download::{Failure, Hub};
use crate::{Error, Result};

pub(super) struct Repository {
    name: String,
    folder: PathBuf,
}

impl Repository {
    pub fn new(name: &str) -> Result<Self> {
        if name.split('/').count() > 2 || !name.split('/').all(is_plain) {
            return Err(Error::ModelName(name.into()));
        }
        let cache = folder_in("HF_HUB_CACHE").unwrap_or_else(|| home().join("hub"));
        let folder = cache.join(format!("models--{}", name.replace('/', "--")));
        Ok(Self { name: name.into(), folder })
    }

    fn commit(&self) -> Option<String> {
        let commit = std::fs::read_to_string(self.folder.join("refs/main")).ok()?;
        is_plain(commit.trim()).then(|| commit.trim().into())
    }

    pub fn cached(&self, file: &str) -> Option<PathBuf> {
        Some(self.snapshot(&self.commit()?, file)).filter(|path| path.is_file())
    }

    /// The file's place in the cache. Only a missing file causes a request.
    pub fn fetch(&self, file: &str) -> Result<PathBuf> {
        if let Some(path) = self.cached(file) {
            return Ok(path);
        }
        let offline = variable("HF_HUB_OFFLINE").unwrap_or_default().to_lowercase();
        if ["1", "on", "yes", "true"].contains(&offline.as_str()) {
            return Err(Error::Offline { model: self.name.clone(), cache: self.folder.clone() });
        }
        self.download(file)
    }

    fn snapshot(&self, commit: &str, file: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit).join(file)
    }

    /// Files come from the commit that is already cached, if any, so that they belong together.
    /// A download that breaks off stays under another name, and the next one continues it.
    fn download(&self, file: &str) -> Result<PathBuf> {
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let token =
            variable("HF_TOKEN").or_else(|| std::fs::read_to_string(home().join("token")).ok());
        let hub = Hub::new(&endpoint, token);
        let address = |revision: &str| format!("/{}/resolve/{revision}/{file}", self.name);
        let failed = |failure| match failure {
            Failure::Gated => Error::Gated { model: self.name.clone() },
            Failure::Status { status: status @ (401 | 403 | 404), .. } => {
                Error::ModelNotFound { model: self.name.clone(), file: file.into(), status }
            }
            Failure::Disk(source) => Error::Write { path: self.folder.clone(), source },
            other => Error::Download { url: hub.url(&address("main")), source: Box::new(other) },
        };

        let cached = self.commit();
        let listing = hub.look_up(&address(cached.as_deref().unwrap_or("main"))).map_err(failed)?;
        let commit = cached.or(listing.commit.filter(|it| is_plain(it))).unwrap_or("main".into());
        let path = self.snapshot(&commit, file);
        let partial_path = self.snapshot(&commit, &format!("{file}.incomplete"));
        let mut partial = locked(&partial_path).map_err(cannot_write(&partial_path))?;
        // Another process may have finished it while this one waited for the lock.
        if !path.is_file() {
            hub.download(&address(&commit), listing.hash.as_deref(), &mut partial)
                .map_err(failed)?;
            std::fs::rename(&partial_path, &path).map_err(cannot_write(&path))?;
        }
        if self.commit().is_none() {
            let reference = self.folder.join("refs/main");
            let written = locked(&reference).and_then(|mut file| file.write_all(commit.as_bytes()));
            written.map_err(cannot_write(&reference))?;
        }
        Ok(path)
    }
}

/// Opens a file as it is, creating it if need be, once no other process is writing it.
fn locked(path: &Path) -> std::io::Result<File> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    file.lock()?;
    Ok(file)
}

fn cannot_write(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |source| Error::Write { path: path.into(), source }
}

/// The part of the Hugging Face cache for what a library makes from a model.
pub(super) fn assets() -> PathBuf {
    folder_in("HF_ASSETS_CACHE").unwrap_or_else(|| home().join("assets")).join("saidwhen")
}

fn home() -> PathBuf {
    folder_in("HF_HOME").unwrap_or_else(|| {
        let default = || std::env::home_dir().unwrap_or_default().join(".cache");
        folder_in("XDG_CACHE_HOME").unwrap_or_else(default).join("huggingface")
    })
}

/// A `~` stays in a variable that was quoted, or set by another program than a shell.
fn folder_in(name: &str) -> Option<PathBuf> {
    let folder = PathBuf::from(variable(name)?);
    let below_home =
        folder.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    Some(below_home.unwrap_or(folder))
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Whether this is safe as one segment of a path and of a URL.
pub(super) fn is_plain(segment: &str) -> bool {
    segment.starts_with(|c: char| c.is_ascii_alphanumeric())
        && segment.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}
