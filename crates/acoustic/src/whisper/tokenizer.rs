//! Whisper's byte-pair encoding.

use std::collections::HashMap;

use serde::Deserialize;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use crate::Result;
use crate::store::Store;

const BARE_FILE: &str = "vocab.json";
const FULL_FILE: &str = "tokenizer.json";
/// Merging is quadratic, so a longer run without a space or a mark is cut.
const LONGEST_PIECE: usize = 1024;

/// Text to tokens and back, losslessly. A token is a run of bytes, and may split a character.
pub struct Tokenizer {
    tokens: Vec<Vec<u8>>,
    ids: HashMap<Vec<u8>, u32>,
}

impl Tokenizer {
    /// Checkpoints come with either file or both.
    pub(super) fn fetch(store: &Store) -> Result<&'static str> {
        store.either(BARE_FILE, FULL_FILE)
    }

    pub(super) fn load(store: &Store, file: &str, text_tokens: u32) -> Result<Self> {
        #[derive(Deserialize)]
        struct Full {
            model: Model,
        }
        #[derive(Deserialize)]
        struct Model {
            vocab: HashMap<String, usize>,
        }
        let vocabulary = if file == FULL_FILE {
            store.json::<Full>(file)?.model.vocab
        } else {
            store.json(file)?
        };

        // The file spells a printable byte as itself, and the others in order from U+0100.
        let unprintable: Vec<u8> = (0..=32).chain(127..=160).chain([173]).collect();
        let byte_of =
            |c| u8::try_from(c).ok().or_else(|| unprintable.get(c as usize - 256).copied());
        let mut tokens = vec![Vec::new(); text_tokens as usize];
        for (spelling, id) in vocabulary {
            if let Some(token) = tokens.get_mut(id) {
                *token = spelling.chars().filter_map(byte_of).collect();
            }
        }
        let ids: HashMap<_, _> = tokens.iter().cloned().zip(0..).collect();
        let is_complete = (0..=255).all(|byte| ids.contains_key(&[byte][..]));
        store.require(is_complete, "its vocabulary does not have every byte")?;
        Ok(Self { tokens, ids })
    }

    /// Tokens whose bytes, joined, are exactly `text`. Whisper expects a space before each word.
    pub fn encode(&self, text: &str) -> Vec<u32> {
        let mut tokens = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            let piece = piece_length(&rest[..rest.floor_char_boundary(LONGEST_PIECE)]);
            self.merge(&rest.as_bytes()[..piece], &mut tokens);
            rest = &rest[piece..];
        }
        tokens
    }

    /// The bytes of a token; none for a special one.
    pub fn bytes(&self, token: u32) -> &[u8] {
        self.tokens.get(token as usize).map_or(&[], Vec::as_slice)
    }

    /// The text of the tokens, with U+FFFD for any broken character.
    pub fn decode(&self, tokens: &[u32]) -> String {
        let bytes: Vec<u8> = tokens.iter().flat_map(|&token| self.bytes(token)).copied().collect();
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Joins neighbours until none can be. A token's id is also the rank of the merge that made it.
    fn merge(&self, piece: &[u8], tokens: &mut Vec<u32>) {
        let mut cuts: Vec<usize> = (0..=piece.len()).collect();
        let joined = |cuts: &[usize], at: usize| self.ids.get(&piece[cuts[at]..cuts[at + 2]]);
        let mut ranks: Vec<_> = (0..piece.len() - 1).map(|at| joined(&cuts, at)).collect();
        while let Some((_, at)) = (0..ranks.len()).filter_map(|at| Some((ranks[at]?, at))).min() {
            cuts.remove(at + 1);
            ranks.remove(at);
            for neighbour in at.saturating_sub(1)..ranks.len().min(at + 1) {
                ranks[neighbour] = joined(&cuts, neighbour);
            }
        }
        tokens.extend(cuts.windows(2).map(|ends| self.ids[&piece[ends[0]..ends[1]]]));
    }
}

#[derive(PartialEq)]
enum Class {
    Letter,
    Number,
    Space,
    Other,
}

fn class_of(c: char) -> Class {
    match c.general_category_group() {
        GeneralCategoryGroup::Letter => Class::Letter,
        GeneralCategoryGroup::Number => Class::Number,
        _ if c.is_whitespace() => Class::Space,
        _ => Class::Other,
    }
}

/// The bytes of the first piece that no token may cross, by GPT-2's rules: an English clitic, or a
/// run of one class with the space before it.
fn piece_length(text: &str) -> usize {
    let clitics = ["'s", "'t", "'re", "'ve", "'m", "'ll", "'d"];
    if let Some(clitic) = clitics.into_iter().find(|clitic| text.starts_with(clitic)) {
        return clitic.len();
    }
    let body = text.strip_prefix(' ').unwrap_or(text);
    let class = body.chars().next().map_or(Class::Space, class_of);
    let rest = body.trim_start_matches(|c| class_of(c) == class);
    let run = text.len() - rest.len();
    // The last of several spaces goes with what follows.
    match text.floor_char_boundary(run - 1) {
        last @ 1.. if class == Class::Space && !rest.is_empty() => last,
        _ => run,
    }
}
