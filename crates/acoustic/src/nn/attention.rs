//! Scaled dot-product attention.

use rayon::prelude::*;
use rten_gemm::{GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};

use super::linear::FLOAT_GEMM;
use super::softmax::exponentiate;
use super::{Buffer, Rows};

/// The keys and values that queries attend to, packed once for all of them.
pub(crate) struct Memory {
    heads: Vec<Head>,
    len: usize,
    head_width: usize,
}

struct Head {
    keys: PackedBMatrix<f32>,
    values: PackedBMatrix<f32>,
}

impl Memory {
    pub fn new(keys: Rows, values: Rows, heads: usize) -> Self {
        let head_width = keys.width / heads;
        let pack = |head: usize| {
            let columns = head * head_width..(head + 1) * head_width;
            FLOAT_GEMM.with(|gemm| Head {
                keys: gemm.prepack_b(keys.columns(columns.clone()).matrix().transposed()),
                values: gemm.prepack_b(values.columns(columns).matrix()),
            })
        };
        Self { heads: (0..heads).into_par_iter().map(pack).collect(), len: keys.len(), head_width }
    }

    /// `inspect` sees each head's scores, queries × keys, before the softmax, and may mask them.
    pub fn attend(&self, queries: Rows, mut inspect: impl FnMut(usize, &mut [f32])) -> Buffer {
        let width = self.head_width;
        let mut out = Buffer::new(queries.len() * queries.width);
        let mut scores = Buffer::new(queries.len() * self.len);
        let mut mixed = Buffer::new(queries.len() * width);
        for (index, head) in self.heads.iter().enumerate() {
            let columns = index * width..(index + 1) * width;
            let scale = (width as f32).sqrt().recip();
            multiply(queries.columns(columns.clone()), &head.keys, scale, &mut scores);
            inspect(index, &mut scores);
            let sums: Vec<f32> = scores.chunks_exact_mut(self.len).map(exponentiate).collect();
            multiply(Rows::dense(&scores, self.len), &head.values, 1.0, &mut mixed);
            let rows = out.chunks_exact_mut(queries.width).zip(mixed.chunks_exact(width));
            for ((row, mixed), share) in rows.zip(sums.into_iter().map(f32::recip)) {
                row[columns.clone()].iter_mut().zip(mixed).for_each(|(out, x)| *out = x * share);
            }
        }
        out
    }
}

fn multiply(a: Rows, b: &PackedBMatrix<f32>, alpha: f32, out: &mut [f32]) {
    let (a, b) = (GemmInputA::Unpacked(a.matrix()), GemmInputB::Packed(b));
    let options = GemmOptions { alpha, ..Default::default() };
    FLOAT_GEMM.with(|gemm| gemm.gemm(out, a, b, options)).expect("shapes checked at load");
}

/// Each row of `a` against each row of `b`.
pub(crate) fn multiply_transposed(a: Rows, b: Rows, alpha: f32, out: &mut [f32]) {
    let (a, b) = (GemmInputA::Unpacked(a.matrix()), GemmInputB::Unpacked(b.matrix().transposed()));
    let options = GemmOptions { alpha, ..Default::default() };
    FLOAT_GEMM.with(|gemm| gemm.gemm(out, a, b, options)).expect("shapes checked at load");
}
