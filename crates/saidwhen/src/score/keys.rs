//! Passages that carry a key (an id, a recording's name, a file's stem), and matching the keys.

use std::path::Path;

use foldhash::{HashMap, HashSet};
use transcript::Format;

use super::Error;
use super::input::{Named, is_media};
use super::passage::{Passage, recordings};

/// A document cut up by key.
pub(super) struct Keyed<'a> {
    pub keys: Vec<&'a str>,
    pub passages: Vec<Passage<'a>>,
}

impl<'a> FromIterator<(&'a str, Passage<'a>)> for Keyed<'a> {
    fn from_iter<I: IntoIterator<Item = (&'a str, Passage<'a>)>>(entries: I) -> Self {
        let (keys, passages) = entries.into_iter().unzip();
        Self { keys, passages }
    }
}

impl<'a> Keyed<'a> {
    /// By the format's ids, or else its recordings' names. In plain text, by first fields,
    /// whatever they look like.
    pub fn of(file: &'a Named) -> Option<Self> {
        let document = &file.document;
        if document.format() == Format::Text {
            let lines = document.source().lines().map(str::trim_start).filter(|l| !l.is_empty());
            let split = |line: &'a str| line.split_once(char::is_whitespace).unwrap_or((line, ""));
            return Some(lines.map(split).map(|(id, text)| (id, Passage::Plain(text))).collect());
        }
        let ids = document.transcript().utterances.iter().map(|said| said.id.as_deref());
        if let Some(keys) = ids.collect() {
            return Some(Self { keys, passages: Passage::each(document) });
        }
        let named = recordings(document, false).into_iter();
        let keyed: Self =
            named.map(|((name, _), it)| (name, Passage::joined(it.turns(&[])))).collect();
        (!keyed.keys.is_empty()).then_some(keyed)
    }

    /// How many first fields are shaped like ids, and not like a sentence's first word.
    pub fn count_shaped(&self) -> usize {
        // One line alone may well open with `2020`, `21st` or `well-known`.
        let is_alone = self.keys.len() == 1;
        let is_shaped = |key: &&&str| {
            let has_digit = key.contains(|c: char| c.is_ascii_digit());
            let could_be_a_word = !key.contains(['_', '/'])
                && !key.starts_with('0')
                && (!has_digit || (key.len() < 7 && !key.starts_with(char::is_alphabetic)));
            let is_prose = key.contains(['\'', '’', ',', '，', '。', '"', '$', '%'])
                || !key.ends_with(char::is_alphanumeric)
                || (!key.is_ascii() && !key.contains(['_', '-']));
            (has_digit || key.contains(['_', '-', '/']))
                && !is_prose
                && !(is_alone && could_be_a_word)
        };
        self.keys.iter().filter(is_shaped).count()
    }

    /// A key that stands twice.
    pub fn repeated(&self) -> Option<&'a str> {
        if self.keys.is_sorted_by(|a, b| a < b) {
            return None;
        }
        let mut seen = HashSet::with_capacity_and_hasher(self.keys.len(), Default::default());
        self.keys.iter().copied().find(|key| !seen.insert(*key))
    }

    pub fn require_unique(&self, file: &Named) -> Result<(), Error> {
        let Some(id) = self.repeated() else { return Ok(()) };
        let lines = (1..).zip(file.document.source().lines());
        let is_in = |line: &str| line.split([' ', '\t', '(', ')', ',', ';', '"']).any(|f| f == id);
        let line = lines.filter(|(_, line)| is_in(line)).nth(1).map(|(number, _)| number);
        let cause = format!("the id `{}` is used twice", id.escape_debug());
        Err(transcript::Malformed { line, cause }.in_file(&file.path).into())
    }
}

/// For each reference key, the index of its hypothesis key. Keys that differ only in letter case,
/// or as `audio/a1.wav` does from `a1`, match where nothing matches exactly and neither is in doubt.
pub(super) fn match_keys(reference: &[&str], hypothesis: &[&str]) -> Vec<Option<usize>> {
    if reference == hypothesis {
        return (0..reference.len()).map(Some).collect();
    }
    let mut spare: HashMap<&str, usize> = hypothesis.iter().copied().zip(0..).collect();
    let mut partners: Vec<_> = reference.iter().map(|key| spare.remove(key)).collect();
    let mut loose = HashMap::<String, [Vec<usize>; 2]>::default();
    for (key, index) in spare {
        loose.entry(loosened(key)).or_default()[1].push(index);
    }
    for index in (0..reference.len()).filter(|&index| partners[index].is_none()) {
        loose.entry(loosened(reference[index])).or_default()[0].push(index);
    }
    for [ours, theirs] in loose.into_values() {
        if let ([ours], [theirs]) = (&ours[..], &theirs[..]) {
            partners[*ours] = Some(*theirs);
        }
    }
    partners
}

fn loosened(key: &str) -> String {
    let path = Path::new(key);
    let stem = path.file_stem().filter(|_| is_media(path)).and_then(|stem| stem.to_str());
    stem.unwrap_or(key).to_lowercase()
}
