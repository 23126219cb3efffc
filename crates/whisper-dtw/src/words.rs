//! Tokens to words, by byte span.

use std::ops::Range;

use unicode_properties::{GeneralCategory, GeneralCategoryGroup, UnicodeGeneralCategory};

/// A run of tokens.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Word {
    /// With its punctuation, without spaces, and with U+FFFD for a broken character.
    pub text: String,
    /// All its tokens.
    pub tokens: Range<usize>,
    /// Its tokens, less the punctuation at each end, which attends to pauses.
    pub spoken: Range<usize>,
}

/// Gathers tokens, given as their bytes, into words. Every token is in exactly one.
///
/// Words part at spaces and, in scripts that have none, wherever a token and a character both end.
/// An opening mark joins the next word, and other punctuation the one before.
///
/// ```
/// let words = whisper_dtw::words(&[" ¿", "Qu", "é", "?", " Nada"]);
/// assert_eq!((&*words[0].text, words[0].spoken.clone()), ("¿Qué?", 1..3));
/// assert_eq!(words[1].tokens, 4..5);
/// ```
pub fn words(tokens: &[impl AsRef<[u8]>]) -> Vec<Word> {
    let (mut bytes, mut starts) = (Vec::new(), Vec::with_capacity(tokens.len() + 1));
    for token in tokens {
        starts.push(bytes.len());
        bytes.extend_from_slice(token.as_ref());
    }
    starts.push(bytes.len());
    let text = same_length_text(&bytes);

    // The first token and the spoken bytes of each word.
    let mut found = Vec::<(usize, Range<usize>)>::new();
    for core in cores(&text) {
        match found.last_mut() {
            None => found.push((0, core)),
            Some((_, last)) => match cut(&text, last.end..core.start, &starts) {
                Some(token) => found.push((token, core)),
                None => last.end = core.end,
            },
        }
    }
    if found.is_empty() && !tokens.is_empty() {
        found.push((0, 0..bytes.len()));
    }
    let word = |(index, (first, core)): (usize, &(usize, Range<usize>))| {
        let tokens = *first..found.get(index + 1).map_or(tokens.len(), |next| next.0);
        let text = String::from_utf8_lossy(&bytes[starts[tokens.start]..starts[tokens.end]]);
        let from = starts[..tokens.end].partition_point(|&start| start <= core.start) - 1;
        let to = starts.partition_point(|&start| start < core.end).max(from + 1);
        Word { text: text.split_whitespace().collect(), tokens, spoken: from..to }
    };
    found.iter().enumerate().map(word).collect()
}

/// Each invalid byte becomes one letter, so that offsets stay as they are. No word ends between two
/// Latin letters, so none ends inside a broken character.
fn same_length_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| 'x'));
    }
    text
}

/// The byte spans of the least things that could be words, without the punctuation around them.
fn cores(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let units = text.split_whitespace().flat_map(normalize::mixed);
    units.map(|unit| unit.trim_matches(is_silent)).filter(|core| !core.is_empty()).map(|core| {
        let start = core.as_ptr().addr() - text.as_ptr().addr();
        start..start + core.len()
    })
}

/// The token that starts a new word in `gap`, which holds only spaces and punctuation.
fn cut(text: &str, gap: Range<usize>, starts: &[usize]) -> Option<usize> {
    let between = &text[gap.clone()];
    // Some languages close a quotation with the mark that opens one in others.
    let free = between.find(char::is_whitespace).unwrap_or(0);
    let opening = between[free..].find(is_opening).map(|at| free + at);
    let ideal = gap.start + opening.or(between.rfind(char::is_whitespace)).unwrap_or(between.len());
    let first = starts.partition_point(|&start| start < gap.start);
    let inside = (first..starts.len()).take_while(|&token| starts[token] <= gap.end);
    let whole = inside.filter(|&token| text.is_char_boundary(starts[token]));
    whole.reduce(|earlier, token| if starts[token] <= ideal { token } else { earlier })
}

fn is_silent(c: char) -> bool {
    c.general_category_group() == GeneralCategoryGroup::Punctuation && !"&%#@§".contains(c)
}

fn is_opening(c: char) -> bool {
    use GeneralCategory::{InitialPunctuation, OpenPunctuation};
    matches!(c.general_category(), OpenPunctuation | InitialPunctuation) || "¿¡".contains(c)
}
