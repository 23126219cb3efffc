//! A language, under any of its names.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Names that ISO 639's tables lack, each group after the code that it stands for: the
/// bibliographic codes, withdrawn ones, and plain English names.
const OTHER_NAMES: &str = "\
    bo tib,cs cze,cy wel,de ger,el gre greek,eu baq,fa per farsi,fr fre,he iw,ht haitian,hy arm,\
    is ice,jv jw,ka geo,km khmer,mi mao,mk mac,ms may malay,my bur,ne nepali,nl dut flemish,\
    nn nynorsk,oc occitan,pa punjabi,ps pashto,ro rum,sk slo,sq alb,sw swahili,zh chi,\
    cmn mandarin,yue cantonese";

/// The standard members of a group of languages, after the group's code.
const MEMBERS: &str = "\
    ar arb,az azj,et ekk,fa pes,lv lvs,mn khk,ms zsm,ne npi,no nob,sw swh,tl fil,uz uzn,yi ydd,zh cmn";

/// A language as a file or a user names it: `es`, `spa`, `es-MX` or `Spanish`.
///
/// ```
/// let language = model::Language::new("es-MX");
/// assert_eq!((language.code(), language.three_letter_code()), (Some("es"), Some("spa")));
/// assert_eq!(language.to_string(), "es-MX");
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Language {
    written: String,
    known: Option<isolang::Language>,
}

impl Language {
    /// Any name is kept as written, whether or not it is known.
    pub fn new(written: impl Into<String>) -> Self {
        let written = written.into();
        let name = written.split(['-', '_']).next().unwrap_or_default().trim().to_lowercase();
        let name = head_of(OTHER_NAMES, &name).unwrap_or(&name);
        let known = isolang::Language::from_639_1(name)
            .or_else(|| isolang::Language::from_639_3(name))
            .or_else(|| isolang::Language::from_name_lowercase(name))
            .filter(|&known| known != isolang::Language::Und);
        Self { written, known }
    }

    /// As it was written.
    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// Its shortest ISO 639 code, or that of the group whose standard it is: `zh` for Mandarin.
    pub fn code(&self) -> Option<&'static str> {
        let long = self.three_letter_code()?;
        head_of(MEMBERS, long).or(self.known?.to_639_1()).or(Some(long))
    }

    /// Its ISO 639-3 code.
    pub fn three_letter_code(&self) -> Option<&'static str> {
        Some(self.known?.to_639_3())
    }

    /// Whether it is English.
    pub fn is_english(&self) -> bool {
        self.known == Some(isolang::Language::Eng)
    }

    /// Whether it says only that the language is not known, as `und` does.
    pub fn is_undetermined(&self) -> bool {
        matches!(self.written.trim(), "" | "und")
    }
}

/// The first name of the group in which `name` is a later one.
fn head_of(groups: &'static str, name: &str) -> Option<&'static str> {
    groups.split(',').find_map(|group| {
        let (head, others) = group.split_once(' ')?;
        others.split(' ').any(|other| other == name).then_some(head)
    })
}

impl From<String> for Language {
    fn from(written: String) -> Self {
        Self::new(written)
    }
}

impl From<&str> for Language {
    fn from(written: &str) -> Self {
        Self::new(written)
    }
}

impl From<Language> for String {
    fn from(language: Language) -> Self {
        language.written
    }
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.written)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_language_is_known_by_any_of_its_names() {
        for (name, code) in [
            ("spa", "es"),
            ("PT_br", "pt"),
            ("German", "de"),
            ("ger", "de"),
            ("cmn", "zh"),
            ("Mandarin", "zh"),
            ("nb", "no"),
            ("Cantonese", "yue"),
            ("haw", "haw"),
        ] {
            assert_eq!(Language::new(name).code(), Some(code), "{name}");
        }
        assert_eq!(Language::new("cmn").three_letter_code(), Some("cmn"));
        assert!(["", "und", "elvish"].iter().all(|&name| Language::new(name).code().is_none()));
    }

    #[test]
    fn every_other_name_leads_to_a_known_code() {
        for name in [OTHER_NAMES, MEMBERS].iter().flat_map(|groups| groups.split([',', ' '])) {
            assert!(Language::new(name).code().is_some(), "{name}");
        }
    }
}
