//! Gives a CHAT file utterance times from timed recognised words.

mod error;
mod input;
mod report;

use std::path::Path;

use model::{Status, Timing};
use transcript::{Format, Malformed, Reader, chat};
pub use utr::{Error as RecoveryError, Strategy, Token, TwoPass};
use utr::{Options, Recovered};

pub use self::error::Error;
pub use self::input::tokens;
use self::input::{given, utterances};
pub use self::report::{Report, UtteranceReport};
use crate::files::{self, Claim, stem};

/// A CHAT file with its recovered times.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Timed {
    /// The input, with bullets, `%xalign` marks and `@Media` spliced in.
    pub chat: String,
    /// What became of each utterance.
    pub report: Report,
    /// The lines that could not be read, and so have no times.
    pub skipped: Vec<Malformed>,
}

/// Times the CHAT file `transcript` by the words in `recognised`, which may be in any timed format.
/// The result is also written to `output`, in the format of its extension; in place, as CHAT.
pub fn time_file(
    transcript: &Path,
    recognised: &Path,
    output: Option<&Path>,
    strategy: &Strategy,
    reader: &Reader,
) -> Result<Timed, Error> {
    let claim = output.map(Claim::new).transpose()?;
    let document = reader.skipping_bad_lines().read(transcript)?;
    let skipped = document.skipped().to_vec();
    let document = document.into_chat().ok_or_else(|| Error::NotChat(transcript.to_owned()))?;
    let words = reader.read(recognised)?.into_transcript();
    let own_stem = stem(transcript);
    let names = [document.media().map_or(&*own_stem, |media| media.name), &own_stem];
    let tokens = tokens(&words, names, recognised)?;
    let media =
        stem(output.filter(|path| !transcript::is_standard_stream(path)).unwrap_or(transcript));
    let timed =
        time(&document, &tokens, strategy, &media).map_err(|source| Error::WrongRecording {
            transcript: transcript.to_owned(),
            recognised: recognised.to_owned(),
            source,
        })?;
    if let Some((output, claim)) = output.zip(claim) {
        files::refuse_overwrite(output, [recognised])?;
        let is_in_place = files::is_same(output, transcript);
        if timed.report.repaired > 0 && is_in_place {
            return Err(Error::WouldChangeBullets(transcript.to_owned()));
        }
        match Format::from_path(output).filter(|_| !is_in_place) {
            None if output.extension().is_some() && !is_in_place => {
                return Err(Error::UnknownFormat(output.to_owned()));
            }
            None | Some(Format::Chat) => claim.write(&timed.chat)?,
            Some(format) => {
                let mut reader = Reader::default().skipping_bad_lines();
                reader.format = Some(Format::Chat);
                let document = reader.parse(timed.chat.clone(), output)?;
                claim.write(transcript::render(document.transcript(), format, &media)?)?;
            }
        }
    }
    Ok(Timed { skipped, ..timed })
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
            skipped: Vec::new(),
        });
    }
    let timings =
        utr::recover(&utterances, tokens, &Options { strategy: strategy.clone(), duration: None })?;
    let duration = tokens.iter().map(|token| token.span.end).max().unwrap_or(0);
    let report = Report::new(document, strategy, &timings, duration);
    Ok(Timed {
        chat: splice(document, &timings, &format!("utr:{}", report.strategy), media),
        report,
        skipped: Vec::new(),
    })
}

fn splice(document: &chat::Document, found: &[Recovered], source: &str, media: &str) -> String {
    let mut editor = document.edit();
    for (index, (utterance, Recovered { timing, .. })) in
        document.utterances().iter().zip(found).enumerate()
    {
        let is_given = matches!(timing, Timing::Given(_));
        if is_given && timing.span() == given(utterance) {
            continue;
        }
        editor.set_bullet(index, timing.span());
        editor.mark_estimated(index, (timing.status() == Status::Estimated).then_some(source));
        // The times under a bullet that was far out of order are no better than it was.
        if given(utterance).is_some() && !is_given {
            editor.remove_tier(index, "wor");
            editor.remove_inner_bullets(index);
        }
    }
    if found.iter().any(|found| found.timing.is_timed()) {
        editor.link_media(media);
    }
    editor.finish()
}
