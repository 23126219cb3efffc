//! Softmax, which attention spends most of its time outside matrix products on.

use std::f32::consts::{LN_2, LOG2_E};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, u32x16};

use super::elementwise::ROUNDER;

/// Replaces each value with `exp(value - greatest)`, and returns their sum. Dividing by it is left
/// to the caller, who can do so on the far fewer values that these weights produce.
pub(super) fn exponentiate(row: &mut [f32]) -> f32 {
    dispatch!(Level::new(), simd => {
        let shift = greatest(simd, row);
        let (vectors, rest) = row.as_chunks_mut::<16>();
        let mut sums = exp(simd, padded(simd, rest) - shift);
        rest.copy_from_slice(&sums.as_slice()[..rest.len()]);
        for vector in vectors {
            let power = exp(simd, f32x16::from_slice(simd, vector) - shift);
            power.store_slice(vector);
            sums += power;
        }
        sums.reduce_sum()
    })
}

pub(crate) fn log_softmax(row: &mut [f32]) {
    dispatch!(Level::new(), simd => {
        let shift = greatest(simd, row);
        let (vectors, rest) = row.as_chunks::<16>();
        let mut sums = exp(simd, padded(simd, rest) - shift);
        for vector in vectors {
            sums += exp(simd, f32x16::from_slice(simd, vector) - shift);
        }
        let log_sum = sums.reduce_sum().ln();
        for value in row.iter_mut() {
            *value = *value - shift - log_sum;
        }
    });
}

#[inline(always)]
fn padded<S: Simd>(simd: S, values: &[f32]) -> f32x16<S> {
    let mut lanes = [f32::NEG_INFINITY; 16];
    lanes[..values.len()].copy_from_slice(values);
    f32x16::from_slice(simd, &lanes)
}

#[inline(always)]
fn greatest<S: Simd>(simd: S, values: &[f32]) -> f32 {
    let (vectors, rest) = values.as_chunks::<16>();
    let mut greatest = padded(simd, rest);
    for vector in vectors {
        greatest = greatest.max(f32x16::from_slice(simd, vector));
    }
    greatest.reduce_max()
}

/// For `x <= 0`, to a few parts in a million. It never goes below 2^-60, which is as good as zero
/// and keeps the products that follow clear of slow subnormal numbers.
#[inline(always)]
fn exp<S: Simd>(simd: S, x: f32x16<S>) -> f32x16<S> {
    // 2^f for f within a half of zero, highest power first.
    const SERIES: [f32; 6] = [1.339_53e-3, 9.671_37e-3, 5.550_35e-2, 0.240_222_2, LN_2, 1.0];
    let power = (x * LOG2_E).max(f32x16::splat(simd, -60.0));
    let rounded = power + ROUNDER;
    let fraction = power - (rounded - ROUNDER);
    let mut mantissa = f32x16::splat(simd, SERIES[0]);
    for coefficient in &SERIES[1..] {
        mantissa = mantissa.mul_add(fraction, *coefficient);
    }
    (mantissa.bitcast::<u32x16<S>>() + (rounded.bitcast::<u32x16<S>>() << 23)).bitcast()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_agree_with_the_definition_at_every_length() {
        for len in (1..50).chain([1500]) {
            let mut row: Vec<f32> =
                (0..len).map(|i| 30.0 * (i as f32 * 0.77).sin() - 90.0).collect();
            row.push(f32::NEG_INFINITY);
            let total: f64 = row.iter().map(|&x| f64::from(x).exp()).sum();
            let (mut weights, mut logs) = (row.clone(), row.clone());
            let sum = exponentiate(&mut weights);
            log_softmax(&mut logs);
            for ((x, weight), log) in row.into_iter().zip(weights).zip(logs) {
                let expected = (f64::from(x).exp() / total) as f32;
                assert!((weight / sum - expected).abs() <= 2e-5 * expected + 1e-17, "{len}");
                assert!((log.exp() - expected).abs() <= 2e-5 * expected, "{len}");
            }
        }
    }
}
