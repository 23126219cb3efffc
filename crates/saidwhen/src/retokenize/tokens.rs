//! A tagger's output: one line of tokens for each utterance, or CoNLL-U.

use transcript::Malformed;

/// The tokens of one utterance.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sentence<'a> {
    /// In order, punctuation included.
    pub tokens: Vec<Token<'a>>,
}

/// A stretch of the text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token<'a> {
    /// As the text has it, such as `du`.
    pub surface: &'a str,
    /// The words that it stands for, such as `de` and `le`. Most tokens have one.
    pub words: Vec<Tagged<'a>>,
}

/// A word, and what the tagger says of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tagged<'a> {
    /// FORM.
    pub form: &'a str,
    /// Its line of CoNLL-U, if it has one.
    row: &'a str,
}

/// The columns of CoNLL-U that are used.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Column {
    /// LEMMA.
    Lemma = 2,
    /// UPOS.
    Tag = 3,
    /// FEATS.
    Features = 5,
    /// HEAD.
    Head = 6,
    /// DEPREL.
    Relation = 7,
}

impl<'a> Tagged<'a> {
    /// `_` if it is absent.
    pub fn get(&self, column: Column) -> &'a str {
        let cell = self.row.split('\t').nth(column as usize).map(str::trim);
        cell.filter(|cell| !cell.is_empty()).unwrap_or("_")
    }
}

impl<'a> Token<'a> {
    /// A token with no analysis.
    pub fn plain(form: &'a str) -> Self {
        Self { surface: form, words: vec![Tagged { form, row: "" }] }
    }
}

/// Reads either form. CoNLL-U shows itself by the number and the tab that open its first word.
pub fn sentences(text: &str) -> Result<Vec<Sentence<'_>>, Malformed> {
    let first = text.lines().find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    if first
        .and_then(|line| line.split_once('\t'))
        .is_some_and(|(id, _)| id == "1" || id.starts_with("1-"))
    {
        return conllu(text);
    }
    let sentence =
        |line| Sentence { tokens: str::split_whitespace(line).map(Token::plain).collect() };
    Ok(text.lines().map(sentence).collect())
}

fn conllu(text: &str) -> Result<Vec<Sentence<'_>>, Malformed> {
    let mut sentences: Vec<Sentence<'_>> = Vec::new();
    // The next word's number, and the last one that the open multiword token covers.
    let (mut expected, mut covered) = (1, 0);
    let mut open_since = 0;
    let unfinished = |line| Malformed::at(line, "this multiword token lacks some of its words");
    for (line, row) in (1..).zip(text.lines()) {
        if row.trim().is_empty() || row.starts_with('#') {
            continue;
        }
        let mut columns = row.split('\t').map(str::trim);
        let [id, form] =
            std::array::from_fn(|_| columns.next().filter(|column| !column.is_empty()));
        let (Some(id), Some(form)) = (id, form) else {
            return Err(Malformed::at(line, "a CoNLL-U line is a number, a tab and a word"));
        };
        // An empty node stands for a word that was not said.
        if id.contains('.') {
            continue;
        }
        let (first, last) = id.split_once('-').unwrap_or((id, id));
        let Some((first, last)) = first.parse::<usize>().ok().zip(last.parse::<usize>().ok())
        else {
            return Err(Malformed::at(line, "a CoNLL-U line opens with its word's number"));
        };
        if expected <= covered && (first != expected || last != first) {
            return Err(unfinished(open_since));
        }
        if first == 1 && expected > covered {
            sentences.push(Sentence::default());
            (expected, covered) = (1, 0);
        }
        let Some(Sentence { tokens }) =
            sentences.last_mut().filter(|_| first == expected && last >= first)
        else {
            return Err(Malformed::at(line, format!("expected word {expected} here")));
        };
        if first > covered {
            tokens.push(Token { surface: form, words: Vec::with_capacity(1) });
            (covered, open_since) = (last, line);
        }
        if let (true, Some(token)) = (first == last, tokens.last_mut()) {
            token.words.push(Tagged { form, row });
            expected += 1;
        }
    }
    if expected <= covered { Err(unfinished(open_since)) } else { Ok(sentences) }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use proptest::test_runner::RngSeed;
    use transcript::chat::Document;

    use super::sentences;
    use crate::retokenize::{Options, retokenize};

    const CHAT: &str = "@Begin\n*PAR:\tdu pain .\n%mor:\tdet|du noun|pain .\n*PAR:\toui !\n@End\n";
    const CONLLU: &str = "# text = du pain\n1-2\tdu\n1\tde\tde\tADP\t_\t_\t3\tcase\n\
        2\tle\tle\tDET\t_\tNumber=Sing\t3\tdet\n2.1\tbon\n3\tpain\tpain\tNOUN\t_\t_\t0\troot\n\n\
        1\toui\toui\tINTJ\t_\t_\t0\troot\n2\t!\t!\tPUNCT\t_\t_\t1\tpunct\n";
    const DAMAGE: &[&str] = &[
        "",
        "\n",
        "\t",
        " ",
        "#",
        "-",
        ".",
        "_",
        "|",
        "=",
        "[",
        "é",
        "0",
        "1",
        "18446744073709551615",
    ];

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default()
        })]

        #[test]
        fn damaged_conllu_gives_whole_tokens_or_a_fault_inside_the_file(
            edits in vec((any::<Index>(), 0..6_usize, select(DAMAGE)), 1..4),
        ) {
            let mut text: Vec<char> = CONLLU.chars().collect();
            for (at, removed, inserted) in edits {
                let at = at.index(text.len());
                text.splice(at..(at + removed).min(text.len()), inserted.chars());
            }
            let text = String::from_iter(text);
            match sentences(&text) {
                Err(fault) => prop_assert!((1..=text.lines().count()).contains(&fault.line.unwrap())),
                Ok(sentences) => {
                    prop_assert!(sentences.iter().flat_map(|s| &s.tokens).all(|token| !token.words.is_empty()));
                    let chat = Document::parse(CHAT).unwrap();
                    if let Ok((text, _)) = retokenize(&chat, &sentences, Options { analysis: true }) {
                        prop_assert_eq!(Document::parse(text).unwrap().utterances().len(), 2);
                    }
                }
            }
        }
    }
}
