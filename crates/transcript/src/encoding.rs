//! A file's bytes as text.

use std::str::FromStr;

use encoding_rs::{ISO_2022_JP, UTF_8};

use crate::error::{Malformed, Setting, quoted};
use crate::json::mended;

pub(crate) const BYTE_ORDER_MARK: char = '\u{feff}';

/// A character encoding, parsed from a label such as `windows-1252`, `latin1` or `shift_jis`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// Its standard name.
    pub fn name(self) -> &'static str {
        self.0.name()
    }
}

impl FromStr for Encoding {
    type Err = Malformed;

    fn from_str(label: &str) -> Result<Self, Malformed> {
        let known = |label: &str| encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        // Python's spellings, such as `latin-1` and `mac_roman`.
        let found = known(label).or_else(|| known(&label.replace('_', "-")));
        let found =
            found.or_else(|| known(&label.replace(['-', '_'], "").replace("macroman", "mac")));
        found.map(Self).ok_or_else(|| {
            Malformed::whole(format_args!(
                "{} is no known encoding, such as windows-1252, macintosh, shift_jis or gbk",
                quoted(label)
            ))
        })
    }
}

/// A byte order mark decides, then an XML declaration. Text that is not UTF-8 is in `otherwise`.
pub(crate) fn decode(bytes: Vec<u8>, otherwise: Option<Encoding>) -> Result<String, Malformed> {
    if bytes.starts_with(b"ooBinaryFile") {
        return Err(Malformed::whole(
            "this is a binary TextGrid; save it from Praat as a text file",
        ));
    }
    let has_nul = memchr::memchr(0, &bytes).is_some();
    // Outside ASCII this check is several times as fast as `std`'s.
    let is_utf8 = !has_nul && encoding_rs::Encoding::utf8_valid_up_to(&bytes) == bytes.len();
    // That encoding has seven bits, so all of it passes for UTF-8.
    let otherwise = otherwise.map(|it| it.0).filter(|&it| !is_utf8 || it == ISO_2022_JP);
    let encoding = declared(&bytes).or(otherwise).unwrap_or(UTF_8);
    if encoding == UTF_8 && is_utf8 {
        // SAFETY: every byte has just been checked.
        return Ok(unsafe { String::from_utf8_unchecked(bytes) });
    }
    if let Some(text) = mended(&bytes) {
        return Ok(text);
    }
    let (text, used, is_damaged) = encoding.decode(&bytes);
    let damage = is_damaged.then(|| text.find(char::REPLACEMENT_CHARACTER)).flatten();
    match damage.or_else(|| text.find('\0')) {
        Some(at) => {
            let nul = if damage.is_none() { ", since it holds a NUL" } else { "" };
            let cause = format!("this is not {} text{nul}", used.name());
            Err(Malformed::at_byte(&text, at, cause).settled_by(Setting::Encoding))
        }
        None => Ok(text.into_owned()),
    }
}

/// What an XML declaration names, unless that is UTF-8 or could not have spelt the declaration.
fn declared(bytes: &[u8]) -> Option<&'static encoding_rs::Encoding> {
    let opening = bytes.strip_prefix(b"<?xml")?.split(|&byte| byte == b'>').next()?;
    let after_name = str::from_utf8(opening).ok()?.split_once("encoding")?.1;
    let label = after_name.split(['"', '\'']).nth(1)?;
    label.parse().ok().map(|Encoding(it)| it).filter(|it| it.output_encoding() != UTF_8)
}

/// Without byte order marks, which `cat` leaves in mid-file, and with no line ended by a lone CR.
pub(crate) fn tidied(mut text: String) -> String {
    let bytes = text.as_bytes();
    if memchr::memchr_iter(b'\r', bytes).any(|at| bytes.get(at + 1) != Some(&b'\n')) {
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    if memchr::memmem::find(text.as_bytes(), "\u{feff}".as_bytes()).is_some() {
        text = text.replace(BYTE_ORDER_MARK, "");
    }
    text
}
