//! Passages that carry a key: an id, a recording's name, or a file's stem.

use foldhash::HashSet;
use transcript::Malformed;

use super::input::Named;
use super::passage::{Passage, recordings};
use super::problems::Error;

/// A document cut up by key.
pub(super) struct Keyed<'a> {
    pub keys: Vec<&'a str>,
    pub passages: Vec<Passage<'a>>,
}

/// What the first field of a line of plain text looks like.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Look {
    Word,
    /// `7`, `21st`, `well-known` or `Ann:`.
    Either,
    Id,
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
        if file.is_plain() {
            return Some(
                first_fields(file)
                    .map(|(field, text)| (bare(field), Passage::Plain(text)))
                    .collect(),
            );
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

    /// What the keys of `file` are, taken together. Fails if most of its lines have ids, but not all.
    pub fn look(&self, file: &Named) -> Result<Look, Error> {
        if !file.is_plain() || self.keys.is_empty() {
            return Ok(Look::Id);
        }
        let (mut ids, mut words, mut first_word) = (0, 0, None);
        let source = file.document.source();
        let end = |key: &str| key.as_ptr().addr() - source.as_ptr().addr() + key.len();
        for key in &self.keys {
            match look(key) {
                Look::Id => ids += 1,
                Look::Word if source[end(key)..].starts_with(':') => {}
                Look::Word if 2 * words >= self.keys.len() => return Ok(Look::Word),
                Look::Word => (words, first_word) = (words + 1, first_word.or(Some(end(key)))),
                Look::Either => {}
            }
        }
        let are_mostly_ids = 2 * ids > self.keys.len();
        Ok(match first_word {
            Some(end) if are_mostly_ids => {
                let line = source[..end].matches('\n').count() + 1;
                return Err(Error::LineWithoutId { path: file.path.clone(), line });
            }
            None if are_mostly_ids => Look::Id,
            None if self.keys.len() > 1 && self.repeated().is_none() => Look::Either,
            _ => Look::Word,
        })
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
        let is_in = |line: &str| {
            line.split([' ', '\t', '(', ')', ',', ';', '"', '|']).any(|f| bare(f) == id)
        };
        let mut fault = Malformed::whole(format!("the id `{}` is used twice", id.escape_debug()));
        fault.line = lines.filter(|(_, line)| is_in(line)).nth(1).map(|(number, _)| number);
        Err(Error::RepeatedId(fault.in_file(&file.path)))
    }
}

/// Of each line that is not blank: its first field, and the rest.
fn first_fields(file: &Named) -> impl Iterator<Item = (&str, &str)> {
    let lines = file.document.source().lines().map(str::trim_start).filter(|line| !line.is_empty());
    lines.map(|line| line.split_once(|c: char| c.is_whitespace() || c == '|').unwrap_or((line, "")))
}

/// `utt1:` and `[utt1]` give `utt1`.
fn bare(field: &str) -> &str {
    let field = field.strip_suffix([':', ',', ';']).unwrap_or(field);
    field
        .strip_prefix(['[', '(', '<'])
        .and_then(|it| it.strip_suffix([']', ')', '>']))
        .unwrap_or(field)
}

fn look(key: &str) -> Look {
    if key.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return Look::Word;
    }
    let is_prose = key.contains(['\'', '’', ',', '，', '。', '"', '$', '%'])
        || !key.ends_with(char::is_alphanumeric)
        || (!key.is_ascii() && !key.contains(['_', '-']));
    let has_digit = key.contains(|c: char| c.is_ascii_digit());
    let is_padded = matches!(key.as_bytes(), [b'0', b'0'..=b'9', ..]);
    if is_prose {
        Look::Word
    } else if key.contains('_')
        || is_padded
        || has_digit && (key.len() >= 7 || key.starts_with(char::is_alphabetic))
    {
        Look::Id
    } else if has_digit || key.contains(['-', '/']) {
        Look::Either
    } else {
        Look::Word
    }
}
