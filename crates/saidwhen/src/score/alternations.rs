//! `{ a / b / @ }` in NIST's formats: one branch is scored, the one that fits the other side best.

use normalize::Normalizer;
use transcript::Malformed;
use wer::sclite::{TooLong, best_reading, check_length};

use super::passage::Passage;

/// Stands between turns while they are read as one text. No file holds it.
const TURN_BREAK: &str = "\0";

/// Finds a brace that its line does not close.
pub(super) fn check(source: &str) -> Result<(), Malformed> {
    let lines = (1..).zip(source.lines());
    for (number, line) in
        lines.filter(|(_, line)| line.contains('{') && !line.trim_start().starts_with(";;"))
    {
        best_reading(line, "", |_| String::new()).map_err(|unclosed| {
            let column = 1 + line[..unclosed.offset].chars().count();
            Malformed::at(number, format!("column {column}: {unclosed}"))
        })?;
    }
    Ok(())
}

/// Leaves `passage` with no alternations.
pub(super) fn choose(
    id: &str,
    passage: &mut Passage<'_>,
    other: &Passage<'_>,
    normalizer: &Normalizer,
) -> Result<(), TooLong> {
    let Passage::Turns(turns) = passage else { return Ok(()) };
    if !turns.iter().any(|turn| turn.has_markup && turn.text.contains('{')) {
        return Ok(());
    }
    let text =
        turns.iter().map(|turn| &*turn.text).collect::<Vec<_>>().join(&format!(" {TURN_BREAK} "));
    let other = match other {
        Passage::Plain(text) => (*text).to_owned(),
        Passage::Turns(turns) => turns.iter().flat_map(|turn| [&turn.text, " "]).collect(),
    };
    check_length(
        id,
        text.split_whitespace().count().max(other.split_whitespace().count()),
        || true,
    )?;
    let fold = |text: &str| match text {
        TURN_BREAK => text.to_owned(),
        _ => normalizer.words(text).join(" "),
    };
    // `check` has passed, so every brace is closed.
    if let Ok(reading) = best_reading(&text, &other, fold) {
        for (turn, text) in turns.iter_mut().zip(reading.split(TURN_BREAK)) {
            turn.text = text.to_owned().into();
        }
    }
    Ok(())
}
