//! Every vector width against a full table, and the full table against brute force.
//! Scores are small whole numbers, so that sums are exact and ties are common.

use fearless_simd::Level;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const NEVER: f32 = f32::NEG_INFINITY;

pub(super) fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best, Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)]
            .into_iter()
            .flatten(),
    );
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

#[derive(Debug, Clone)]
struct Case {
    scores: Vec<f32>,
    classes: usize,
    blank: u32,
    targets: Vec<u32>,
    breaks: Vec<f32>,
}

impl Case {
    fn emissions(&self) -> Emissions<'_> {
        Emissions::new(&self.scores, self.classes).unwrap()
    }

    fn strict(&self) -> Options<'_> {
        Options { blank: self.blank, ..Options::default() }
    }

    fn loose(&self, skip: f32) -> Options<'_> {
        Options {
            leeway: Some(Leeway { breaks: &self.breaks, absorb: 2.0, skip }),
            ..self.strict()
        }
    }

    /// The same answer at every width, and with the least memory the same score.
    fn align(&self, options: Options) -> Result<Path, Error> {
        let path = align(self.emissions(), &self.targets, options);
        for level in levels() {
            assert_eq!(
                align_at(level, self.emissions(), &self.targets, options),
                path,
                "{level:?}"
            );
        }
        path
    }

    fn align_in_least_memory(&self, options: Options) -> Result<Path, Error> {
        let within = |memory_limit| self.align(Options { memory_limit, ..options });
        match within(0) {
            Err(Error::MemoryLimit { needed, .. }) => within(needed),
            other => other,
        }
    }
}

fn cases(frames: usize, tokens: usize, classes: usize) -> impl Strategy<Value = Case> {
    (0..=frames, 0..=tokens, 2..=classes, any::<u64>()).prop_map(
        |(frames, tokens, classes, seed)| {
            let mut state = seed | 1;
            let mut below = |bound: usize| {
                state ^= state << 13;
                state ^= state >> 7;
                state ^= state << 17;
                (state >> 16) as usize % bound
            };
            let blank = below(classes);
            let targets: Vec<u32> =
                (0..tokens).map(|_| ((blank + 1 + below(classes - 1)) % classes) as u32).collect();
            let mut scores: Vec<f32> = (0..frames * classes)
                .map(|_| if below(200) == 0 { NEVER } else { -(below(9) as f32) })
                .collect();
            // Half the cases favour a reading that now and then jumps ahead.
            if below(2) == 0 {
                let mut next = 0;
                for frame in scores.chunks_mut(classes) {
                    frame[targets.get(next).map_or(blank, |&id| id as usize)] = 6.0;
                    next += if below(150) == 0 { below(300) } else { below(2) };
                }
            }
            let breaks = (0..=tokens).map(|_| [0.0, 3.0, 8.0, f32::INFINITY][below(4)]).collect();
            Case { scores, classes, blank: blank as u32, targets, breaks }
        },
    )
}

/// The textbook table over `2L + 1` states, with the documented tie rule.
fn full_table(case: &Case) -> Option<(Vec<u32>, f64)> {
    let mut labels = vec![case.blank];
    labels.extend(case.targets.iter().flat_map(|&id| [id, case.blank]));
    let mut row = vec![NEVER; labels.len()];
    row[0] = 0.0;
    let mut pointers = Vec::new();
    for frame in case.scores.chunks(case.classes) {
        let from: Vec<usize> = (0..labels.len())
            .map(|s| {
                let reach = if s >= 2 && labels[s] != labels[s - 2] { 2 } else { 1 };
                (s.saturating_sub(reach)..s)
                    .rev()
                    .fold(s, |a, b| if row[b] > row[a] { b } else { a })
            })
            .collect();
        row = from.iter().zip(&labels).map(|(&s, &id)| row[s] + frame[id as usize]).collect();
        pointers.push(from);
    }
    let last = labels.len() - 1;
    let mut state = if last > 0 && row[last - 1] > row[last] { last - 1 } else { last };
    let score = row[state];
    let mut path = Vec::new();
    for from in pointers.iter().rev() {
        path.insert(0, labels[state]);
        state = from[state];
    }
    (score > NEVER).then_some((path, score.into()))
}

