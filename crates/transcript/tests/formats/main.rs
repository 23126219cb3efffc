//! Every format but CHAT, through the crate's one door.

mod choices;
mod doubts;
mod faults;
mod properties;
mod readers;
mod writers;

use transcript::{Format, Status, Transcript, parse};

/// A line for each utterance: `id/speaker start-end: word word@start-end`. A `?` marks an estimate.
fn outline(transcript: &Transcript) -> String {
    let span = |start: Option<f64>, end: Option<f64>| Some(format!("{}-{}", start?, end?));
    let lines = transcript.utterances.iter().map(|utterance| {
        let names: Vec<_> =
            [&utterance.id, &utterance.speaker].into_iter().flatten().cloned().collect();
        let mut line = format!(
            "{} {}",
            names.join("/"),
            span(utterance.start(), utterance.end()).unwrap_or_default()
        );
        line = format!("{}:", line.trim());
        for word in utterance.words().iter() {
            let times = span(word.start(), word.end()).map(|span| format!("@{span}"));
            let doubt = if word.status() == Status::Estimated { "?" } else { "" };
            line += &format!(" {}{}{doubt}", word.text, times.unwrap_or_default());
        }
        line
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn read(text: &str, format: Format) -> String {
    outline(&parse(text, format).unwrap())
}
