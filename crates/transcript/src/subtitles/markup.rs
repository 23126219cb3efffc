//! A cue's text without its styling. Anything else in brackets, such as `<unk>`, is a word.

use crate::time::seconds;

/// The longest tag and entity that are looked for, so that a line of `<` stays linear.
const LONGEST_TAG: usize = 200;
const LONGEST_ENTITY: usize = 10;

/// What one voice says in a cue.
#[derive(Default)]
pub(super) struct Passage {
    pub speaker: Option<String>,
    pub text: String,
    /// Inline timestamps: an offset in `text`, and its time.
    pub marks: Vec<(usize, f64)>,
}

enum Tag<'a> {
    Style,
    Break,
    Voice(&'a str),
    /// Opens or closes a reading that is printed above the text, and not said twice.
    Ruby(bool),
    Time(f64),
}

pub(super) fn passages(lines: &[&str]) -> Vec<Passage> {
    let (mut done, mut passage) = (Vec::new(), Passage::default());
    let mut in_ruby = false;
    for mut rest in lines.iter().copied() {
        let mut label = speaker_label(&mut rest);
        while let Some(c) = rest.chars().next() {
            let (tag, after) = match label.take() {
                Some(name) => (Some(Tag::Voice(name)), rest),
                None => tag(rest).map_or((None, rest), |(tag, after)| (Some(tag), after)),
            };
            rest = after;
            match tag {
                Some(Tag::Style) => {}
                Some(Tag::Break) => passage.text.push(' '),
                Some(Tag::Ruby(opens)) => in_ruby = opens,
                Some(Tag::Time(time)) => passage.marks.push((passage.text.len(), time)),
                Some(Tag::Voice(name)) => {
                    let speaker = Some(unescaped(name.trim())).filter(|name| !name.is_empty());
                    if speaker != passage.speaker {
                        done.push(std::mem::replace(
                            &mut passage,
                            Passage { speaker, ..Passage::default() },
                        ));
                    }
                }
                None => {
                    let (c, after) = entity(rest).unwrap_or((c, &rest[c.len_utf8()..]));
                    passage
                        .text
                        .extend((!in_ruby && !matches!(c, '\u{200e}' | '\u{200f}')).then_some(c));
                    rest = after;
                }
            }
        }
        passage.text.push(' ');
    }
    done.push(passage);
    done
}

/// Takes off the `[SPEAKER_00]:` that WhisperX puts before a line.
fn speaker_label<'a>(line: &mut &'a str) -> Option<&'a str> {
    let (name, rest) = line.strip_prefix('[')?.split_once(']')?;
    *line = rest.strip_prefix(':')?;
    Some(name)
}

/// What stands between the first byte of `text` and `close`, and what follows.
fn enclosed(text: &str, close: u8, longest: usize) -> Option<(&str, &str)> {
    let end = text.bytes().take(longest).position(|byte| byte == close)?;
    Some((&text[1..end], &text[end + 1..]))
}

fn tag(text: &str) -> Option<(Tag<'_>, &str)> {
    if text.starts_with("{\\") {
        return enclosed(text, b'}', LONGEST_TAG).map(|(_, after)| (Tag::Style, after));
    }
    let (inside, after) = text.starts_with('<').then(|| enclosed(text, b'>', LONGEST_TAG))??;
    let (head, annotation) = inside.split_once([' ', '\t']).unwrap_or((inside, ""));
    let name = head.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let tag = match name.as_str() {
        "v" => Tag::Voice(annotation),
        "rt" => Tag::Ruby(true),
        "/rt" | "/ruby" => Tag::Ruby(false),
        "br" | "br/" => Tag::Break,
        _ if name.contains(':') => Tag::Time(seconds(inside).ok()?),
        name => match name.trim_start_matches('/') {
            "font" | "lang" | "span" => Tag::Style,
            "b" | "c" | "i" | "u" | "v" | "ruby" if annotation.is_empty() => Tag::Style,
            _ => return None,
        },
    };
    Some((tag, after))
}

fn entity(text: &str) -> Option<(char, &str)> {
    let (name, after) = text.starts_with('&').then(|| enclosed(text, b';', LONGEST_ENTITY))??;
    let c = match name {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        "nbsp" => ' ',
        "lrm" => '\u{200e}',
        "rlm" => '\u{200f}',
        _ => {
            let digits = name.strip_prefix('#')?;
            let hex = digits.strip_prefix(['x', 'X']).map(|hex| u32::from_str_radix(hex, 16));
            char::from_u32(hex.unwrap_or_else(|| digits.parse()).ok()?)?
        }
    };
    Some((c, after))
}

fn unescaped(mut text: &str) -> String {
    let mut out = String::new();
    while let Some(c) = text.chars().next() {
        let (c, after) = entity(text).unwrap_or((c, &text[c.len_utf8()..]));
        out.push(c);
        text = after;
    }
    out
}
