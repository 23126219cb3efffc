//! A scratch folder to run the binary in.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The evaluation data. Tests that read it are ignored, and called `corpus_…`.
pub fn corpus(relative: &str) -> PathBuf {
    let root = std::env::var_os("SAIDWHEN_CORPUS").expect("SAIDWHEN_CORPUS names the corpus");
    Path::new(&root).join(relative)
}

/// 16-bit mono at 16 kHz.
#[cfg(feature = "audio")]
pub fn wav(samples: impl Iterator<Item = i16>) -> Vec<u8> {
    let data: Vec<u8> = samples.flat_map(i16::to_le_bytes).collect();
    let size = data.len() as u32;
    let format = [16, 0x1_0001, 16_000, 32_000, 0x10_0002].map(u32::to_le_bytes).concat();
    let header = [b"RIFF", &(size + 36).to_le_bytes(), &b"WAVEfmt "[..], &format, b"data"];
    [&header.concat(), &size.to_le_bytes()[..], &data].concat()
}

pub struct Folder(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        saidwhen::files::write(&self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        self.run_on(b"", args)
    }

    /// With `input` on standard input.
    pub fn run_on(&self, input: &[u8], args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Run {
        let mut command = Command::new(env!("CARGO_BIN_EXE_saidwhen"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.args(args).current_dir(&self.0).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        Run {
            status: output.status.code().expect("no signal ended it"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Run {
    #[track_caller]
    pub fn succeeded(self) -> Self {
        assert_eq!(self.status, 0, "{}", self.stderr);
        self
    }

    /// Asserts the exit status, and that standard error holds each of `phrases`.
    #[track_caller]
    pub fn failed(&self, status: i32, phrases: &[&str]) {
        assert_eq!(self.status, status, "{self:?}");
        for phrase in phrases {
            assert!(self.stderr.contains(phrase), "no `{phrase}` in: {}", self.stderr);
        }
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.succeeded().stdout).unwrap()
    }
}
