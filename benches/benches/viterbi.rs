//! CTC Viterbi, in table cells a second, on emissions that peak once for each target.

use criterion::{BenchmarkId, Criterion, Throughput};
use forced_align::{Emissions, Leeway, Options, align};

const FRAMES_PER_TOKEN: usize = 4;

fn speech(frames: usize, classes: usize) -> (Vec<f32>, Vec<u32>) {
    let hash = |n: usize| ((n as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40) as usize;
    let targets: Vec<usize> =
        (0..frames / FRAMES_PER_TOKEN).map(|i| 1 + hash(i * i) % (classes - 1)).collect();
    let mut scores: Vec<f32> = (0..frames * classes).map(|i| -6.0 - (hash(i) % 9) as f32).collect();
    for (frame, scores) in scores.chunks_mut(classes).enumerate() {
        let peak = frame % FRAMES_PER_TOKEN == 0;
        scores[if peak { targets[frame / FRAMES_PER_TOKEN] } else { 0 }] = -0.01;
    }
    (scores, targets.into_iter().map(|id| id as u32).collect())
}

fn main() {
    let mut criterion = Criterion::default().sample_size(10).configure_from_args();
    let mut group = criterion.benchmark_group("viterbi");
    for (seconds, classes) in [(10, 32), (10, 1024), (60, 32), (60, 64), (1200, 32)] {
        let (scores, targets) = speech(50 * seconds, classes);
        let breaks: Vec<f32> =
            (0..=targets.len()).map(|i| if i % 5 == 0 { 9.0 } else { f32::INFINITY }).collect();
        let leeway = Leeway { breaks: &breaks, absorb: 2.5, skip: 3.0 };
        group.throughput(Throughput::Elements((50 * seconds * (2 * targets.len() + 1)) as u64));
        for (name, leeway) in [("strict", None), ("leeway", Some(leeway))] {
            let id = BenchmarkId::new(name, format!("{seconds} s, {classes} classes"));
            let options = Options { leeway, ..Options::default() };
            group.bench_function(id, |bencher| {
                bencher.iter(|| align(Emissions::new(&scores, classes)?, &targets, options));
            });
        }
    }
    group.finish();
    criterion.final_summary();
}
