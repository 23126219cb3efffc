//! Writes a transcript, or a folder of them, in another format.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use transcript::{Document, Format, Transcript, Unwritable, chat};

use crate::files;

/// How to read the input.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Its format, where its name and contents would mislead.
    pub from: Option<Format>,
    /// Keeps only this recording, of a file that holds several.
    pub recording: Option<String>,
}

/// A file could not be converted.
#[derive(Debug, thiserror::Error)]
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
    /// Two files of a folder differ only in their extensions.
    #[error("{} and {} would have the same output; choose one kind with --from", .0.display(), .1.display())]
    SameStem(PathBuf, PathBuf),
}

/// The file at `input` as text in `format`. CHAT to CHAT changes no byte. `recording` names the
/// recording where the format needs that and the input does not.
pub fn to_text(
    input: &Path,
    format: Format,
    recording: &str,
    options: &Options,
) -> Result<String, Error> {
    let document = match options.from {
        Some(from) => transcript::read_as(input, from),
        None => transcript::read(input),
    }?;
    if format == Format::Chat && document.format() == format && options.recording.is_none() {
        return Ok(document.source().to_owned());
    }
    transcript::render(&*chosen(&document, input, options)?, format, recording)
        .map_err(|source| Error::Unwritable { path: input.to_owned(), source })
}

/// Converts one file.
pub fn file(input: &Path, output: &Path, format: Format, options: &Options) -> Result<(), Error> {
    files::refuse_overwrite(output, [input])?;
    // CHAT's `@Media` must match the name of the file that it stands in.
    let named_after = if format == Format::Chat { output } else { input };
    Ok(files::write(output, to_text(input, format, &stem(named_after), options)?)?)
}

/// Converts each transcript below `input` to the same place below `output`, and tells how each
/// went. A file counts if its extension is a format's, or with [`Options::from`], that format's.
pub fn folder(
    input: &Path,
    output: &Path,
    format: Format,
    options: &Options,
) -> Result<Vec<Result<PathBuf, Error>>, Error> {
    let mut found = transcripts_below(input, output)?;
    if let Some(from) = options.from {
        found
            .values_mut()
            .for_each(|paths| paths.retain(|path| Format::from_path(path) == Some(from)));
    }
    let convert = |(stem, paths): (&String, &Vec<PathBuf>)| {
        let target = output.join(format!("{stem}.{}", format.extension()));
        Some(match &paths[..] {
            [] => return None,
            [path] => file(path, &target, format, options).map(|()| target),
            [a, b, ..] => Err(Error::SameStem(a.clone(), b.clone())),
        })
    };
    Ok(found.par_iter().filter_map(convert).collect())
}

/// The files below `folder` whose extensions are a format's, by [`files::by_stem`]. If `output` is a
/// folder inside it, what that holds is an earlier run's, and is left out.
pub(crate) fn transcripts_below(
    folder: &Path,
    output: &Path,
) -> Result<BTreeMap<String, Vec<PathBuf>>, files::Error> {
    let nested_output =
        output.canonicalize().ok().zip(folder.canonicalize().ok()).and_then(|(output, root)| {
            let below = output.strip_prefix(root).ok().filter(|below| *below != Path::new(""))?;
            Some(folder.join(below))
        });
    let is_input = |path: &PathBuf| {
        Format::from_path(path).is_some()
            && !nested_output.as_ref().is_some_and(|output| path.starts_with(output))
    };
    let mut found = files::by_stem(folder)?;
    found.values_mut().for_each(|paths| paths.retain(is_input));
    Ok(found)
}

/// A file's name without its extension.
pub fn stem(path: &Path) -> Cow<'_, str> {
    path.file_stem().unwrap_or_default().to_string_lossy()
}

fn chosen<'a>(
    document: &'a Document,
    path: &Path,
    options: &Options,
) -> Result<Cow<'a, Transcript>, Error> {
    let whole = document.transcript();
    let Some(recording) = &options.recording else { return Ok(Cow::Borrowed(whole)) };
    let kept = whole.utterances.iter().filter(|u| u.recording.as_ref() == Some(recording));
    let kept = Transcript { language: whole.language.clone(), ..kept.cloned().collect() };
    if kept.utterances.is_empty() {
        return Err(Error::NoSuchRecording { path: path.to_owned(), recording: recording.clone() });
    }
    Ok(Cow::Owned(kept))
}

/// Reads a transcript as CHAT, converting any other format. `read` is [`transcript::read`] or
/// [`transcript::read_reference`], and `media` names the recording of a converted one.
pub(crate) fn read_chat<'a>(
    path: &'a Path,
    read: fn(&'a Path) -> Result<Document, transcript::Error>,
    media: &str,
) -> Result<chat::Document, Error> {
    let document = read(path)?;
    if document.chat().is_some() {
        return Ok(document.into_chat().expect("it is CHAT"));
    }
    let text = transcript::render(document.transcript(), Format::Chat, media)
        .map_err(|source| Error::Unwritable { path: path.to_owned(), source })?;
    Ok(chat::Document::parse(text).map_err(|fault| fault.in_file(path))?)
}
