//! Workspaces written as one text, in which `==> path` opens each file.

use std::process::Command;

use xtask::check_dp::{self, Report};

pub struct Fixture(pub tempfile::TempDir);

pub fn files(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("==> ").skip(1).map(|file| file.split_once('\n').unwrap())
}

impl Fixture {
    pub fn new(text: &str) -> Self {
        Self(tempfile::tempdir().unwrap()).and(text)
    }

    /// Adds or replaces files.
    pub fn and(self, text: &str) -> Self {
        for (path, contents) in files(text) {
            let path = self.0.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, contents).unwrap();
        }
        self
    }

    pub fn check(&self) -> Report {
        check_dp::check(self.0.path(), None).unwrap()
    }

    /// Each violation as `code file:line`.
    pub fn violations(&self) -> Vec<String> {
        let violations = self.check().violations.into_iter();
        violations.map(|v| format!("{} {}:{}", v.code.describe().0, v.at.file, v.at.line)).collect()
    }

    /// Each site as `file:line function`.
    pub fn sites(&self) -> Vec<String> {
        self.check().sites.iter().map(|s| format!("{}:{} {}", s.file, s.line, s.function)).collect()
    }

    /// The exit status and standard output of `cargo xtask ARGS --root …`.
    pub fn xtask(&self, args: &[&str]) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
        command.args(args).arg("--root").arg(self.0.path()).current_dir(&self.0);
        let output = command.env("NO_COLOR", "1").output().unwrap();
        (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
    }
}
