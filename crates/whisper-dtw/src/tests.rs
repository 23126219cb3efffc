//! Every vector width against plain full tables.

use std::ops::Range;

use fearless_simd::Level;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn levels() -> Vec<Level> {
    let best = Level::new();
    let mut levels = vec![best, Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        best.as_avx2().map(Level::Avx2).into_iter().chain(best.as_sse4_2().map(Level::Sse4_2)),
    );
    levels
}

fn plain_dtw(cost: Matrix) -> (f32, Vec<(usize, usize)>) {
    let mut total = vec![vec![f32::INFINITY; cost.columns + 1]; cost.rows() + 1];
    total[0][0] = 0.0;
    let before = |total: &[Vec<f32>], i: usize, j: usize| {
        let cheaper = |a: (usize, usize), b: (usize, usize)| {
            if total[b.0][b.1] < total[a.0][a.1] { b } else { a }
        };
        cheaper(cheaper((i - 1, j - 1), (i - 1, j)), (i, j - 1))
    };
    for i in 1..=cost.rows() {
        for j in 1..=cost.columns {
            let from = before(&total, i, j);
            total[i][j] = cost.row(i - 1)[j - 1] + total[from.0][from.1];
        }
    }
    let (mut cells, mut at) = (Vec::new(), (cost.rows(), cost.columns));
    while at != (0, 0) {
        cells.insert(0, (at.0 - 1, at.1 - 1));
        at = before(&total, at.0, at.1);
    }
    (total[cost.rows()][cost.columns], cells)
}

fn plain_costs(attention: Attention) -> Vec<f64> {
    let Attention { scores, rows, frames } = attention;
    let mut costs = vec![0.0; rows * frames];
    for head in scores.chunks(rows * frames) {
        let softmax = |row: &[f32]| -> Vec<f64> {
            let sum: f64 = row.iter().map(|&score| f64::from(score).exp()).sum();
            row.iter().map(|&score| f64::from(score).exp() / sum).collect()
        };
        let mut weights: Vec<_> = head.chunks(frames).map(softmax).collect();
        for frame in 0..frames {
            let mean = weights.iter().map(|row| row[frame]).sum::<f64>() / rows as f64;
            let squares: f64 = weights.iter().map(|row| (row[frame] - mean).powi(2)).sum();
            let spread = (squares / rows as f64).sqrt().max(1e-16);
            weights.iter_mut().for_each(|row| row[frame] = (row[frame] - mean) / spread);
        }
        for (at, cost) in costs.iter_mut().enumerate() {
            let (row, frame, last) = (&weights[at / frames], at % frames, frames - 1);
            let reach = if frames > 3 { 3 } else { 0 };
            let mirrored = |step: usize| row[last - last.abs_diff((frame + step).abs_diff(reach))];
            let mut near: Vec<f64> = (0..=2 * reach).map(mirrored).collect();
            near.sort_by(f64::total_cmp);
            *cost -= near[reach] / attention.heads() as f64;
        }
    }
    costs
}

/// Values and columns. Small whole numbers make ties common.
fn matrices() -> impl Strategy<Value = (Vec<f32>, usize)> {
    (1..50_usize, 1..70_usize).prop_flat_map(|(rows, columns)| {
        let whole = vec((-1..3).prop_map(|value| value as f32), rows * columns);
        (prop_oneof![whole, vec(-3.0..3.0_f32, rows * columns)], Just(columns))
    })
}

