//! Activations, sums and normalisation.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, Normalize, NormalizeOptions, Silu, Sum, SumSquareSub};

use crate::Result;
use crate::store::Weights;

/// Adding this to a small float leaves its nearest integer in the low bits.
pub(super) const ROUNDER: f32 = 12_582_912.0;

pub(crate) fn gelu(values: &mut [f32]) {
    Gelu {}.map_mut(values);
}

pub(crate) fn silu(values: &mut [f32]) {
    Silu {}.map_mut(values);
}

pub(crate) fn relu(values: &mut [f32]) {
    dispatch!(Level::new(), _simd => {
        for value in values.iter_mut() {
            *value = if *value > 0.0 { *value } else { 0.0 };
        }
    });
}

/// Adds `terms` times `weights` to `sums`. Inlined, to take its caller's vector width.
#[inline(always)]
pub(crate) fn multiply_add(sums: &mut [f32], terms: &[f32], weights: &[f32]) {
    for ((sum, term), weight) in sums.iter_mut().zip(terms).zip(weights) {
        *sum += term * weight;
    }
}

pub(crate) fn add(sums: &mut [f32], terms: &[f32]) {
    dispatch!(Level::new(), _simd => {
        for (sum, term) in sums.iter_mut().zip(terms) {
            *sum += term;
        }
    });
}

/// The least and the greatest of zero and the values.
pub(super) fn range_with_zero(values: &[f32]) -> (f32, f32) {
    let (vectors, rest) = values.as_chunks::<16>();
    let range = dispatch!(Level::new(), simd => {
        let (mut low, mut high) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
        for vector in vectors {
            let vector = f32x16::from_slice(simd, vector);
            (low, high) = (low.min(vector), high.max(vector));
        }
        (low.reduce_min(), high.reduce_max())
    });
    rest.iter().fold(range, |(low, high), &value| (low.min(value), high.max(value)))
}

pub(crate) struct LayerNorm {
    pub scale: Vec<f32>,
    pub bias: Vec<f32>,
}

impl LayerNorm {
    pub const EPSILON: f32 = 1e-5;

    pub fn load(weights: &Weights, name: &str, width: usize) -> Result<Self> {
        Ok(Self {
            scale: weights.tensor(&format!("{name}.weight"), &[width])?,
            bias: weights.tensor(&format!("{name}.bias"), &[width])?,
        })
    }

    pub fn apply(&self, rows: &mut [f32]) {
        let width = self.scale.len();
        for row in rows.chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + Self::EPSILON).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }

    pub fn applied(&self, rows: &[f32]) -> super::Buffer {
        let mut copy = super::Buffer::new(rows.len());
        copy.copy_from_slice(rows);
        self.apply(&mut copy);
        copy
    }
}
