//! Words as phones: from the CMU Pronouncing Dictionary, or else from their letters.
//!
//! ```
//! use lexicon::{PHONES, Spelling};
//!
//! let names = Spelling::English.pronounce("gate")[0].clone().into_iter().map(|it| PHONES[it].0);
//! assert!(names.eq(["G", "EY", "T"]));
//! ```

use std::collections::BTreeMap;

use model::Language;

/// Each ARPAbet phone, and the one character that stands for it in the dictionary. `AX` is `AH`
/// without stress.
#[rustfmt::skip]
pub const PHONES: [(&str, u8); 40] = [
    ("AA", b'a'), ("AE", b'{'), ("AH", b'V'), ("AX", b'@'), ("AO", b'O'), ("AW", b'W'),
    ("AY", b'Y'), ("EH", b'E'), ("ER", b'3'), ("EY", b'e'), ("IH", b'I'), ("IY", b'i'),
    ("OW", b'o'), ("OY", b'Q'), ("UH", b'U'), ("UW", b'u'), ("B", b'b'), ("D", b'd'),
    ("G", b'g'), ("P", b'p'), ("T", b't'), ("K", b'k'), ("CH", b'C'), ("JH", b'J'),
    ("DH", b'D'), ("TH", b'T'), ("F", b'f'), ("V", b'v'), ("S", b's'), ("Z", b'z'),
    ("SH", b'S'), ("ZH", b'Z'), ("HH", b'h'), ("M", b'm'), ("N", b'n'), ("NG", b'N'),
    ("L", b'l'), ("R", b'r'), ("W", b'w'), ("Y", b'j'),
];

/// Lines of a word and its pronunciations, sorted, and searched where they lie.
static DICTIONARY: &str = include_str!("../data/pronunciations.txt");

/// Letters and their likeliest phones; the first match wins. They need only be near enough to tell
/// a vowel from a stop or a hiss.
#[rustfmt::skip]
const ENGLISH_LETTERS: &[(&str, &str)] = &[
    ("tion", "S@n"), ("igh", "Y"), ("th", "T"), ("ee", "i"), ("ea", "i"), ("oo", "u"),
    ("ou", "W"), ("ow", "o"), ("ai", "e"), ("ay", "e"), ("er", "3"), ("wh", "w"), ("qu", "kw"),
    ("a", "{"), ("i", "I"), ("u", "V"), ("j", "J"), ("'s", "z"),
];
#[rustfmt::skip]
const COMMON_LETTERS: &[(&str, &str)] = &[
    ("sch", "S"), ("sh", "S"), ("ch", "C"), ("zh", "Z"), ("kh", "h"), ("ph", "f"), ("th", "t"),
    ("ck", "k"), ("ng", "N"), ("qu", "k"), ("ce", "sE"), ("ci", "si"), ("c", "k"), ("q", "k"),
    ("x", "ks"), ("y", "i"), ("e", "E"), ("j", "h"),
];

/// How letters stand for sounds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// As the dictionary says.
    English,
    /// As most languages use the Latin alphabet, after transliteration.
    Other,
}

impl Spelling {
    /// With no language, it is English.
    pub fn of(language: Option<&Language>) -> Self {
        if language.is_none_or(Language::is_english) { Self::English } else { Self::Other }
    }

    /// The ways to say `text`, likeliest first, as places in [`PHONES`]. There is always one, and
    /// none is empty. Of several words together, each is said in its first way.
    pub fn pronounce(self, text: &str) -> Vec<Vec<usize>> {
        let place = |phone| PHONES.iter().position(|known| known.1 == phone);
        self.phones(text).split(' ').map(|way| way.bytes().filter_map(place).collect()).collect()
    }

