//! The Hugging Face cache, in the layout that its Python client shares, and downloads into it.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ureq::config::RedirectAuthHeaders;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, RequestBuilder};

use crate::{Error, Result};

const TIMEOUT: Option<Duration> = Some(Duration::from_secs(60));

pub(super) struct Repository {
    name: String,
    folder: PathBuf,
}

impl Repository {
    pub fn new(name: &str) -> Result<Self> {
        if name.split('/').count() > 2 || !name.split('/').all(is_plain) {
            return Err(Error::ModelName(name.into()));
        }
        let cache = variable("HF_HUB_CACHE").map_or_else(|| home().join("hub"), PathBuf::from);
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
        self.download(file, self.commit().as_deref())
    }

    fn snapshot(&self, commit: &str, file: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit).join(file)
    }

    /// Files come from the commit that is already cached, if any, so that they belong together.
    fn download(&self, file: &str, cached_commit: Option<&str>) -> Result<PathBuf> {
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let (endpoint, revision) =
            (endpoint.trim_end_matches('/'), cached_commit.unwrap_or("main"));
        let url = format!("{endpoint}/{}/resolve/{revision}/{file}", self.name);
        let failed = |error| match error {
            ureq::Error::StatusCode(status @ (401 | 403 | 404)) => {
                Error::ModelNotFound { model: self.name.clone(), file: file.into(), status }
            }
            error => Error::Download { url: url.clone(), source: Box::new(error) },
        };

        let response = authorised(agent().get(&url)).call().map_err(failed)?;
        let stated = response.headers().get("x-repo-commit").and_then(|value| value.to_str().ok());
        let commit = cached_commit.or(stated.filter(|commit| is_plain(commit))).unwrap_or("main");
        let path = self.snapshot(commit, file);
        let reference = self.folder.join("refs/main");
        let commit = commit.to_owned();

        let template = "{msg} {wide_bar} {bytes}/{total_bytes} {eta}";
        let progress = ProgressBar::new(response.body().content_length().unwrap_or(0))
            .with_style(ProgressStyle::with_template(template).expect("a valid template"))
            .with_message(format!("Downloading {} {file}", self.name))
            .with_finish(ProgressFinish::AndClear);
        let mut body = progress.wrap_read(response.into_body().into_reader());
        write_atomically(&path, |out| {
            std::io::copy(&mut body, out).map(drop).map_err(|error| failed(error.into()))
        })?;
        if cached_commit.is_none() {
            write_atomically(&reference, |out| {
                out.write_all(commit.as_bytes()).map_err(cannot_write(&reference))
            })?;
        }
        Ok(path)
    }
}

/// A download that breaks off leaves nothing under the file's name.
fn write_atomically(
    path: &Path,
    fill: impl FnOnce(&mut std::fs::File) -> Result<()>,
) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder).map_err(cannot_write(folder))?;
    // Created as any file is, so that a cache can be shared between users.
    let mut partial = tempfile::Builder::new()
        .suffix(".incomplete")
        .make_in(folder, |path| std::fs::File::create_new(path))
        .map_err(cannot_write(path))?;
    fill(partial.as_file_mut())?;
    partial.persist(path).map(drop).map_err(|failure| cannot_write(path)(failure.error))
}

fn cannot_write(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |source| Error::Write { path: path.into(), source }
}

#[allow(deprecated, reason = "ring has no post-quantum exchange, but is far lighter to build")]
fn agent() -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("saidwhen/", env!("CARGO_PKG_VERSION")))
        .redirect_auth_headers(RedirectAuthHeaders::SameHost)
        .timeout_connect(TIMEOUT)
        .timeout_recv_response(TIMEOUT)
        .build()
        .into()
}

fn authorised<Body>(request: RequestBuilder<Body>) -> RequestBuilder<Body> {
    match variable("HF_TOKEN").or_else(|| std::fs::read_to_string(home().join("token")).ok()) {
        Some(token) => request.header("authorization", format!("Bearer {}", token.trim())),
        None => request,
    }
}

fn home() -> PathBuf {
    variable("HF_HOME").map(PathBuf::from).unwrap_or_else(|| {
        let default = || std::env::home_dir().unwrap_or_default().join(".cache");
        variable("XDG_CACHE_HOME").map_or_else(default, PathBuf::from).join("huggingface")
    })
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Whether this is safe as one segment of a path and of a URL.
fn is_plain(segment: &str) -> bool {
    segment.starts_with(|c: char| c.is_ascii_alphanumeric())
        && segment.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
}
