//! The markup inside a word.

use model::Kind;

const OVERLAP_MARKS: &str = "⌈⌉⌊⌋";
/// Stress, pitch, voice quality, intonation and latching.
const PROSODY: &str = "ˈˌ↑↓≠∾⁑⤇∙Ἡ↻⤆∆∇°▁▔☺♋⁇∬Ϋ∮⁎◉§→↗↘⇗⇘≈≋∞≡";
const UNTRANSCRIBED: [&str; 3] = ["xxx", "yyy", "www"];

/// What a written word stands for, and its spelling. `None` for an event or a lone mark.
pub(super) fn clean(written: &str, conversation_analysis: bool) -> Option<(Kind, String)> {
    let unmarked;
    let word = if written.bytes().all(|byte| byte.is_ascii_graphic()) {
        written
    } else {
        unmarked = without_marks(written);
        &unmarked
    };
    let (kind, word) = match word.as_bytes() {
        [b'&', b'-', ..] => (Kind::Filler, &word[2..]),
        [b'&', b'+' | b'~', ..] => (Kind::Fragment, &word[2..]),
        [b'&', b'*', ..] => (Kind::Interposed, word.split_once(':')?.1),
        [b'&', b'=' | b'{' | b'}', ..] | [b'0'] | [b'#', ..] => return None,
        [b'&', ..] => (Kind::Fragment, &word[1..]),
        [b'0', next, ..] if !next.is_ascii_digit() && *next != b'.' => (Kind::Omitted, &word[1..]),
        [b'(', inside @ .., b')'] if conversation_analysis && !inside.contains(&b')') => {
            (Kind::Omitted, word)
        }
        _ => (Kind::Plain, word),
    };
    // A leading `$` is no part-of-speech suffix: someone has typed a price.
    let suffix = word.char_indices().find(|&(at, c)| c == '@' || (c == '$' && at > 0));
    let mut text = word[..suffix.map_or(word.len(), |(at, _)| at)].to_owned();
    text.retain(|c| !matches!(c, '(' | ')' | '+' | '~' | ':' | '^' | '"' | '。' | '？' | '！'));
    if text.is_empty() {
        return None;
    }
    let is_untranscribed = UNTRANSCRIBED.iter().any(|code| text.eq_ignore_ascii_case(code));
    Some((if kind == Kind::Plain && is_untranscribed { Kind::Untranscribed } else { kind }, text))
}

fn without_marks(written: &str) -> String {
    let mut follows_overlap_mark = false;
    // Every second piece lies between two `↫`, and is a stuttered repetition.
    let unrepeated = written.split('↫').step_by(2).flat_map(str::chars);
    unrepeated
        .filter(|&c| {
            let is_index = follows_overlap_mark && c.is_ascii_digit();
            follows_overlap_mark = OVERLAP_MARKS.contains(c);
            !(is_index || follows_overlap_mark || c.is_control() || PROSODY.contains(c))
        })
        .collect()
}

/// Whether `c` may stand in a word, and means nothing to CHAT there.
pub(super) fn is_word_character(c: char) -> bool {
    if c.is_ascii() {
        return c.is_ascii_alphabetic() || matches!(c, '\'' | '-' | '_');
    }
    let is_syntax =
        [OVERLAP_MARKS, PROSODY, "↫‘’“”‹›〔〕‡„。？！"].iter().any(|set| set.contains(c));
    let is_reserved = matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{feff}' | '\u{fff0}'..='\u{ffff}');
    !(is_syntax || is_reserved || c.is_whitespace() || c.is_control())
}

/// Whether `text` can stand on a main tier as it is, as one ordinary word with that spelling.
pub fn is_valid_word(text: &str) -> bool {
    let is_code =
        ["xx", "yy", "ww"].iter().chain(&UNTRANSCRIBED).any(|code| text.eq_ignore_ascii_case(code));
    !text.is_empty() && !is_code && text.chars().all(is_word_character)
}
