//! One recording and its transcript on disk.

use std::path::PathBuf;

use aligner::{Audio, Progress, Summary};
use transcript::{Document, Format, Malformed};

use super::documents::Aligner;
use super::error::Error;
use super::output::Output;
use crate::files::{self, Claim};
use crate::review;

/// A recording, its transcript, and where their alignment goes. `-` is standard input or output.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Job {
    /// The recording.
    pub audio: PathBuf,
    /// Its transcript.
    pub transcript: PathBuf,
    /// The file to write.
    pub output: PathBuf,
    /// What to write it as.
    pub format: Output,
}

/// How a job went.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// There is none for CHAT whose `@Options` decline alignment, which is copied.
    pub summary: Option<Summary>,
    /// The transcript's lines that could not be read, and so have no times.
    pub skipped: Vec<Malformed>,
}

impl Job {
    pub(super) fn is_in_place(&self) -> bool {
        files::is_same(&self.output, &self.transcript)
    }

    /// Whether its output is `document` with only the times changed.
    pub(super) fn edits(&self, document: &Document) -> bool {
        matches!(self.format, Output::Transcript(format) if document.is_editable_as(format))
    }
}

impl Aligner {
    /// Does one job. Only CHAT may be updated in place.
    pub fn run(&self, job: &Job, progress: Progress) -> Result<Report, Error> {
        self.run_on(Audio::open(&job.audio)?, job, progress)
    }

    /// [`Aligner::run`], for a job whose recording is open already.
    pub fn run_on(&self, audio: Audio, job: &Job, progress: Progress) -> Result<Report, Error> {
        files::refuse_overwrite(&job.output, [&job.audio])?;
        let claim = Claim::new(&job.output)?.writable()?;
        let (text, report) = self.produce(audio, job, progress)?;
        claim.write(text)?;
        Ok(report)
    }

    pub(super) fn read(&self, job: &Job) -> Result<Document, transcript::Error> {
        self.reader.skipping_bad_lines().read(&job.transcript)
    }

    pub(super) fn produce(
        &self,
        audio: Audio,
        job: &Job,
        progress: Progress,
    ) -> Result<(String, Report), Error> {
        let (document, name) = (self.read(job), files::stem(&job.audio));
        let is_lossless = document
            .as_ref()
            .map_or(job.format == Output::Transcript(Format::Chat), |it| job.edits(it));
        if job.is_in_place() && !is_lossless {
            return Err(files::Error::OutputIsInput(job.output.clone()).into());
        }
        let document = document?;
        let report = |summary| Report { summary, skipped: document.skipped().to_vec() };
        let Output::Transcript(format) = job.format else {
            let sound = review::Sound::of(audio.again()?)?;
            let timed = self.align(audio, &document, progress)?;
            let page = review::page(&timed.transcript, &timed.summary.warnings(), &sound, &name);
            return Ok((page, report(Some(timed.summary))));
        };
        if job.edits(&document) && document.declines_alignment() {
            return Ok((document.source().to_owned(), report(None)));
        }
        let timed = self.align(audio, &document, progress)?;
        if timed.summary.retimed && job.is_in_place() {
            return Err(Error::WouldLoseBullets);
        }
        Ok((document.retimed(&timed.transcript, format, &name)?, report(Some(timed.summary))))
    }
}
