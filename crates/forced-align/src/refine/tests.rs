//! Refining against an enumeration of every path, which knows nothing of the chain.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::chain::{PAUSE_WEIGHT, SHORTEST_PAUSE_FRAMES};
use super::trellis::MOST_CELLS;
use super::*;

const PHONES: usize = 2;
const COLUMNS: usize = 1 + STATES * PHONES;

/// What a frame is given to. A pause has no pronunciation and no place in one.
#[derive(Clone, Copy)]
struct Use {
    segment: usize,
    column: usize,
    phone: Option<(usize, usize)>,
}

type Path = (Vec<Use>, f64);

/// Each path, made longer by `least` frames or more of one use.
fn stretched(paths: &[Path], with: Use, least: usize, frames: usize) -> Vec<Path> {
    let longer = |(uses, weight): &Path| {
        let lengths = uses.len() + least..=frames;
        let grown = lengths.map(|all| [uses.clone(), vec![with; all - uses.len()]].concat());
        grown.map(|uses| (uses, *weight)).collect::<Vec<_>>()
    };
    paths.iter().flat_map(longer).collect()
}

fn paths(words: &[Word], scores: &[f32], straying: f32) -> Vec<Path> {
    let frames = scores.len() / COLUMNS;
    let pause = |place: usize| Use { segment: 2 * place, column: PAUSE, phone: None };
    let mut paths = stretched(&[(Vec::new(), 1.0)], pause(0), 0, frames);
    for (place, word) in words.iter().enumerate() {
        if place > 0 {
            let steps = 0..SHORTEST_PAUSE_FRAMES;
            let paused = steps.fold(paths.clone(), |it, _| stretched(&it, pause(place), 1, frames));
            paths.extend(paused.into_iter().map(|(uses, weight)| (uses, weight * PAUSE_WEIGHT)));
        }
        let before = std::mem::take(&mut paths);
        for (choice, phones) in word.pronunciations.iter().enumerate() {
            let mut said = before.clone();
            for (at, phone) in phones.iter().enumerate() {
                for (part, least) in [1, 0, 1].into_iter().enumerate() {
                    let (segment, column) = (2 * place + 1, 1 + STATES * phone + part);
                    let with = Use { segment, column, phone: Some((choice, at)) };
                    said = stretched(&said, with, least, frames);
                }
            }
            paths.extend(said);
        }
    }
    let mut paths = stretched(&paths, pause(words.len()), 0, frames);
    for (uses, weight) in &mut paths {
        for (frame, it) in uses.iter().enumerate() {
            let (before, own) = (it.segment.checked_sub(1), words.get(it.segment / 2));
            let expected = match own {
                Some(word) if it.phone.is_some() => word.expected.clone(),
                _ => {
                    before.map_or(0, |segment| words[segment / 2].expected.end)
                        ..own.map_or(frames, |word| word.expected.start)
                }
            };
            let cost = if expected.contains(&frame) { 0.0 } else { straying };
            let is_allowed = it.phone.is_none() || words[it.segment / 2].frames.contains(&frame);
            *weight *= f64::from(scores[frame * COLUMNS + it.column] - cost).exp()
                * f64::from(u8::from(is_allowed));
        }
    }
    paths.retain(|(uses, weight)| uses.len() == frames && *weight > 0.0);
    paths
}

fn mean(paths: &[Path], of: impl Fn(&[Use]) -> f64) -> f64 {
    let total: f64 = paths.iter().map(|(_, weight)| weight).sum();
    paths.iter().map(|(uses, weight)| of(uses) * weight).sum::<f64>() / total
}

/// The mean of the quantiles from a quarter to three quarters.
fn boundary_before(paths: &[Path], segment: usize) -> f64 {
    let at = |uses: &[Use]| uses.partition_point(|it| it.segment < segment);
    let up_to = |frame| mean(paths, |uses| f64::from(u8::from(at(uses) < frame))).clamp(0.25, 0.75);
    (0..=paths[0].0.len()).map(|frame| frame as f64 * 2.0 * (up_to(frame + 1) - up_to(frame))).sum()
}

