//! Times `align` on one thread, for the side-by-side benchmarks.
//!
//! Each two lines of FILE are a source and a target, as words between spaces. Prints the total
//! cost and the seconds of the fastest round. Words are interned before the clock starts, unless
//! they are to be matched fuzzily.
//!
//! Usage: `time_align FILE unit|two|sclite|fuzzy [KERNEL]`

use std::error::Error;
use std::time::{Duration, Instant};

use dp_align::{Alignable, Costs, Interner, Kernel, MatchMode, Options, align};

const BUDGET: Duration = Duration::from_millis(200);

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [file, job, kernel @ ..] = &arguments[..] else {
        return Err("usage: time_align FILE unit|two|sclite|fuzzy [KERNEL]".into());
    };
    let named = |candidate: &Kernel| kernel.iter().all(|name| *name == format!("{candidate:?}"));
    let kernel = Kernel::available().filter(named).last().ok_or("no such kernel here")?;
    let (costs, mode) = match job.as_str() {
        "unit" => (Costs::Unit, MatchMode::Exact),
        "two" => (Costs::SubstitutionTwo, MatchMode::Exact),
        "sclite" => (Costs::Sclite, MatchMode::Exact),
        "fuzzy" => (Costs::SubstitutionTwo, MatchMode::FUZZY),
        _ => return Err("no such job".into()),
    };
    let text = std::fs::read_to_string(file)?;
    let lines = text.lines().map(str::split_whitespace);
    kernel.install(|| {
        if mode == MatchMode::Exact {
            let mut words = Interner::new();
            let ids = lines.map(|line| line.map(|word| words.intern(word)).collect());
            time::<u32>(ids.collect(), Options { costs, mode });
        } else {
            time::<&str>(lines.map(Iterator::collect).collect(), Options { costs, mode });
        }
    });
    Ok(())
}

fn time<T: Alignable>(lines: Vec<Vec<T>>, options: Options) {
    let (begun, mut best, mut cost) = (Instant::now(), Duration::MAX, 0);
    while begun.elapsed() < BUDGET {
        let start = Instant::now();
        cost = lines.as_chunks().0.iter().map(|[a, b]| align(a, b, options).cost).sum();
        best = best.min(start.elapsed());
    }
    println!("{cost} {}", best.as_secs_f64());
}
