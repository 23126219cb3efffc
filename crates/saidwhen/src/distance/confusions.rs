//! Costs of `-ln p`, from counts of what each symbol turned into.

use std::path::Path;

use foldhash::HashMap;

use super::lists;

/// A symbol that the file never shows unchanged is taken to be right nine times in ten.
const RIGHT_PER_WRONG: f64 = 9.0;

/// An edit that the file does not list counts as seen this often among all that it does.
const UNSEEN: f64 = 0.5;

/// How often each symbol became each other.
#[derive(Debug, Clone)]
pub struct Confusions {
    /// The empty symbol stands for nothing, so its outcomes are insertions.
    outcomes: HashMap<String, Outcomes>,
    total: f64,
}

#[derive(Debug, Clone, Default)]
struct Outcomes {
    became: HashMap<String, f64>,
    /// By the symbol that followed it.
    exchanged_with: HashMap<String, f64>,
    total: f64,
}

fn symbol(field: &str) -> &str {
    match field {
        "<eps>" => "",
        "<space>" => " ",
        _ => field,
    }
}

impl Confusions {
    /// Reads rows of `from to count`. `<eps>` or an empty field is nothing, `<space>` is a space,
    /// and unless the symbols are words, `ab ba` is a transposition.
    pub fn read(
        path: &Path,
        by_words: bool,
        reader: &transcript::Reader,
    ) -> Result<Self, transcript::Error> {
        let mut outcomes = HashMap::<String, Outcomes>::default();
        let expected = match by_words {
            true => "a word, what it became, and a whole count",
            false => "a character, what it became, and a whole count",
        };
        let add = |fields: &[&str]| {
            let [from, to, count] = fields else { return None };
            let (from, to) = (symbol(from), symbol(to));
            let count = lists::count(count).filter(|count| count.fract() == 0.0)?;
            let is_symbol = |text: &str| by_words || text.chars().nth(1).is_none();
            let (from, to, exchanged) = if is_symbol(from) && is_symbol(to) {
                (from, to, false)
            } else {
                let (first, second) = from.split_at(from.chars().next()?.len_utf8());
                let is_exchange = is_symbol(second) && to == [second, first].concat();
                is_exchange.then_some((first, second, true))?
            };
            if count > 0.0 {
                let seen = outcomes.entry(from.to_owned()).or_default();
                let counts = if exchanged { &mut seen.exchanged_with } else { &mut seen.became };
                *counts.entry(to.to_owned()).or_default() += count;
                seen.total += count;
            }
            Some(())
        };
        let text = reader.read_text(path)?;
        lists::read_rows(&text, 3, expected, add).map_err(|cause| cause.in_file(path))?;
        for (symbol, seen) in outcomes.iter_mut().filter(|(symbol, _)| !symbol.is_empty()) {
            if !seen.became.contains_key(symbol) {
                seen.became.insert(symbol.clone(), seen.total * RIGHT_PER_WRONG);
                seen.total *= RIGHT_PER_WRONG + 1.0;
            }
        }
        let total = outcomes.values().map(|seen| seen.total).sum::<f64>().max(1.0);
        // An insertion could have happened anywhere.
        outcomes.entry(String::new()).or_default().total = total;
        Ok(Self { outcomes, total })
    }

    fn cost(&self, from: &str, count: impl Fn(&Outcomes) -> Option<&f64>) -> f64 {
        let odds = self.outcomes.get(from).and_then(|seen| Some(seen.total / count(seen)?));
        odds.unwrap_or(self.total / UNSEEN).ln()
    }

    pub(super) fn change(&self, from: &str, to: &str) -> f64 {
        self.cost(from, |seen| seen.became.get(to))
    }

    pub(super) fn exchange(&self, first: &str, second: &str) -> f64 {
        self.cost(first, |seen| seen.exchanged_with.get(second))
    }

    pub(super) fn keep(&self, symbol: &str) -> f64 {
        if self.outcomes.contains_key(symbol) { self.change(symbol, symbol) } else { 0.0 }
    }
}
