//! Ordinary written words as a main tier.

use std::fmt::Write;

use model::{Millis, Status, Word};

use crate::chat::bullet::bullet;
use crate::chat::spelling::{is_valid_word, is_word_character};

/// What may cling to a word without being said.
const PUNCTUATION: &str = ".,;:!?\"()[]{}<>*_~^|/\\=`“”„«»‹›‘¿¡…–—。，、；：！？「」『』（）؟،।♪";
const SYMBOLS: &str = "&%$#@+=/°£€¥";

pub(super) struct MainTier {
    /// The words and the terminator.
    pub(super) text: String,
    /// The measured time of each timing word.
    pub(super) times: Vec<Option<Millis>>,
}

impl MainTier {
    pub(super) fn new(words: &[Word], language: Option<&str>) -> Self {
        let looks_english = || {
            words.iter().flat_map(|w| w.text.chars()).all(|c| c.is_ascii() || !c.is_alphabetic())
        };
        let is_english = language.map_or_else(looks_english, |language| language == "eng");
        let mut tier = Self { text: String::new(), times: vec![] };
        let mut punctuation = String::new();
        for word in words {
            let written = word.text.split_whitespace().collect::<Vec<_>>().join("_");
            let written = written.replace('’', "'");
            let is_outside = |c| PUNCTUATION.contains(c);
            let unopened = written.trim_start_matches(is_outside);
            let core = unopened.trim_end_matches(is_outside);
            if core.chars().all(|c| matches!(c, '-' | '\'')) {
                punctuation += &written;
                continue;
            }
            if punctuation.contains([',', '，', '、', '،']) && !tier.times.is_empty() {
                tier.text += ", ";
            }
            unopened[core.len()..].clone_into(&mut punctuation);
            // The point of `.5` is part of the number.
            let opening = &written[..written.len() - unopened.len()];
            let is_decimal = opening == "." && core.starts_with(|c: char| c.is_ascii_digit());
            let core = if is_decimal { &written[..=core.len()] } else { core };
            let is_tag = matches!(
                (opening, punctuation.chars().next()),
                ("[", Some(']')) | ("<", Some('>'))
            );
            if is_tag && is_valid_word(core) {
                let _ = write!(tier.text, "&={core} ");
            } else {
                tier.push(core, word, is_english);
            }
        }
        if tier.text.is_empty() {
            tier.text += "0 ";
        }
        tier.text += terminator(&punctuation);
        tier
    }

    fn push(&mut self, written: &str, word: &Word, is_english: bool) {
        if matches!(written, "xxx" | "yyy" | "www") {
            let _ = write!(self.text, "{written} ");
            return;
        }
        let _ = if is_valid_word(written) {
            write!(self.text, "{written} ")
        } else {
            let original =
                written.replace('[', "(").replace(']', ")").replace(char::is_control, "?");
            write!(self.text, "{} [= {original}] ", respell(written, is_english))
        };
        self.times
            .push(word.timing.span().filter(|_| word.status() == Status::Aligned).map(bullet));
    }
}

/// One valid word for `written`, so that it keeps one time.
fn respell(written: &str, is_english: bool) -> String {
    let is_read_out = |c: char| c.is_ascii_digit() || SYMBOLS.contains(c);
    if is_english && written.contains(is_read_out) {
        let reading = normalize::spoken_forms(written).first().map(|form| form.replace(' ', "_"));
        if let Some(reading) = reading.filter(|reading| is_valid_word(reading)) {
            return reading;
        }
    }
    let respelled: String = written
        .chars()
        .map(|c| match c {
            _ if is_word_character(c) => c,
            // With no reading to offer, the full-width twin keeps the word legible.
            _ if c.is_ascii() && is_read_out(c) => char::from_u32(c as u32 + 0xfee0).unwrap_or('_'),
            _ => '_',
        })
        .collect();
    if is_valid_word(&respelled) { respelled } else { format!("{respelled}_") }
}

fn terminator(punctuation: &str) -> &'static str {
    if punctuation.contains(['?', '？', '؟']) {
        "?"
    } else if punctuation.contains(['!', '！']) {
        "!"
    } else if punctuation.contains('…') || punctuation.contains("...") {
        "+..."
    } else {
        "."
    }
}