/// Scores, rows and frames.
fn attentions(rows: Range<usize>) -> impl Strategy<Value = (Vec<f32>, usize, usize)> {
    (1..4_usize, rows, 1..52_usize).prop_flat_map(|(heads, rows, frames)| {
        (vec(-9.0..9.0_f32, heads * rows * frames), Just(rows), Just(frames))
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_path_is_the_full_tables((values, columns) in matrices()) {
        let cost = Matrix::new(&values, columns)?;
        for level in levels() {
            let path = warp::dtw_at(level, cost)?;
            prop_assert_eq!((path.cost, path.cells().collect()), plain_dtw(cost), "{:?}", level);
        }
    }

    #[test]
    fn a_value_that_is_not_finite_is_refused_anywhere(
        (mut values, columns) in matrices(),
        at: Index,
        bad in select(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY]),
    ) {
        *at.get_mut(&mut values) = bad;
        for level in levels() {
            let attention = Attention::new(&values, 1, columns)?;
            prop_assert_eq!(Focus::at(level, attention), Err(Error::NotFinite));
            prop_assert_eq!(warp::dtw_at(level, Matrix::new(&values, columns)?), Err(Error::NotFinite));
        }
    }

    #[test]
    fn sums_that_overflow_still_give_a_path((values, columns) in matrices()) {
        let values: Vec<f32> = values.iter().map(|value| value * 1e38).collect();
        for level in levels() {
            let cells: Vec<_> = warp::dtw_at(level, Matrix::new(&values, columns)?)?.cells().collect();
            prop_assert_eq!([cells[0], cells[cells.len() - 1]], [(0, 0), (values.len() / columns - 1, columns - 1)]);
            prop_assert!(cells.windows(2).all(|pair| pair[1].1.wrapping_sub(pair[0].1) <= 1));
        }
    }

    #[test]
    fn the_filter_is_the_plain_one_with_the_same_bits_at_every_width(
        (scores, rows, frames) in attentions(1..12),
    ) {
        let attention = Attention::new(&scores, rows, frames)?;
        let focus = Focus::new(attention)?;
        for (&fast, plain) in focus.costs().values().iter().zip(plain_costs(attention)) {
            prop_assert!((f64::from(fast) - plain).abs() < 1e-3, "{fast} {plain}");
        }
        for level in levels() {
            prop_assert_eq!(&Focus::at(level, attention)?, &focus, "{:?}", level);
        }
    }

    #[test]
    fn spans_are_in_order_and_inside_their_frames(
        (scores, rows, frames) in attentions(2..30),
        first: Index,
    ) {
        let focus = Focus::new(Attention::new(&scores, rows, frames)?)?;
        let first = first.index(frames);
        let spans = spans(&focus, 1..rows, first..frames)?;
        prop_assert_eq!(spans.len(), rows - 1);
        let edges = spans.iter().flat_map(|span| [span.start, span.end]);
        prop_assert!([first].into_iter().chain(edges).chain([frames]).is_sorted());
    }

    #[test]
    fn every_token_is_in_one_word_and_no_text_is_lost(
        text in "[a-cé次は「」。.,¿ ]{0,24}",
        cuts in vec(any::<Index>(), 0..16),
        stray in vec((any::<Index>(), 0x80..=0xff_u8), 0..2),
    ) {
        let mut bytes = text.into_bytes();
        for (at, byte) in stray {
            bytes.insert(at.index(bytes.len() + 1), byte);
        }
        let inner = cuts.iter().map(|cut| cut.index(bytes.len() + 1));
        let mut cuts: Vec<_> = inner.chain([0, bytes.len()]).collect();
        cuts.sort_unstable();
        let tokens: Vec<_> = cuts.windows(2).map(|ends| &bytes[ends[0]..ends[1]]).collect();
        let words = words(&tokens);
        prop_assert!(words.iter().flat_map(|word| word.tokens.clone()).eq(0..tokens.len()));
        for Word { tokens, spoken, .. } in &words {
            prop_assert!([tokens.start, spoken.start, spoken.end - 1, tokens.end - 1].is_sorted());
        }
        let joined: String = words.iter().map(|word| word.text.as_str()).collect();
        prop_assert_eq!(joined, String::from_utf8_lossy(&bytes).replace(' ', ""));
    }
}

#[test]
fn wrong_shapes_are_errors() {
    assert_eq!(Matrix::new(&[], 3), Err(Error::Shape { values: 0, group: 3 }));
    assert_eq!(Matrix::new(&[0.0; 4], 0), Err(Error::Shape { values: 4, group: 0 }));
    assert_eq!(Attention::new(&[0.0; 8], 2, 3), Err(Error::Shape { values: 8, group: 6 }));
    let attention = Attention::new(&[0.0; 6], 2, 3).unwrap();
    assert_eq!(time_words(&["a"; 3], attention), Err(Error::OutOfRange));
    assert_eq!(spans(&Focus::new(attention).unwrap(), 0..2, 1..4), Err(Error::OutOfRange));
}
