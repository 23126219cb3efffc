//! One speaker's tiers as utterances.

use model::{Content, Doubt, Span, Timing, Utterance, Word};

use super::corrections::{corrected, is_spelt_by};
use super::tier::{ESTIMATED, Interval, UNALIGNED, UNALIGNED_LINE, is_pause};
use crate::assemble::{Row, from_rows};
use crate::error::{Malformed, Setting, quoted};
use crate::layout::one_line;

/// Words outside any turn are cut at pauses this long, so that other speakers' turns can fall between.
const PAUSE_SECONDS: f64 = 1.0;

/// The tiers that belong together.
#[derive(Default)]
pub(super) struct Layer {
    pub turns: Vec<Interval>,
    pub words: Vec<Interval>,
    pub doubts: Vec<Interval>,
    /// The name of the tier of turns, if it is named and placed as ours are. Its text then stands.
    pub leading_tier: Option<String>,
}

impl Layer {
    /// Each word goes in the turn that holds its middle. Each utterance comes with where it lies.
    pub fn utterances(&self, warnings: &mut Vec<Malformed>) -> Vec<(f64, Utterance)> {
        let placed = |utterance: Utterance| (utterance.start().unwrap_or_default(), utterance);
        let mut utterances: Vec<_> = if !self.words.is_empty() {
            self.nested(warnings).into_iter().map(placed).collect()
        } else if self.doubts.is_empty() {
            let rows = self.turns.iter().map(|turn| Row::from(without_word_times(turn)));
            from_rows(rows.collect()).utterances.into_iter().map(placed).collect()
        } else {
            self.turns.iter().map(without_word_times).map(placed).collect()
        };
        utterances.iter_mut().for_each(|(_, utterance)| self.doubt(utterance));
        utterances
    }

    fn nested(&self, warnings: &mut Vec<Malformed>) -> Vec<Utterance> {
        // Further lines of a word's label annotate it.
        let word = |it: &Interval| {
            Word::new(
                it.label.trim().lines().next().unwrap_or_default().trim(),
                Timing::Given(it.span),
            )
        };
        let mut words = self.words.iter().peekable();
        let mut take_until = |time: f64| -> Vec<Word> {
            std::iter::from_fn(|| words.next_if(|word| word.span.middle() < time))
                .map(word)
                .collect()
        };
        let (mut utterances, mut changed) = (Vec::new(), Vec::new());
        for turn in &self.turns {
            utterances.extend(loose(take_until(turn.span.start)));
            let (mut inside, mut utterance) = (take_until(turn.span.end), without_word_times(turn));
            let is_leading = self.leading_tier.is_some() && !inside.is_empty();
            if !(is_leading && is_spelt_by(&turn.label, &mut inside)) {
                if is_leading || inside.len() != turn.label.split_whitespace().count() {
                    inside.retain(|word| !is_pause(&word.text));
                }
                if is_leading && !is_spelt_by(&turn.label, &mut inside) {
                    inside = corrected(&turn.label, inside);
                    changed.push(turn.span.start);
                }
            }
            if !inside.is_empty() {
                utterance.content = Content::Words(inside);
            }
            utterances.push(utterance);
        }
        utterances.extend(loose(take_until(f64::INFINITY)));
        warnings.extend(self.leading_tier.as_ref().zip(changed.first()).map(|(name, first)| {
            let (name, count) = (quoted(name), changed.len());
            let cause = format!(
                "{name} differs from its tier of words in {count} of its intervals, first at {first} s, \
                 and its own text was read"
            );
            Malformed::whole(cause).settled_by(Setting::Tiers)
        }));
        utterances
    }

    /// Takes back the times that the tier of doubts says were not measured.
    fn doubt(&self, utterance: &mut Utterance) {
        let label = |span: Option<Span>| {
            let middle = span?.middle();
            let latest =
                self.doubts[..self.doubts.partition_point(|it| it.span.start <= middle)].last();
            Some(latest.filter(|it| middle < it.span.end)?.label.trim())
        };
        let mut is_untimed = label(utterance.timing.span()) == Some(UNALIGNED_LINE);
        if let Content::Words(words) = &mut utterance.content {
            is_untimed = words.iter().all(|word| label(word.timing.span()) == Some(UNALIGNED_LINE));
            for word in words {
                word.timing = match label(word.timing.span()) {
                    Some(ESTIMATED) => word.timing.doubted(Doubt::Stated),
                    Some(UNALIGNED | UNALIGNED_LINE) => Timing::Untimed,
                    _ => word.timing,
                };
            }
        }
        if is_untimed {
            utterance.timing = Timing::Untimed;
        }
    }
}

fn without_word_times(turn: &Interval) -> Utterance {
    Utterance::from_text(one_line(&turn.label)).with_timing(Timing::Given(turn.span))
}

fn loose(mut words: Vec<Word>) -> Vec<Utterance> {
    words.retain(|word| !is_pause(&word.text));
    let pause = |a: &Word, b: &Word| b.start().zip(a.end()).map_or(0.0, |(start, end)| start - end);
    let runs = words.chunk_by(|a, b| pause(a, b) < PAUSE_SECONDS);
    runs.map(|run| Utterance::from_words(run.to_vec())).collect()
}
