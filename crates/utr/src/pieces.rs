//! Both sides cut into the same pieces, however each writes numbers and compounds.

use dp_align::Interner;
use foldhash::HashSet;

use crate::input::{Token, Utterance};
use model::{Kind, Millis};

/// The most pieces that are joined to make a word of the other side, as in `A S A P`.
const LONGEST_COMPOUND: usize = 4;

/// A piece of the transcript.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Said {
    pub id: u32,
    pub utterance: usize,
    /// How many whole words of its utterance stand before it.
    pub words_before: usize,
    pub is_whole: bool,
}

/// A piece of a token.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Heard {
    pub id: u32,
    pub span: Millis,
}

pub(crate) struct Pieces {
    pub texts: Interner,
    pub said: Vec<Said>,
    /// In order of their starts.
    pub heard: Vec<Heard>,
}

/// What one side has, for the other to imitate.
#[derive(Default)]
struct Habits {
    ids: HashSet<u32>,
    pairs: HashSet<(u32, u32)>,
}

impl Habits {
    fn of(ids: impl Iterator<Item = u32> + Clone) -> Self {
        Self { ids: ids.clone().collect(), pairs: ids.clone().zip(ids.skip(1)).collect() }
    }

    /// The share of a reading's words and pairs of words that this side has.
    fn familiarity(&self, reading: &str, texts: &Interner) -> f64 {
        let ids: Vec<u32> =
            reading.split(' ').map(|word| texts.get(word).unwrap_or(u32::MAX)).collect();
        let words = ids.iter().filter(|id| self.ids.contains(id)).count();
        let pairs = ids.windows(2).filter(|pair| self.pairs.contains(&(pair[0], pair[1]))).count();
        (words + pairs) as f64 / (2 * ids.len() - 1) as f64
    }
}

impl Pieces {
    /// The id of unintelligible speech, which has no text.
    pub(crate) const UNKNOWN: u32 = 0;

    pub(crate) fn new(utterances: &[Utterance<'_>], tokens: &[Token<'_>]) -> Self {
        let mut texts = Interner::new();
        texts.intern("");
        let mut said = cut_utterances(utterances, &Habits::default(), &mut texts);
        let written = Habits::of(said.iter().map(|piece| piece.id));
        let heard = cut_tokens(tokens, &written, &mut texts);
        let heard = join_compounds(
            &heard,
            &written,
            &texts,
            |piece| piece.id,
            |id, parts| Some(Heard { id, span: parts[0].span.union(parts[parts.len() - 1].span) }),
        );
        let recognised = Habits::of(heard.iter().map(|piece| piece.id));
        if utterances.iter().flat_map(Utterance::whole_words).any(is_read_out) {
            said = cut_utterances(utterances, &recognised, &mut texts);
        }
        let said = join_compounds(
            &said,
            &recognised,
            &texts,
            |piece| piece.id,
            |id, parts| {
                let is_joinable =
                    |part: &Said| part.is_whole && part.utterance == parts[0].utterance;
                parts.iter().all(is_joinable).then_some(Said { id, ..parts[0] })
            },
        );
        Self { texts, said, heard }
    }
}

fn cut_utterances(utterances: &[Utterance<'_>], other: &Habits, texts: &mut Interner) -> Vec<Said> {
    let (mut said, mut ids) = (Vec::new(), Vec::new());
    for (index, utterance) in utterances.iter().enumerate() {
        let mut words_before = 0;
        for word in &utterance.words {
            match word.kind {
                Kind::Plain | Kind::Filler | Kind::Fragment => {
                    cut(word.text, other, texts, &mut ids)
                }
                // It is as often a phrase as a word.
                Kind::Untranscribed => ids.extend([Pieces::UNKNOWN; 2]),
                Kind::Omitted | Kind::Interposed | Kind::Separator => continue,
            }
            if ids.is_empty() {
                ids.push(Pieces::UNKNOWN);
            }
            let is_whole = word.kind.is_word();
            said.extend(ids.drain(..).map(|id| Said {
                id,
                utterance: index,
                words_before,
                is_whole,
            }));
            words_before += usize::from(is_whole);
        }
    }
    said
}

fn cut_tokens(tokens: &[Token<'_>], other: &Habits, texts: &mut Interner) -> Vec<Heard> {
    let (mut heard, mut ids) = (Vec::with_capacity(tokens.len()), Vec::new());
    for token in tokens {
        cut(token.text, other, texts, &mut ids);
        let parts = ids.len();
        let pieces = ids.drain(..).enumerate();
        heard.extend(pieces.map(|(at, id)| Heard { id, span: token.span.part(at, at + 1, parts) }));
    }
    heard.sort_by_key(|piece| piece.span.start);
    heard
}

fn is_read_out(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit()) || matches!(word, "%" | "&" | "+")
}

fn cut(word: &str, other: &Habits, texts: &mut Interner, ids: &mut Vec<u32>) {
    if !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return ids.push(texts.intern(&dp_align::fold_case(word)));
    }
    let readings = if is_read_out(word) { normalize::spoken_forms(word) } else { vec![] };
    let rated = readings.into_iter().map(|reading| (other.familiarity(&reading, texts), reading));
    // Reversed, so that the likeliest reading wins a tie.
    let reading = rated.rev().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, reading)| reading);
    let plain = reading
        .unwrap_or_else(|| normalize::basic_word(word).into_owned())
        .replace(['\'', '’'], "");
    let parts = plain.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
    ids.extend(parts.flat_map(normalize::mixed).map(|piece| texts.intern(piece)));
}

/// Joins neighbours that the other side writes only as one word.
fn join_compounds<T: Copy>(
    pieces: &[T],
    other: &Habits,
    texts: &Interner,
    id: impl Fn(&T) -> u32,
    join: impl Fn(u32, &[T]) -> Option<T>,
) -> Vec<T> {
    let (mut joined, mut text, mut rest) =
        (Vec::with_capacity(pieces.len()), String::new(), pieces);
    while let [first, after @ ..] = rest {
        let mut best = (*first, 1);
        if after.first().is_some_and(|second| !other.pairs.contains(&(id(first), id(second)))) {
            texts.resolve(id(first)).clone_into(&mut text);
            for length in 2..=rest.len().min(LONGEST_COMPOUND) {
                text += texts.resolve(id(&rest[length - 1]));
                let whole = texts.get(&text).filter(|whole| other.ids.contains(whole));
                if let Some(compound) = whole.and_then(|whole| join(whole, &rest[..length])) {
                    best = (compound, length);
                }
            }
        }
        joined.push(best.0);
        rest = &rest[best.1..];
    }
    joined
}
