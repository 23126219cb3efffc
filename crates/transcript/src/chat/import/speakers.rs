//! Speakers' names as CHAT's short codes.

use std::fmt::Write;

use foldhash::{HashMap, HashSet};

const LONGEST_CODE: usize = 7;
const UNNAMED: &str = "PAR";

#[derive(Default)]
pub(super) struct Speakers {
    indices: HashMap<String, usize>,
    /// Each code, with the name that it stands for.
    participants: Vec<(String, String)>,
    codes: HashSet<String>,
}

impl Speakers {
    pub(super) fn len(&self) -> usize {
        self.participants.len()
    }

    pub(super) fn code(&self, index: usize) -> &str {
        &self.participants[index].0
    }

    /// The index of the speaker called `name`, who is added if new.
    pub(super) fn index(&mut self, name: Option<&str>) -> usize {
        let name = name.map(str::trim).filter(|name| !name.is_empty()).unwrap_or(UNNAMED);
        if let Some(&index) = self.indices.get(name) {
            return index;
        }
        let code = self.unused_code(name);
        self.codes.insert(code.clone());
        self.participants.push((code, name.replace(|c: char| !c.is_alphanumeric(), "_")));
        self.indices.insert(name.to_owned(), self.len() - 1);
        self.len() - 1
    }

    /// `MOT` stays, `Zoë Brown` is `ZOB`, `SPEAKER_01` is `SPE01`, and `0` is `PAR0`.
    fn unused_code(&self, name: &str) -> String {
        let plain = name.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_ascii_uppercase();
        let stem = plain.trim_end_matches(|c: char| c.is_ascii_digit());
        let short = if stem.is_empty() { UNNAMED } else { &stem[..stem.len().min(3)] };
        let mut code =
            if !stem.is_empty() && plain.len() == name.len() && name.len() <= LONGEST_CODE {
                plain.clone()
            } else {
                format!("{short}{}", &plain[stem.len()..])
            };
        let mut number = self.len();
        while code.len() > LONGEST_CODE || self.codes.contains(&code) {
            number += 1;
            let digits = number.to_string();
            code = format!("{short:.*}{digits}", LONGEST_CODE.saturating_sub(digits.len()));
        }
        code
    }

    /// The file's opening lines.
    pub(super) fn headers(&mut self, language: &str) -> String {
        if self.participants.is_empty() {
            self.index(None);
        }
        let entries = self.participants.iter().map(|(code, name)| {
            if code == name {
                format!("{code} Participant")
            } else {
                format!("{code} {name} Participant")
            }
        });
        let entries = entries.collect::<Vec<_>>().join(", ");
        let mut text =
            format!("@UTF8\n@Begin\n@Languages:\t{language}\n@Participants:\t{entries}\n");
        for (code, _) in &self.participants {
            let _ = writeln!(text, "@ID:\t{language}|corpus|{code}|||||Participant|||");
        }
        text
    }
}
