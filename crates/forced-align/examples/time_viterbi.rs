//! Times one alignment: `time_viterbi SCORES CLASSES TARGETS`, with raw little-endian `f32` and
//! `u32` files. Prints the fastest run's seconds and the score.

use std::error::Error;
use std::fs::File;
use std::io::{BufReader, Read};
use std::time::{Duration, Instant};

use forced_align::{Emissions, Options, align};

fn read<T>(path: &str, decode: fn([u8; 4]) -> T) -> std::io::Result<Vec<T>> {
    let file = File::open(path)?;
    let mut values = Vec::with_capacity(file.metadata()?.len() as usize / 4);
    let (mut file, mut bytes) = (BufReader::new(file), [0; 4]);
    while file.read_exact(&mut bytes).is_ok() {
        values.push(decode(bytes));
    }
    Ok(values)
}

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [scores, classes, targets] = &args[..] else {
        return Err("usage: time_viterbi SCORES CLASSES TARGETS".into());
    };
    let (scores, targets) = (read(scores, f32::from_le_bytes)?, read(targets, u32::from_le_bytes)?);
    let (classes, began, mut fastest) = (classes.parse()?, Instant::now(), Duration::MAX);
    loop {
        let start = Instant::now();
        let path = align(Emissions::new(&scores, classes)?, &targets, Options::default())?;
        fastest = fastest.min(start.elapsed());
        if began.elapsed() > Duration::from_millis(300) {
            println!("{} {}", fastest.as_secs_f64(), path.score());
            return Ok(());
        }
    }
}
