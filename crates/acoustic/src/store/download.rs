//! Requests to the Hugging Face hub: patient, and checked against its hashes.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::time::Duration;

use ring::digest::{Context, SHA1_FOR_LEGACY_USE_ONLY, SHA256};
use ureq::config::RedirectAuthHeaders;
use ureq::http::{Response, StatusCode};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::typestate::WithoutBody;
use ureq::{Agent, Body, RequestBuilder};

const TIMEOUT: Duration = Duration::from_secs(60);
/// Seconds before each further try, unless the hub names a time.
const WAITS: [u64; 4] = [1, 2, 4, 8];
const MOST_REDIRECTS: usize = 5;

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("the hub answered HTTP {status}")]
    Status { status: u16, wait: Option<u64> },
    #[error("it is gated")]
    Gated,
    #[error("what arrived is not the file that the hub lists: it was damaged, or is a login page")]
    Damaged,
    #[error(transparent)]
    Network(#[from] ureq::Error),
    #[error(transparent)]
    Disk(#[from] io::Error),
}

/// What the hub says of a file. A mirror may say neither.
#[derive(Default)]
pub(super) struct Listing {
    pub commit: Option<String>,
    /// Git's SHA-1 of a small file, or the SHA-256 of a large one.
    pub hash: Option<String>,
}

pub(super) struct Hub {
    agent: Agent,
    endpoint: String,
    token: Option<String>,
}

impl Hub {
    #[allow(deprecated, reason = "ring has no post-quantum exchange, but is far lighter to build")]
    pub fn new(endpoint: &str, token: Option<String>) -> Self {
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("saidwhen/", env!("CARGO_PKG_VERSION")))
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .http_status_as_error(false)
            .timeout_connect(Some(TIMEOUT))
            .timeout_per_read(Some(TIMEOUT));
        Self {
            agent: config.build().into(),
            endpoint: endpoint.trim_end_matches('/').into(),
            token,
        }
    }

    pub fn url(&self, address: &str) -> String {
        format!("{}{address}", self.endpoint)
    }

    /// The hub tells it before redirecting to where the file is stored, but after redirecting from
    /// a repository's old name.
    pub fn look_up(&self, address: &str) -> Result<Listing, Failure> {
        let mut url = self.url(address);
        for _ in 0..MOST_REDIRECTS {
            let response =
                patiently(|| self.call(self.agent.head(&url).config().max_redirects(0).build()))?;
            let commit = header(&response, "x-repo-commit").map(str::to_owned);
            match header(&response, "location").filter(|_| commit.is_none()) {
                Some(moved) if moved.starts_with('/') => url = self.url(moved),
                Some(moved) if moved.starts_with(&self.url("/")) => url = moved.to_owned(),
                _ => {
                    let tag = header(&response, "x-linked-etag").or(header(&response, "etag"));
                    let hash = tag
                        .map(|tag| tag.trim_start_matches("W/").trim_matches('"').to_lowercase());
                    let is_hash = |it: &String| {
                        matches!(it.len(), 40 | 64) && it.bytes().all(|c| c.is_ascii_hexdigit())
                    };
                    return Ok(Listing { commit, hash: hash.filter(is_hash) });
                }
            }
        }
        Ok(Listing::default())
    }

    /// Completes `partial`. If it is wrong a second time, it is left empty.
    pub fn download(
        &self,
        address: &str,
        hash: Option<&str>,
        partial: &mut File,
    ) -> Result<(), Failure> {
        for _ in 0..2 {
            while !patiently(|| self.continue_file(address, partial))? {}
            if is_sound(partial, address, hash)? {
                return Ok(());
            }
            partial.set_len(0)?;
        }
        Err(Failure::Damaged)
    }

    /// Whether the file is now whole. A connection that drops after bringing more is no failure.
    fn continue_file(&self, address: &str, partial: &mut File) -> Result<bool, Failure> {
        let before = partial.metadata()?.len();
        // At least one byte is always asked for, since an empty range is an error.
        let held = before.saturating_sub(1);
        let request = self.agent.get(self.url(address)).header("range", format!("bytes={held}-"));
        let response = match self.call(request) {
            Err(Failure::Status { status: 416, .. }) if held > 0 => return Ok(true),
            response => response?,
        };
        partial.set_len(if response.status() == StatusCode::PARTIAL_CONTENT { held } else { 0 })?;
        partial.seek(SeekFrom::End(0))?;
        match io::copy(&mut shown(response, address), partial) {
            Ok(_) => Ok(true),
            Err(error) if error.kind() == io::ErrorKind::StorageFull => Err(error.into()),
            Err(_) if partial.metadata()?.len() > before => Ok(false),
            Err(error) => Err(Failure::Network(error.into())),
        }
    }

    fn call(&self, request: RequestBuilder<WithoutBody>) -> Result<Response<Body>, Failure> {
        let response = match &self.token {
            Some(token) => request.header("authorization", format!("Bearer {}", token.trim())),
            None => request,
        }
        .call()?;
        let wait = header(&response, "retry-after").and_then(|seconds| seconds.parse().ok());
        match response.status().as_u16() {
            ..400 => Ok(response),
            _ if header(&response, "x-error-code") == Some("GatedRepo") => Err(Failure::Gated),
            status => Err(Failure::Status { status, wait }),
        }
    }
}

