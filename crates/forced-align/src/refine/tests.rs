//! Refining against an enumeration of every path.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const SOUNDS: usize = 4;

/// Every way to give each frame a state, with its weight.
fn paths(chain: &Chain, scores: &[f32]) -> Vec<(Vec<usize>, f64)> {
    let mut paths = vec![(Vec::new(), 1.0)];
    for (frame, scores) in scores.chunks(SOUNDS).enumerate() {
        let mut longer = Vec::new();
        for (path, weight) in &paths {
            for (index, state) in chain.states.iter().enumerate() {
                let arc = match path.last() {
                    None => chain.can_start_at(index).then_some(1.0),
                    Some(last) => state.arcs(index).find(|arc| arc.0 == *last).map(|arc| arc.1),
                };
                if let Some(arc) = arc.filter(|_| state.frames.contains(&frame)) {
                    let fit = f64::from(scores[state.sound]).exp();
                    longer.push(([path.as_slice(), &[index]].concat(), weight * arc * fit));
                }
            }
        }
        paths = longer;
    }
    paths.retain(|(path, _)| path.last().is_some_and(|&last| chain.can_end_at(last)));
    paths
}

fn word() -> impl Strategy<Value = Word> {
    (vec(1..SOUNDS, 1..3), any::<bool>(), 0..4_usize, 5..12_usize).prop_map(
        |(sounds, opens_silently, start, end)| Word { sounds, opens_silently, frames: start..end },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn boundaries_are_means_over_every_path(
        rows in vec([-6.0..0.0_f32, -6.0..0.0, -6.0..0.0, -6.0..0.0], 1..11),
        words in vec(word(), 1..4),
    ) {
        let scores = rows.concat();
        let chain = Chain::new(&words, rows.len()).unwrap();
        let paths = paths(&chain, &scores);
        let found = boundaries(&scores, SOUNDS, &words);
        prop_assert_eq!(found.is_some(), !paths.is_empty());
        let total: f64 = paths.iter().map(|(_, weight)| weight).sum();
        let mean_frames_before = |segment| {
            let count = |path: &[usize]| path.partition_point(|&s| chain.states[s].segment < segment);
            paths.iter().map(|(path, weight)| count(path) as f64 * weight).sum::<f64>() / total
        };
        for (index, span) in found.iter().flat_map(|found| found.spans.iter().enumerate()) {
            prop_assert!((span.start - mean_frames_before(2 * index + 1)).abs() < 1e-4);
            prop_assert!((span.end - mean_frames_before(2 * index + 2)).abs() < 1e-4);
        }
    }
}

/// Scores under which each frame is surely the sound given.
fn certain(sounds: &[usize]) -> Vec<f32> {
    let row = |&sound| (0..SOUNDS).map(move |column| if column == sound { 0.0 } else { -30.0 });
    sounds.iter().flat_map(row).collect()
}

#[test]
fn a_pause_stays_out_of_words_and_takes_the_closure_after_it() {
    let word = |sounds: &[usize], opens_silently| Word {
        sounds: sounds.to_vec(),
        opens_silently,
        frames: 0..10,
    };
    let scores = certain(&[0, 1, 1, 0, 0, 0, 0, 3, 3, 0]);
    let found = boundaries(&scores, SOUNDS, &[word(&[1], false), word(&[2, 3], true)]).unwrap();
    let rounded: Vec<_> = found.spans.iter().map(|s| (s.start.round(), s.end.round())).collect();
    assert_eq!(rounded, [(1.0, 3.0), (7.0, 9.0)]);
}

#[test]
fn unusable_input_gives_nothing() {
    let word =
        |sounds: &[usize]| [Word { sounds: sounds.to_vec(), opens_silently: false, frames: 0..2 }];
    assert_eq!(boundaries(&certain(&[1, 1]), SOUNDS, &word(&[])), None);
    assert_eq!(boundaries(&certain(&[1, 1]), SOUNDS, &word(&[SOUNDS])), None);
    assert_eq!(boundaries(&[f32::NAN; 2 * SOUNDS], SOUNDS, &word(&[1])), None);
    assert_eq!(boundaries(&[], 0, &word(&[1])), None);
}
