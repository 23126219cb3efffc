//! Folder runs: which files go together, which are done already, and which may be replaced.
//!
//! A [`Batch`] keeps a hidden record in its output folder of what it wrote, from which inputs and
//! settings, by content. So a changed input is done again, and a file that it did not write, or
//! that was changed since, is kept.

mod names;
mod record;
mod sources;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::files::{self, Claim, Digest, Error};
pub use names::{by_stem, is_recording, partners};
use record::Record;
pub use sources::Sources;

/// What a run may do to outputs that are there already.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Policy {
    /// Makes again what an earlier run finished.
    pub redo: bool,
    /// Replaces files that saidwhen did not write, or that were changed since.
    pub overwrite: bool,
}

/// One output, and all that it is made from.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Task {
    /// The files that it depends on, itself aside.
    pub inputs: Vec<PathBuf>,
    /// The file to write.
    pub output: PathBuf,
    /// Anything else that it depends on.
    pub essence: String,
    /// If it is an input too, which gains results and loses nothing: whether it has some already.
    pub updates: Option<bool>,
}

/// What became of a task.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome<T> {
    /// Its output was made now.
    Made(T),
    /// An earlier run made it from the same inputs and settings.
    Done,
    /// Its output is someone else's work, and nothing shows it to be out of date.
    Kept,
}

/// An output's contents, and what the caller wants back.
#[derive(Debug)]
pub struct Made<T> {
    contents: String,
    result: T,
    is_whole: bool,
}

/// A run into one output folder.
#[derive(Debug)]
pub struct Batch {
    record: Record,
    settings: String,
    policy: Policy,
}

impl Task {
    /// One that makes `output` from `inputs`.
    pub fn new(
        inputs: impl IntoIterator<Item = impl Into<PathBuf>>,
        output: impl Into<PathBuf>,
    ) -> Self {
        Self {
            inputs: inputs.into_iter().map(Into::into).collect(),
            output: output.into(),
            ..Self::default()
        }
    }
}

impl<T> Made<T> {
    /// A finished output.
    pub fn new(contents: String, result: T) -> Self {
        Self { contents, result, is_whole: true }
    }

    /// Unless it `is_whole`, it is written but never counts as done.
    pub fn whole_if(self, is_whole: bool) -> Self {
        Self { is_whole, ..self }
    }
}

impl<T> Outcome<T> {
    /// What was made, through `change`.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Made(made) => Outcome::Made(change(made)),
            Self::Done => Outcome::Done,
            Self::Kept => Outcome::Kept,
        }
    }
}

impl Batch {
    /// Reads the record of `folder`. `settings` spells out every option that outputs depend on.
    pub fn open(folder: &Path, settings: String, policy: Policy) -> Result<Self, Error> {
        Ok(Self { record: Record::open(folder)?, settings, policy })
    }

    /// What would become of `task` now. Fails if it needs doing, and may not be done.
    pub fn plan(&self, task: &Task) -> Result<Outcome<()>, Error> {
        self.decide(task, files::digest(&task.output)?)
    }

    /// Does `work` and writes its output, unless that is done or kept.
    pub fn make<T, E: From<Error>>(
        &self,
        task: &Task,
        work: impl FnOnce() -> Result<Made<T>, E>,
    ) -> Result<Outcome<T>, E> {
        files::refuse_overwrite(&task.output, &task.inputs)?;
        let claim = Claim::new(&task.output)?;
        match self.decide(task, claim.before)? {
            Outcome::Made(()) => {}
            Outcome::Done => return Ok(Outcome::Done),
            Outcome::Kept => return Ok(Outcome::Kept),
        }
        // Taken first, so that an input that changes meanwhile is done again.
        let (claim, origin) = (claim.writable()?, self.origin(task)?);
        let Made { contents, result, is_whole } = work()?;
        // Recorded first, so that a run that is killed between the two has not disowned its output.
        self.record.add(
            &task.output,
            blake3::hash(contents.as_bytes()),
            is_whole.then_some(origin),
        )?;
        claim.write(contents)?;
        Ok(Outcome::Made(result))
    }

    /// [`Batch::make`], for an output whose `contents` are known already.
    pub fn put(&self, mut task: Task, contents: String) -> Result<Outcome<()>, Error> {
        if files::digest(&task.output)? == Some(blake3::hash(contents.as_bytes()))
            && self.record.of(&task.output).is_empty()
        {
            return Ok(Outcome::Done);
        }
        task.essence.clone_from(&contents);
        self.make(&task, || Ok(Made::new(contents, ())))
    }

    fn decide(&self, task: &Task, found: Option<Digest>) -> Result<Outcome<()>, Error> {
        let Some(found) = found else { return Ok(Outcome::Made(())) };
        let Policy { redo, overwrite } = self.policy;
        let written = self.record.of(&task.output);
        let origin = (!written.is_empty() && !redo).then(|| self.origin(task)).transpose()?;
        let mut alike =
            written.iter().filter(|entry| origin.is_some() && entry.origin == origin).peekable();
        // With no record, only the dates can tell that an input has changed.
        let changed = |path: &PathBuf| path.metadata().and_then(|file| file.modified()).ok();
        let is_current = !redo
            && match written {
                [] => {
                    task.updates.is_some()
                        || task.inputs.iter().all(|it| changed(it) <= changed(&task.output))
                }
                _ => alike.peek().is_some(),
            };
        let is_ours = written.iter().any(|entry| entry.contents == found);
        match task.updates {
            _ if alike.any(|entry| entry.contents == found) => Ok(Outcome::Done),
            _ if is_ours || overwrite => Ok(Outcome::Made(())),
            Some(true) if is_current => Ok(Outcome::Done),
            Some(_) => Ok(Outcome::Made(())),
            None if is_current => Ok(Outcome::Kept),
            None => Err(Error::NotOurs(task.output.clone())),
        }
    }

    /// All that a task's output depends on.
    fn origin(&self, task: &Task) -> Result<Digest, Error> {
        let mut origin = blake3::Hasher::new();
        for text in [&self.settings, &task.essence] {
            origin.update(blake3::hash(text.as_bytes()).as_bytes());
        }
        for input in &task.inputs {
            origin.update(files::digest(input)?.unwrap_or(blake3::hash(b"")).as_bytes());
        }
        Ok(origin.finalize())
    }
}

/// Stands for the contents of `paths`. A file that cannot be read counts as empty.
pub fn fingerprint(paths: &[PathBuf]) -> String {
    let mut all = blake3::Hasher::new();
    for path in paths {
        all.update(files::digest(path).ok().flatten().unwrap_or(blake3::hash(b"")).as_bytes());
    }
    all.finalize().to_string()
}

/// Calls `each` for every job, on all threads, until it breaks.
pub fn for_each<J: Sync>(jobs: &[J], each: impl Fn(&J) -> ControlFlow<()> + Sync) {
    // A worker a thread, and not a parallel iterator: a thread that waited inside one recording
    // would start another, and hold ever more of them in memory.
    let next = AtomicUsize::new(0);
    let work = |_: &rayon::Scope| {
        while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
            if each(job).is_break() {
                next.store(jobs.len(), Ordering::Relaxed);
            }
        }
    };
    rayon::scope(|scope| (0..rayon::current_num_threads()).for_each(|_| scope.spawn(work)));
}
