//! One word as written: its tags, escapes, parentheses and hyphens.

use super::{Characters, Rules};

/// A distinct word, or a character of one.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Spelling {
    /// Case-folded, with its parentheses and without its tags.
    pub text: String,
    /// `;first;second` for a word that has tags, which are carried along and never compared.
    pub tags: String,
    /// Whether leaving it out is forgiven.
    pub is_optional: bool,
}

impl Spelling {
    pub(super) fn parse(written: &str, rules: Rules) -> Self {
        let mut text = rules.case.fold(written);
        let mut tags = String::new();
        if text.contains([';', '\\']) {
            let fields = fields(&text);
            if let [_, first, rest @ ..] = &fields[..] {
                tags = format!(";{first};{}", rest.first().unwrap_or(&""));
            }
            text = fields[0].replace('\\', "");
        }
        if text.len() > 1 && text.ends_with('*') {
            text.pop();
        }
        Self::new(text, tags, rules)
    }

    fn new(text: String, tags: String, rules: Rules) -> Self {
        let is_optional = rules.forgive_optional && text.starts_with('(') && text.ends_with(')');
        Self { text, tags, is_optional }
    }

    /// What is compared.
    pub(super) fn bare(&self) -> &str {
        if self.is_optional { &self.text[1..self.text.len() - 1] } else { &self.text }
    }

    /// Whether it starts or ends with the hyphen that marks a broken-off word. sclite overlooks
    /// the one in `(-he)` unless the other word is a fragment.
    pub(super) fn is_fragment(&self) -> bool {
        self.bare().len() > 1 && (self.text.starts_with('-') || self.bare().ends_with('-'))
    }

    pub(super) fn has_edge_hyphen(&self) -> bool {
        self.bare().len() > 1 && (self.bare().starts_with('-') || self.bare().ends_with('-'))
    }

    /// Whether `word` could be the whole of this fragment.
    pub(super) fn is_part_of(&self, word: &Self) -> bool {
        let (fragment, word) = (self.bare(), word.bare());
        match fragment.strip_prefix('-') {
            // Most pairs differ at once, and a byte is cheaper to compare than a string.
            Some(ending) => word.bytes().last() == ending.bytes().last() && word.ends_with(ending),
            None => {
                word.bytes().next() == fragment.bytes().next()
                    && fragment.strip_suffix('-').is_some_and(|start| word.starts_with(start))
            }
        }
    }

    /// Its characters. Those of an optional word are each optional.
    pub(super) fn split(&self, how: Characters, rules: Rules) -> Vec<Self> {
        let whole = match self.bare() {
            bare if how.drop_hyphens && bare != "-" => bare.replace('-', ""),
            bare => bare.to_owned(),
        };
        let mut pieces: Vec<String> = Vec::new();
        let stays_joined = |c: char| how.keep_ascii_runs && (how.bytes || c.is_ascii());
        for c in whole.chars() {
            match pieces.last_mut() {
                Some(run) if stays_joined(c) && run.starts_with(stays_joined) => run.push(c),
                _ if how.bytes && !stays_joined(c) && !c.is_ascii() => {
                    pieces.extend(c.to_string().bytes().map(|byte| format!("%{byte:02X}")));
                }
                _ => pieces.push(c.into()),
            }
        }
        let tags = if pieces.len() == 1 { self.tags.as_str() } else { "" };
        let spell = |piece: String| {
            let text = if self.is_optional { format!("({piece})") } else { piece };
            Self::new(text, tags.to_owned(), rules)
        };
        pieces.into_iter().map(spell).collect()
    }
}

/// The parts between semicolons that no backslash precedes.
fn fields(word: &str) -> Vec<&str> {
    let mut previous = ' ';
    word.split(move |c| std::mem::replace(&mut previous, c) != '\\' && c == ';').collect()
}
