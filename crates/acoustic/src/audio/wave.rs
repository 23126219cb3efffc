//! WAV as it is really written, RF64 and NIST SPHERE, each as the plain WAV that the demuxer knows.

use std::ops::RangeInclusive;

use super::source::{Flaw, Source};

/// What writers that cannot go back put for the data's length, rounded down to a whole block.
const UNKNOWN_LENGTHS: [RangeInclusive<u64>; 3] =
    [0..=0, 0x7fff_0000..=0x8000_0000, 0xffff_0000..=0xffff_ffff];
const LONGEST_HEADER: usize = 1 << 16;
const PCM: u16 = 1;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;

pub(super) struct Wave {
    pub plain: Source,
    pub is_big_endian: bool,
    /// Another file, joined to its end.
    pub rest: Option<Source>,
}

/// `None` if it is none of these, or too broken to tell.
pub(super) fn open(source: &Source) -> Option<Result<Wave, Flaw>> {
    match &source.bytes(0, 4)[..] {
        b"RIFF" | b"RF64" | b"BW64" => riff(source),
        b"NIST" => sphere(source),
        _ => None,
    }
}

fn riff(source: &Source) -> Option<Result<Wave, Flaw>> {
    let integer = |at: u64, width| {
        source.bytes(at, width).iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
    };
    let (mut start, mut format, mut long_length) = (12, Vec::new(), None);
    let length = loop {
        let (name, length) = (source.bytes(start, 4), integer(start + 4, 4));
        start += 8;
        match name.first_chunk().filter(|name| name[0] != 0)? {
            b"data" => break length,
            b"fmt " => format = source.bytes(start, LONGEST_HEADER.min(length as usize)),
            b"ds64" => {
                long_length = Some(integer(start + 8, 8)).filter(|&it| it > 0 && it < 1 << 62)
            }
            _ => {}
        }
        start += length.next_multiple_of(2);
    };
    let encoding = match u16::from_le_bytes(*format.first_chunk()?) {
        0x31 => Some("GSM"),
        0x50 | 0x55 => Some("MPEG audio in WAV"),
        _ => None,
    };
    if let Some(name) = encoding {
        return Some(Err(Flaw::Encoding(name.to_owned())));
    }
    let is_followed = || {
        let next = source.bytes(start + length.next_multiple_of(2), 4);
        [b"LIST", b"id3 ", b"cue ", b"RIFF"].iter().any(|name| next == *name)
    };
    let is_unknown = UNKNOWN_LENGTHS.iter().any(|range| range.contains(&length)) && !is_followed();
    let length =
        long_length.unwrap_or(if is_unknown { source.len().saturating_sub(start) } else { length });
    let end = integer(4, 4).next_multiple_of(2) + 8;
    let is_joined = end >= start + length && source.bytes(end, 4) == b"RIFF";
    let rest = is_joined.then(|| source.part(&[], end..source.len()));
    Some(plain(source, &format, start, length).map(|plain| Wave {
        plain,
        is_big_endian: false,
        rest,
    }))
}

/// The header is text: its own length, then lines of `name -type value`.
fn sphere(source: &Source) -> Option<Result<Wave, Flaw>> {
    let header = source.bytes(0, LONGEST_HEADER);
    let header = String::from_utf8_lossy(&header);
    let mut lines = header.lines().take_while(|line| !line.starts_with("end_head"));
    let start: u64 = lines.nth(1)?.trim().parse().ok()?;
    let field = |name| {
        let mut rows = lines.clone().map(str::split_whitespace);
        rows.find_map(|mut row| (row.next() == Some(name)).then(|| row.nth(1))?)
    };
    let number = |name| field(name)?.parse::<f64>().ok();
    let (tag, width) = match field("sample_coding").unwrap_or("pcm").to_lowercase().as_str() {
        "pcm" => (PCM, number("sample_n_bytes").unwrap_or(2.0) as u16),
        "ulaw" | "mu-law" => (MU_LAW, 1),
        "alaw" => (A_LAW, 1),
        other => return Some(Err(Flaw::Encoding(format!("SPHERE's {}", other.escape_debug())))),
    };
    let is_big_endian = field("sample_byte_format")
        .is_some_and(|order| order.starts_with(['1', '2', '3']) && order.len() > 1);
    // SPHERE's single bytes are signed, and WAV's are not.
    if tag == PCM && width != 2 && (width < 2 || is_big_endian)
        || field("sample_byte_format").is_some_and(|it| it.starts_with("shortpack"))
    {
        return Some(Err(Flaw::Encoding("a rare kind of SPHERE".to_owned())));
    }
    let (channels, rate) =
        (number("channel_count").unwrap_or(1.0) as u16, number("sample_rate")? as u32);
    let block = channels.checked_mul(width)?;
    let mut format = [tag, channels].map(u16::to_le_bytes).concat();
    format.extend([rate, rate.checked_mul(block.into())?].map(u32::to_le_bytes).concat());
    format.extend([block, width.checked_mul(8)?, 0].map(u16::to_le_bytes).concat());
    let left = source.len().saturating_sub(start);
    let count = number("sample_count").filter(|&count| count > 0.0);
    // Some corpora count the samples of all channels together.
    let length = count
        .filter(|count| count * f64::from(width) != left as f64)
        .map_or(left, |count| (count * f64::from(block)) as u64);
    Some(plain(source, &format, start, length).map(|plain| Wave {
        plain,
        is_big_endian,
        rest: None,
    }))
}

fn plain(source: &Source, format: &[u8], start: u64, length: u64) -> Result<Source, Flaw> {
    let end = start.saturating_add(length);
    // The demuxer takes the greatest length for "to the end", and then cannot miss what is lacking.
    let declared = u32::try_from(length).unwrap_or(u32::MAX);
    if declared == u32::MAX && end > source.len() {
        return Err(Flaw::CutShort);
    }
    let header: [&[u8]; 6] = [
        b"RIFF\xff\xff\xff\xffWAVEfmt ",
        &(format.len() as u32).to_le_bytes(),
        format,
        &[0][..format.len() % 2],
        b"data",
        &declared.to_le_bytes(),
    ];
    Ok(source.part(&header.concat(), start..end))
}