fn brute_force(case: &Case) -> Option<f64> {
    let frames = case.emissions().frames() as u32;
    let scores = (0..case.classes.pow(frames)).filter_map(|code| {
        let mut labels: Vec<u32> =
            (0..frames).map(|t| (code / case.classes.pow(t) % case.classes) as u32).collect();
        let rows = case.scores.chunks(case.classes);
        let score: f32 = rows.zip(&labels).map(|(row, &id)| row[id as usize]).sum();
        labels.dedup();
        labels.retain(|&id| id != case.blank);
        (labels == case.targets && score > NEVER).then_some(f64::from(score))
    });
    scores.reduce(f64::max)
}

/// The best total with leeway, charging each skipped token as it is passed.
fn best_with_leeway(case: &Case, skip: f32) -> f32 {
    let slots = case.targets.len() + 1;
    let [mut token, mut blank, mut away] = [(); 3].map(|()| vec![NEVER; slots]);
    blank[0] = 0.0;
    for frame in case.scores.chunks(case.classes) {
        let silent = frame[case.blank as usize];
        let absorbed = frame.iter().fold(silent, |best, score| best.max(score - 2.0));
        let (was_token, was_blank, was_away) = (token.clone(), blank.clone(), away.clone());
        let mut gone = NEVER;
        for j in 0..slots {
            let here = was_token[j].max(was_blank[j]);
            gone = (gone - skip).max(was_away[j]).max(here - case.breaks[j]);
            (blank[j], away[j]) = (here + silent, gone + absorbed);
            if j > 0 {
                let mut from = was_blank[j - 1].max(was_away[j - 1] - case.breaks[j - 1]);
                if j > 1 && case.targets[j - 1] != case.targets[j - 2] {
                    from = from.max(was_token[j - 1]);
                }
                token[j] = from.max(was_token[j]) + frame[case.targets[j - 1] as usize];
            }
        }
    }
    token[slots - 1].max(blank[slots - 1]).max(away[slots - 1] - case.breaks[slots - 1])
}

/// A path's total, from its spans and departures alone.
fn replay(case: &Case, path: &Path, skip: f32) -> f64 {
    let heard = || path.spans.iter().enumerate().filter(|(_, span)| !span.is_empty());
    let mut cost = skip * (path.spans.len() - heard().count()) as f32;
    for departure in &path.departures {
        let left = heard().rfind(|(_, span)| span.end <= departure.start).map_or(0, |(j, _)| j + 1);
        let back = heard().find(|(_, span)| span.start >= departure.end);
        cost += case.breaks[left] + case.breaks[back.map_or(path.spans.len(), |(j, _)| j)];
    }
    path.score() - f64::from(cost)
}

proptest! {
    #![proptest_config(Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_score_is_the_best_of_all_labellings(case in cases(7, 4, 4)) {
        let score = case.align(case.strict()).ok().map(|path| path.score());
        prop_assert_eq!(score, brute_force(&case));
    }

    #[test]
    fn the_path_is_the_full_tables(case in prop_oneof![cases(700, 260, 40), cases(200, 130, 200)]) {
        let expected = full_table(&case);
        for path in [case.align(case.strict()), case.align_in_least_memory(case.strict())] {
            if let Ok(path) = &path {
                let spelt = path.spans.iter().map(|span| path.labels[span.start]);
                prop_assert!(spelt.eq(case.targets.iter().copied()));
            }
            prop_assert_eq!(&path.ok().map(|path| (path.labels.clone(), path.score())), &expected);
        }
    }

    #[test]
    fn leeway_finds_the_best_total(
        case in prop_oneof![cases(500, 700, 40), cases(12, 8, 4)],
        skip in prop_oneof![Just(0.0f32), Just(0.25), Just(2.0)],
    ) {
        prop_assume!(!case.scores.is_empty());
        let best = f64::from(best_with_leeway(&case, skip));
        for path in [case.align(case.loose(skip)), case.align_in_least_memory(case.loose(skip))] {
            let total = path.map_or(f64::NEG_INFINITY, |path| replay(&case, &path, skip));
            prop_assert_eq!(total, best);
        }
    }
}

#[test]
fn tied_predecessors_give_one_path_at_every_width() {
    let scores = vec![-4., -1., -4., -2., -2., -5., -6., -6., -1.];
    let case = Case { scores, classes: 3, blank: 0, targets: vec![1, 2], breaks: Vec::new() };
    let path = case.align(case.strict()).unwrap();
    assert_eq!((path.score(), path.labels), (-4.0, vec![1, 0, 2]));
}

