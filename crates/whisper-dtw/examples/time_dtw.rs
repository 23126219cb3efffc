//! Times one warp: `time_dtw dtw|filter FILE ROWS FRAMES`, with a raw little-endian `f32` file of
//! costs, or of attention to filter first. Prints the fastest run's seconds and the path's cost.

use std::error::Error;
use std::time::{Duration, Instant};

use whisper_dtw::{Attention, Focus, Matrix, dtw};

fn main() -> Result<(), Box<dyn Error>> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let [job, file, rows, frames] = &args[..] else {
        return Err("usage: time_dtw dtw|filter FILE ROWS FRAMES".into());
    };
    let bytes = std::fs::read(file)?;
    let values: Vec<f32> = bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let (rows, frames) = (rows.parse()?, frames.parse()?);
    let (began, mut fastest) = (Instant::now(), Duration::MAX);
    loop {
        let start = Instant::now();
        let path = match job.as_str() {
            "filter" => dtw(Focus::new(Attention::new(&values, rows, frames)?)?.costs())?,
            _ => dtw(Matrix::new(&values, frames)?)?,
        };
        fastest = fastest.min(start.elapsed());
        if began.elapsed() > Duration::from_millis(200) {
            println!("{} {}", fastest.as_secs_f64(), path.cost);
            return Ok(());
        }
    }
}
