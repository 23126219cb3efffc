//! The attention filter and the warp, from one sentence to a full window.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use whisper_dtw::{Attention, Focus, dtw};

const HEADS: usize = 8;

/// A ridge along the diagonal, over a ripple that differs by head.
fn scores(rows: usize, frames: usize) -> Vec<f32> {
    let score = |at: usize| {
        let (row, frame) = (at / frames % rows, at % frames);
        let distance = (frame * rows).abs_diff(row * frames) as f32 / frames as f32;
        8.0 / (1.0 + distance) + (at as f32).sin()
    };
    (0..HEADS * rows * frames).map(score).collect()
}

fn windows(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("whisper");
    for (rows, frames) in [(12, 150), (100, 1500), (445, 1500)] {
        let (scores, size) = (scores(rows, frames), format!("{rows}x{frames}"));
        let attention = Attention::new(&scores, rows, frames).unwrap();
        let focus = Focus::new(attention).unwrap();
        group.throughput(Throughput::Elements((rows * frames) as u64));
        group.bench_function(BenchmarkId::new("filter", &size), |bencher| {
            bencher.iter(|| Focus::new(black_box(attention)));
        });
        group.bench_function(BenchmarkId::new("dtw", &size), |bencher| {
            bencher.iter(|| dtw(black_box(focus.costs())));
        });
    }
    group.finish();
}

criterion_group!(benches, windows);
criterion_main!(benches);
