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

/// A word, with the columns of CoNLL-U that are used. Those that are absent are `_`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tagged<'a> {
    /// FORM.
    pub form: &'a str,
    /// LEMMA.
    pub lemma: &'a str,
    /// UPOS.
    pub tag: &'a str,
    /// FEATS.
    pub features: &'a str,
    /// HEAD.
    pub head: &'a str,
    /// DEPREL.
    pub relation: &'a str,
}

impl<'a> Token<'a> {
    /// A token with no analysis.
    pub fn plain(form: &'a str) -> Self {
        let word = Tagged { form, lemma: "_", tag: "_", features: "_", head: "_", relation: "_" };
        Self { surface: form, words: vec![word] }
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
        let [id, form, lemma, tag, _, features, head, relation] =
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
            tokens.push(Token { surface: form, words: Vec::new() });
            (covered, open_since) = (last, line);
        }
        if let (true, Some(token)) = (first == last, tokens.last_mut()) {
            let [lemma, tag, features, head, relation] =
                [lemma, tag, features, head, relation].map(|column| column.unwrap_or("_"));
            token.words.push(Tagged { form, lemma, tag, features, head, relation });
            expected += 1;
        }
    }
    if expected <= covered { Err(unfinished(open_since)) } else { Ok(sentences) }
}
