//! Keys and values for attending one token at a time.
//!
//! Each token reads all of them, so memory traffic is the whole cost, and they are kept in 16 bits.

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::softmax::exponentiate;
use super::{Buffer, Rows};

/// The upper halves of `f32`s.
type Line = [u16; Cache::HEAD_WIDTH];

#[derive(Clone)]
pub(crate) struct Cache {
    heads: Vec<Head>,
}

#[derive(Clone, Default)]
struct Head {
    /// Square tiles, transposed: a line holds one dimension of consecutive keys.
    keys: Vec<Line>,
    values: Vec<Line>,
}

impl Cache {
    pub const HEAD_WIDTH: usize = 64;

    pub fn new(heads: usize) -> Self {
        Self { heads: vec![Head::default(); heads] }
    }

    pub fn extend(&mut self, keys: Rows, values: Rows) {
        const WIDTH: usize = Cache::HEAD_WIDTH;
        for (index, head) in self.heads.iter_mut().enumerate() {
            let columns = index * WIDTH..(index + 1) * WIDTH;
            head.keys.resize((head.values.len() + keys.len()).next_multiple_of(WIDTH), [0; WIDTH]);
            head.values.reserve(values.len());
            let pairs = keys.columns(columns.clone()).iter().zip(values.columns(columns).iter());
            for (key, value) in pairs {
                let (tile, lane) = (head.values.len() / WIDTH, head.values.len() % WIDTH);
                for (line, &x) in head.keys[tile * WIDTH..].iter_mut().zip(key) {
                    line[lane] = narrow(x);
                }
                head.values.push(std::array::from_fn(|at| narrow(value[at])));
            }
        }
    }

    /// Row `i` of the queries attends to cache `i`.
    pub fn attend_each(caches: &[&Self], queries: Rows) -> Buffer {
        const WIDTH: usize = Cache::HEAD_WIDTH;
        let heads = caches.iter().flat_map(|cache| &cache.heads);
        let jobs: Vec<_> = queries.iter().flat_map(|row| row.chunks(WIDTH)).zip(heads).collect();
        let mut attended = Buffer::new(jobs.len() * WIDTH);
        attended.par_chunks_mut(WIDTH).zip(jobs).for_each(|(out, (query, head))| {
            let query: [f32; WIDTH] = std::array::from_fn(|at| query[at] / (WIDTH as f32).sqrt());
            let mut scores = Buffer::new(head.keys.len());
            for (scores, tile) in scores.chunks_exact_mut(WIDTH).zip(head.keys.chunks_exact(WIDTH))
            {
                scores.copy_from_slice(&weighted_sum(&query, tile));
            }
            let share = exponentiate(&mut scores[..head.values.len()]).recip();
            out.copy_from_slice(&weighted_sum(&scores, &head.values).map(|sum| sum * share));
        });
        attended
    }
}

fn narrow(value: f32) -> u16 {
    (value.to_bits().wrapping_add(0x8000) >> 16) as u16
}

fn weighted_sum(weights: &[f32], lines: &[Line]) -> [f32; Cache::HEAD_WIDTH] {
    dispatch!(Level::new(), _simd => {
        let mut sums = [0.0; Cache::HEAD_WIDTH];
        for (weight, line) in weights.iter().zip(lines) {
            for (sum, &half) in sums.iter_mut().zip(line) {
                *sum += weight * f32::from_bits(u32::from(half) << 16);
            }
        }
        sums
    })
}
