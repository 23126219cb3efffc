//! JSON and JSON Lines: our own, manifests, and what recognisers write.
//!
//! A recogniser with a layout of its own has a struct and a file of its own. [`segments`] reads the
//! layout that Whisper's relatives, manifests and home-made files share.

mod assemblyai;
mod aws;
mod deepgram;
mod dialect;
mod google;
mod node;
mod own;
mod records;
mod rev;
mod segments;
mod values;
mod whisper_cpp;
mod words;

use model::Transcript;
use serde::de::DeserializeOwned;

use crate::assemble::{Row, from_rows};
use crate::error::Malformed;
use crate::selection::{Parsed, Selection};
use dialect::Dialect;
pub(crate) use own::render;
use records::{Reply, records, without_nan};
pub(crate) use whisper_cpp::mended;

pub(crate) fn parse(text: &str, selection: &Selection) -> Result<Parsed, Malformed> {
    match parse_strictly(text, selection) {
        Err(_) if text.contains("NaN") || text.contains("Infinity") => {
            parse_strictly(&without_nan(text), selection)
        }
        parsed => parsed,
    }
}

fn parse_strictly(text: &str, selection: &Selection) -> Result<Parsed, Malformed> {
    let replies = match Dialect::of(text) {
        Dialect::Segments => return segments::parse(text, selection),
        Dialect::Own => {
            let as_written =
                |rows: Vec<_>| rows.into_iter().map(|row: Row| row.utterance).collect();
            return Ok(joined(replies(text, own::File::read)?, as_written).into());
        }
        Dialect::AssemblyAi => replies(text, assemblyai::Job::read),
        Dialect::Aws => replies(text, aws::Job::read),
        Dialect::Deepgram => replies(text, deepgram::Response::read),
        Dialect::Google => replies(text, google::Response::read),
        Dialect::Rev => replies(text, rev::Job::read),
        Dialect::WhisperCpp => replies(text, whisper_cpp::Output::read),
    };
    Ok(joined(replies?, from_rows).into())
}

fn replies<T: DeserializeOwned>(
    text: &str,
    read: fn(T) -> Result<Reply, String>,
) -> Result<Vec<Reply>, Malformed> {
    let reply = |(start, record)| read(record).map_err(|why| Malformed::at_byte(text, start, why));
    records(text)?.into_iter().map(reply).collect()
}

fn joined(replies: Vec<Reply>, assemble: fn(Vec<Row>) -> Transcript) -> Transcript {
    let (mut rows, mut language, mut untranscribed) = (Vec::new(), None, None::<Vec<_>>);
    for mut reply in replies {
        rows.append(&mut reply.rows);
        language = language.or(reply.language);
        if let Some(stretches) = reply.untranscribed {
            untranscribed.get_or_insert_default().extend(stretches);
        }
    }
    let mut transcript = assemble(rows).with_language(language);
    transcript.untranscribed = untranscribed;
    transcript
}
