//! A scratch folder to run the binary in.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The evaluation data. Tests that read it are `#[ignore = "needs SAIDWHEN_CORPUS"]`.
pub fn corpus(relative: &str) -> PathBuf {
    let root = std::env::var_os("SAIDWHEN_CORPUS").expect("SAIDWHEN_CORPUS names the corpus");
    Path::new(&root).join(relative)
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
        let mut command = Command::new(env!("CARGO_BIN_EXE_saidwhen"));
        let output = command.args(args).current_dir(&self.0).output().unwrap();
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