fn word() -> impl Strategy<Value = Word> {
    (vec(vec(0..PHONES, 1..3), 1..3), 0..4_usize, 5..12_usize, 0..6_usize, 0..6_usize).prop_map(
        |(pronunciations, start, end, from, length)| Word {
            pronunciations,
            frames: start..end,
            expected: from..from + length,
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_path_has_its_say(
        rows in vec(vec(-6.0..0.0_f32, COLUMNS), 1..10),
        words in vec(word(), 1..4),
        straying in 0.0..1.0_f32,
    ) {
        let scores = rows.concat();
        let paths = paths(&words, &scores, straying);
        let found = boundaries(&scores, COLUMNS, &words, straying);
        prop_assert_eq!(found.is_some(), !paths.is_empty());
        for (place, fitted) in found.iter().flatten().enumerate() {
            let (segment, Range { start, end }) = (2 * place + 1, fitted.span.clone());
            prop_assert!((start - boundary_before(&paths, segment)).abs() < 1e-3);
            prop_assert!((end - boundary_before(&paths, segment + 1)).abs() < 1e-3);

            let total = |value: &dyn Fn(usize, Use) -> f64| mean(&paths, |uses| {
                let own = uses.iter().enumerate().filter(|(_, it)| it.segment == segment);
                own.map(|(frame, it)| value(frame, *it)).sum()
            });
            let score = total(&|frame, it| f64::from(rows[frame][it.column])) / total(&|_, _| 1.0);
            prop_assert!((fitted.score - score).abs() < 1e-3);

            let frames = |choice, phones| total(&|_, it| {
                f64::from(u8::from(it.phone.is_some_and(|(own, at)| own == choice && at < phones)))
            });
            let (said, chosen) = (&words[place].pronunciations, fitted.pronunciation);
            let most = frames(chosen, usize::MAX);
            prop_assert!((0..said.len()).all(|other| frames(other, usize::MAX) < most + 1e-3));
            prop_assert_eq!(fitted.phone_ends.len(), said[chosen].len());
            for (phones, found) in (1..).zip(&fitted.phone_ends) {
                let expected = start + (end - start) * frames(chosen, phones) / most;
                prop_assert!((found - expected).abs() < 1e-3);
            }
        }
    }
}

/// Scores under which each frame is surely a pause, or surely the phone given.
fn certain(phones: &[Option<usize>], margin: f32) -> Vec<f32> {
    let owner = |column: usize| column.checked_sub(1).map(|it| it / STATES);
    let row = |&phone| (0..COLUMNS).map(move |it| if owner(it) == phone { 0.0 } else { -margin });
    phones.iter().flat_map(row).collect()
}

fn anywhere(pronunciations: &[&[usize]]) -> Word {
    let pronunciations = pronunciations.iter().map(|phones| phones.to_vec()).collect();
    Word { pronunciations, frames: 0..usize::MAX, expected: 0..0 }
}

#[test]
fn a_pause_stays_out_of_words_and_the_pronunciation_that_was_said_wins() {
    let [a, b] = [Some(0), Some(1)];
    let scores = certain(&[None, a, a, None, None, None, b, b, b, a, a, None], 30.0);
    let words = [anywhere(&[&[0], &[0]]), anywhere(&[&[0, 1], &[1, 0]])];
    let found = boundaries(&scores, COLUMNS, &words, 0.0).unwrap();
    let shown = found.iter().map(|it| format!("{:.1?} {}", it.span, it.pronunciation));
    assert_eq!(shown.collect::<Vec<_>>(), ["1.0..3.0 0", "6.0..11.0 1"]);
    assert_eq!(found[1].phone_ends[0].round(), 9.0);
}

#[test]
fn neither_a_click_nor_the_level_of_the_scores_leaves_no_path() {
    let scores = certain(&[Some(0), Some(1), Some(0)], 1e4);
    for shift in [-1e3, 0.0, 1e3] {
        let scores: Vec<f32> = scores.iter().map(|score| score + shift).collect();
        let found = boundaries(&scores, COLUMNS, &[anywhere(&[&[0], &[1, 1]])], 0.0).unwrap();
        assert_eq!(found[0].span, 0.0..3.0);
    }
}

#[test]
fn only_words_that_are_held_to_their_frames_may_be_many() {
    let count = MOST_CELLS.isqrt() / 3;
    let scores = certain(&vec![Some(0); 2 * count], 30.0);
    let mut words = vec![anywhere(&[&[0]]); count];
    assert_eq!(boundaries(&scores, COLUMNS, &words, 0.0), None);
    for (place, word) in words.iter_mut().enumerate() {
        word.frames = 2 * place..2 * place + 2;
    }
    assert_eq!(boundaries(&scores, COLUMNS, &words, 0.0).map(|it| it.len()), Some(count));
    let chain = Chain::new(&words, 2 * count);
    assert!(chain.states_by_frame(2 * count).all(|states| states.len() <= 3 * STATES));
}

#[test]
fn unusable_input_gives_nothing() {
    let scores = certain(&[Some(0), Some(0)], 30.0);
    for pronunciations in [&[][..], &[&[][..]], &[&[0], &[PHONES]]] {
        assert_eq!(boundaries(&scores, COLUMNS, &[anywhere(pronunciations)], 0.0), None);
    }
    assert_eq!(boundaries(&scores[..4], 2, &[anywhere(&[&[0]])], 0.0), None);
    assert_eq!(boundaries(&[f32::NAN; 2 * COLUMNS], COLUMNS, &[anywhere(&[&[0]])], 0.0), None);
    assert_eq!(boundaries(&[], 0, &[anywhere(&[&[0]])], 0.0), None);
}
