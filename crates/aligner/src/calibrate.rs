//! All that is known of a word, as the probability that it was said where it now is.

use model::{Doubt, Status};

use crate::judge::Verdict;
use crate::script::Script;
use crate::tuning::calibrate::{HEARD, LIKELY, MOST_MOVED, MOST_SHORTFALL, NEIGHBOURS, WEIGHTS};

/// Gives each refined word its probability, and doubts those that are not likely enough.
pub(crate) fn calibrate(script: &Script, verdicts: &mut [Verdict]) {
    for line in &script.lines {
        let words = &mut verdicts[line.words.clone()];
        for at in 0..words.len() {
            let near = &words[at.saturating_sub(NEIGHBOURS)..words.len().min(at + NEIGHBOURS + 1)];
            let Some(evidence) = evidence(&words[at], near) else { continue };
            let log_odds: f64 = evidence.iter().zip(WEIGHTS).map(|(it, weight)| it * weight).sum();
            let probability = (1.0 + (-log_odds).exp()).recip();
            words[at].probability = Some(probability);
            if probability < LIKELY && words[at].timing.status() == Status::Aligned {
                words[at].timing = words[at].timing.doubted(Doubt::Ambiguous);
            }
        }
        // Both models can fit any text somewhere, so a little fit is no sign of a line.
        let is_unheard = |word: &Verdict| {
            word.confidence == 0.0 || word.probability.is_some_and(|it| it < HEARD)
        };
        if words.iter().all(is_unheard) {
            words.iter_mut().for_each(|word| word.probability = Some(0.0));
        }
    }
}

/// In the order of [`WEIGHTS`]. `near` holds the word and its neighbours.
fn evidence(word: &Verdict, near: &[Verdict]) -> Option<[f64; WEIGHTS.len()]> {
    let sound = word.sound?;
    let mean = |of: &dyn Fn(&Verdict) -> f64| near.iter().map(of).sum::<f64>() / near.len() as f64;
    let shortfall =
        |it: &Verdict| it.sound.map_or(MOST_SHORTFALL, |it| it.shortfall.min(MOST_SHORTFALL));
    Some([
        1.0,
        f64::from(u8::from(word.timing.status() == Status::Aligned)),
        word.confidence,
        mean(&|it| it.confidence),
        shortfall(word),
        mean(&shortfall),
        sound.moved.min(MOST_MOVED),
        f64::from(u8::from(sound.is_crowded)),
    ])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::Sound;
    use crate::judge::tests::verdicts;
    use crate::script::tests::transcript;

    #[test]
    fn a_word_whose_phones_do_not_fit_is_doubted_though_the_model_heard_it() {
        let transcript = transcript("carry / yellow / candles");
        let mut words = verdicts(&[(0, 400), (400, 800), (800, 1200)], 1.0);
        let good = Sound { shortfall: 0.2, moved: 0.05, is_crowded: false };
        (words[0].sound, words[1].sound) = (Some(good), Some(Sound { shortfall: 1.5, ..good }));
        calibrate(&Script::of(&transcript).unwrap(), &mut words);
        let statuses = Vec::from_iter(words.iter().map(|it| it.timing.status()));
        assert_eq!(statuses, [Status::Aligned, Status::Estimated, Status::Aligned]);
        assert!(words[0].probability > Some(0.99) && words[1].probability < Some(0.7));
        assert_eq!(words[2].probability, None);
    }
}
