//! A cue's text without its styling. Anything else in brackets, such as `<unk>`, is a word.

use std::ops::Range;

use html_escape::decode_html_entities;

use crate::time::seconds;

/// The longest tag and entity that are looked for, so that a line of `<` stays linear.
const LONGEST_TAG: usize = 200;
const LONGEST_ENTITY: usize = 34;

/// What one voice says in a cue.
#[derive(Default)]
pub(super) struct Passage {
    pub speaker: Option<String>,
    pub text: String,
    /// Inline timestamps: an offset in `text`, and its time.
    pub marks: Vec<(usize, f64)>,
    /// The part of `text` that is underlined, bold or coloured.
    pub highlight: Option<Range<usize>>,
}

enum Tag<'a> {
    Style,
    /// Opens or closes a style that can pick out the word being said.
    Highlight(bool),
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
                Some(Tag::Highlight(opens)) => {
                    let here = passage.text.len();
                    match &mut passage.highlight {
                        Some(highlight) if !opens => highlight.end = here,
                        Some(_) => {}
                        none => *none = opens.then_some(here..here),
                    }
                }
                Some(Tag::Break) => passage.text.push(' '),
                Some(Tag::Ruby(opens)) => in_ruby = opens,
                Some(Tag::Time(time)) => passage.marks.push((passage.text.len(), time)),
                Some(Tag::Voice(name)) => {
                    let speaker = Some(decode_html_entities(name.trim()).into_owned());
                    let speaker = speaker.filter(|name| !name.is_empty());
                    if speaker != passage.speaker {
                        done.push(std::mem::replace(
                            &mut passage,
                            Passage { speaker, ..Passage::default() },
                        ));
                    }
                }
                None => {
                    let (written, after) =
                        rest.split_at(entity_length(rest).unwrap_or(c.len_utf8()));
                    match &*if c == '&' { decode_html_entities(written) } else { written.into() } {
                        _ if in_ruby => {}
                        "\u{200e}" | "\u{200f}" => {}
                        "\u{a0}" => passage.text.push(' '),
                        meant => passage.text += meant,
                    }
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
        // What follows a voice is nobody's, unless it only closes the sentence.
        "/v" if after.split('<').next().is_some_and(|next| {
            !next.trim().is_empty() && !next.contains(char::is_alphanumeric)
        }) =>
        {
            Tag::Style
        }
        "/v" => Tag::Voice(""),
        "rt" => Tag::Ruby(true),
        "/rt" | "/ruby" => Tag::Ruby(false),
        "br" | "br/" => Tag::Break,
        _ if name.contains(':') => Tag::Time(seconds(inside).ok()?),
        name => match name.trim_start_matches('/') {
            "font" => Tag::Highlight(!name.starts_with('/')),
            "b" | "u" if annotation.is_empty() => Tag::Highlight(!name.starts_with('/')),
            "lang" | "span" => Tag::Style,
            "c" | "i" | "ruby" if annotation.is_empty() => Tag::Style,
            _ => return None,
        },
    };
    Some((tag, after))
}

fn entity_length(text: &str) -> Option<usize> {
    let (name, _) = text.starts_with('&').then(|| enclosed(text, b';', LONGEST_ENTITY))??;
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'#').then_some(name.len() + 2)
}