#[test]
fn small_differences_count_after_hours_of_large_scores() {
    let frames = 400_000;
    let mut scores = [-50.0, -50.5].repeat(frames);
    scores[2 * (frames - 9) + 1] = -50.49;
    let path = align(Emissions::new(&scores, 2).unwrap(), &[1], Options::default()).unwrap();
    assert_eq!(path.spans[0], frames - 9..frames - 8);
}

#[test]
fn bad_input_is_named() {
    assert_eq!(Emissions::new(&[0.0; 5], 2).unwrap_err(), Error::Shape { values: 5, classes: 2 });
    assert_eq!(Emissions::new(&[], 0).unwrap_err(), Error::Shape { values: 0, classes: 0 });
    for bad in [f32::NAN, f32::INFINITY] {
        let error = Emissions::new(&[0.0, 0.0, 0.0, bad], 2).unwrap_err();
        assert_eq!(error, Error::NotANumber { frame: 1, class: 1 });
    }
    let emissions = Emissions::new(&[0.0, NEVER, 0.0, NEVER], 2).unwrap();
    let fails = |targets: &[u32], options| align(emissions, targets, options).unwrap_err();
    let plain = Options::default();
    assert_eq!(fails(&[2], plain), Error::TargetOutOfRange { position: 0, id: 2, classes: 2 });
    assert_eq!(fails(&[1, 0], plain), Error::TargetIsBlank { position: 1 });
    assert_eq!(fails(&[1], plain), Error::NoPath);
    let error = fails(&[1], Options { blank: 2, ..plain });
    assert_eq!(error, Error::BlankOutOfRange { blank: 2, classes: 2 });
    for breaks in [&[0.0][..], &[0.0, f32::NAN], &[0.0, -1.0]] {
        let leeway = Some(Leeway { breaks, absorb: 1.0, skip: 1.0 });
        assert_eq!(fails(&[1], Options { leeway, ..plain }), Error::Leeway);
    }
}

#[test]
fn the_memory_that_is_asked_for_is_enough() {
    for (frames, tokens, classes) in [(30_000, 9000, 4), (2000, 1500, 4), (400, 60, 1500)] {
        let scores = (0..frames * classes).map(|at| -((at * 7 % 11) as f32)).collect();
        let targets = (0..tokens).map(|at| 1 + at % 3).collect();
        let breaks = vec![2.0; tokens as usize + 1];
        let case = Case { scores, classes, blank: 0, targets, breaks };
        for options in [case.strict(), case.loose(3.0)] {
            let within = |memory_limit| {
                align(case.emissions(), &case.targets, Options { memory_limit, ..options })
            };
            let Err(Error::MemoryLimit { needed, .. }) = within(0) else { panic!("it fits") };
            let used = allocation_counter::measure(|| assert!(within(needed).is_ok())).bytes_max;
            let share = used as f64 / needed as f64;
            // With leeway, room is kept for a skip from anywhere, which these paths do not take.
            let least = if options.leeway.is_some() { 0.14 } else { 0.45 };
            assert!((least..=1.0).contains(&share), "{share} of {needed} for {frames} frames");
        }
    }
}

#[test]
fn a_skip_from_far_outside_the_wedge_is_found() {
    let (frames, tokens, classes) = (4200, 900, 8);
    let targets: Vec<u32> = (0..tokens as u32).map(|at| 1 + (at * at / 3 + at) % 7).collect();
    let mut scores = vec![-20.0; frames * classes];
    // Forty tokens are said at each end, and the path must jump between them late.
    for frame in 0..frames {
        let said = [frame.wrapping_sub(4000), frame.wrapping_sub(4082)]
            .map(|it| (it < 80 && it % 2 == 0).then_some(it / 2));
        let token = said[0].or(said[1].map(|it| tokens - 40 + it));
        scores[frame * classes + token.map_or(0, |it| targets[it] as usize)] = 0.0;
    }
    let case = Case { scores, classes, blank: 0, targets, breaks: vec![3.0; tokens + 1] };
    let path = case.align(case.loose(0.25)).unwrap();
    assert_eq!(replay(&case, &path, 0.25), f64::from(best_with_leeway(&case, 0.25)));
}