fn patiently<T>(mut attempt: impl FnMut() -> Result<T, Failure>) -> Result<T, Failure> {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    for usual in WAITS {
        let wait = match attempt() {
            Err(Failure::Status { status: 429 | 500 | 502..=504, wait }) => wait.unwrap_or(usual),
            Err(Failure::Network(ureq::Error::Io(error)))
                if matches!(
                    error.kind(),
                    BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof
                ) =>
            {
                usual
            }
            settled => return settled,
        };
        std::thread::sleep(Duration::from_secs(wait).min(TIMEOUT));
    }
    attempt()
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// With no hash to go by, JSON must at least be JSON. Weights are checked as they load.
fn is_sound(file: &mut File, name: &str, hash: Option<&str>) -> io::Result<bool> {
    file.rewind()?;
    let Some(hash) = hash else {
        let is_json =
            || serde_json::from_reader::<_, serde::de::IgnoredAny>(BufReader::new(&*file)).is_ok();
        return Ok(!name.ends_with(".json") || is_json());
    };
    let mut context =
        Context::new(if hash.len() == 40 { &SHA1_FOR_LEGACY_USE_ONLY } else { &SHA256 });
    if hash.len() == 40 {
        context.update(format!("blob {}\0", file.metadata()?.len()).as_bytes());
    }
    let mut block = vec![0; 1 << 16];
    while let count @ 1.. = file.read(&mut block)? {
        context.update(&block[..count]);
    }
    Ok(String::from_iter(context.finish().as_ref().iter().map(|byte| format!("{byte:02x}")))
        == hash)
}

#[cfg(feature = "progress-bar")]
fn shown(response: Response<Body>, address: &str) -> impl Read + use<> {
    use indicatif::{DecimalBytes, ProgressBar, ProgressFinish, ProgressStyle};

    /// Bytes. A larger file is announced, even where no bar can be drawn.
    const LARGE: u64 = 50_000_000;
    let (model, _) = address[1..].split_once("/resolve/").unwrap_or_default();
    let bytes = response.body().content_length().unwrap_or(0);
    if bytes > LARGE {
        eprintln!("downloading {} of {model}, once", DecimalBytes(bytes));
    }
    let style =
        ProgressStyle::with_template("{wide_bar} {decimal_bytes}/{decimal_total_bytes} {eta}");
    ProgressBar::new(bytes)
        .with_style(style.expect("a valid template"))
        .with_finish(ProgressFinish::AndClear)
        .wrap_read(response.into_body().into_reader())
}

#[cfg(not(feature = "progress-bar"))]
fn shown(response: Response<Body>, _address: &str) -> impl Read + use<> {
    response.into_body().into_reader()
}
