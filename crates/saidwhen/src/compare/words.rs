//! The words of a CHAT file that are compared, spelled so that transcribers' habits are no errors.

use std::sync::Arc;

use foldhash::HashSet;
use model::{Kind, Language};
use normalize::{Normalizer, Preset};
use transcript::chat::Document;
use wer::compare::Token;

const FILLERS: [&str; 10] = ["um", "uhm", "em", "mhm", "uhhm", "eh", "uh", "hm", "mm", "hmm"];

const CLITICS: [(&str, &str); 4] = [("'s", "is"), ("'ve", "have"), ("'d", "had"), ("'m", "am")];

const RESPELLINGS: [(&str, &str); 18] = [
    ("ok", "okay"),
    ("alright", "all right"),
    ("alrightie", "all right"),
    ("til", "until"),
    ("dunno", "don't know"),
    ("gimme", "give me"),
    ("gonna", "going to"),
    ("gotta", "got to"),
    ("hadta", "had to"),
    ("hafta", "have to"),
    ("havta", "have to"),
    ("kinda", "kind of"),
    ("shoulda", "should have"),
    ("sorta", "sort of"),
    ("sposta", "supposed to"),
    ("this'll", "this will"),
    ("wanna", "want to"),
    ("farmhouse", "farm house"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Spelling {
    Exact,
    /// Splits at hyphens and underscores.
    Basic,
    /// `um` is a word of German, and `til` of Danish, so the lists are for English alone.
    English,
}

impl Spelling {
    pub fn new(language: Option<&str>, exact: bool) -> Self {
        if exact {
            Self::Exact
        } else if language.map(Language::new).is_none_or(|it| it.is_english()) {
            Self::English
        } else {
            Self::Basic
        }
    }

    /// The words that `%mor` describes: what was meant, without retraces, fragments or punctuation.
    pub fn tokens(self, document: &Document) -> Vec<Token> {
        let basic = Normalizer::new(Preset::Basic)
            .in_language(document.language().map(Language::new).as_ref());
        let (mut tokens, mut seen) = (Vec::new(), HashSet::<Arc<str>>::default());
        let mut shared = |text: &str| {
            seen.get(text).cloned().unwrap_or_else(|| {
                let text = Arc::<str>::from(text);
                seen.insert(text.clone());
                text
            })
        };
        for (utterance, line) in document.utterances().iter().enumerate() {
            let tags = line.mor_tags().unwrap_or_default();
            for (index, word) in line.mor_words().enumerate() {
                let tag = shared(&tags.get(index).unwrap_or(&"?").to_uppercase());
                if word.kind == Kind::Separator || &*tag == "PUNCT" {
                    continue;
                }
                let mut push = |text: &str| {
                    tokens.push(Token { text: shared(text), tag: tag.clone(), utterance })
                };
                if self == Self::Exact {
                    push(&basic.lower_case(&word.text));
                    continue;
                }
                // Before splitting, so that `uh-huh` and `uh_oh` keep both halves.
                if self == Self::English
                    && FILLERS.iter().any(|filler| filler.eq_ignore_ascii_case(&word.text))
                {
                    continue;
                }
                for part in word.text.split(['-', '_']) {
                    basic.for_each_word(part, |part| match self {
                        Self::English => respelled(part).for_each(&mut push),
                        _ => push(part),
                    });
                }
            }
        }
        tokens
    }
}

fn respelled(word: &str) -> impl Iterator<Item = &str> {
    let listed = RESPELLINGS.iter().find(|(short, _)| *short == word).map(|(_, long)| (*long, ""));
    let clitic =
        || CLITICS.iter().find_map(|(clitic, verb)| Some((word.strip_suffix(clitic)?, *verb)));
    let (stem, verb) = listed.or_else(clitic).unwrap_or((word, ""));
    stem.split(' ').chain([verb]).filter(|word| !word.is_empty())
}
