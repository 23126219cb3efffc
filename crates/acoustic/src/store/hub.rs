//! The Hugging Face cache, in the layout that its Python client shares, and downloads into it.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use ureq::config::RedirectAuthHeaders;
use ureq::http::StatusCode;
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
        self.download(file)
    }

    fn snapshot(&self, commit: &str, file: &str) -> PathBuf {
        self.folder.join("snapshots").join(commit).join(file)
    }

    /// Files come from the commit that is already cached, if any, so that they belong together.
    /// A download that breaks off stays under another name, and the next one continues it.
    fn download(&self, file: &str) -> Result<PathBuf> {
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let endpoint = endpoint.trim_end_matches('/');
        let url = |revision: &str| format!("{endpoint}/{}/resolve/{revision}/{file}", self.name);
        let failed = |error| match error {
            ureq::Error::StatusCode(status @ (401 | 403 | 404)) => {
                Error::ModelNotFound { model: self.name.clone(), file: file.into(), status }
            }
            error => Error::Download { url: url("main"), source: Box::new(error) },
        };

        let agent = agent();
        let commit = self.commit().map_or_else(|| latest_commit(&agent, &url("main")), Ok);
        let commit = commit.map_err(failed)?;
        let path = self.snapshot(&commit, file);
        let partial_path = self.snapshot(&commit, &format!("{file}.incomplete"));
        let mut partial = locked(&partial_path).map_err(cannot_write(&partial_path))?;
        // Another process may have finished it while this one waited for the lock.
        if !path.is_file() {
            // At least one byte is always asked for, since an empty range is an error.
            let held = partial.metadata().map_or(0, |file| file.len().saturating_sub(1));
            let request = agent.get(url(&commit)).header("range", format!("bytes={held}-"));
            let response = authorised(request).call().map_err(failed)?;
            let kept = if response.status() == StatusCode::PARTIAL_CONTENT { held } else { 0 };
            let rewound = partial.set_len(kept).and_then(|()| partial.seek(SeekFrom::End(0)));
            rewound.map_err(cannot_write(&partial_path))?;

            let template = "{msg} {wide_bar} {bytes}/{total_bytes} {eta}";
            let progress = ProgressBar::new(response.body().content_length().unwrap_or(0))
                .with_style(ProgressStyle::with_template(template).expect("a valid template"))
                .with_message(format!("Downloading {} {file}", self.name))
                .with_finish(ProgressFinish::AndClear);
            let mut body = progress.wrap_read(response.into_body().into_reader());
            std::io::copy(&mut body, &mut partial).map_err(|error| failed(error.into()))?;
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

/// The hub names it in its first answer, before redirecting to where the file is stored.
fn latest_commit(agent: &Agent, url: &str) -> std::result::Result<String, ureq::Error> {
    let response = authorised(agent.head(url)).config().max_redirects(0).build().call()?;
    let commit = response.headers().get("x-repo-commit").and_then(|value| value.to_str().ok());
    Ok(commit.filter(|commit| is_plain(commit)).unwrap_or("main").into())
}

/// Opens a file as it is, creating it if need be, once no other process is writing it.
fn locked(path: &Path) -> std::io::Result<File> {
    std::fs::create_dir_all(path.parent().unwrap_or(path))?;
    let file = File::options().write(true).create(true).truncate(false).open(path)?;
    file.lock()?;
    Ok(file)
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
        .timeout_per_read(TIMEOUT)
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
