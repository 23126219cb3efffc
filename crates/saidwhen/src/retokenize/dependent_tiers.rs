//! `%wor`, `%mor` and `%gra` for a main tier whose words have changed.

use model::Millis;
use transcript::chat::Utterance;

use super::main_tier::{Splice, is_terminator};
use super::tokens::{Column, Sentence, Tagged};

/// The times of the new words: those of the old words, joined, and divided by length.
pub(super) fn word_times(old: &Utterance, splices: &[Splice]) -> Option<Vec<Option<Millis>>> {
    let mut words = old.timing_words().zip(old.wor_times()?).peekable();
    let mut times = Vec::new();
    for splice in splices {
        let mut before = |end| -> Vec<_> {
            std::iter::from_fn(|| words.next_if(|(word, _)| word.span.start < end))
                .map(|(_, time)| time)
                .collect()
        };
        times.extend(before(splice.span.start));
        let replaced = before(splice.span.end);
        // The words inside `[: …]` have no times.
        if replaced.is_empty() {
            continue;
        }
        let join = Millis::union;
        let whole = replaced.into_iter().flatten().reduce(join);
        let (total, mut reached) = (splice.lengths.iter().sum::<usize>() as f64, 0);
        for length in &splice.lengths {
            let share = |whole: Millis| {
                let at = |reached: usize| {
                    whole.start
                        + (whole.end.saturating_sub(whole.start) as f64 * reached as f64 / total)
                            as u64
                };
                Some(Millis { start: at(reached), end: at(reached + length) })
                    .filter(|part| part.start < part.end)
            };
            times.push(whole.and_then(share));
            reached += length;
        }
    }
    times.extend(words.map(|(_, time)| time));
    Some(times)
}

/// `%mor`, and `%gra` if there is a parse, provided that the tagger's words are the utterance's.
pub(super) fn analysis(
    utterance: &Utterance,
    sentence: &Sentence<'_>,
) -> Option<(String, Option<String>)> {
    let all: Vec<&Tagged<'_>> = sentence.tokens.iter().flat_map(|token| &token.words).collect();
    let has_terminator = all.last().is_some_and(|word| is_terminator(word.form));
    let words = &all[..all.len() - usize::from(has_terminator)];
    let forms = words.iter().map(|word| word.form.to_lowercase());
    if words.is_empty() || !forms.eq(utterance.mor_words().map(|word| word.text.to_lowercase())) {
        return None;
    }
    let terminator = utterance.terminator.clone()?;
    let items = words.iter().map(|word| mor_item(word)).chain([Some(terminator)]);
    Some((items.collect::<Option<Vec<_>>>()?.join(" "), relations(words)))
}

/// Such as `verb|go-Ind-Past`.
fn mor_item(word: &Tagged<'_>) -> Option<String> {
    let separators = [(",", "cm|cm"), ("‡", "beg|beg"), ("„", "end|end")];
    if let Some((_, item)) = separators.iter().find(|(form, _)| *form == word.form) {
        return Some((*item).to_owned());
    }
    let is_plain = |c: char| c == '\'' || c == '_' || c.is_alphanumeric() || !c.is_ascii();
    let lemma = Some(word.get(Column::Lemma)).filter(|&lemma| lemma != "_").unwrap_or(word.form);
    let lemma = lemma.replace(|c: char| !is_plain(c) || c.is_whitespace(), "_");
    let tag =
        Some(word.get(Column::Tag)).filter(|tag| tag.chars().all(|c| c.is_ascii_alphabetic()))?;
    let mut item = format!("{}|{lemma}", tag.to_lowercase());
    for (name, value) in
        word.get(Column::Features).split('|').filter_map(|feature| feature.split_once('='))
    {
        let value =
            if value == "Yes" { name } else { value }.replace(|c: char| !c.is_alphanumeric(), "");
        item.extend((!value.is_empty()).then(|| format!("-{value}")));
    }
    Some(item)
}

/// Such as `1|2|NSUBJ 2|0|ROOT 3|2|PUNCT`, whose last item is the terminator's.
fn relations(words: &[&Tagged<'_>]) -> Option<String> {
    let head = |word: &&Tagged<'_>| {
        word.get(Column::Head).parse().ok().filter(|&head: &usize| head <= words.len())
    };
    let heads: Vec<usize> = words.iter().map(head).collect::<Option<_>>()?;
    let root = 1 + heads.iter().position(|&head| head == 0)?;
    let mut tier = String::new();
    for (number, (word, head)) in (1..).zip(words.iter().zip(heads)) {
        let relation = word.get(Column::Relation).to_uppercase().replace(':', "-");
        if !relation.chars().all(|c| c.is_ascii_alphanumeric() || c == '-') {
            return None;
        }
        tier += &format!("{number}|{head}|{relation} ");
    }
    Some(format!("{tier}{}|{root}|PUNCT", words.len() + 1))
}
