//! Figures and marks as every report shows them.

use wer::Op;
use wer::sclite::{Lexicon, Timing, Token};

/// Halves round away from zero, where Rust's formatting would round them to even.
pub(super) fn rounded(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    // Adding zero turns -0 into 0.
    (value * scale + 0.5f64.copysign(value)).trunc() / scale + 0.0
}

pub(super) fn percent(part: usize, whole: usize) -> f64 {
    if whole == 0 { 0.0 } else { part as f64 / whole as f64 * 100.0 }
}

pub(super) fn letter(op: Op) -> &'static str {
    match op {
        Op::Match => "C",
        Op::Substitute => "S",
        Op::Delete => "D",
        Op::Insert => "I",
    }
}

/// The missing partner of an optional word is shown as an empty word at time zero.
pub(super) fn timing(lexicon: &Lexicon, op: Op, word: Option<Token>) -> Option<Timing> {
    word.map_or((op == Op::Match).then(Timing::default), |word| lexicon.timing(word))
}
