//! Writes a transcript, or a folder of them, in another format.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use transcript::{Document, Format, Reader, Transcript, Unwritable, chat};

use crate::batch::{self, Batch, Made, Outcome, Policy, Sources, Task};
use crate::files::{self, stem};

/// How to read the input.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// With a format, only files of that kind are taken from a folder.
    pub reader: Reader,
    /// Keeps only this recording, of a file that holds several.
    pub recording: Option<String>,
}

/// A file could not be converted.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be read.
    #[error(transparent)]
    Read(#[from] transcript::Error),
    /// The output could not be written.
    #[error(transparent)]
    Files(#[from] files::Error),
    /// The format cannot hold the transcript.
    #[error("cannot convert {}", path.display())]
    Unwritable {
        /// The input.
        path: PathBuf,
        /// Why.
        source: Unwritable,
    },
    /// The recording asked for is not in the input.
    #[error("{} has no recording named `{recording}`", path.display())]
    NoSuchRecording {
        /// The input.
        path: PathBuf,
        /// The name asked for.
        recording: String,
    },
}

/// The file at `input` as text in `format`. CHAT to CHAT changes no byte. `recording` names the
/// recording where the format needs that and the input does not.
pub fn to_text(
    input: &Path,
    format: Format,
    recording: &str,
    options: &Options,
) -> Result<String, Error> {
    let document = options.reader.read(input)?;
    if format == Format::Chat && document.format() == format && options.recording.is_none() {
        return Ok(document.source().to_owned());
    }
    transcript::render(&*chosen(&document, input, options)?, format, recording)
        .map_err(|source| Error::Unwritable { path: input.to_owned(), source })
}

/// Converts one file.
pub fn file(input: &Path, output: &Path, format: Format, options: &Options) -> Result<(), Error> {
    files::refuse_overwrite(output, [input])?;
    Ok(files::write(output, converted(input, output, format, options)?)?)
}

fn converted(
    input: &Path,
    output: &Path,
    format: Format,
    options: &Options,
) -> Result<String, Error> {
    // CHAT's `@Media` must match the name of the file that it stands in.
    let is_chat_file = format == Format::Chat && !transcript::is_standard_stream(output);
    to_text(input, format, &stem(if is_chat_file { output } else { input }), options)
}

/// Converts each transcript below `input` to the same place below `output`, and tells how each went.
pub fn folder(
    input: &Path,
    output: &Path,
    format: Format,
    options: &Options,
    policy: Policy,
) -> Result<Vec<Result<Outcome<PathBuf>, Error>>, Error> {
    let sources = Sources::list(input, output)?;
    let settings = format!("convert {:?} {}", options.recording, options.reader.settings());
    let batch = Batch::open(output, settings, policy)?;
    let is_wanted = |path: &Path| {
        Format::from_path(path)
            .is_some_and(|it| options.reader.format.is_none_or(|only| it == only))
    };
    let convert = |(name, paths): &(&str, Vec<&Path>)| {
        let target = output.join(format!("{name}.{}", format.extension()));
        let source = sources.choose(paths, Some(&target))?;
        if files::is_same(source, &target) {
            return Ok(Outcome::Done);
        }
        batch.make(&Task::new([source], &target), || {
            Ok(Made::new(converted(source, &target, format, options)?, target.clone()))
        })
    };
    Ok(sources.named(is_wanted).par_iter().map(convert).collect())
}

fn chosen<'a>(
    document: &'a Document,
    path: &Path,
    options: &Options,
) -> Result<Cow<'a, Transcript>, Error> {
    let whole = document.transcript();
    let Some(recording) = &options.recording else { return Ok(Cow::Borrowed(whole)) };
    let name = recording_named(whole, recording).ok_or_else(|| Error::NoSuchRecording {
        path: path.to_owned(),
        recording: recording.clone(),
    })?;
    let kept = whole.utterances.iter().filter(|it| it.recording.as_deref() == Some(name));
    Ok(Cow::Owned(whole.with_utterances(kept.cloned())))
}

/// How `transcript` spells the name of one of its recordings.
pub(crate) fn recording_named<'a>(transcript: &'a Transcript, name: &str) -> Option<&'a str> {
    let mut names: Vec<_> =
        transcript.utterances.iter().filter_map(|it| it.recording.as_deref()).collect();
    names.dedup();
    batch::partners(&[name], &names)[0].map(|index| names[index])
}

/// Reads a transcript as CHAT, converting any other format. `media` names the recording of a
/// converted one.
pub(crate) fn read_chat(
    path: &Path,
    reader: &Reader,
    media: &str,
) -> Result<chat::Document, Error> {
    let document = reader.read(path)?;
    if document.chat().is_some() {
        return Ok(document.into_chat().expect("it is CHAT"));
    }
    let text = transcript::render(document.transcript(), Format::Chat, media)
        .map_err(|source| Error::Unwritable { path: path.to_owned(), source })?;
    Ok(chat::Document::parse(text).map_err(|fault| fault.in_file(path))?)
}
