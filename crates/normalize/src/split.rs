//! Where text divides: at white space, and between the characters of unspaced scripts.

use unicode_segmentation::UnicodeSegmentation;

const BLOCK: usize = 64;

/// Gives what `str::split_whitespace` would, but finds the edges of words 64 bytes at a time:
/// a branch on every byte costs more than aligning the words does.
#[inline]
pub(crate) fn for_each_field<'a>(text: &'a str, mut visit: impl FnMut(&'a str)) {
    let all_ascii = text.is_ascii();
    let mut field = |field: &'a str| {
        if all_ascii || field.is_ascii() {
            visit(field);
        } else {
            field.split_whitespace().for_each(&mut visit);
        }
    };
    let (blocks, rest) = text.as_bytes().as_chunks::<BLOCK>();
    let mut last = [b' '; BLOCK];
    last[..rest.len()].copy_from_slice(rest);
    let (mut start, mut was_in_word) = (0, 0);
    for (index, block) in blocks.iter().chain([&last]).enumerate() {
        let in_word = word_bytes(block);
        let follows_word = in_word << 1 | was_in_word;
        let (mut starts, mut ends) = (in_word & !follows_word, !in_word & follows_word);
        let take = |bits: &mut u64| {
            let at = index * BLOCK + bits.trailing_zeros() as usize;
            *bits &= *bits - 1;
            at
        };
        let mut is_open = was_in_word == 1;
        while ends != 0 {
            if !is_open {
                start = take(&mut starts);
            }
            is_open = false;
            field(&text[start..take(&mut ends)]);
        }
        if starts != 0 {
            start = take(&mut starts);
        }
        was_in_word = in_word >> (BLOCK - 1);
    }
}

/// One bit for each byte that is not ASCII white space.
#[inline]
fn word_bytes(block: &[u8; BLOCK]) -> u64 {
    /// Multiplying by this collects the low bits of eight bytes in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; BLOCK];
    for (flag, byte) in flags.iter_mut().zip(block) {
        *flag = u8::from((*byte != b' ') & (byte.wrapping_sub(b'\t') > 4));
    }
    flags.as_chunks::<8>().0.iter().enumerate().fold(0, |bits, (index, eight)| {
        bits | (u64::from_le_bytes(*eight).wrapping_mul(GATHER) >> 56) << (8 * index)
    })
}

/// Whether `c` is of a script written without spaces between words: Han, kana, Thai, Lao,
/// Tibetan, Myanmar or Khmer.
pub fn is_unspaced(c: char) -> bool {
    matches!(c,
        '\u{0E00}'..='\u{109F}'
        | '\u{1780}'..='\u{17FF}'
        | '\u{2E80}'..='\u{2FDF}'
        | '\u{3005}'..='\u{3007}'
        | '\u{3040}'..='\u{312F}'
        | '\u{31F0}'..='\u{31FF}'
        | '\u{3400}'..='\u{9FFF}'
        | '\u{F900}'..='\u{FAFF}'
        | '\u{FF66}'..='\u{FF9F}'
        | '\u{20000}'..='\u{323AF}')
}

/// Splits a word into the characters of unspaced scripts, each with its marks, and the runs of
/// other text between them.
///
/// ```
/// assert!(normalize::mixed("我用python写").eq(["我", "用", "python", "写"]));
/// ```
pub fn mixed(word: &str) -> impl Iterator<Item = &str> {
    let mut rest = word;
    std::iter::from_fn(move || {
        let length = match rest.find(is_unspaced) {
            Some(0) => rest.graphemes(true).next()?.len(),
            run => run.unwrap_or(rest.len()),
        };
        let (unit, after) = rest.split_at(length);
        rest = after;
        (length > 0).then_some(unit)
    })
}

/// Splits a field after each long dash or ellipsis that is typed between two words with no space.
///
/// ```
/// assert!(normalize::at_dashes("wait—come...now").eq(["wait—", "come...", "now"]));
/// assert!(normalize::at_dashes("“well-known—”").eq(["“well-known—”"]));
/// ```
pub fn at_dashes(field: &str) -> impl Iterator<Item = &str> {
    let last_letter = field.rfind(char::is_alphanumeric).unwrap_or(0);
    let mut start = 0;
    std::iter::from_fn(move || {
        let first_letter =
            field[start..].find(char::is_alphanumeric).map_or(field.len(), |at| start + at);
        let inside = field.get(first_letter..last_letter).unwrap_or_default();
        let end_of_break = |(at, mark): (usize, &str)| {
            let from_mark = &field[first_letter + at..];
            let after = from_mark.trim_start_matches(mark);
            let is_long = match mark {
                "-" => from_mark.starts_with("--"),
                "." => from_mark.starts_with("..."),
                // Before a digit, it makes a range.
                "–" => !after.starts_with(|c: char| c.is_ascii_digit()),
                _ => true,
            };
            is_long.then_some(field.len() - after.len())
        };
        let end = inside.match_indices(['—', '―', '–', '…', '-', '.']).find_map(end_of_break);
        let part = &field[start..end.unwrap_or(field.len())];
        start += part.len();
        (!part.is_empty()).then_some(part)
    })
}

/// A word, and the footnote marks after it, which are not read aloud.
///
/// ```
/// assert_eq!(normalize::split_footnotes("modern.[1][2, a]"), ("modern.", "[1][2, a]"));
/// assert_eq!(normalize::split_footnotes("times,¹²"), ("times,", "¹²"));
/// assert_eq!(normalize::split_footnotes("m²"), ("m²", ""));
/// ```
pub fn split_footnotes(word: &str) -> (&str, &str) {
    let is_label = |label: &str| {
        let is_one = |it: &str| it.parse::<u16>().is_ok() || it.len() == 1;
        label.trim_start_matches('^').split([',', '-', '–']).map(str::trim).all(is_one)
    };
    let mut text = word;
    // `modern[1].` has its punctuation after the mark.
    while let Some((before, label)) = text
        .trim_end_matches(['.', ',', ';', ':'])
        .strip_suffix(']')
        .and_then(|it| it.rsplit_once('['))
        && is_label(label)
    {
        text = before;
    }
    // After a letter or two, it is a power.
    let bare = text.trim_end_matches(['¹', '²', '³', '⁰', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹', '†', '‡']);
    let is_power = bare.chars().filter(|c| c.is_alphabetic()).count() <= 2
        && bare.ends_with(char::is_alphanumeric);
    word.split_at(if is_power { text.len() } else { bare.len() })
}
