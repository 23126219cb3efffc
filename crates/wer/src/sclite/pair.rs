//! Aligning one reference with its hypothesis.

use dp_align::lattice::{self, Element, Lattice};
use dp_align::{Interner, Op};
use foldhash::HashMap;

use super::markup::{self, Piece};
use super::{Lexicon, Token, UnclosedBrace};
use crate::{Costs, Counts, score_pair};

/// A reference and a hypothesis, each along the alternatives that suit the other best.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Aligned {
    /// An optional word that has no partner is a hit, on either side.
    pub counts: Counts,
    ops: Vec<Op>,
    reference: Vec<Token>,
    hypothesis: Vec<Token>,
}

/// One column of an alignment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Step {
    /// A match has only one word when that word is optional.
    pub op: Op,
    /// What was said.
    pub reference: Option<Token>,
    /// What was recognised.
    pub hypothesis: Option<Token>,
}

impl Aligned {
    /// Its columns, in order.
    pub fn steps<'a>(&'a self, lexicon: &'a Lexicon) -> impl Iterator<Item = Step> + 'a {
        let (mut said, mut heard) = (self.reference.iter(), self.hypothesis.iter());
        self.ops.iter().map(move |&op| {
            let reference = if op.has_source() { said.next().copied() } else { None };
            let hypothesis = if op.has_target() { heard.next().copied() } else { None };
            let alone = reference.xor(hypothesis);
            let is_forgiven = alone.is_some_and(|word| lexicon.spelling(word).is_optional);
            Step { op: if is_forgiven { Op::Match } else { op }, reference, hypothesis }
        })
    }
}

/// Aligns as sclite does. The tokens must come from `lexicon`.
pub fn score(lexicon: &Lexicon, reference: Vec<Token>, hypothesis: Vec<Token>) -> Aligned {
    if let (Some(said), Some(heard)) = (plain(lexicon, &reference), plain(lexicon, &hypothesis)) {
        let alignment = score_pair(&said, &heard, Costs::Sclite);
        let counts = Counts::from(&alignment);
        return Aligned { counts, ops: alignment.ops, reference, hypothesis };
    }

    let (said, heard) = (graph(lexicon, &reference), graph(lexicon, &hypothesis));
    let completions = fragment_matches(lexicon, &reference, &hypothesis);
    let steps = align_graphs(&said, &heard, |position| {
        completions.get(&reference[position].entry).map_or(&[], Vec::as_slice)
    });
    let mut aligned = Aligned {
        counts: Counts::default(),
        ops: steps.iter().map(|step| step.op).collect(),
        reference: steps.iter().filter_map(|step| Some(reference[step.source?])).collect(),
        hypothesis: steps.iter().filter_map(|step| Some(hypothesis[step.target?])).collect(),
    };
    let ops = aligned.steps(lexicon).map(|step| step.op).collect();
    aligned.counts = Counts::from(&dp_align::Alignment { cost: 0, ops });
    aligned
}

/// Whether a text needs any of sclite's special rules.
pub fn has_markup(lexicon: &Lexicon, tokens: &[Token]) -> bool {
    plain(lexicon, tokens).is_none()
}

fn graph(lexicon: &Lexicon, tokens: &[Token]) -> Lattice {
    let graph = Lattice::new(tokens.iter().map(|&token| lexicon.entry(token).element));
    if lexicon.rules().characters.is_none() || !tokens.contains(&Token::OR) {
        return graph;
    }
    graph.split_from_words(|position| lexicon.entry(tokens[position]).pieces)
}

/// The symbols of a text that needs none of sclite's special rules.
fn plain(lexicon: &Lexicon, tokens: &[Token]) -> Option<Vec<u32>> {
    let mut symbols = Vec::with_capacity(tokens.len());
    for entry in tokens.iter().map(|&token| lexicon.entry(token)) {
        match entry.element {
            Element::Required(symbol) if !entry.is_fragment => symbols.push(symbol),
            _ => return None,
        }
    }
    Some(symbols)
}

/// For each distinct reference word, where the hypothesis has words that it matches only because
/// one of the two is a fragment. When both are, the reference's decides.
fn fragment_matches(
    lexicon: &Lexicon,
    reference: &[Token],
    hypothesis: &[Token],
) -> HashMap<u32, Vec<usize>> {
    let mut matches = HashMap::default();
    if !reference.iter().chain(hypothesis).any(|&token| lexicon.entry(token).is_fragment) {
        return matches;
    }
    let mut places = HashMap::default();
    for (position, &token) in hypothesis.iter().enumerate() {
        let (_, positions) = places.entry(token.entry).or_insert((lexicon.entry(token), vec![]));
        positions.push(position);
    }
    let fragments: Vec<_> = places.values().filter(|(heard, _)| heard.is_fragment).collect();
    for &token in reference {
        let said = lexicon.entry(token);
        matches.entry(token.entry).or_insert_with(|| {
            let mut positions = Vec::new();
            if said.spelling.has_edge_hyphen() {
                let wholes = places.values().filter(|(heard, _)| {
                    (said.is_fragment || heard.is_fragment)
                        && said.spelling.is_part_of(&heard.spelling)
                });
                wholes.for_each(|(_, found)| positions.extend(found));
            } else {
                let parts = fragments.iter().filter(|(f, _)| f.spelling.is_part_of(&said.spelling));
                parts.for_each(|(_, found)| positions.extend(found));
            }
            positions.sort_unstable();
            positions
        });
    }
    matches
}

/// The words of `reference` along the alternatives that suit `hypothesis` best, as written.
///
/// Words are compared as `fold` gives them, and one that it makes empty is left out.
///
/// ```
/// let reading = wer::sclite::best_reading("{ OK / Okay } { um / @ } go", "okay go", str::to_lowercase);
/// assert_eq!(reading.unwrap(), "Okay go");
/// ```
pub fn best_reading(
    reference: &str,
    hypothesis: &str,
    fold: impl Fn(&str) -> String,
) -> Result<String, UnclosedBrace> {
    let mut symbols = Interner::new();
    let mut words_of = |text: &str, found: &mut dyn FnMut(Element)| {
        fold(text).split_whitespace().for_each(|w| found(Element::Required(symbols.intern(w))));
    };
    let mut heard = Vec::new();
    words_of(hypothesis, &mut |element| heard.push(element));
    // A word's text goes with the first of its elements.
    let mut said: Vec<(Element, Option<&str>)> = Vec::new();
    markup::scan(reference, |piece| match piece {
        Piece::Word("@") => said.push((Element::Null, None)),
        Piece::Word(word) => {
            let mut text = Some(word);
            words_of(word, &mut |element| said.push((element, text.take())));
            said.extend(text.map(|_| (Element::Null, None)));
        }
        Piece::Open => said.push((Element::Open, None)),
        Piece::Or => said.push((Element::Or, None)),
        Piece::Close => said.push((Element::Close, None)),
    })?;
    let steps =
        align_graphs(&Lattice::new(said.iter().map(|said| said.0)), &Lattice::new(heard), |_| &[]);
    Ok(steps.iter().filter_map(|step| said[step.source?].1).collect::<Vec<_>>().join(" "))
}

fn align_graphs<'a>(
    reference: &Lattice,
    hypothesis: &Lattice,
    also_matches: impl Fn(usize) -> &'a [usize],
) -> Vec<dp_align::Step> {
    lattice::align(reference, hypothesis, also_matches)
}
