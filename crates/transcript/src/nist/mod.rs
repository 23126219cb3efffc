//! NIST's trn, STM and CTM.
//!
//! Each has `records`, which borrow from the text and keep line numbers, labels and alternations
//! for a scorer that follows sclite's rules. Markup such as `{ a / b }` and `(uh)` stays in the text.

pub mod ctm;
mod fields;
pub mod stm;
pub mod trn;

use crate::format::Format;
use fields::data_lines;
pub(crate) use fields::{RTTM, is_rttm};

/// Which of the three a text is, when its opening lines could hardly be prose.
pub(crate) fn detect(text: &str) -> Option<Format> {
    const LINES: usize = 20;
    data_lines(text).next()?;
    let all =
        |fits: &dyn Fn(&str) -> bool| data_lines(text).take(LINES).all(|(_, line)| fits(line));
    let decimals_at = |line: &str, first: usize| {
        let is_decimal = |field: &&str| field.contains('.') && field.parse::<f64>().is_ok();
        line.split_ascii_whitespace().skip(first).take(2).filter(is_decimal).count() == 2
    };
    let is_ctm =
        |line: &str| decimals_at(line, 2) && ctm::records(line).all(|record| record.is_ok());
    let is_id = |id: &str| {
        !id.contains(' ') && id.contains(|c: char| c.is_ascii_digit()) && id.parse::<f64>().is_err()
    };
    if all(&|line| is_ctm(line) || line.contains(" * <ALT")) {
        Some(Format::Ctm)
    } else if all(&|line| decimals_at(line, 3)) {
        Some(Format::Stm)
    } else if all(&|line| trn::split_id(line).is_some_and(|(_, id)| is_id(id))) {
        Some(Format::Trn)
    } else {
        None
    }
}
