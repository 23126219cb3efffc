//! One recording and its transcript on disk, and a folder of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use acoustic::Audio;
use transcript::Format;

use super::{Aligner, Error, Output, Progress, Summary};
use crate::{files, review};

/// A recording, its transcript, and where their alignment goes.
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

/// What a folder holds.
#[derive(Debug, Default)]
pub struct Pairing {
    /// A job for each recording with one transcript of the same name.
    pub jobs: Vec<Job>,
    /// Recordings with no transcript, and transcripts with no recording.
    pub unpaired: Vec<PathBuf>,
    /// An error for each name with several recordings or transcripts.
    pub ambiguous: Vec<Error>,
}

impl Job {
    /// Whether an earlier run left the output, and neither input has changed since. Outputs are
    /// written whole or not at all.
    pub fn is_done(&self) -> bool {
        if self.is_in_place() {
            return has_word_times(&self.transcript);
        }
        // Beside its inputs, it may be the user's own file, and not an old result.
        if files::refuse_overwrite(
            &self.output,
            [self.transcript.with_extension(self.format.extension())],
        )
        .is_err()
        {
            return true;
        }
        let changed = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        changed(&self.output).is_some_and(|written| {
            [&self.audio, &self.transcript].iter().all(|input| changed(input) <= Some(written))
        })
    }

    fn is_in_place(&self) -> bool {
        files::refuse_overwrite(&self.output, [&self.transcript]).is_err()
    }
}

fn has_word_times(chat: &Path) -> bool {
    let document = transcript::read(chat).ok();
    let chat = document.as_ref().and_then(|document| document.chat());
    chat.into_iter().flat_map(|chat| chat.utterances()).any(|line| line.tier("wor").is_some())
}

/// Pairs the recordings and transcripts below `folder` by name, in any letter case. Outputs have
/// the same relative paths below `output`.
pub fn pair_folder(folder: &Path, output: &Path, format: Output) -> Result<Pairing, Error> {
    let mut names = BTreeMap::<String, Vec<(String, PathBuf)>>::new();
    let real = |path: &Path| path.canonicalize().ok();
    let nested = real(output).zip(real(folder)).and_then(|(output, input)| {
        Some(folder.join(output.strip_prefix(&input).ok().filter(|_| output != input)?))
    });
    for (stem, paths) in files::by_stem(folder)? {
        let inputs =
            paths.into_iter().filter(|p| !nested.as_ref().is_some_and(|n| p.starts_with(n)));
        names
            .entry(stem.to_lowercase())
            .or_default()
            .extend(inputs.map(|path| (stem.clone(), path)));
    }
    let mut pairing = Pairing::default();
    for files in names.values() {
        // Names that differ in case are different recordings, if each has its own.
        let recordings = files.iter().filter(|(_, path)| is_audio(path)).count();
        for files in files.chunk_by(|a, b| recordings < 2 || a.0 == b.0) {
            pairing.add(files, output, format);
        }
    }
    if pairing.jobs.is_empty() && pairing.ambiguous.is_empty() {
        return Err(Error::NoPairs(folder.to_owned()));
    }
    Ok(pairing)
}

/// Whether a path's extension is that of a recording.
pub fn is_audio(path: &Path) -> bool {
    let is = |known: &&str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(known));
    Audio::EXTENSIONS.iter().any(is)
}