    fn phones(self, text: &str) -> String {
        let letters = deunicode::deunicode_with_tofu(text, "").to_ascii_lowercase();
        let words = letters.split(|c: char| !c.is_ascii_lowercase() && c != '\'');
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let mut phones = String::new();
        for word in &words {
            match self {
                Self::English => match look_up(word).or_else(|| look_up(word.trim_matches('\''))) {
                    Some(ways) if words.len() == 1 => phones.push_str(ways),
                    Some(ways) => phones.extend(ways.split(' ').next()),
                    None => sound_out(without_silent_e(word), ENGLISH_LETTERS, &mut phones),
                },
                Self::Other => sound_out(word, &[], &mut phones),
            }
        }
        if phones.is_empty() { "@".to_owned() } else { phones }
    }
}

/// The text of `pronunciations.txt`, from that of `cmudict.dict`: each plain word's
/// pronunciations, with a character for each phone.
pub fn compile(cmudict: &str) -> String {
    let character = |phone: &str| {
        let name = if phone == "AH0" { "AX" } else { phone.trim_end_matches(['0', '1', '2']) };
        PHONES.iter().find(|known| known.0 == name).map(|known| char::from(known.1))
    };
    let mut entries = BTreeMap::<&str, Vec<String>>::new();
    for (word, phones) in cmudict.lines().filter_map(|line| line.split('#').next()?.split_once(' '))
    {
        let word = word.split_once('(').map_or(word, |(word, _)| word);
        if word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'\'')
            && let Some(way) = phones.split_whitespace().map(character).collect()
            && let ways = entries.entry(word).or_default()
            && !ways.contains(&way)
        {
            ways.push(way);
        }
    }
    entries.iter().map(|(word, ways)| format!("{word} {}\n", ways.join(" "))).collect()
}

fn look_up(word: &str) -> Option<&'static str> {
    let mut lines = DICTIONARY;
    while !lines.is_empty() {
        let start = lines[..lines.len() / 2].rfind('\n').map_or(0, |at| at + 1);
        let (line, after) = lines[start..].split_once('\n')?;
        let (entry, phones) = line.split_once(' ')?;
        lines = match word.cmp(entry) {
            std::cmp::Ordering::Equal => return Some(phones),
            std::cmp::Ordering::Less => &lines[..start],
            std::cmp::Ordering::Greater => after,
        };
    }
    None
}

fn without_silent_e(word: &str) -> &str {
    word.strip_suffix('e').filter(|stem| stem.len() > 2 && !stem.ends_with('e')).unwrap_or(word)
}

fn sound_out(mut letters: &str, own_rules: &[(&str, &str)], phones: &mut String) {
    while let Some(first) = letters.get(..1) {
        let mut rules = own_rules.iter().chain(COMMON_LETTERS);
        // Any other letter is the character of its own phone.
        let (read, sound) =
            rules.find(|rule| letters.starts_with(rule.0)).map_or((first, first), |r| *r);
        if sound != "'" && !phones.ends_with(sound) {
            phones.push_str(sound);
        }
        letters = &letters[read.len()..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_of_the_dictionary_can_be_found() {
        for (word, phones) in DICTIONARY.lines().step_by(97).filter_map(|line| line.split_once(' '))
        {
            assert_eq!(look_up(word), Some(phones));
        }
        assert_eq!(look_up("zzzzzz"), None);
    }

    #[test]
    fn words_outside_the_dictionary_are_sounded_out() {
        assert_eq!(Spelling::English.phones("Forty two"), "fOrtitu");
        assert_eq!(Spelling::English.phones("“The"), "D@ DV Di");
        assert_eq!(Spelling::English.phones("to the"), "tuD@");
        assert_eq!(Spelling::English.phones("thribbashe"), "TrIb{S");
        assert_eq!(Spelling::Other.phones("¿Qué chico?"), "kECiko");
        assert_eq!(Spelling::Other.phones("жук"), "Zuk");
        assert_eq!(Spelling::Other.phones("?"), "@");
    }

    #[test]
    fn every_letter_has_a_sound() {
        for letter in 'a'..='z' {
            assert!(!Spelling::Other.pronounce(&letter.to_string())[0].is_empty(), "{letter}");
        }
    }
}
