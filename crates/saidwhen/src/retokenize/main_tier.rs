//! Works out the splices that give one main tier a tagger's tokens.

use std::ops::Range;

use ::retokenize::{Change, Method, map, rewrite};
use model::Kind;
use transcript::chat::{Utterance, Word, is_valid_word};

use super::tokens::{Sentence, Token};

/// Tiers that people write, with an item for each word. They can be neither rebuilt nor dropped.
const HAND_ALIGNED: [&str; 7] = ["pho", "mod", "sin", "trn", "grt", "umor", "ugra"];

/// Punctuation between words, which stays as the transcriber put it.
const SEPARATORS: [&str; 8] = [",", ";", ":", "‡", "„", "“", "”", "\""];

pub(super) struct Plan {
    pub splices: Vec<Splice>,
    pub method: Method,
}

pub(super) struct Splice {
    pub span: Range<usize>,
    /// How many old words it covers.
    pub words: usize,
    pub text: String,
    /// The length of each word that takes their place.
    pub lengths: Vec<usize>,
}

pub(super) fn is_terminator(token: &str) -> bool {
    token.ends_with(['.', '?', '!']) && token.chars().all(|c| c.is_ascii_punctuation())
}

/// Fails with the reason to keep the utterance as it is.
pub(super) fn plan(
    source: &str,
    utterance: &Utterance,
    sentence: &Sentence<'_>,
) -> Result<Plan, String> {
    let mut tokens: Vec<&Token<'_>> = sentence.tokens.iter().collect();
    tokens.retain(|token| !SEPARATORS.contains(&token.surface));
    let closing = tokens.pop_if(|token| is_terminator(token.surface));
    if let (Some(theirs), Some(ours)) = (closing, &utterance.terminator)
        && !ours.ends_with(theirs.surface)
    {
        return Err(format!(
            "the tokens end in `{}`, and the utterance in `{ours}`",
            theirs.surface
        ));
    }
    let words: Vec<&Word> =
        utterance.mor_words().filter(|word| word.kind != Kind::Separator).collect();
    let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
    let surfaces: Vec<&str> = tokens.iter().map(|token| token.surface).collect();
    let forms: Vec<&str> =
        tokens.iter().flat_map(|token| &token.words).map(|word| word.form).collect();
    let mut mapping = map(&texts, &surfaces).expanded(tokens.iter().map(|token| token.words.len()));
    if mapping.method == Method::Fallback {
        mapping = map(&texts, &forms);
    }
    let rewritten = rewrite(&texts, &forms, &mapping, is_valid_word);
    if let Some(diagnostic) = rewritten.diagnostic {
        return Err(diagnostic.to_string());
    }

    let mut splices: Vec<Splice> = Vec::new();
    for (word, change) in words.iter().zip(rewritten.changes) {
        match change {
            Change::Keep => {}
            Change::Replace(range) => {
                let is_main = utterance
                    .words
                    .binary_search_by_key(&word.span.start, |w| w.span.start)
                    .is_ok();
                splices.push(replacement(source, word, &forms[range], word.annotated && is_main));
            }
            Change::Merge => remove(source, word, &mut splices)?,
        }
    }
    let changes_count = splices.iter().any(|splice| splice.lengths.len() != splice.words);
    match HAND_ALIGNED.iter().find(|name| changes_count && utterance.tier(name).is_some()) {
        Some(name) => Err(format!("%{name} has an item for each word, and would no longer fit")),
        None => Ok(Plan { splices, method: mapping.method }),
    }
}

/// The marks of overlap and prosody before a word's first letter, and those after it.
fn marks(written: &str, text: &str) -> (String, String) {
    let (mut before, mut after) = (String::new(), String::new());
    let (mut has_begun, mut may_be_index) = (false, false);
    for c in written.chars() {
        let is_mark = !c.is_ascii() && c != '↫' && !c.is_alphanumeric() && !text.contains(c);
        if is_mark || c.is_control() || (may_be_index && c.is_ascii_digit()) {
            if has_begun { &mut after } else { &mut before }.push(c);
        } else {
            has_begun = true;
        }
        may_be_index = "⌈⌉⌊⌋".contains(c);
    }
    (before, after)
}

/// The marks around the word stay around its tokens, and each of them keeps its language.
fn replacement(source: &str, word: &Word, tokens: &[&str], has_code: bool) -> Splice {
    let written = &source[word.span.clone()];
    let (before, after) = marks(written, &word.text);
    let language = written.rfind("@s").map_or("", |at| &written[at..]);
    let language =
        language.split(|c: char| c == '$' || !c.is_ascii_graphic()).next().unwrap_or_default();
    let language = if language == "@s" || language.starts_with("@s:") { language } else { "" };
    let mut text = format!("{before}{}{language}{after}", tokens.join(&format!("{language} ")));
    // A code such as `[*]` must go on covering all of it.
    if has_code && tokens.len() > 1 {
        text = format!("<{text}>");
    }
    let lengths = tokens.iter().map(|token| token.chars().count()).collect();
    Splice { span: word.span.clone(), words: 1, text, lengths }
}

/// Takes out a word that an earlier token includes.
fn remove(source: &str, word: &Word, splices: &mut Vec<Splice>) -> Result<(), String> {
    let (before, after) = marks(&source[word.span.clone()], &word.text);
    let is_adjacent = |last: &&mut Splice| {
        !last.text.is_empty() && source[last.span.end..word.span.start].trim().is_empty()
    };
    if let Some(last) = splices.last_mut().filter(is_adjacent) {
        last.span.end = word.span.end;
        last.words += 1;
        last.text.extend([before, after]);
        return Ok(());
    }
    // Taken out, it would leave an empty group, or its code would pass to another word.
    let is_held = source[word.span.end..].trim_start().starts_with(['[', ']', '>', '”', '›', '〕']);
    // A retrace must be followed by what corrects it.
    let gap = splices.last().map_or("", |last| &source[last.span.end..word.span.start]);
    if is_held || gap.contains("[/") || !before.is_empty() || !after.is_empty() {
        return Err(format!(
            "`{}` cannot join an earlier word without losing its markup",
            word.text
        ));
    }
    splices.push(Splice {
        span: word.span.clone(),
        words: 1,
        text: String::new(),
        lengths: Vec::new(),
    });
    Ok(())
}
