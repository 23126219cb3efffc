//! Scoring trn, STM and CTM files as NIST's sclite does, and writing its reports.
//!
//! ```no_run
//! use saidwhen::sclite::{Input, Options, Report, score};
//!
//! let system = score(&Input::new("ref.trn"), &Input::new("hyp.trn"), Options::default())?;
//! println!("{:.3}", system.total().counts.wer());
//! Report::Sum.write(&system, 1000, &mut std::io::stdout())?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod by_id;
mod by_time;
mod input;
mod report;
mod system;

use self::input::Source;
pub use self::input::{Error, IdStyle, Input, Options};
pub use report::Report;
pub use system::{Speaker, System, Tally};
use transcript::{Format, Reader};
pub use wer::sclite::{Case, Characters, Rules, TooLong};

/// Aligns every segment of `hypothesis` with its part of `reference`.
pub fn score(reference: &Input, hypothesis: &Input, options: Options) -> Result<System, Error> {
    let (pair, decides_segments): (fn(&mut _, &_, &_) -> _, _) =
        match (reference.format, hypothesis.format) {
            (Format::Trn, Format::Trn) => (by_id::pair, hypothesis),
            (Format::Stm, Format::Ctm) => (by_time::pair_with_segments, reference),
            (Format::Ctm, Format::Ctm) => (by_time::pair_with_words, reference),
            (reference, hypothesis) => return Err(Error::Formats { reference, hypothesis }),
        };
    let mut pairs = system::Pairs::new(options);
    let mut reader = Reader::default();
    reader.encoding = options.encoding;
    let read = |Input { path, .. }: &Input| {
        reader.read_text(path).map(|text| Source { path: path.clone(), text })
    };
    pair(&mut pairs, &read(reference)?, &read(hypothesis)?)?;
    if pairs.is_empty() {
        return Err(Error::Empty(decides_segments.path.clone()));
    }
    pairs.check_lengths()?;
    Ok(pairs.align(reference, hypothesis))
}
