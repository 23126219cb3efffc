//! Users' rules that replace or drop whole words.

use foldhash::HashMap;

/// A line of a substitution file that is not a rule. Lines count from 1.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// It has no two sides.
    #[error("line {0}: expected `words => replacement`, or two columns parted by a tab")]
    Malformed(usize),
    /// It is from one of NIST's GLM files, whose alternatives would be taken for words.
    #[error(
        "line {0}: this is a GLM file, whose alternatives and contexts are not plain replacements"
    )]
    Glm(usize),
}

/// Reads one rule a line: `words => replacement`, or two columns parted by a tab, a semicolon or
/// a comma. An empty replacement drops the words. Blank lines and `# comments` are skipped.
pub fn parse_substitutions(text: &str) -> Result<Vec<(String, String)>, RuleError> {
    let is_blank = |line: &str| line.chars().all(|c| c.is_whitespace() || ",;".contains(c));
    let rule = |line: &str| {
        let separator =
            ["=>", "->", "\t", ";", ","].into_iter().find(|mark| line.contains(mark))?;
        let (from, to) = line.split_once(separator)?;
        let to = to.trim_end().trim_end_matches(separator);
        let cell = |cell: &str| cell.trim().trim_matches('"').to_owned();
        (!is_blank(from) && !to.contains(separator)).then(|| (cell(from), cell(to)))
    };
    (1..)
        .zip(text.lines())
        .filter(|(_, line)| !is_blank(line) && !line.trim_start().starts_with('#'))
        .map(|(number, line)| match is_glm(line) {
            true => Err(RuleError::Glm(number)),
            false => rule(line).ok_or(RuleError::Malformed(number)),
        })
        .collect()
}

/// A comment, a heading, or a rule with alternatives or a context.
fn is_glm(line: &str) -> bool {
    let replacement = line.split_once("=>").map_or("", |(_, to)| to);
    let is_choice = replacement.contains('/') && replacement.contains(['{', '[']);
    [";;", "* "].iter().any(|mark| line.trim_start().starts_with(mark))
        || [" / ", "__", ";;"].iter().any(|mark| replacement.contains(mark))
        || is_choice
}

#[derive(Debug, Clone)]
struct Rule {
    from: Vec<String>,
    to: Vec<String>,
}

/// Rules by their first word, the longest first.
#[derive(Debug, Clone, Default)]
pub(crate) struct Rules(HashMap<String, Vec<Rule>>);

impl Rules {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn add(&mut self, from: Vec<String>, to: Vec<String>) {
        let Some(first) = from.first() else { return };
        let rules = self.0.entry(first.clone()).or_default();
        let place = rules.partition_point(|rule| rule.from.len() >= from.len());
        rules.insert(place, Rule { from, to });
    }

    /// One pass from the left: a replacement is not matched again.
    pub(crate) fn apply<'a>(&'a self, mut words: &[&'a str], mut visit: impl FnMut(&'a str)) {
        while let Some(first) = words.first() {
            let fits = |rule: &&Rule| words.get(..rule.from.len()).is_some_and(|w| rule.from == w);
            let rule = self.0.get(*first).and_then(|rules| rules.iter().find(fits));
            match rule {
                Some(rule) => rule.to.iter().for_each(|word| visit(word)),
                None => visit(first),
            }
            words = &words[rule.map_or(1, |rule| rule.from.len())..];
        }
    }
}
