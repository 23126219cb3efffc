//! A folder of recordings and transcripts.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use aligner::{Audio, Progress};
use rayon::prelude::*;
use transcript::{Document, Format, Utterance};

use super::documents::Aligner;
use super::error::Error;
use super::job::{Job, Report};
use super::output::Output;
use crate::batch::{self, Batch, Made, Outcome, Policy, Sources, Task};
use crate::files;

/// What a folder holds.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Pairing {
    /// A job for each recording with one transcript of the same name.
    pub jobs: Vec<Job>,
    /// Recordings with no transcript, and transcripts with no recording.
    pub unpaired: Vec<PathBuf>,
    /// An error for each name with several recordings or transcripts.
    pub ambiguous: Vec<Error>,
}

/// Pairs the recordings and transcripts below `folder` [by name](batch::partners). Outputs have
/// the same relative paths below `output`.
pub fn pair_folder(folder: &Path, output: &Path, format: Output) -> Result<Pairing, Error> {
    let sources = Sources::list(folder, output)?;
    let is_text = |path: &Path| {
        Format::from_path(path).is_some() || path.extension().is_some_and(|it| it == "lab")
    };
    let (recordings, mut texts) = (sources.named(batch::is_recording), sources.named(is_text));
    let names =
        [&recordings, &texts].map(|side| Vec::from_iter(side.iter().map(|(name, _)| *name)));
    let mut pairing = Pairing::default();
    for ((_, sounds), partner) in recordings.iter().zip(batch::partners(&names[0], &names[1])) {
        let Some((name, texts)) = partner.map(|index| std::mem::take(&mut texts[index])) else {
            pairing.unpaired.extend(sounds.iter().map(PathBuf::from));
            continue;
        };
        let output = output.join(format!("{name}.{}", format.extension()));
        // CHAT that stands where the output will, and has no word times, is waiting for them.
        let may_be_input = format == Output::Transcript(Format::Chat)
            && texts.len() > 1
            && transcript::read(&output).is_ok_and(|found| !has_word_times(&found));
        let job = || {
            let audio = sources.choose(sounds, None)?.to_owned();
            let transcript = sources.choose(&texts, (!may_be_input).then_some(&output))?.to_owned();
            Ok::<_, files::Error>(Job { audio, transcript, output: output.clone(), format })
        };
        match job() {
            Ok(job) => pairing.jobs.push(job),
            Err(doubt) => pairing.ambiguous.push(doubt.into()),
        }
    }
    pairing.unpaired.extend(texts.into_iter().flat_map(|(_, paths)| paths).map(PathBuf::from));
    if pairing.jobs.is_empty() && pairing.ambiguous.is_empty() {
        return Err(Error::NoPairs(folder.to_owned()));
    }
    Ok(pairing)
}

fn has_word_times(document: &Document) -> bool {
    document.transcript().utterances.iter().any(Utterance::has_word_times)
}

impl Aligner {
    /// Opens a run of this aligner's into the folder `output`.
    pub fn batch(&self, output: &Path, policy: Policy) -> Result<Batch, Error> {
        let settings =
            format!("align {} {}", serde_json::json!(self.inner.options()), self.reader.settings());
        Ok(Batch::open(output, settings, policy)?)
    }

    /// What would become of `job` in `batch` now.
    pub fn plan(&self, batch: &Batch, job: &Job) -> Result<Outcome<()>, Error> {
        Ok(batch.plan(&self.task(job))?)
    }

    /// Does `job`, unless `batch` finds it done or must keep its output.
    pub fn run_in(
        &self,
        batch: &Batch,
        job: &Job,
        progress: Progress,
    ) -> Result<Outcome<Report>, Error> {
        batch.make(&self.task(job), || {
            let (text, report) = self.produce(Audio::open(&job.audio)?, job, progress)?;
            let is_whole = report.skipped.is_empty();
            Ok(Made::new(text, report).whole_if(is_whole))
        })
    }

    /// Loads the models that the jobs which are due need. Faults of their files wait for their turn.
    pub fn load_for(&self, batch: &Batch, jobs: &[Job]) -> Result<(), Error> {
        let due: Vec<_> = jobs
            .par_iter()
            .filter(|job| matches!(self.plan(batch, job), Ok(Outcome::Made(()))))
            .collect();
        let mut documents = due.into_iter().filter_map(|job| self.read(job).ok());
        Ok(documents.try_for_each(|document| self.inner.load_for(document.transcript()))?)
    }

    /// Does the jobs on every thread, and tells `finished` of each. One that fails stops no other.
    /// Fails only if a model cannot be loaded, or on being cancelled.
    pub fn run_all(
        &self,
        batch: &Batch,
        jobs: &[Job],
        progress: Progress,
        finished: impl Fn(&Job, Result<Outcome<Report>, Error>) + Sync,
    ) -> Result<(), Error> {
        self.load_for(batch, jobs)?;
        batch::for_each(jobs, |job| match self.run_in(batch, job, progress) {
            Err(Error::Aligner(aligner::Error::Cancelled)) => ControlFlow::Break(()),
            outcome => {
                finished(job, outcome);
                ControlFlow::Continue(())
            }
        });
        progress(0.0).continue_value().ok_or(aligner::Error::Cancelled.into())
    }

    fn task(&self, job: &Job) -> Task {
        let in_place = job.is_in_place().then(|| self.read(job).ok()).flatten();
        let Some(document) = in_place.filter(|document| job.edits(document)) else {
            return Task::new([&job.audio, &job.transcript], &job.output);
        };
        // Only its words count, so that a time corrected by hand is no reason to align it again.
        let said = document.transcript().utterances.iter().map(|it| (&it.speaker, it.text()));
        let mut task = Task::new([&job.audio], &job.output);
        task.essence = serde_json::json!(Vec::from_iter(said)).to_string();
        task.updates = Some(has_word_times(&document));
        task
    }
}
