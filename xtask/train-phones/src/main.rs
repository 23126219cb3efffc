//! What `train.py` needs from Rust, so that it labels speech with the product's own search.

use std::io::{BufRead, Read, Write, stdin, stdout};

use anyhow::Result;
use clap::Parser;
use forced_align::refine::{self, Word};
use serde::Deserialize;

/// Reads standard input, and writes standard output.
#[derive(Parser)]
enum Chore {
    /// Turn the CMU Pronouncing Dictionary's cmudict.dict into pronunciations.txt
    Dictionary,
    /// Time phones. A request is a line of JSON, then its scores as little-endian floats
    Fit,
}

#[derive(Deserialize)]
struct Request {
    frames: usize,
    columns: usize,
    /// Each word's pronunciations.
    words: Vec<Vec<Vec<usize>>>,
}

fn main() -> Result<()> {
    match Chore::parse() {
        Chore::Dictionary => print!("{}", lexicon::compile(&std::io::read_to_string(stdin())?)),
        Chore::Fit => fit()?,
    }
    Ok(())
}

/// Answers each request with a line: null, or each word's pronunciation, start and phones' ends.
fn fit() -> Result<()> {
    let (mut input, mut line) = (stdin().lock(), String::new());
    while input.read_line(&mut line)? > 0 {
        let Request { frames, columns, words } = serde_json::from_str(&std::mem::take(&mut line))?;
        let mut bytes = vec![0; frames * columns * size_of::<f32>()];
        input.read_exact(&mut bytes)?;
        let scores: Vec<f32> =
            bytes.as_chunks().0.iter().map(|it| f32::from_le_bytes(*it)).collect();
        let word = |pronunciations| Word { pronunciations, frames: 0..frames, expected: 0..frames };
        let words: Vec<Word> = words.into_iter().map(word).collect();
        let fitted = refine::boundaries(&scores, columns, &words, 0.0).map(|words| {
            let parts =
                words.into_iter().map(|it| (it.pronunciation, it.span.start, it.phone_ends));
            parts.collect::<Vec<_>>()
        });
        writeln!(stdout(), "{}", serde_json::to_string(&fitted)?)?;
    }
    Ok(())
}
