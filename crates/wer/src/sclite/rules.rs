//! The choices that decide what a word is and when two match.

/// How text is compared. The default is sclite's.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Rules {
    /// Which letters match their capitals.
    pub case: Case,
    /// A word in parentheses is correct when it is left out (`-D`).
    pub forgive_optional: bool,
    /// `th-` and `-he` match `the` (`-F`).
    pub match_fragments: bool,
    /// Score characters in place of words (`-c`).
    pub characters: Option<Characters>,
}

/// Which letters match their capitals.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Case {
    /// None.
    Sensitive,
    /// A to Z.
    #[default]
    Ascii,
    /// The Turkish alphabet, where `I` is the capital of `ı`.
    Turkish,
    /// The Vietnamese alphabet, with its tone marks.
    Vietnamese,
}

/// How words are split for character scoring.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Characters {
    /// A run of ASCII stays whole (`NOASCII`).
    pub keep_ascii_runs: bool,
    /// Hyphens are removed first (`DH`).
    pub drop_hyphens: bool,
    /// Each byte is a character, as in sclite when it is given no encoding.
    pub bytes: bool,
}

const TURKISH: [(char, char); 7] =
    [('I', 'ı'), ('İ', 'i'), ('Ç', 'ç'), ('Ğ', 'ğ'), ('Ö', 'ö'), ('Ş', 'ş'), ('Ü', 'ü')];

fn is_vietnamese(letter: char) -> bool {
    "ÀÁÂÃÈÉÊÌÍÒÓÔÕÙÚÝĂĐĨŨƠƯàáâãèéêìíòóôõùúýăđĩũơư".contains(letter) || ('Ạ'..='ỹ').contains(&letter)
}

impl Case {
    /// The form in which `text` is compared.
    pub fn fold(self, text: &str) -> String {
        let turkish = |c| TURKISH.iter().find(|pair| pair.0 == c).map(|pair| pair.1);
        let vietnamese = |c: char| c.to_lowercase().next().filter(|_| is_vietnamese(c));
        self.convert(text, char::to_ascii_lowercase, turkish, vietnamese)
    }

    /// The form in which reports show a wrong word.
    pub fn capitals(self, text: &str) -> String {
        let turkish = |c| TURKISH.iter().find(|pair| pair.1 == c).map(|pair| pair.0);
        let vietnamese = |c: char| c.to_uppercase().next().filter(|_| is_vietnamese(c));
        self.convert(text, char::to_ascii_uppercase, turkish, vietnamese)
    }

    fn convert(
        self,
        text: &str,
        ascii: impl Fn(&char) -> char,
        turkish: impl Fn(char) -> Option<char>,
        vietnamese: impl Fn(char) -> Option<char>,
    ) -> String {
        let convert = |letter| match self {
            Case::Sensitive => letter,
            Case::Ascii => ascii(&letter),
            Case::Turkish => turkish(letter).unwrap_or(ascii(&letter)),
            Case::Vietnamese => vietnamese(letter).unwrap_or(ascii(&letter)),
        };
        let mut converted = String::with_capacity(text.len());
        converted.extend(text.chars().map(convert));
        converted
    }
}
