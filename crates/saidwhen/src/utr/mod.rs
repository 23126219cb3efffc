//! Gives a CHAT file utterance times from timed recognised words.

mod input;
mod report;

use std::path::{Path, PathBuf};

use transcript::chat::{self, Bullet};
use transcript::{Format, Transcript};
use utr::{Options, Reason, Status, Timing};
pub use utr::{Strategy, Token, TwoPass};

pub use self::input::{tokens, utterances};
pub use self::report::{Report, Times, UtteranceReport};
use crate::files;

/// A file could not be timed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An input could not be read.
    #[error(transparent)]
    Read(#[from] transcript::Error),
    /// The output could not be written.
    #[error(transparent)]
    Write(#[from] files::Error),
    /// The output's format cannot hold the result.
    #[error(transparent)]
    Unwritable(#[from] transcript::Unwritable),
    /// The output's extension names no format.
    #[error("the extension of {} names no transcript format; use .cha", .0.display())]
    UnknownFormat(PathBuf),
    /// The transcript is in another format.
    #[error("{} is not a CHAT file; `saidwhen convert` makes one", .0.display())]
    NotChat(PathBuf),
    /// The recogniser's output has words, but no times.
    #[error("{} has no times; give the recogniser's output as CTM, JSON or subtitles", .0.display())]
    Untimed(PathBuf),
    /// The recogniser's output covers several recordings, and none is named as the transcript is.
    #[error("{} holds several recordings, and none is called `{wanted}`", path.display())]
    SeveralRecordings {
        /// The recogniser's output.
        path: PathBuf,
        /// The transcript's `@Media` name, or else its stem.
        wanted: String,
    },
    /// The two files are not of the same speech.
    #[error("cannot time {} with {}", transcript.display(), recognised.display())]
    WrongRecording {
        /// The CHAT file.
        transcript: PathBuf,
        /// The recogniser's output.
        recognised: PathBuf,
        /// Why.
        source: utr::Error,
    },
    /// Writing over the input would lose some of its times.
    #[error("{} has invalid bullets, which would change; choose another output path", .0.display())]
    WouldChangeBullets(PathBuf),
}

/// A CHAT file with its recovered times.
#[derive(Debug, Clone)]
pub struct Timed {
    /// The input, with bullets, `%xalign` marks and `@Media` spliced in.
    pub chat: String,
    /// What became of each utterance.
    pub report: Report,
}

/// Times the CHAT file `transcript` by the words in `recognised`, which may be in any timed format.
/// The result is also written to `output`, in the format of its extension.
pub fn time_file(
    transcript: &Path,
    recognised: &Path,
    output: Option<&Path>,
    strategy: &Strategy,
) -> Result<Timed, Error> {
    let document = transcript::read(transcript)?.into_chat();
    let document = document.ok_or_else(|| Error::NotChat(transcript.to_owned()))?;
    let words = transcript::read(recognised)?.into_transcript();
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let own_stem = stem(transcript);
    let names = [document.media().map_or(own_stem.as_str(), |media| media.name), &own_stem];
    let tokens = tokens(&words, names, recognised)?;
    let media = stem(output.unwrap_or(transcript));
    let timed =
        time(&document, &tokens, strategy, &media).map_err(|source| Error::WrongRecording {
            transcript: transcript.to_owned(),
            recognised: recognised.to_owned(),
            source,
        })?;
    if let Some(output) = output {
        files::refuse_overwrite(output, [recognised])?;
        if timed.report.repaired > 0 && files::refuse_overwrite(output, [transcript]).is_err() {
            return Err(Error::WouldChangeBullets(transcript.to_owned()));
        }
        write(&timed.chat, output, &media)?;
    }
    Ok(timed)
}

fn write(chat: &str, output: &Path, recording: &str) -> Result<(), Error> {
    match Format::from_path(output) {
        None if output.extension().is_some() => {
            return Err(Error::UnknownFormat(output.to_owned()));
        }
        None | Some(Format::Chat) => files::write(output, chat)?,
        Some(format) => {
            let timed: Transcript =
                transcript::parse(chat, Format::Chat).map_err(|fault| fault.in_file(output))?;
            files::write(output, transcript::render(&timed, format, recording)?)?;
        }
    }
    Ok(())
}

/// [`time_file`], for what is already in memory. `media` names the recording if `@Media` does not.
pub fn time(
    document: &chat::Document,
    tokens: &[Token<'_>],
    strategy: &Strategy,
    media: &str,
) -> Result<Timed, utr::Error> {
    let utterances = utterances(document);
    if document.declines_alignment() {
        return Ok(Timed {
            chat: document.source().to_owned(),
            report: Report::declined(document, strategy),
        });
    }
    let timings =
        utr::recover(&utterances, tokens, &Options { strategy: strategy.clone(), duration: None })?;
    let duration = tokens.iter().map(|token| token.span.end).max().unwrap_or(0);
    let report = Report::new(document, strategy, &timings, duration);
    Ok(Timed {
        chat: splice(document, &timings, &format!("utr:{}", report.strategy), media),
        report,
    })
}

fn splice(document: &chat::Document, timings: &[Timing], source: &str, media: &str) -> String {
    let mut editor = document.edit();
    for (index, (utterance, timing)) in document.utterances().iter().zip(timings).enumerate() {
        if timing.reason == Reason::Given {
            continue;
        }
        editor
            .set_bullet(index, timing.span.map(|span| Bullet { start: span.start, end: span.end }));
        editor
            .mark_estimated(index, (timing.reason.status() == Status::Estimated).then_some(source));
        // The times under a bullet that was far out of order are no better than it was.
        if input::given(utterance).is_some() && timing.reason != Reason::Repaired {
            editor.remove_tier(index, "wor");
            editor.remove_inner_bullets(index);
        }
    }
    if timings.iter().any(|timing| timing.span.is_some()) {
        editor.link_media(media);
    }
    editor.finish()
}
