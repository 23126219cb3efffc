//! The aligner and the search, on made-up speech, by length, error rate and kernel.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use dp_align::search::{Text, find};
use dp_align::{Costs, Interner, Kernel, MatchMode, Options, align, distance};

/// Endless fractions below 1, by the MINSTD generator.
fn fractions() -> impl FnMut() -> f64 {
    let mut state = 1_u64;
    move || {
        state = state * 48_271 % 2_147_483_647;
        state as f64 / 2_147_483_647.0
    }
}

/// Words of very uneven frequency, and a copy in which this share of them is wrong.
fn pair(length: usize, error_rate: f64) -> (Vec<u32>, Vec<u32>) {
    let mut random = fractions();
    let word = |fraction: f64| 5000_f64.powf(fraction) as u32;
    let source: Vec<_> = (0..length).map(|_| word(random())).collect();
    let mut target = Vec::new();
    for &said in &source {
        match random() / error_rate {
            ..0.2 => {}
            ..0.4 => target.extend([said, word(random())]),
            ..1.0 => target.push(word(random())),
            _ => target.push(said),
        }
    }
    (source, target)
}

fn lengths(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("length");
    for length in [20, 300, 10_000, 100_000] {
        group.throughput(Throughput::Elements(length as u64));
        for error_rate in [0.2, 0.55] {
            let (source, target) = pair(length, error_rate);
            let id = |job| BenchmarkId::new(format!("{job} at {error_rate}"), length);
            group.bench_function(id("align"), |bencher| {
                bencher.iter(|| align(black_box(&source), &target, Options::default()));
            });
            group.bench_function(id("distance"), |bencher| {
                bencher.iter(|| distance(black_box(&source), &target, Options::default()));
            });
        }
    }
}

fn kernels(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("kernel");
    let (source, target) = pair(10_000, 0.2);
    let (text, _) = pair(1 << 18, 0.2);
    for kernel in Kernel::available() {
        let id = |job: &str| BenchmarkId::new(job, format!("{kernel:?}"));
        for costs in [Costs::Unit, Costs::SubstitutionTwo, Costs::Sclite] {
            let options = Options { costs, mode: MatchMode::Exact };
            group.bench_function(id(&format!("{costs:?}")), |bencher| {
                kernel.install(|| bencher.iter(|| align(black_box(&source), &target, options)));
            });
        }
        group.bench_function(id("find"), |bencher| {
            kernel.install(|| bencher.iter(|| find(&text[..20], black_box(&text), 3, Text::Whole)));
        });
    }
}

fn words(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("words");
    let letter = |digit: u32| char::from(b"etaoinshrdlucmfw"[digit as usize % 16]);
    let spell = |&id: &u32| -> String {
        (0..2 + id.ilog2() / 2)
            .map(|at| letter(id.wrapping_mul(2_654_435_761) >> (4 * at)))
            .collect()
    };
    let [source, target] =
        <[_; 2]>::from(pair(10_000, 0.2)).map(|ids| ids.iter().map(spell).collect::<Vec<_>>());
    group.bench_function("intern", |bencher| {
        bencher.iter(|| {
            let mut interner = Interner::new();
            source.iter().map(|word| interner.intern(word)).max()
        });
    });
    for mode in [MatchMode::Exact, MatchMode::CaseInsensitive, MatchMode::FUZZY] {
        let options = Options { costs: Costs::SubstitutionTwo, mode };
        group.bench_function(format!("{mode:?}"), |bencher| {
            bencher.iter(|| align(black_box(&source), &target, options));
        });
    }
}

criterion_group!(benches, lengths, kernels, words);
criterion_main!(benches);
