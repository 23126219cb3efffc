//! A named normaliser, with a user's own rules on top.

use std::fmt;
use std::str::FromStr;

use model::Language;

use crate::split::for_each_field;
use crate::substitution::Rules;
use crate::{basic, english};

/// The named normalisers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Preset {
    /// Only splits on white space.
    None,
    /// NFC, case folding, and no punctuation around words.
    #[default]
    Basic,
    /// `basic`; then contractions in full, numbers in digits, American spelling, and no fillers or
    /// `[tags]`.
    English,
}

/// A name that no [`Preset`] has.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("no normaliser is called `{0}`; choose none, basic or english")]
pub struct UnknownPreset(String);

impl Preset {
    /// Every preset.
    pub const ALL: [Self; 3] = [Self::None, Self::Basic, Self::English];

    /// The name that users choose it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Basic => "basic",
            Self::English => "english",
        }
    }

    #[inline]
    fn for_each_word(self, text: &str, mut visit: impl FnMut(&str)) {
        match self {
            Self::None => for_each_field(text, visit),
            Self::Basic => {
                let mut buffer = String::new();
                for_each_field(text, |field| basic::for_each_word(field, &mut buffer, &mut visit));
            }
            Self::English => english::for_each_word(text, &mut visit),
        }
    }
}

impl fmt::Display for Preset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Preset {
    type Err = UnknownPreset;

    fn from_str(name: &str) -> Result<Self, UnknownPreset> {
        let found = Self::ALL.into_iter().find(|preset| preset.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| UnknownPreset(name.to_owned()))
    }
}

/// Turns text into the words that are compared.
#[derive(Debug, Clone, Default)]
pub struct Normalizer {
    preset: Preset,
    has_dotless_i: bool,
    rules: Rules,
    ignored: Rules,
}

impl Normalizer {
    /// A preset alone.
    pub fn new(preset: Preset) -> Self {
        Self { preset, ..Self::default() }
    }

    /// The preset that it starts from.
    pub fn preset(&self) -> Preset {
        self.preset
    }

    /// Folds case as `language` does. Say this before giving any rules.
    pub fn in_language(self, language: Option<&Language>) -> Self {
        let code = language.and_then(Language::code).filter(|_| self.preset == Preset::Basic);
        Self { has_dotless_i: matches!(code, Some("tr" | "az" | "crh" | "gag")), ..self }
    }

    /// Also drops these whole words or phrases, after any substitutions.
    pub fn ignoring(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let preset = self.without_rules();
        for word in words {
            self.ignored.add(preset.words(word.as_ref()), Vec::new());
        }
        self
    }

    /// Also replaces whole words or phrases, the longest match first. Both sides of a rule go
    /// through the preset, so that a rule holds however it was typed.
    pub fn substituting(
        mut self,
        rules: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Self {
        let preset = self.without_rules();
        for (from, to) in rules {
            self.rules.add(preset.words(from.as_ref()), preset.words(to.as_ref()));
        }
        self
    }

    /// `text` in small letters, as its language has them, and otherwise as it is.
    pub fn lower_case(&self, text: &str) -> String {
        let respelt = self.has_dotless_i.then(|| basic::with_dotless_i(text));
        respelt.as_deref().unwrap_or(text).to_lowercase().replace("i\u{307}", "i")
    }

    /// Visits each normalised word. None is empty or holds white space.
    #[inline]
    pub fn for_each_word(&self, text: &str, visit: impl FnMut(&str)) {
        if self.rules.is_empty() && self.ignored.is_empty() {
            return self.for_each_preset_word(text, visit);
        }
        let normalised = self.preset_text(text);
        let mut words = Vec::new();
        for_each_field(&normalised, |word| words.push(word));
        let mut replaced = Vec::with_capacity(words.len());
        self.rules.apply(&words, |word| replaced.push(word));
        self.ignored.apply(&replaced, visit);
    }

    /// The normalised words.
    pub fn words(&self, text: &str) -> Vec<String> {
        let mut words = Vec::new();
        self.for_each_word(text, |word| words.push(word.to_owned()));
        words
    }

    fn preset_text(&self, text: &str) -> String {
        let mut joined = String::with_capacity(text.len() + 1);
        self.for_each_preset_word(text, |word| joined.extend([word, " "]));
        joined
    }

    #[inline]
    fn for_each_preset_word(&self, text: &str, visit: impl FnMut(&str)) {
        let respelt = self.has_dotless_i.then(|| basic::with_dotless_i(text));
        self.preset.for_each_word(respelt.as_deref().unwrap_or(text), visit);
    }

    fn without_rules(&self) -> Self {
        Self { has_dotless_i: self.has_dotless_i, ..Self::new(self.preset) }
    }
}