impl Pairing {
    fn add(&mut self, files: &[(String, PathBuf)], folder: &Path, format: Output) {
        let audio: Vec<_> = files.iter().filter(|(_, path)| is_audio(path)).collect();
        let is_text = |path: &Path| {
            Format::from_path(path).is_some() || path.extension().is_some_and(|e| e == "lab")
        };
        let mut texts: Vec<_> = files.iter().filter(|(_, path)| is_text(path)).collect();
        let output = |stem: &str| folder.join(format!("{stem}.{}", format.extension()));
        if let [a, b] = texts[..] {
            // Beside its inputs, what an earlier run wrote is not a second transcript.
            let is_output = |of: &str, path: &Path| {
                files::refuse_overwrite(&output(of), [path]).is_err()
                    && (format != Output::Transcript(Format::Chat) || has_word_times(path))
            };
            texts.retain(|(_, path)| !is_output(if *path == a.1 { &b.0 } else { &a.0 }, path));
        }
        match (&audio[..], &texts[..]) {
            ([(_, audio)], [(stem, transcript)]) => self.jobs.push(Job {
                audio: audio.clone(),
                transcript: transcript.clone(),
                output: output(stem),
                format,
            }),
            ([], lone) | (lone, []) => self.unpaired.extend(lone.iter().map(|file| file.1.clone())),
            ([a, b, ..], _) | (_, [a, b, ..]) => {
                self.ambiguous.push(Error::Ambiguous(a.1.clone(), b.1.clone()));
            }
        }
    }
}

impl Aligner {
    /// Aligns the files at `audio` and `transcript`, and returns the output's text.
    pub fn align_files(
        &self,
        audio: &Path,
        transcript: &Path,
        format: Output,
        progress: Progress,
    ) -> Result<(String, Option<Summary>), Error> {
        let document = transcript::read(transcript)?;
        let name = audio.file_stem().unwrap_or_default().to_string_lossy();
        let Output::Transcript(format) = format else {
            let sound = review::Sound::of(Audio::open(audio)?)?;
            let timed = self.align(Audio::open(audio)?, &document, progress)?;
            let page = review::page(&timed.transcript, &(&timed.summary).into(), &sound, &name);
            return Ok((page, Some(timed.summary)));
        };
        if format == Format::Chat && document.chat().is_some_and(|chat| chat.declines_alignment()) {
            return Ok((document.source().to_owned(), None));
        }
        let alignment = self.align(Audio::open(audio)?, &document, progress)?;
        Ok((alignment.render(&document, format, &name)?, Some(alignment.summary)))
    }

    /// Does one job. There is no summary for CHAT whose `@Options` decline alignment, which is
    /// copied. Only CHAT may be updated in place.
    pub fn run(&self, job: &Job, progress: Progress) -> Result<Option<Summary>, Error> {
        let stays_chat = job.format == Output::Transcript(Format::Chat)
            && Format::from_path(&job.transcript) == Some(Format::Chat);
        let inputs = [Some(&job.audio), (!stays_chat).then_some(&job.transcript)];
        files::refuse_overwrite(&job.output, inputs.into_iter().flatten())?;
        let (text, summary) =
            self.align_files(&job.audio, &job.transcript, job.format, progress)?;
        if summary.as_ref().is_some_and(|summary| summary.retimed) {
            files::refuse_overwrite(&job.output, [&job.transcript])
                .map_err(|_| Error::WouldLoseBullets)?;
        }
        files::write(&job.output, text)?;
        Ok(summary)
    }

    /// Does the jobs on every thread, and tells `finished` of each. One that fails stops no other.
    /// Fails only if a model cannot be loaded, or on being cancelled.
    pub fn run_all(
        &self,
        jobs: &[Job],
        progress: Progress,
        finished: impl Fn(&Job, Result<Option<Summary>, Error>) + Sync,
    ) -> Result<(), Error> {
        for job in jobs {
            if let Ok(document) = transcript::read(&job.transcript) {
                self.prepare(&document)?;
            }
        }
        // A worker a thread, and not a parallel iterator: a thread that waited inside one
        // recording would start another, and hold ever more of them in memory.
        let next = AtomicUsize::new(0);
        let work = |_: &rayon::Scope| {
            while let Some(job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
                match self.run(job, progress) {
                    Err(Error::Cancelled) => next.store(jobs.len(), Ordering::Relaxed),
                    outcome => finished(job, outcome),
                }
            }
        };
        rayon::scope(|scope| (0..rayon::current_num_threads()).for_each(|_| scope.spawn(work)));
        super::engine::advance(progress, 0.0)
    }
}
